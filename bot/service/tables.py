"""Running actions: each is committed, exactly once, before anyone hears of it."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import msgspec

from bot import names
from bot.combat import actions, resolver
from bot.combat.context import ID_LENGTH, ActionContext, Sealer, World
from bot.combat.events import AnyEvent, Record, Step
from bot.combat.lookup import Elsewhere
from bot.combat.management import characters
from bot.combat.table import Combatant, Table
from bot.combat.types import Caller
from bot.combat.views.table_view import View, Viewer, view, viewer
from bot.dice import Dice
from bot.refusal import Refusal
from bot.rulesets import catalog
from bot.service.bestiary import Bestiary
from bot.service.cache import TableCache, decode_records, decode_table, encode
from bot.store.database import Conflict
from bot.store.journal import Change
from bot.store.store import Place, Store


@dataclass(frozen=True, slots=True)
class Origin:
    """Who asks, where and when. A `receipt` takes effect only once."""

    place: Place
    caller: Caller
    now: float
    receipt: int | None = None

    def at(self, channel: int) -> "Origin":
        return replace(self, place=Place(self.place.guild, channel))


@dataclass(frozen=True, slots=True)
class Outcome:
    """What an action did at one table. `view` is the public one, whoever asked."""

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

    @classmethod
    def of(cls, place: Place, ctx: ActionContext) -> "Outcome":
        table = ctx.table
        caller = viewer(table, ctx.caller.user)
        return cls(
            place,
            view(table),
            caller,
            ctx.records,
            ctx.private_events,
            table.due,
            ctx.private_reply,
            # An action with nothing to record counts a revision that is seldom stored.
            revision=table.revision - (not ctx.records),
            undoes=ctx.world.last_step[0].revision if ctx.world.last_step else None,
        )


class Tables:
    def __init__(self, store: Store, dice: Dice, sealer: Sealer) -> None:
        self.store = store
        self.cache = TableCache(store)
        self.bestiary = Bestiary(store)
        self._dice = dice
        self._sealer = sealer

    async def look(
        self, origin: Origin, *, roster: bool = False, bestiary: bool = False
    ) -> ActionContext:
        """The table as the caller finds it. Nothing done to it is kept."""
        world = self.world(origin)
        if roster:
            world.elsewhere = [pc for _, pc in await self.elsewhere(origin)]
        if bestiary:
            world.bestiary = await self.bestiary.entries(origin.caller.user)
        return ActionContext(await self.cache.table(origin.place.channel), origin.caller, world)

    def world(self, origin: Origin) -> World:
        return World(
            self._dice, self._sealer, lambda: secrets.token_hex(ID_LENGTH // 2), origin.now
        )

    async def elsewhere(self, origin: Origin) -> list[tuple[int, Combatant]]:
        """The caller's characters at the server's other tables, each with its channel."""
        guild, here = origin.place
        return [
            (channel, pc)
            for channel in await self.store.channels(guild, origin.caller.user)
            if channel != here
            for pc in (await self.cache.table(channel)).characters
            if pc.owner == origin.caller.user
        ]

    async def last_step(self, channel: int, revision: int) -> tuple[Step, Table] | None:
        if (found := await self.store.undo_step(channel, revision)) is None:
            return None
        return Step(revision, decode_records(found[0])), decode_table(found[1])

    async def act(self, origin: Origin, action: actions.Action) -> list[Outcome]:
        """Resolve and commit. There is an outcome for each table that was touched."""
        here, world = origin.place.channel, self.world(origin)
        roster = await self.elsewhere(origin) if isinstance(action, actions.NeedsRoster) else []
        world.elsewhere = [pc for _, pc in roster]
        if isinstance(action, actions.Start | actions.AddEnemy):
            world.bestiary = await self.bestiary.entries(origin.caller.user)
        if isinstance(action, actions.Undo):
            world.last_step = await self.last_step(here, action.revision)

        plan = {here: action} | _imports_elsewhere(action, roster)

        def play(contexts: dict[int, ActionContext]) -> None:
            for channel, its_action in plan.items():
                resolver.apply(contexts[channel], its_action)

        try:
            return await self.run(origin, list(plan), world, play)
        except Elsewhere as away:
            home = next(channel for channel, pc in roster if pc is away.character)
            if isinstance(action, actions.Join):
                return await self.move(origin, home, away.character.id)
            there = msgspec.structs.replace(action, character=away.character.id)
            return await self.act(origin.at(home), there)

    async def move(self, origin: Origin, home: int, character: str | None = None) -> list[Outcome]:
        """Bring one character here from `home`; or, as a rescue, all of them."""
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
    ) -> list[Outcome]:
        async with self.cache.holding(*channels):
            try:
                return await self._attempt(origin, channels, world, play)
            except Conflict:
                if origin.receipt and await self.store.has_receipt(origin.receipt):
                    raise Refusal("That has been done already. /combat status shows it.") from None
            # Another process wrote this table. Go again from what it wrote.
            try:
                return await self._attempt(origin, channels, world, play)
            except Conflict:
                raise Refusal("The table changed at that very moment. Try again.") from None

    async def _attempt(
        self,
        origin: Origin,
        channels: list[int],
        world: World,
        play: Callable[[dict[int, ActionContext]], None],
    ) -> list[Outcome]:
        before = {channel: await self.cache.state(channel) for channel in channels}
        contexts = {
            c: ActionContext(decode_table(state), origin.caller, world)
            for c, state in before.items()
        }
        players = {channel: _players(ctx.table) for channel, ctx in contexts.items()}
        waits = {channel: _waits(ctx.table) for channel, ctx in contexts.items()}
        play(contexts)

        changes: list[Change] = []
        for channel, ctx in contexts.items():
            resolver.conclude(ctx)
            if len(channels) > 1:
                # Undoing one side alone would lose a character, or make two.
                ctx.table.undo = []
            if ctx.records or _waits(ctx.table) != waits[channel]:
                step = change(origin.at(channel).place, ctx, before[channel], players[channel])
                undoes = world.last_step[0].revision if world.last_step else None
                changes.append(
                    replace(step, receipt=None if changes else origin.receipt, undoes=undoes)
                )
        # Drawn up first: an action that can't be shown must not be kept.
        outcomes = [Outcome.of(origin.at(channel).place, ctx) for channel, ctx in contexts.items()]
        await self._commit(changes)
        return outcomes

    async def _commit(self, changes: list[Change]) -> None:
        try:
            if changes:
                await self.store.journal.commit(changes)
        except BaseException:
            # Whether it went in is for the database to say.
            for failed in changes:
                self.cache.drop(failed.channel)
            raise
        for done in changes:
            self.cache.keep(done.channel, done.state)


def change(
    place: Place, ctx: ActionContext, before: bytes, players: frozenset[int] | None = None
) -> Change:
    table, players_now = ctx.table, _players(ctx.table)
    return Change(
        guild=place.guild,
        channel=place.channel,
        revision=table.revision,
        state=encode(table),
        entries=encode(ctx.records),
        snapshot=before if table.revision in table.undo else None,
        due=table.due,
        sealed=bool(table.cups),
        undoable=table.undo,
        players=None if players_now == players else players_now,
    )


def _waits(table: Table) -> tuple[float | None, list[str]]:
    """What has to be stored when it changes, even if no event says so."""
    return table.due, [prompt.id for prompt in table.prompts]


def _players(table: Table) -> frozenset[int]:
    return frozenset(pc.owner for pc in table.characters if pc.owner)


def _imports_elsewhere(
    action: actions.Action, roster: list[tuple[int, Combatant]]
) -> dict[int, actions.Action]:
    """An import replaces a character's sheet at whichever table they are."""
    if not isinstance(action, actions.ImportCharacters):
        return {}
    homes = {names.key(pc.name): channel for channel, pc in roster}
    shares: dict[int, list[catalog.Entry]] = {}
    for entry in action.entries:
        if home := homes.get(names.key(entry.name)):
            shares.setdefault(home, []).append(entry)
    return {
        home: actions.ImportCharacters(entries=tuple(entries), confirmed=action.confirmed)
        for home, entries in shares.items()
    }
