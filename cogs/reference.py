"""Private answers: help, rules, odds, dice statistics, and the last step."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot import names, queries
from bot.combat import dicestats, undo
from bot.combat.forecast import AskOdds, forecast
from bot.delivery.desk import Visit, answers
from bot.refusal import Refusal, Unclear
from bot.render import chances, dialogs, guide
from bot.render.card import Card
from bot.rulesets.protocol import Edge
from cogs import suggest
from cogs.common import ACTOR, SITUATION, Interaction, serve


class ReferenceCommands(commands.Cog):
    @app_commands.command(description="What to do now, and a first fight in five lines")
    async def help(self, interaction: Interaction) -> None:
        await serve(interaction, queries.Help())

    @app_commands.command(description="One rule, as this table plays it")
    @app_commands.describe(topic="Such as dodging, or the cup")
    @app_commands.autocomplete(topic=suggest.topics)
    async def rules(self, interaction: Interaction, topic: str = "") -> None:
        await serve(interaction, queries.ShowRule(topic=topic))

    @app_commands.command(description="Your exact chances, before you roll")
    @app_commands.describe(
        roll="Default: the roll you face now, or else an attack",
        target="The enemy to attack or dodge",
        weapon="Default: the one in hand",
        difficulty="For an Instinct Check",
        actor=ACTOR,
        **SITUATION,
    )
    @app_commands.autocomplete(
        target=suggest.enemies, weapon=suggest.weapons, actor=suggest.actors, traits=suggest.traits
    )
    async def odds(
        self,
        interaction: Interaction,
        roll: Literal["attack", "dodge", "instinct"] | None = None,
        target: str = "",
        weapon: str = "",
        difficulty: int | None = None,
        actor: str = "",
        traits: str = "",
        modifier: int = 0,
        edge: Edge | None = None,
    ) -> None:
        ask = AskOdds(
            roll=roll,
            target=target,
            weapon=weapon,
            difficulty=difficulty,
            actor=actor,
            traits=traits,
            modifier=modifier,
            edge=edge,
        )
        await serve(interaction, ask)

    @app_commands.command(description="How this table's dice have fallen")
    async def dicestats(self, interaction: Interaction) -> None:
        await serve(interaction, queries.DiceStats())

    @app_commands.command(description="GM: see the last step, and take it back")
    async def undo(self, interaction: Interaction) -> None:
        await serve(interaction, queries.ShowUndo())


@answers(queries.Help)
async def show_help(visit: Visit, request: queries.Help) -> Card:
    return guide.help_(*await visit.view())


@answers(queries.ShowRule)
async def show_rule(visit: Visit, request: queries.ShowRule) -> Card:
    view, _ = await visit.view()
    topics = guide.topics(view.ruleset)
    if not request.topic:
        raise Unclear("Which rule?", "topic", map(names.by_name, topics))
    return guide.rule(view, guide.topic(request.topic, topics))


@answers(AskOdds)
async def show_odds(visit: Visit, request: AskOdds) -> Card:
    return chances.odds(forecast(await visit.look(), request))


@answers(queries.DiceStats)
async def show_dice_stats(visit: Visit, request: queries.DiceStats) -> Card:
    samples = await visit.desk.tables.shelf.study(visit.call.place.channel, 0, dicestats.tally)
    view, _ = await visit.view()
    return chances.dice_stats(samples, view.people, request)


@answers(queries.ShowUndo)
async def show_undo(visit: Visit, request: queries.ShowUndo) -> Card:
    table = (await visit.look()).table
    revision = undo.last_revision(table)
    last = await visit.desk.tables.last_step(visit.call.place.channel, revision)
    if last is None:
        raise Refusal("That step is too old to take back. Set things right with /hp or /condition.")
    return dialogs.undo(last[0], table.people)
