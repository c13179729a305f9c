"""The cogs share the way to the dispatcher, and the options that mean the same everywhere."""

from collections.abc import Iterable

from discord import app_commands

from bot.handlers import mentions
from bot.handlers.context import RequestContext
from bot.handlers.dispatcher import Interaction as Interaction
from bot.handlers.dispatcher import Prepare
from bot.handlers.setup import membership
from bot.request import Request
from bot.rulesets import RULESETS

ACTOR = "Who acts. Default: your character; for the GM, whoever has the turn"
TARGETS = "A name, several with commas between, party or enemies"
SAY = "A line to tell with it, in your own words"
STATS = "A stat line, as the rulebook prints it"
EDIT = {
    "stats": "A whole new stat line, in place of the old one",
    "add": "Parts to add, such as Level 2; shield +1. Each replaces one of the same kind or name",
    "remove": "The names of parts to take out, with commas between",
}
PICTURE = "A PNG, JPEG, GIF or WebP. Leave it out to take the portrait away"
FILE = "An export, a table (CSV), or a text file of stat lines. Leave it out to paste in a box"
FILE_RULESET = "The game that a table or text file is for. Default: this table's"
SITUATION = {
    "traits": "Situational traits that apply, with commas between",
    "modifier": "A one-off number (froth: on the roll; dt: on the rank)",
    "edge": "Helped or hindered (froth: +3 or -3)",
}


def choices_of(values: Iterable[str]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=value, value=value) for value in values]


RULESET_CHOICES = choices_of(RULESETS)


async def serve(interaction: Interaction, request: Request | Prepare) -> None:
    async def prepare(ctx: RequestContext) -> Request:
        typed = request if isinstance(request, Request) else await request(ctx)
        return await mentions.in_words(ctx, typed)

    await interaction.client.dispatcher.serve(interaction, prepare)
    await membership.remind(interaction)
