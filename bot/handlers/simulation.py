"""/gm simulate plays an encounter many times, and reports on it."""

import asyncio
from functools import partial

from msgspec.structs import replace

from bot import queries
from bot.analysis import simulate
from bot.combat.management import spoilers
from bot.combat.table import Table
from bot.handlers.context import RequestContext
from bot.handlers.sheets import bestiary
from bot.refusal import Refusal
from bot.render import chances, pictures
from bot.render.card import Card
from bot.service import workers
from bot.service.simulations import FIGHTS, SECONDS


async def _stage(ctx: RequestContext, listed: str) -> Table:
    """Return the encounter to simulate. Refuse a built-in enemy that the caller is fighting."""
    here, gm = await ctx.look(bestiary=True), ctx.origin.caller.user
    staged = await workers.in_thread(gm, partial(simulate.encounter, here, listed))
    for entry in (kept := await bestiary.withheld_from(ctx)):
        # By identity: to refuse an equal sheet of their own would confirm a guess.
        if any(foe.sheet is entry.sheet for foe in staged.npcs):
            spoilers.refuse(entry, kept)
    return staged


async def run_simulation(ctx: RequestContext, request: queries.Simulate) -> Card:
    staged = await _stage(ctx, request.enemies)
    report = await ctx.simulations.run(ctx.origin.caller.user, staged)
    if not report.fights:
        raise Refusal(f"Not one such fight ends in {SECONDS} seconds. Try it with fewer enemies.")
    card = chances.simulation(report, FIGHTS)
    if not ctx.reply.access.attach:
        return card
    return replace(card, files=[await asyncio.to_thread(pictures.simulation, report)])
