"""These commands answer in private: help, rules, odds, dice statistics and the last step."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot import queries
from bot.handlers import suggest
from bot.queries import AskOdds
from bot.rulesets.protocol import Edge
from cogs.common import ACTOR, SITUATION, Interaction, serve


class ReferenceCommands(commands.Cog):
    @app_commands.command(description="What to do now, a first fight in five lines, and more")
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
