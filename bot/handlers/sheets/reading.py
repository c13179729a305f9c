"""The buttons on a sheet's card find whose sheet it is, and show how each part is read."""

from functools import partial

from msgspec.structs import replace

from bot import queries
from bot.combat.events import SheetRead
from bot.combat.management import characters, enemies, sheets
from bot.handlers.context import RequestContext
from bot.handlers.sheets import bestiary
from bot.handlers.sheets.characters import at_any_table
from bot.refusal import Refusal
from bot.render import review
from bot.render.card import Card
from bot.rulesets import RULESETS, losses
from bot.service import workers


async def owned(
    ctx: RequestContext, request: queries.BuildAbility | queries.ShowReading
) -> SheetRead:
    """Return the sheet that a request is about. Refuse anyone who may not edit it."""
    if request.entry:
        entry = await bestiary.by_token(ctx, request.entry)
        return sheets.report(entry.name, losses.as_it_is(entry), enemy=True)
    here = await ctx.look(roster=True)
    if request.target:
        here.require_gm()
        found = enemies.enemy(here, request.target)
    else:
        found = at_any_table(characters.editable, here, request.character)
    made = losses.as_it_is(found)
    return sheets.report(found.name, made, enemy=found.is_npc, combatant=found.id)


async def show(ctx: RequestContext, request: queries.ShowReading) -> Card:
    draw = partial(_card, await owned(ctx, request), request.back)
    return await workers.in_thread(ctx.origin.caller.user, draw)


def _card(shown: SheetRead, back: bool) -> Card:
    """Explain each part as the sheet now has it, since what was typed is not kept."""
    assert shown.sheet
    if back:
        return review.saved(shown, explains=True)
    rules = RULESETS[shown.sheet.ruleset]
    parts: list[tuple[str, str]] = []
    for part in rules.parts(shown.sheet):
        try:
            parts += rules.amend(None, part.text, enemy=shown.enemy).parts
        except Refusal:
            # Such as "dual wield", which means nothing without the weapons.
            parts.append((part.text, part.text))
    return review.reading(replace(shown, parts=tuple(parts)))
