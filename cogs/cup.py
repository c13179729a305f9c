"""/cup gives the sealed die to any game."""

from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot import queries
from bot.handlers import bare_cups, suggest
from cogs.common import Interaction, serve


class CupCommands(commands.GroupCog, group_name="cup", description="A hidden death roll"):
    @app_commands.command(description="Seal a death roll for any game, with no sheet or fight")
    @app_commands.describe(
        name="Who is down",
        rule="uncertain, 5e, a saved rule, or such as d10: 0-3 maimed; 4+ dead. Default: the last",
        modifier="Added to the dice, or to each save",
        player="Who plays them, and leaves their last words. Default: you, unless you are the GM",
    )
    @app_commands.autocomplete(rule=suggest.death_rules)
    async def seal(
        self,
        interaction: Interaction,
        name: str,
        rule: str = "",
        modifier: int = 0,
        player: discord.User | None = None,
    ) -> None:
        await serve(interaction, partial(bare_cups.seal_request, name, rule, modifier, player))

    @app_commands.command(description="Save a death rule for this server, or show one")
    @app_commands.describe(
        name="What the rule is called",
        outcomes="Such as 2d6: 2-5 dead; 6-8 loses a limb; 9+ winded. Leave it out to see the rule",
    )
    @app_commands.autocomplete(name=suggest.death_rules)
    async def rule(self, interaction: Interaction, name: str, outcomes: str = "") -> None:
        await serve(interaction, queries.CupRule(name=name, outcomes=outcomes))
