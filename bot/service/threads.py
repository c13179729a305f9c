"""Some actions in a channel go on to its threads: XP, rest, their undo, and new GMs or options."""

import logging
from contextlib import suppress
from dataclasses import replace

import msgspec

from bot.combat import actions, events, resolver
from bot.combat.context import ActionContext
from bot.combat.table import Table
from bot.combat.threads import party, reaching
from bot.combat.types import NOBODY
from bot.refusal import Refusal
from bot.service.tables import Origin, Outcome, Tables
from bot.store.database import Unavailable

log = logging.getLogger(__name__)

_CONCERN_THREADS = {events.GmChanged, events.OptionsSet, events.Undone}


async def act(tables: Tables, origin: Origin, action: actions.Action) -> list[Outcome]:
    """Do as `Tables.act` does, and add the outcomes in the threads that follow this table."""
    if isinstance(action, reaching.Shared):
        return await _share(tables, origin, action)
    if isinstance(action, actions.Undo) and (
        sharers := await _sharers(tables, origin, action.revision)
    ):
        return await _take_back(tables, origin, action, sharers)
    outcomes = await tables.act(origin, action)
    if any(type(record.event) in _CONCERN_THREADS for record in outcomes[0].records):
        outcomes += await _pass_on(tables, origin)
    return outcomes


async def keeping(tables: Tables, origin: Origin, step: int) -> dict[int, Table]:
    """Return the threads that would keep their share of a step, were it undone now."""
    sharers = await _sharers(tables, origin, step)
    return {at: it.table for at, it in sharers.items() if reaching.keeps_share(it, step)}


async def _share(tables: Tables, origin: Origin, action: reaching.Shared) -> list[Outcome]:
    """Give XP or a rest here and in the threads, in one transaction."""
    here = origin.place.channel
    followers = await tables.loader.followers(origin.place, origin.parent)
    seated = [channel for channel, table in followers.items() if party.living(table)]

    def play(contexts: dict[int, ActionContext]) -> None:
        reaching.share(contexts[here], [contexts[it] for it in seated], action, resolver.apply)

    return await tables.run(origin, [here, *seated], tables.world(origin), play, keep_undo=True)


async def _sharers(tables: Tables, origin: Origin, step: int) -> dict[int, ActionContext]:
    """Return a context on each thread that has a share of a step, with what its undo needs."""
    found = {}
    for channel, table in (await tables.loader.followers(origin.place, origin.parent)).items():
        if step in table.shares:
            world = tables.world(origin)
            # A thread whose record of it is damaged keeps its share.
            with suppress(Refusal):
                world.last_step = await tables.last_step(channel, table.shares[step])
            found[channel] = ActionContext(table, origin.caller, world)
    return found


async def _take_back(
    tables: Tables, origin: Origin, action: actions.Undo, sharers: dict[int, ActionContext]
) -> list[Outcome]:
    """Undo XP or a rest here and in the threads, in one transaction."""
    here, world = origin.place.channel, tables.world(origin)
    world.last_step = await tables.last_step(here, action.revision)

    def play(contexts: dict[int, ActionContext]) -> None:
        there = [
            msgspec.structs.replace(contexts[at], world=it.world) for at, it in sharers.items()
        ]
        reaching.take_back(contexts[here], there, action)

    return await tables.run(origin, [here, *sharers], world, play, keep_undo=True)


async def _pass_on(tables: Tables, origin: Origin) -> list[Outcome]:
    """Update the threads that wait for something.

    The lead's own step is committed by now, so a fault here refuses nothing. A thread that is
    passed over catches up when it is next loaded.
    """
    outcomes: list[Outcome] = []
    parent = origin.parent or origin.place.channel
    try:
        for channel, table in (await tables.loader.followers(origin.place, origin.parent)).items():
            if table.prompts:
                there = replace(origin.at(channel), parent=parent, receipt=None, caller=NOBODY)
                with suppress(Refusal):
                    outcomes += await tables.act(there, actions.Look())
    except Unavailable as error:
        log.warning("The threads of channel %s have to wait: %s", origin.place.channel, error)
    return outcomes
