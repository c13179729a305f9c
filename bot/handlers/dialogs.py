"""These handlers run the private pickers, confirmations and reopened forms."""

import discord
from msgspec.structs import replace

from bot import limits, names
from bot.combat import acting, lookup
from bot.combat.actions import (
    AddEnemy,
    AnswerWound,
    ChangeItem,
    CreateCharacter,
    EditCharacter,
    EditEnemy,
    LeaveLastWords,
)
from bot.combat.management import enemies
from bot.combat.management.characters import NoCharacter
from bot.delivery import discord_format
from bot.handlers.context import RequestContext, Resume
from bot.handlers.sheets import items, pasting
from bot.handlers.sheets.characters import at_any_table
from bot.queries import Building, Dismiss, PasteSheets, Pick, Reopen, SaveEnemy
from bot.refusal import Refusal, Tradeoff, Unclear, Unconfirmed
from bot.render import builder, cup, dialogs, importing, text
from bot.render.card import Card, Modal, Tone, plain
from bot.render.dialogs import Draft
from bot.request import RawRequest, Request
from bot.rulesets.statlines.tokenizer import Unreadable

_COUNTS_IN_FORM = 20


async def pick(ctx: RequestContext, request: Pick) -> Card | Resume:
    draft = await ctx.draft(request.draft)
    if request.choice is None:
        return dialogs.picker(draft, request, (await ctx.look()).table.ruleset)
    number = dialogs.pick_number(request.choice)
    if number >= len(draft.choices):
        raise Refusal("That isn't one of the choices. Run the command again.")
    picked = {draft.form.into: draft.choices[number].value}
    return Resume(draft.form.request(**picked), receipt=request.draft)


async def reopen(ctx: RequestContext, request: Reopen) -> Modal:
    refused = (await ctx.draft(request.draft)).form.request()
    if request.as_table or isinstance(refused, PasteSheets):
        return pasting.form_for(refused)
    if isinstance(refused, Building):
        return builder.name_form(replace(refused, name=""), "Try again")
    if isinstance(refused, AddEnemy):
        return dialogs.enemy_form(refused)
    if isinstance(refused, AnswerWound):
        return dialogs.wound_form(refused)
    if isinstance(refused, ChangeItem):
        return await items.filled_form(ctx, refused)
    if isinstance(refused, LeaveLastWords):
        return cup.last_words_form(refused)
    if isinstance(refused, EditCharacter | EditEnemy):
        refused = await _by_id(ctx, refused)
    return dialogs.sheet_form(refused, "Try again")


async def _by_id(ctx: RequestContext, edit: EditCharacter | EditEnemy) -> EditCharacter | EditEnemy:
    """Return a command's edit as a form has it: with the id and the name of whom it edits."""
    here = await ctx.look(roster=True)
    if isinstance(edit, EditEnemy):
        here.require_gm()
        enemy = enemies.enemy(here, edit.target)
        return replace(edit, target=enemy.id, name=edit.name or enemy.name)
    pc = at_any_table(acting.own_character, here, edit.character)
    return replace(edit, character=pc.id, name=edit.name or pc.name)


async def dismiss(ctx: RequestContext, request: Dismiss) -> Card:
    return plain("Nothing was changed.")


async def read_click(ctx: RequestContext) -> Request:
    """Return the request in the id of the button, select or form that was used."""
    return discord_format.request(dict(ctx.interaction.data or {}))


async def explain(ctx: RequestContext, request: Request, refusal: Refusal) -> Card:
    """Return the card for a refusal: a picker if one can settle it, or a way back to its form."""
    if isinstance(refusal, Unclear):
        return await _picker(ctx, request, refusal)
    if isinstance(refusal, acting.HasStandIn):
        back = dialogs.take_back(refusal.character.id, refusal.character.name)
        return replace(plain(str(refusal), Tone.ASKING), rows=[[back]])
    if isinstance(refusal, pasting.TableGiven):
        draft = await ctx.save_draft(Draft(RawRequest.of(request)))
        return importing.table_for_a_line(str(refusal), draft)
    submitted = ctx.interaction.type is discord.InteractionType.modal_submit
    # An ability's name was all that its form held.
    if (submitted and not getattr(request, "add", "")) or _fits_a_form(request, refusal):
        return dialogs.refused_form(
            str(refusal), await ctx.save_draft(Draft(RawRequest.of(request)))
        )
    if isinstance(refusal, lookup.Absent) and (nearby := await _nearby(ctx, refusal)):
        return dialogs.nearby(str(refusal), nearby)
    return plain(str(refusal), Tone.HARM)


async def _nearby(ctx: RequestContext, absent: lookup.Absent) -> dict[int, str]:
    """Return, by channel, the names of those in the rest of the campaign who may be meant."""
    neighbors = await ctx.neighbors((await ctx.look()).table)
    meant = {at: absent.meant(ctx.origin.caller.user, table) for at, table in neighbors.items()}
    return {channel: names.listed(found) for channel, found in meant.items() if found}


def _fits_a_form(request: Request, refusal: Refusal) -> bool:
    """Return whether a refused command has a stat line, and a form can hold all that it gave."""
    match request:
        case CreateCharacter():
            fits = True
        case SaveEnemy():
            fits = not request.enemies
        case EditCharacter() | EditEnemy():
            fits = isinstance(refusal, Unreadable) and not (request.add or request.remove)
        case AddEnemy():
            fits = isinstance(refusal, Unreadable) and request.count <= _COUNTS_IN_FORM
        case _:
            return False
    short = text.length(request.name) <= 4 * limits.NAME
    return fits and short and 0 < text.length(request.stats) <= limits.STAT_LINE


async def _picker(ctx: RequestContext, request: Request, unclear: Unclear) -> Card:
    form = RawRequest.of(request, unclear.field)
    if isinstance(unclear, Unconfirmed):
        form.fields |= unclear.pinned
    draft = Draft(
        form,
        str(unclear),
        unclear.choices,
        confirms=isinstance(unclear, Unconfirmed),
        offers_own_character=isinstance(unclear, NoCharacter),
        as_buttons=isinstance(unclear, Tradeoff),
    )
    ruleset = (await ctx.look_or_blank()).table.ruleset
    return dialogs.picker(draft, Pick(draft=await ctx.save_draft(draft)), ruleset)
