"""These handlers open the private panels behind the play card's More and GM buttons."""

from bot import queries
from bot.combat import acting, resolver, waiting
from bot.combat.context import ActionContext
from bot.combat.prompts import AnyPrompt
from bot.combat.rules import turns
from bot.combat.views import gm_view, prompt_views
from bot.combat.views.table_view import view
from bot.handlers import threads
from bot.handlers.context import RequestContext
from bot.refusal import Choice, Refusal, Unclear
from bot.render import panels
from bot.render.card import Card


async def more(ctx: RequestContext, request: queries.More) -> Card:
    here = await ctx.look()
    prompt = resolver.pressing(here, request.prompt or _only_prompt(here).id).prompt
    assert prompt
    return panels.more(view(here.table, whole_bench=False), prompt_views.of(here.table, prompt))


def _only_prompt(here: ActionContext) -> AnyPrompt:
    """Return the prompt that the caller could answer, or ask which. A GM may answer any."""
    table, user = here.table, here.caller.user
    asked = [it for it in waiting.prompts(table) if it.who]
    theirs = asked if here.is_gm else [it for it in asked if user in table.awaited(it)]
    if not theirs:
        acting.offer_back(here, (table[it.who] for it in asked))
        raise Refusal(f"Nothing is waiting for you. {waiting.sentence(table)}")
    if len(theirs) > 1:
        choices = (Choice(it.id, table[it.who].name, it.task) for it in theirs)
        raise Unclear("For whom?", "prompt", choices)
    return theirs[0]


async def gm_panel(ctx: RequestContext, request: queries.GmPanel) -> Card:
    table = (await ctx.look()).table
    # A fight's panel is opened often, and must not read every thread.
    bring = not turns.running(table) and await threads.can_bring(ctx, table)
    return panels.gm(view(table, whole_bench=False), gm_view.tools(table), can_bring=bring)
