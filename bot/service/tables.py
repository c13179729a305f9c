"""Each action is resolved and committed exactly once, before anyone hears of it."""

import logging
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import msgspec

from bot import names
from bot.combat import actions, resolver
from bot.combat.acting import Elsewhere
from bot.combat.combatant import Combatant
from bot.combat.context import ID_LENGTH, ActionContext, Sealer, World
from bot.combat.events import AnyEvent, Record, Step
from bot.combat.management import characters, creatures
from bot.combat.table import Table
from bot.combat.threads import party
from bot.combat.types import NOBODY, Caller
from bot.combat.views.table_view import View, Viewer, view, viewer
from bot.dice import Dice
from bot.refusal import Refusal
from bot.rulesets import catalog
from bot.service import death_rules, withheld, workers
from bot.service.bestiary import Bestiary
from bot.service.cache import TableCache, encode
from bot.service.loading import Loaded, Loader, players
from bot.service.packing import Packed
from bot.service.servers import Servers
from bot.store.database import Conflict, InDoubt
from bot.store.journal import Change
from bot.store.store import Place, Store

log = logging.getLogger(__name__)

_IN_DOUBT = (
    "I lost my database while saving that, so I can't tell whether it was kept. "
    "Check /combat status in a moment, before you try again."
)


# These read or write stat lines, which can take seconds however small the table is.
_PARSING = (
    actions.SheetEdit,
    actions.ImportCharacters,
    actions.Give,
    actions.Start,
    actions.AddEnemy,
)


class MaybeSaved(Refusal):
    """The database was lost at the commit, so the refused action may have been saved after all."""


@dataclass(frozen=True, slots=True)
class Origin:
    """An origin says who makes a request, where and when. A `receipt` takes effect only once."""

    place: Place
    caller: Caller
    now: float
    receipt: int | None = None
    # For a thread or a forum post, the channel that it is in.
    parent: int | None = None
    # The server has added the commands, but not the bot user.
    without_bot: bool = False
    # Whether `place` is where they asked, and not another table that the request reaches.
    asked_here: bool = True
    in_public_thread: bool = False

    def at(self, channel: int) -> "Origin":
        if channel == self.place.channel:
            return self
        place = Place(self.place.guild, channel)
        return replace(self, place=place, parent=None, in_public_thread=False, asked_here=False)


@dataclass(frozen=True, slots=True)
class Outcome:
    """An outcome is what an action did at one table. Its `view` is public, whoever asked."""

    place: Place
    view: View
    caller: Viewer
    records: Sequence[Record] = ()
    private_events: Sequence[AnyEvent] = ()
    due: float | None = None
    # The reply has to be private, and nothing public may be tied to the command.
    private_reply: bool = False
    # Someone's data was erased, so cards must not go on showing what they showed.
    erased: bool = False
    # The table's revision once this is committed, and the step that it takes back, if any.
    revision: int = 0
    undoes: int | None = None
    # The reply is to be private too, unless the bot has no other way to post here.
    discreet: bool = False

    @classmethod
    def of(cls, place: Place, ctx: ActionContext) -> "Outcome":
        table = ctx.table
        caller = viewer(table, ctx.caller.user)
        return cls(
            place,
            view(table, whole_bench=False),
            caller,
            ctx.records,
            ctx.private_events,
            table.due,
            ctx.private_reply,
            discreet=ctx.discreet,
            # An action with nothing to record counts a revision only if it is stored all the same.
            revision=table.revision if ctx.records else table.revision - 1,
            undoes=ctx.undoes,
        )


