"""These commands take a seat, leave it, and set standing answers."""

from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.combat import actions
from bot.combat.types import Habit, WoundHabit
from bot.handlers import suggest
from bot.handlers.sheets import characters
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
    @app_commands.autocomplete(character=suggest.seats)
    async def leave(self, interaction: Interaction, character: str = "") -> None:
        await serve(interaction, actions.Leave(character=character))

    @app_commands.command(
        description="Set standing answers for your character, mark them away, or name a stand-in"
    )
    @app_commands.describe(
        dodge="always dodges whatever can be dodged for free",
        wound="Lose the HP, or take the Condition",
        counter="Whether to take counter attacks",
        away="Default answers apply at once, and All attack skips them",
        target="Default: your character",
        stand_in="Who plays them while you are absent. Name yourself to take them back",
    )
    @app_commands.autocomplete(target=suggest.owned_or_played)
    async def auto(
        self,
        interaction: Interaction,
        dodge: Habit | None = None,
        wound: WoundHabit | None = None,
        counter: Habit | None = None,
        away: bool | None = None,
        target: str = "",
        stand_in: discord.User | None = None,
    ) -> None:
        auto = actions.SetAuto(dodge=dodge, wound=wound, counter=counter, away=away, target=target)
        await serve(
            interaction, partial(characters.with_stand_in, auto, stand_in) if stand_in else auto
        )
