"""These answer Verify and /graveyard, and open the forms for last words and a wound's name."""

from bot import queries
from bot.combat import actions, graves, resolver
from bot.combat import events as e
from bot.combat.bare_cups.either_cup import own_last_words
from bot.combat.views.table_view import readable
from bot.handlers.context import RequestContext
from bot.refusal import Refusal
from bot.render import cup, dialogs
from bot.render.card import Card, Modal

_AboutACup = e.Sealing | e.Lifting | e.CupAbandoned | e.BareCupAbandoned


async def verify(ctx: RequestContext, request: queries.Verify) -> Card:
    """Check a cup's latest reveal. One that was taken back counts, since the table has seen it."""
    table = (await ctx.look()).table
    steps = await ctx.tables.cache.history(ctx.origin.place.channel, holding=request.cup)
    posted: list[str] = []
    end = None
    for event in (record.event for step in steps for record in readable(step.records)):
        if isinstance(event, _AboutACup) and _cup_of(event).startswith(request.cup):
            if isinstance(event, e.Sealing):
                posted += event.fingerprints
            else:
                end = event
    sealed = [it.fingerprint for it in table.cups] + [it.cup.id for it in table.bare_cups]
    if isinstance(end, e.Lifting):
        return cup.verification(end, posted)
    if end or any(it.startswith(request.cup) for it in sealed):
        return cup.unopened(abandoned=end is not None)
    raise Refusal(
        "I have no reveal of that die: its fall was taken back, or it is older than this "
        "table's history. To check a proof yourself, see /rules the cup."
    )


def _cup_of(event: _AboutACup) -> str:
    """Return what Verify knows a cup by: a character's by its fingerprint, a bare one by its id."""
    if isinstance(event, e.Fell | e.CupLifted | e.CupAbandoned):
        return event.fingerprint
    return event.cup


async def graveyard(ctx: RequestContext, request: queries.Graveyard) -> Card:
    table, channel = (await ctx.look()).table, ctx.origin.place.channel
    steps = {
        step.revision: step
        for telltale in graves.TELLTALES
        for step in await ctx.tables.cache.history(channel, holding=telltale)
    }
    history = (steps[revision] for revision in sorted(steps))
    return cup.graveyard(graves.all_graves(table, history), table.people, request)


async def last_words_form(ctx: RequestContext, request: queries.LastWordsForm) -> Modal:
    words = own_last_words(resolver.pressing(await ctx.look(), request.prompt))
    return cup.last_words_form(actions.LeaveLastWords(prompt=request.prompt, words=words))


async def wound_form(ctx: RequestContext, request: queries.WoundForm) -> Modal:
    resolver.pressing(await ctx.look(), request.prompt)
    return dialogs.wound_form(actions.AnswerWound(prompt=request.prompt, take="condition"))
