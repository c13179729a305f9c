"""These handlers show the fight as it stands, its log, and the forms for its enemies."""

from functools import partial

from msgspec.structs import replace

from bot import queries
from bot.combat import actions
from bot.combat.events import Record, Step
from bot.combat.management import enemies
from bot.combat.views.prompt_views import BareCupView, PromptView
from bot.combat.views.table_view import View, Viewer, readable, view, viewer
from bot.handlers.context import RequestContext
from bot.refusal import Refusal
from bot.render import dialogs, log, prompts, tracker
from bot.render.card import Card, Modal
from bot.service import workers

MOST_PROMPTS_AGAIN = 4
# No fight is ever at this moment.
_EARLIER_TURN = "earlier"


async def status(ctx: RequestContext, request: queries.ShowStatus) -> None:
    # This comes first, because nothing public can follow a private reply.
    await ctx.publisher.channel(ctx.origin.place).carry_stuck(ctx.reply)
    # Asked before the table is read, as the clocks may be put back meanwhile.
    deadlines_will_move = ctx.publisher.channel(ctx.origin.place).deadlines_will_move
    table = (await ctx.look()).table
    caller, cost = viewer(table, ctx.origin.caller.user), workers.cost_of_playing(table)
    public = await workers.in_thread(ctx.origin.caller.user, partial(view, table), cost)
    if deadlines_will_move:
        public = replace(public, deadlines={})
    latest = await _last_public_step(ctx, table.revision)
    await ctx.reply.private(tracker.page(public, queries.TrackerPage(), latest))
    theirs = [prompt for prompt in public.prompts if _is_for(prompt, caller, public)]
    for prompt in theirs[-MOST_PROMPTS_AGAIN:]:
        drawn = prompts.draw(public, prompt)
        await ctx.reply.private(prompts.open_card([], drawn))
    # Whatever has gone missing from the channel is put back.
    await ctx.redraw()


async def _last_public_step(ctx: RequestContext, revision: int) -> list[Record]:
    """Return the last public step however far back it is, as none would betray secret steps."""
    cache, channel = ctx.tables.cache, ctx.origin.place.channel
    told = _last_told(await cache.history(channel, revision - 10))
    for searched, back in ((10, 100), (100, revision)):
        if not told and revision > searched:
            told = await cache.scan_history(channel, revision - back, _last_told)
    return told


def _last_told(steps: list[Step]) -> list[Record]:
    return next(filter(None, (readable(step.records) for step in reversed(steps))), [])


def _is_for(prompt: PromptView, caller: Viewer, public: View) -> bool:
    if isinstance(prompt, BareCupView):
        # Several are behind a picker on the tracker's page.
        return public.bare_cups == [prompt]
    return caller.user in prompt.awaited or (caller.gm and not prompt.who)


async def tracker_page(ctx: RequestContext, request: queries.TrackerPage) -> Card:
    return tracker.page(view((await ctx.look()).table), request)


async def fight_log(ctx: RequestContext, request: queries.Log) -> Card:
    table = (await ctx.look()).table
    fight = table.fight or table.last_fight
    if fight is None:
        raise Refusal("No fight has been fought here yet. Open one with /combat start.")
    caller = viewer(table, ctx.origin.caller.user)
    as_fought = replace(view(table, caller), ruleset=fight.ruleset)
    faces = {c.name: c.portrait for c in as_fought.bench + as_fought.party + as_fought.npcs}
    stored = await ctx.tables.store.portraits({*filter(None, faces.values())})
    portraits = {name: stored[id_] for name, id_ in faces.items() if id_ in stored}
    write = partial(log.log, as_fought, caller, fight.since, portraits=portraits)
    return await ctx.tables.cache.scan_history(ctx.origin.place.channel, fight.since, write)


async def add_enemy_form(ctx: RequestContext, request: queries.AddEnemyForm) -> Modal:
    (await ctx.look()).fight()
    return dialogs.enemy_form(actions.AddEnemy())


async def edit_enemy_form(ctx: RequestContext, request: queries.EditEnemyForm) -> Modal:
    here = await ctx.look()
    enemy = enemies.enemy(here, request.target)
    stats = here.table.rules.write(enemy.sheet)
    return dialogs.sheet_form(
        actions.EditEnemy(target=enemy.id, name=enemy.name, stats=stats), "Edit enemy"
    )


async def next_from_this_turn(ctx: RequestContext) -> actions.Next:
    """Return a Next that is refused if the turn moves first, or has moved and is not yet shown."""
    if ctx.publisher.channel(ctx.origin.place).is_sending_turn:
        return actions.Next(moment=_EARLIER_TURN)
    fight = (await ctx.look()).table.fight
    return actions.Next(moment=fight.moment if fight else "")
