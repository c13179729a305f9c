"""/gm simulate: an encounter played many times, and the report on it."""

import asyncio

from msgspec.structs import replace

from bot import queries
from bot.analysis import simulate
from bot.handlers.context import RequestContext
from bot.refusal import Refusal
from bot.render import chances, pictures
from bot.render.card import Card
from bot.service.simulations import FIGHTS, SECONDS


async def run_simulation(ctx: RequestContext, request: queries.Simulate) -> Card:
    staged = simulate.encounter(await ctx.look(bestiary=True), request.enemies)
    report = await ctx.simulations.run(ctx.origin.caller.user, staged)
    if not report.fights:
        raise Refusal(f"Not one such fight ends in {SECONDS} seconds. Try it with fewer enemies.")
    card = chances.simulation(report, FIGHTS)
    if not ctx.reply.permissions.attach_files:
        return card
    return replace(card, files=[await asyncio.to_thread(pictures.simulation, report)])
