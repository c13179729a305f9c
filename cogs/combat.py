"""/combat"""

from functools import partial

from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot import queries
from bot.combat import actions, enemies
from bot.combat.asks import Ask
from bot.combat.events import Entry
from bot.combat.terms import Side
from bot.combat.view import Viewer, readable, view, viewer
from bot.delivery.desk import Visit, answers
from bot.refusal import Refusal
from bot.render import dialogs, log, prompts, tracker
from bot.render.card import Card, Modal
from bot.rulesets.protocol import Range
from cogs import suggest
from cogs.common import RULESET_CHOICES, STATS, TARGETS, Interaction, serve

MOST_PROMPTS_AGAIN = 4


class CombatCommands(commands.GroupCog, group_name="combat", description="Run a fight"):
    @app_commands.command(description="Open a fight. At a table with no GM, you become the GM")
    @app_commands.describe(
        ruleset="froth, or dt for Double Trouble. Default: this table's",
        first="Who opens. Default: enemies",
        enemies="Such as: 3 goblins, ork",
    )
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def start(
        self,
        interaction: Interaction,
        ruleset: str | None = None,
        first: Side = "enemies",
        enemies: str = "",
    ) -> None:
        await serve(interaction, actions.Start(ruleset=ruleset, first=first, enemies=enemies))

    @app_commands.command(description="GM: add enemies, from a bestiary or a stat line")
    @app_commands.describe(
        name="From your bestiary or built in; with stats, any name",
        count="How many. Default: 1",
        stats=STATS,
        hidden="Unseen until it attacks or is revealed",
        range="Near or far",
    )
    @app_commands.autocomplete(name=suggest.known_enemies)
    async def add(
        self,
        interaction: Interaction,
        name: str,
        count: int = 1,
        stats: str = "",
        hidden: bool = False,
        range: Range | None = None,
    ) -> None:
        await serve(
            interaction,
            actions.AddEnemy(name=name, count=count, stats=stats, hidden=hidden, range=range),
        )

    @app_commands.command(description="GM: change an enemy. With only a target, opens a form")
    @app_commands.describe(
        target="Default: the only enemy", name="A new name", stats=STATS, hidden="Hide or reveal it"
    )
    @app_commands.autocomplete(target=suggest.enemies)
    async def edit(
        self,
        interaction: Interaction,
        target: str = "",
        name: str = "",
        stats: str = "",
        hidden: bool | None = None,
    ) -> None:
        if name or stats or hidden is not None:
            await serve(
                interaction, actions.EditEnemy(target=target, name=name, stats=stats, hidden=hidden)
            )
        else:
            await serve(interaction, queries.EditEnemyForm(target=target))

    @app_commands.command(description="GM: take an enemy out of the fight, or bench a character")
    @app_commands.describe(target=TARGETS)
    @app_commands.autocomplete(target=suggest.combatants)
    async def remove(self, interaction: Interaction, target: str) -> None:
        await serve(interaction, actions.Remove(target=target))

    @app_commands.command(description="GM: begin the first round")
    async def begin(self, interaction: Interaction) -> None:
        await serve(interaction, actions.Begin())

    @app_commands.command(description="GM: move on, giving open prompts their default answers")
    async def next(self, interaction: Interaction) -> None:
        async def from_this_turn(visit: Visit) -> actions.Next:
            # If an answer that is already on its way moves the turn, this must not move it again.
            fight = (await visit.look()).table.fight
            return actions.Next(moment=fight.moment if fight else "")

        await serve(interaction, from_this_turn)

    @app_commands.command(description="GM: end the fight, with a recap")
    async def end(self, interaction: Interaction) -> None:
        await serve(interaction, actions.End())

    @app_commands.command(description="Show the tracker and your open prompts again")
    async def status(self, interaction: Interaction) -> None:
        await serve(interaction, queries.Status())

    @app_commands.command(description="Get the fight as files: a story to read, and JSON")
    async def log(self, interaction: Interaction) -> None:
        await serve(interaction, queries.Log())


@answers(queries.Status)
async def status(visit: Visit, request: queries.Status) -> None:
    table = (await visit.look()).table
    public, caller = view(table), viewer(table, visit.call.caller.user)
    latest = await _last_public_step(visit, table.revision)
    await visit.reply.private(tracker.page(public, queries.TrackerPage(), latest))
    for ask in [ask for ask in public.asks if _is_for(ask, caller)][-MOST_PROMPTS_AGAIN:]:
        asked = prompts.ask(public, ask)
        await visit.reply.private(prompts.open_card(asked.heading, [], asked))
    # Whatever has gone missing from the channel is put back.
    await visit.redraw()


async def _last_public_step(visit: Visit, revision: int) -> list[Entry]:
    """However far back it is: its absence would betray a run of secret steps."""
    for since in (revision - 10, 0):
        steps = await visit.desk.tables.shelf.history(visit.call.place.channel, since)
        for step in reversed(steps):
            if told := readable(step.entries):
                return told
    return []


def _is_for(ask: Ask, caller: Viewer) -> bool:
    return caller.user in ask.awaited or (caller.gm and not ask.who)


@answers(queries.TrackerPage)
async def tracker_page(visit: Visit, request: queries.TrackerPage) -> Card:
    return tracker.page(view((await visit.look()).table), request)


@answers(queries.Log)
async def fight_log(visit: Visit, request: queries.Log) -> Card:
    table = (await visit.look()).table
    fight = table.fight or table.last_fight
    if fight is None:
        raise Refusal("No fight has been fought here yet. Open one with /combat start.")
    caller = viewer(table, visit.call.caller.user)
    as_fought = replace(view(table, caller), ruleset=fight.ruleset)
    write = partial(log.log, as_fought, caller, fight.since)
    return await visit.desk.tables.shelf.study(visit.call.place.channel, fight.since, write)


@answers(queries.EditEnemyForm)
async def edit_enemy_form(visit: Visit, request: queries.EditEnemyForm) -> Modal:
    scene = await visit.look()
    enemy = enemies.enemy(scene, request.target)
    stats = scene.table.rules.write(enemy.sheet)
    return dialogs.sheet_form(
        actions.EditEnemy(target=enemy.id, name=enemy.name, stats=stats), "Edit enemy"
    )
