"""This handler opens the form for a character's items."""

from bot.combat.actions import ChangeItem
from bot.combat.management import items
from bot.combat.supplies import counting
from bot.handlers.context import RequestContext
from bot.handlers.sheets.characters import at_any_table
from bot.queries import ItemForm
from bot.render.card import Modal
from bot.render.items import form


async def open_form(ctx: RequestContext, request: ItemForm) -> Modal:
    return await filled_form(ctx, ChangeItem(character=request.character))


async def filled_form(ctx: RequestContext, typed: ChangeItem) -> Modal:
    here = await ctx.look(roster=True)
    pc = at_any_table(items.holder, here, typed.character)
    held = [(supply.name, supply.held) for supply in counting.of(pc)]
    request = ChangeItem(character=pc.id, name=typed.name, amount=typed.amount, way=typed.way)
    return form(request, pc.name, held, loot=not items.keeps(here, pc))
