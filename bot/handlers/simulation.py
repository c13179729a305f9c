"""/gm simulate: an encounter played many times, and the report on it."""

from bot import queries
from bot.analysis import simulate
from bot.handlers.context import RequestContext
from bot.refusal import Refusal
from bot.render import chances
from bot.render.card import Card
from bot.service.simulations import FIGHTS, SECONDS


async def run_simulation(ctx: RequestContext, request: queries.Simulate) -> Card:
    staged = simulate.encounter(await ctx.look(bestiary=True), request.enemies)
    report = await ctx.simulations.run(ctx.origin.caller.user, staged)
    if not report.fights:
        raise Refusal(f"Not one such fight ends in {SECONDS} seconds. Try it with fewer enemies.")
    return chances.simulation(report, FIGHTS)
