"""Around the cup: Verify, the graveyard, and the forms for last words and for a wound's name."""

from bot import queries
from bot.combat import actions, graves, resolver
from bot.combat.events import CupAbandoned, CupLifted, Fell, Step
from bot.combat.prompts import UnderTheCup
from bot.combat.rules.cup import own_cup
from bot.combat.views.table_view import readable
from bot.handlers.context import RequestContext
from bot.refusal import Refusal
from bot.render import cup, dialogs
from bot.render.card import Card, Modal


async def verify(ctx: RequestContext, request: queries.Verify) -> Card:
    table = (await ctx.look()).table
    sealed = any(it.fingerprint.startswith(request.cup) for it in table.cups)
    steps = await ctx.tables.cache.history(ctx.origin.place.channel, holding=request.cup)
    return _verified(request.cup, sealed, steps)


def _verified(fingerprint: str, sealed: bool, steps: list[Step]) -> Card:
    """A reveal that was taken back counts: the table has seen that die."""
    fall, end = None, None
    for event in (record.event for step in steps for record in readable(step.records)):
        if isinstance(event, Fell) and event.fingerprint.startswith(fingerprint):
            fall = event
        elif isinstance(event, CupLifted | CupAbandoned) and event.fingerprint.startswith(
            fingerprint
        ):
            end = event
    if not (end or sealed):
        raise Refusal(
            "I have no reveal of that die: its fall was taken back, or it is older than this "
            "table's history. To check a proof yourself, see /rules the cup."
        )
    return cup.verification(fall, end)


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
    here = resolver.pressing(await ctx.look(), request.prompt)
    _, sealed = own_cup(here, here.answering(UnderTheCup))
    return cup.last_words_form(
        actions.LeaveLastWords(prompt=request.prompt, words=sealed.last_words)
    )


async def wound_form(ctx: RequestContext, request: queries.WoundForm) -> Modal:
    resolver.pressing(await ctx.look(), request.prompt)
    return dialogs.wound_form(actions.AnswerWound(prompt=request.prompt, take="condition"))
