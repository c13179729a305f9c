"""These handlers show a table's options, and apply a GM's picks on that panel."""

from contextlib import suppress

from bot.combat.actions import SetOptions
from bot.combat.management.gm import change_ruleset
from bot.handlers.context import RequestContext
from bot.queries import ChangeOption, ShowOptions
from bot.refusal import Refusal
from bot.render.card import Card
from bot.render.options import panel, table_options
from bot.rulesets import RULESETS


async def show_options(ctx: RequestContext, request: ShowOptions) -> Card:
    seen, reader = await ctx.view()
    if not reader.gm:
        return table_options(seen)
    games = []
    for game in RULESETS:
        # Tried on a copy, so that the rule which would refuse it decides whether it is offered.
        with suppress(Refusal):
            change_ruleset(await ctx.look(), game)
            games.append(game)
    return panel(seen, games)


async def change_option(ctx: RequestContext, request: ChangeOption) -> None:
    name, _, value = request.setting.partition("=")
    outcomes = await ctx.tables.act(ctx.origin, SetOptions(options={name: value}))
    try:
        # First, because only the first answer to a pick can take the panel's place.
        await ctx.reply.private(await show_options(ctx, ShowOptions()))
    finally:
        await ctx.publish(outcomes)