class Tables:
    def __init__(self, store: Store, dice: Dice, sealer: Sealer) -> None:
        self.store = store
        self.cache = TableCache(store)
        self.bestiary = Bestiary(store)
        self.servers = Servers(store)
        self.loader = Loader(store, self.cache, self.servers)
        self._dice = dice
        self._sealer = sealer

    async def look(
        self, origin: Origin, *, roster: bool = False, bestiary: bool = False
    ) -> ActionContext:
        """Return a context on a copy of the caller's table. No change to it is kept."""
        world = self.world(origin)
        if roster:
            world.elsewhere = [pc for _, pc in await self.elsewhere(origin)]
        if bestiary:
            world.bestiary = await self.bestiary.entries(origin.caller.user)
        loaded = await self._load(origin, origin.place.channel)
        return ActionContext(loaded.table, origin.caller, world)

    async def _load(self, origin: Origin, channel: int) -> Loaded:
        place, parent = origin.at(channel).place, origin.parent
        if place == origin.place:
            return await self.loader.load(place, parent, public=origin.in_public_thread)
        return await self.loader.load_from(place, near=parent or origin.place.channel)

    def world(self, origin: Origin) -> World:
        return World(
            self._dice, self._sealer, lambda: secrets.token_hex(ID_LENGTH // 2), origin.now
        )

    async def elsewhere(self, origin: Origin) -> list[tuple[int, Combatant]]:
        """Return the caller's characters at the server's other tables, each with its channel."""
        guild, here = origin.place
        others = [it for it in await self.store.channels(guild, origin.caller.user) if it != here]
        return [
            (channel, pc)
            async for channel, table in self.cache.each(others)
            for pc in table.characters
            if pc.owner == origin.caller.user
        ]

    async def last_step(self, channel: int, revision: int) -> tuple[Step, Table] | None:
        return await self.cache.last_step(channel, revision)

    async def act(self, origin: Origin, action: actions.Action) -> list[Outcome]:
        """Resolve and commit an action, and return an outcome for each table that it touched."""
        here, world = origin.place.channel, self.world(origin)
        roster = await self.elsewhere(origin) if isinstance(action, actions.NeedsRoster) else []
        world.elsewhere = [pc for _, pc in roster]
        if isinstance(action, creatures.WRITING):
            world.bestiary = await self.bestiary.entries(origin.caller.user)
            world.withheld = await withheld.built_ins(
                self.store, self.cache, origin.place.guild, origin.caller.user
            )
        if isinstance(action, actions.SealName):
            world.death_rules = await death_rules.saved(self.store, origin.place.guild)
        if isinstance(action, actions.Undo):
            world.last_step = await self.last_step(here, action.revision)

        plan = {here: action} | _imports_elsewhere(action, roster)

        def play(contexts: dict[int, ActionContext]) -> None:
            for channel, its_action in plan.items():
                resolver.apply(contexts[channel], its_action)

        try:
            return await self.run(origin, list(plan), world, play, isinstance(action, _PARSING))
        except Elsewhere as away:
            home = next(channel for channel, pc in roster if pc is away.character)
            if isinstance(action, actions.Join):
                return await self.move(origin, home, away.character.id)
            there = msgspec.structs.replace(action, character=away.character.id)
            return await self.act(origin.at(home), there)

    async def move(self, origin: Origin, home: int, character: str | None = None) -> list[Outcome]:
        """Bring a character here from `home`. With no `character`, rescue all who are there."""
        here = origin.place.channel

        def play(contexts: dict[int, ActionContext]) -> None:
            source, destination = contexts[home], contexts[here]
            movers = [pc for pc in source.table.characters if character in (None, pc.id)]
            if not movers:
                raise Refusal("They have just left that table. See /character list.")
            for pc in movers:
                characters.move(source, destination, pc, rescued=character is None)

        return await self.run(origin, [here, home], self.world(origin), play)

    async def run(
        self,
        origin: Origin,
        channels: list[int],
        world: World,
        play: Callable[[dict[int, ActionContext]], None],
        slow: bool = False,
        *,
        keep_undo: bool = False,
    ) -> list[Outcome]:
        """Call `play` on these tables under their locks, and commit what it changed.

        If another process wrote one of them first, call it once more. `slow` keeps it off the event
        loop. Without `keep_undo`, a step over several tables ends their undo histories.
        """
        attempt = partial(self._attempt, origin, channels, world, play, slow, keep_undo)
        async with self.cache.holding(*channels):
            try:
                return await attempt()
            except Conflict:
                if origin.receipt and await self.store.has_receipt(origin.receipt):
                    raise Refusal("That has been done already. /combat status shows it.") from None
            # Another process wrote this table. Go again from what it wrote.
            try:
                return await attempt()
            except Conflict:
                raise Refusal("The table changed at that very moment. Try again.") from None

    async def _attempt(
        self,
        origin: Origin,
        channels: list[int],
        world: World,
        play: Callable[[dict[int, ActionContext]], None],
        slow: bool,
        keep_undo: bool,
    ) -> list[Outcome]:
        loaded = {channel: await self._load(origin, channel) for channel in channels}
        contexts = {
            channel: it.context(origin.caller, world, asked_here=origin.at(channel).asked_here)
            for channel, it in loaded.items()
        }

        def resolve() -> list[Outcome]:
            play(contexts)
            for channel, ctx in contexts.items():
                loaded[channel].follow_after(contexts)
                resolver.conclude(ctx)
            # The views are made before the commit: an action that can't be shown must not be kept.
            return [Outcome.of(origin.at(channel).place, ctx) for channel, ctx in contexts.items()]

        costs = (workers.cost_of_playing(ctx.table) for ctx in contexts.values())
        cost = workers.IN_A_THREAD if slow else sum(costs)
        outcomes = await workers.in_thread(origin.caller.user, resolve, cost)
        played = {channel: ctx.table for channel, ctx in contexts.items()}
        for outcome in outcomes:
            outcome.view.can_bring = await self._lobby_can_bring(outcome.place, played)

        changes: list[Change] = []
        packed: dict[int, Packed] = {}
        for channel, ctx in contexts.items():
            if len(channels) > 1 and not keep_undo:
                # Undoing one side alone would lose a character, or make two.
                ctx.table.undo = []
            if ctx.records or loaded[channel].changed_quietly:
                packed[channel] = loaded[channel].packed.repack(ctx.table)
                at, receipt = origin.at(channel), None if changes else origin.receipt
                changes.append(change(at, ctx, loaded[channel], packed[channel], receipt))
        if changes:
            await self._commit(changes, packed)
        stored = {it.channel: it.revision for it in changes}
        return [
            it if it.records else replace(it, revision=stored.get(it.place.channel, it.revision))
            for it in outcomes
        ]

    async def _lobby_can_bring(self, place: Place, played: dict[int, Table]) -> bool:
        """Return whether a table's lobby offers to bring the party. Only a lobby reads others."""
        table = played[place.channel]
        if not (table.fight and table.fight.phase == "lobby"):
            return False
        return party.can_bring(table, await self.loader.neighbors(place, table, played), table.gms)

    async def _commit(self, changes: list[Change], packed: dict[int, Packed]) -> None:
        for it in changes:
            if it.parent:
                self.loader.note_thread(it.parent, it.channel)
        try:
            await self.store.journal.commit(changes)
        except BaseException as error:
            # Whether it went in is for the database to say.
            for channel in packed:
                self.cache.drop(channel)
            if isinstance(error, InDoubt):
                log.error("The database was lost during a commit: %s", error)
                raise MaybeSaved(_IN_DOUBT) from None
            raise
        for channel, now in packed.items():
            self.cache.keep(channel, now)


def change(
    origin: Origin, ctx: ActionContext, before: Loaded, after: Packed, receipt: int | None = None
) -> Change:
    """Return what has to be written for a concluded action, at the table where `origin` is."""
    table, playing, old_parts = ctx.table, players(ctx.table), before.packed.parts
    return Change(
        guild=origin.place.guild,
        channel=origin.place.channel,
        revision=table.revision,
        state=after.state,
        entries=encode(ctx.records),
        receipt=receipt,
        snapshot=before.packed.state if table.revision in table.undo else None,
        due=table.due,
        sealed=bool(table.sealed_dice),
        changed_at=origin.now,
        new_parts={key: after.parts[key].data for key in after.parts.keys() - old_parts.keys()},
        retired_parts=old_parts.keys() - after.parts.keys(),
        undoes=ctx.undoes,
        undoable=table.undo,
        players=None if playing == before.players else playing,
        visitors={ctx.caller.user, *playing, *table.gms, *table.people}
        - {NOBODY.user, *before.visitors},
        asked_here=origin.asked_here and origin.receipt is not None,
        without_bot=origin.without_bot,
        parent=origin.parent,
    )


def _imports_elsewhere(
    action: actions.Action, roster: list[tuple[int, Combatant]]
) -> dict[int, actions.Action]:
    """Return, by channel, the shares of an import that replace characters at other tables."""
    if not isinstance(action, actions.ImportCharacters):
        return {}
    homes = {names.spelling(pc.name): channel for channel, pc in roster}
    shares: dict[int, list[catalog.Entry]] = {}
    for entry in action.entries:
        if home := homes.get(names.spelling(entry.name)):
            shares.setdefault(home, []).append(entry)
    return {
        home: actions.ImportCharacters(entries=tuple(entries), confirmed=action.confirmed)
        for home, entries in shares.items()
    }
