"""These answer Verify and /graveyard, and open the forms for last words and a wound's name."""

from bot import queries
from bot.combat import actions, graves, resolver
from bot.combat import events as e
from bot.combat.bare_cups.either_cup import own_last_words
from bot.combat.table import Table
from bot.combat.types import Grave
from bot.combat.views.table_view import readable
from bot.handlers.context import RequestContext
from bot.refusal import Refusal
from bot.render import cup, dialogs
from bot.render.card import Card, Modal


async def verify(ctx: RequestContext, request: queries.Verify) -> Card:
    """Check a cup's latest reveal. One that was taken back counts, since the table has seen it."""
    table = (await ctx.look()).table
    steps = await ctx.tables.cache.history(ctx.origin.place.channel, holding=request.cup)
    events = (record.event for step in steps for record in readable(step.records))
    told = [it for it in events if isinstance(it, e.AboutACup) and it.cup.startswith(request.cup)]
    end = next((it for it in reversed(told) if not isinstance(it, e.Sealing)), None)
    sealed = [it.fingerprint for it in table.cups] + [it.cup.id for it in table.bare_cups]
    if isinstance(end, e.Lifting):
        # If the history no longer reaches back to the fall, only the reveal has the fingerprints.
        if not isinstance(told[0], e.Fell | e.BareCupSealed):
            return cup.verification(end, [die.fingerprint for die in end.dice])
        posted = [mark for it in told if isinstance(it, e.Sealing) for mark in it.fingerprints]
        return cup.verification(end, posted)
    if end or any(it.startswith(request.cup) for it in sealed):
        return cup.unopened(abandoned=end is not None)
    raise Refusal(
        "I have no reveal of that die: its fall was taken back, or it is older than this "
        "table's history. To check a proof yourself, see /rules the cup."
    )


async def graveyard(ctx: RequestContext, request: queries.Graveyard) -> Card:
    """List the dead of this table and the rest of its campaign, but of no other private thread."""
    here = (await ctx.look()).table
    tables = await ctx.neighbors(here, empty=True) | {ctx.origin.place.channel: here}
    found: list[Grave] = []
    people: dict[int, str] = {}
    for channel, table in tables.items():
        found += await _graves(ctx, channel, table)
        people |= table.people
    return cup.graveyard(sorted(found, key=lambda grave: grave.died_at), people, request)


async def _graves(ctx: RequestContext, channel: int, table: Table) -> list[Grave]:
    steps = {
        step.revision: step
        for telltale in graves.TELLTALES
        for step in await ctx.tables.cache.history(channel, holding=telltale)
    }
    return graves.all_graves(table, (steps[revision] for revision in sorted(steps)))


async def last_words_form(ctx: RequestContext, request: queries.LastWordsForm) -> Modal:
    words = own_last_words(resolver.pressing(await ctx.look(), request.prompt))
    return cup.last_words_form(actions.LeaveLastWords(prompt=request.prompt, words=words))


async def wound_form(ctx: RequestContext, request: queries.WoundForm) -> Modal:
    resolver.pressing(await ctx.look(), request.prompt)
    return dialogs.wound_form(actions.AnswerWound(prompt=request.prompt, take="condition"))
