"""These handle /cup: whom a name belongs to, and the server's saved rules."""

import discord

from bot import names, queries
from bot.combat import actions
from bot.combat.bare_cups import choosing_rules
from bot.combat.views.prompt_views import BareCupView
from bot.combat.views.table_view import view
from bot.handlers import mentions
from bot.handlers.context import RequestContext
from bot.refusal import Refusal, Unconfirmed
from bot.render import death_rules as cards
from bot.render import prompts
from bot.render.card import Card
from bot.rulesets.death import BUILT_IN, NamedRule, typed
from bot.service import death_rules


async def seal_request(
    name: str, rule: str, modifier: int, player: discord.User | None, ctx: RequestContext
) -> actions.SealName:
    """Return the action for /cup seal. A name that is a mention gives its player too."""
    user, called = (player.id, names.one_line(player.display_name)) if player else (None, "")
    if player and player.bot:
        raise Refusal("A bot has no last words to leave. Name a person, or leave player out.")
    if (mention := names.MENTION.fullmatch(name.strip())) and mention["sign"] in ("@", "@!"):
        name = await mentions.person(ctx, int(mention["id"]))
        if not name:
            raise Refusal("I can't read that mention's name. Type the character's name.")
        user, called = (user, called) if player else (int(mention["id"]), name)
    return actions.SealName(
        name=name, rule=rule, modifier=modifier, player=user, player_name=called
    )


async def show(ctx: RequestContext, request: queries.ShowBareCup) -> Card:
    """Return a private copy of a cup's card, for when its own has scrolled away."""
    public = view((await ctx.look()).table, whole_bench=False)
    for prompt in public.prompts:
        if prompt.id == request.prompt and isinstance(prompt, BareCupView):
            return prompts.open_card([], prompts.draw(public, prompt))
    raise Refusal("That cup has been lifted since. /combat status shows those that are left.")


async def rule(ctx: RequestContext, request: queries.CupRule) -> Card:
    known = await _known(ctx)
    if request.outcomes.strip():
        return await _save(ctx, request, known)
    found = choosing_rules.named(request.name, known, "name")
    may_delete = (await ctx.look()).is_gm and death_rules.may_change(found, ctx.origin.caller)
    return cards.shown(found, may_delete=may_delete)


async def _save(ctx: RequestContext, request: queries.CupRule, known: list[NamedRule]) -> Card:
    (await ctx.look()).require_gm()
    new = NamedRule(names.clean(request.name), typed.read(request.outcomes), ctx.origin.caller.user)
    for old in known:
        if names.spelling(old.name) == names.spelling(new.name):
            _require_may_change(ctx, old)
            if not request.confirmed:
                raise Unconfirmed(cards.replacing(old), "Replace")
    origin = ctx.origin
    await death_rules.save(
        ctx.tables.store, origin.place.guild, new, without_bot=origin.without_bot
    )
    return cards.saved(new)


async def delete_rule(ctx: RequestContext, request: queries.DeleteCupRule) -> Card:
    for old in await _known(ctx):
        if cards.token(old) == request.rule:
            _require_may_change(ctx, old)
            await death_rules.delete(ctx.tables.store, ctx.origin.place.guild, old)
            return cards.deleted(old)
    raise Refusal("That rule has been changed or deleted since. Look again with /cup rule.")


async def _known(ctx: RequestContext) -> list[NamedRule]:
    return [*BUILT_IN, *await death_rules.saved(ctx.tables.store, ctx.origin.place.guild)]


def _require_may_change(ctx: RequestContext, old: NamedRule) -> None:
    if old.author is None:
        raise Refusal(f"{old.name} is built in. Save yours under another name.")
    if not death_rules.may_change(old, ctx.origin.caller):
        raise Refusal(
            f"Another GM saved {old.name}. Only they, or a member with Manage Channels, can "
            "change it. Save yours under another name."
        )
