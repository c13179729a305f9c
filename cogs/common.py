"""What the cogs share: the way to the desk, and options that mean the same everywhere."""

from collections.abc import Awaitable
from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.delivery.desk import Prepare
from bot.request import Request
from bot.rulesets import RULESETS

if TYPE_CHECKING:
    from bot.client import Deathcup  # noqa: F401 - named in the alias below

Interaction = discord.Interaction["Deathcup"]

ACTOR = "Who acts. Default: your character; for the GM, whoever has the turn"
TARGETS = "A name, several with commas between, party or enemies"
STATS = "A stat line, as the rulebook prints it"
SITUATION = {
    "traits": "Situational traits that apply, with commas between",
    "modifier": "A one-off number (froth: on the roll; dt: on the rank)",
    "edge": "Helped or hindered (froth: +3 or -3)",
}
RULESET_CHOICES = [app_commands.Choice(name=name, value=name) for name in RULESETS]


def serve(interaction: Interaction, request: Request | Prepare) -> Awaitable[None]:
    return interaction.client.desk.serve(interaction, request)
