"""Sheets can be pasted in a box, and a table that is given as a stat line leads there."""

from functools import partial

import discord
from msgspec.structs import replace

from bot import limits, queries, transfer
from bot.combat import actions
from bot.handlers.context import RequestContext
from bot.handlers.sheets import bestiary, characters
from bot.refusal import Refusal
from bot.render import importing, text
from bot.render.card import Card, Modal
from bot.request import Request
from bot.service import workers
from bot.transfer import table

_AboutAnEnemy = queries.SaveEnemy | actions.AddEnemy | actions.EditEnemy
WithStatLine = _AboutAnEnemy | actions.CreateCharacter | actions.EditCharacter
# In seconds.
_LOOKING_AT_A_LETTER = 0.000_02


class TableGiven(Refusal):
    """A table was given as a stat line, so its card leads to the box."""


async def paste(ctx: RequestContext, request: queries.PasteSheets) -> Card | Modal | None:
    ruleset = request.ruleset or (await ctx.look()).table.ruleset
    if not request.stats and ctx.interaction.type is not discord.InteractionType.modal_submit:
        return importing.paste_form(replace(request, ruleset=ruleset))
    if text.length(request.stats) >= limits.STAT_LINE:
        raise Refusal("That fills the box, so its end may be cut off. Paste less, or use a file.")
    read = partial(transfer.read_text, request.stats, ruleset, enemy=request.enemy)
    entries = tuple(await workers.in_thread(ctx.origin.caller.user, read))
    # Served from here, so that a refusal leads back to the box.
    if request.enemy:
        enemies = queries.ImportEnemies(entries=entries, confirmed=request.confirmed)
        return await bestiary.import_enemies(ctx, enemies)
    entries = await characters.respelt(ctx, entries)
    action = actions.ImportCharacters(entries=entries, confirmed=request.confirmed)
    await ctx.publish(await ctx.tables.act(ctx.origin, action))
    return None


async def refuse_a_table(ctx: RequestContext, request: WithStatLine) -> None:
    """Refuse a table where one stat line belongs, as its rows could pass for things carried."""
    stats = request.stats
    if not 0 < len(stats) <= limits.STAT_LINE:
        return
    ruleset = getattr(request, "ruleset", None) or (await ctx.look()).table.ruleset
    look = partial(table.is_table, stats, ruleset, enemy=isinstance(request, _AboutAnEnemy))
    if await workers.in_thread(ctx.origin.caller.user, look, len(stats) * _LOOKING_AT_A_LETTER):
        raise TableGiven("That looks like a table, and this takes one stat line. Nothing is saved.")


def form_for(request: Request) -> Modal:
    """Return the box to paste sheets in, filled with the stats of a refused request."""
    if not isinstance(request, queries.PasteSheets):
        stats = getattr(request, "stats", "")
        request = queries.PasteSheets(
            enemy=isinstance(request, _AboutAnEnemy),
            ruleset=getattr(request, "ruleset", None),
            # A command's option runs the rows together, so those have to be pasted again.
            stats=stats if "\n" in stats else "",
        )
    return importing.paste_form(request)
