"""Looking things up: help, rules, options, odds and dice statistics."""

from functools import partial

from bot import names, queries
from bot.analysis import dicestats
from bot.analysis.forecast import forecast
from bot.handlers.context import RequestContext
from bot.queries import AskOdds
from bot.refusal import Unclear
from bot.render import chances, guide
from bot.render.card import Card
from bot.service import workers


async def show_help(ctx: RequestContext, request: queries.Help) -> Card:
    return guide.help_(*await ctx.view())


async def show_rule(ctx: RequestContext, request: queries.ShowRule) -> Card:
    view, _ = await ctx.view()
    topics = guide.topics(view.ruleset)
    if not request.topic:
        raise Unclear("Which rule?", "topic", map(names.by_name, topics))
    return guide.rule(view, guide.topic(request.topic, topics))


async def show_odds(ctx: RequestContext, request: AskOdds) -> Card:
    work = partial(forecast, await ctx.look(), request)
    return chances.odds(await workers.in_thread(ctx.origin.caller.user, work))


async def show_dice_stats(ctx: RequestContext, request: queries.DiceStats) -> Card:
    samples = await ctx.tables.cache.scan_history(ctx.origin.place.channel, 0, dicestats.tally)
    view, _ = await ctx.view()
    return chances.dice_stats(samples, view.people, request)


async def show_options(ctx: RequestContext, request: queries.ShowOptions) -> Card:
    return guide.table_options((await ctx.view())[0])
