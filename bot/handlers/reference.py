"""These handlers look things up: help, rules, odds and dice statistics."""

from functools import partial

from bot import names, queries
from bot.analysis import dicestats
from bot.analysis.forecast import forecast
from bot.combat.views.table_view import view, viewer
from bot.handlers import server
from bot.handlers.context import RequestContext
from bot.queries import AskOdds
from bot.refusal import Unclear
from bot.render import chances, guide, next_step
from bot.render.card import Card
from bot.render.text import escape
from bot.service import workers


async def show_help(ctx: RequestContext, request: queries.Help) -> Card:
    table = (await ctx.look()).table
    reader = viewer(table, ctx.origin.caller.user)
    no_claim = await server.cannot_be_gm(ctx, ctx.interaction.user)
    if table.holds_secrets and not ctx.origin.caller.manager:
        no_claim = next_step.HOLDS_SECRETS
    elif no_claim:
        no_claim = f"This table has no GM. {escape(no_claim)}"
    cost = workers.cost_of_playing(table)
    seen = await workers.in_thread(ctx.origin.caller.user, partial(view, table, reader), cost)
    return guide.help_(seen, reader, request.about, no_claim=no_claim)


async def show_rule(ctx: RequestContext, request: queries.ShowRule) -> Card:
    seen, _ = await ctx.view()
    topics = guide.topics(seen.ruleset)
    if not request.topic:
        raise Unclear("Which rule?", "topic", map(names.by_name, topics))
    return guide.rule(seen, guide.topic(request.topic, topics))


async def show_odds(ctx: RequestContext, request: AskOdds) -> Card:
    work = partial(forecast, await ctx.look(), request)
    return chances.odds(await workers.in_thread(ctx.origin.caller.user, work))


async def show_dice_stats(ctx: RequestContext, request: queries.DiceStats) -> Card:
    samples = await ctx.tables.cache.scan_history(ctx.origin.place.channel, 0, dicestats.tally)
    seen, _ = await ctx.view()
    return chances.dice_stats(samples, seen.people, request)
