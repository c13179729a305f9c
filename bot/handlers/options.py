"""These handlers show a table's options, and apply a GM's picks on that panel."""

from contextlib import suppress

from bot.combat.actions import SetOptions
from bot.combat.management.gm import change_ruleset
from bot.combat.threads.following import cannot_follow_again
from bot.handlers.context import RequestContext
from bot.handlers.threads import can_bring, leading
from bot.queries import ChangeOption, ShowOptions
from bot.refusal import Refusal
from bot.render.card import Card
from bot.render.options import ThreadTools, panel, table_options
from bot.rulesets import RULESETS
from bot.service import threads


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
    table, objections = (await ctx.look()).table, await leading(ctx)
    follows = table.thread is not None and not table.thread.independent
    tools = ThreadTools(
        can_bring=await can_bring(ctx, table),
        can_follow_again=not cannot_follow_again(table),
        can_lead=not objections[True],
        can_end_lead=not objections[False],
        own=table.own_settings if follows else None,
    )
    return panel(seen, games, tools)


async def change_option(ctx: RequestContext, request: ChangeOption) -> None:
    name, _, value = request.setting.partition("=")
    outcomes = await threads.act(ctx.tables, ctx.origin, SetOptions(options={name: value}))
    try:
        # First, because only the first answer to a pick can take the panel's place.
        await ctx.reply.private(await show_options(ctx, ShowOptions()))
    finally:
        await ctx.publish(outcomes)
