"""Some actions in a channel go on to its threads: XP, rest, their undo, and new GMs or options."""

import logging
from dataclasses import replace

from bot.combat import actions, events, resolver
from bot.combat.context import ActionContext
from bot.combat.table import Table
from bot.combat.threads import party, reaching
from bot.combat.types import NOBODY
from bot.refusal import Refusal
from bot.service.tables import Origin, Outcome, Tables
from bot.store.database import Unavailable

log = logging.getLogger(__name__)

_NOT_UNDONE = (
    "A thread keeps its share of that, because it has played on since. "
    "Set it right there with /undo, /gm award or /hp."
)


async def act(tables: Tables, origin: Origin, action: actions.Action) -> list[Outcome]:
    """Do as `Tables.act` does, and add the outcomes in the threads that follow this table."""
    if isinstance(action, reaching.Shared):
        return await _share(tables, origin, action)
    first, *others = outcomes = await tables.act(origin, action)
    if not any(_concerns_threads(record.event) for record in first.records):
        return outcomes
    there, all_undone = await _pass_on(tables, origin, first.undoes)
    if not all_undone:
        first = replace(first, private_events=[events.LeftOut((_NOT_UNDONE,))])
    return [first, *others, *there]


async def neighbors(tables: Tables, origin: Origin) -> dict[int, Table]:
    """Return the related tables that may be shown here: the channel's, and public threads'."""
    related = await tables.loader.related(origin.place, origin.parent)
    return {at: it for at, it in related.items() if at == origin.parent or it.is_public_thread}


async def _share(tables: Tables, origin: Origin, action: reaching.Shared) -> list[Outcome]:
    """Give XP or a rest here and in the threads, in one transaction."""
    here, followers = (
        origin.place.channel,
        await tables.loader.followers(origin.place, origin.parent),
    )
    seated = [channel for channel, table in followers.items() if party.living(table)]

    def play(contexts: dict[int, ActionContext]) -> None:
        reaching.share(contexts[here], [contexts[it] for it in seated], action, resolver.apply)

    return await tables.run(origin, [here, *seated], tables.world(origin), play, keep_undo=True)


def _concerns_threads(event: events.AnyEvent) -> bool:
    # An undo that is all secret lists no events, and may be of a share.
    return isinstance(event, events.GmChanged | events.OptionsSet | events.Undone)


async def _pass_on(
    tables: Tables, origin: Origin, undone: int | None
) -> tuple[list[Outcome], bool]:
    """Update the threads that wait for something, and undo their shares of an `undone` step.

    Also return whether every share was undone. The lead's own step is committed by now, so a fault
    here refuses nothing. A thread that is passed over catches up when it is next loaded.
    """
    outcomes: list[Outcome] = []
    all_undone = True
    try:
        for channel, table in (await tables.loader.followers(origin.place, origin.parent)).items():
            there = replace(
                origin.at(channel), parent=origin.parent or origin.place.channel, receipt=None
            )
            its_share = undone is not None and table.shared_step[0] == undone
            try:
                if its_share:
                    outcomes += await tables.act(there, actions.Undo(revision=table.shared_step[1]))
                elif table.prompts:
                    outcomes += await tables.act(replace(there, caller=NOBODY), actions.Look())
            except Refusal:
                all_undone &= not its_share
    except Unavailable as error:
        log.warning("The threads of channel %s have to wait: %s", origin.place.channel, error)
        all_undone = undone is None
    return outcomes, all_undone
