"""These commands take a seat, leave it, and set standing answers."""

from discord import app_commands
from discord.ext import commands

from bot.combat import actions
from bot.combat.types import Habit, WoundHabit
from bot.handlers import suggest
from cogs.common import Interaction, serve


class SeatCommands(commands.Cog):
    @app_commands.command(
        description="Take a seat at this table, with your own or a ready-made character"
    )
    @app_commands.describe(character="Default: your only character")
    @app_commands.autocomplete(character=suggest.joiners)
    async def join(self, interaction: Interaction, character: str = "") -> None:
        await serve(interaction, actions.Join(character=character))

    @app_commands.command(description="Leave your seat. Your character stays as they are")
    @app_commands.describe(character="Default: your only seated character")
    @app_commands.autocomplete(character=suggest.actors)
    async def leave(self, interaction: Interaction, character: str = "") -> None:
        await serve(interaction, actions.Leave(character=character))

    @app_commands.command(description="Set standing answers for your character, or mark them away")
    @app_commands.describe(
        dodge="always dodges whatever can be dodged for free",
        wound="Lose the HP, or take the Condition",
        counter="Whether to take counter attacks",
        away="Default answers apply at once, and All attack skips them",
        target="Default: your character",
    )
    @app_commands.autocomplete(target=suggest.actors)
    async def auto(
        self,
        interaction: Interaction,
        dodge: Habit | None = None,
        wound: WoundHabit | None = None,
        counter: Habit | None = None,
        away: bool | None = None,
        target: str = "",
    ) -> None:
        auto = actions.SetAuto(dodge=dodge, wound=wound, counter=counter, away=away, target=target)
        await serve(interaction, auto)
