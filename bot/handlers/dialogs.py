"""Private pickers, confirmations and reopened forms."""

import discord
from msgspec.structs import replace

from bot.combat.actions import AddEnemy, AnswerWound, LeaveLastWords
from bot.combat.management.characters import NoCharacter
from bot.delivery import discord_format
from bot.handlers.context import RequestContext, Resume
from bot.handlers.sheets import pasting
from bot.queries import Building, Dismiss, PasteSheets, Pick, Reopen
from bot.refusal import Refusal, Tradeoff, Unclear, Unconfirmed
from bot.render import builder, cup, dialogs, importing
from bot.render.card import Card, Modal, Tone, plain
from bot.render.dialogs import Draft
from bot.request import RawRequest, Request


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
    if isinstance(refused, LeaveLastWords):
        return cup.last_words_form(refused)
    return dialogs.sheet_form(refused, "Try again")


async def dismiss(ctx: RequestContext, request: Dismiss) -> Card:
    return plain("Nothing was changed.")


async def read_click(ctx: RequestContext) -> Request:
    """The request in the id of the button, select or form that was used."""
    return discord_format.request(dict(ctx.interaction.data or {}))


async def explain(ctx: RequestContext, request: Request, refusal: Refusal) -> Card:
    """The card for a refusal: a picker if one can settle it, and never a lost form."""
    if isinstance(refusal, Unclear):
        return await _picker(ctx, request, refusal)
    if isinstance(refusal, pasting.TableGiven):
        draft = await ctx.save_draft(Draft(RawRequest.of(request)))
        return importing.table_for_a_line(str(refusal), draft)
    # An ability's name was all that its form held.
    if ctx.interaction.type is discord.InteractionType.modal_submit and not getattr(
        request, "add", ""
    ):
        return dialogs.refused_form(
            str(refusal), await ctx.save_draft(Draft(RawRequest.of(request)))
        )
    return plain(str(refusal), Tone.HARM)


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
    ruleset = (await ctx.look()).table.ruleset
    return dialogs.picker(draft, Pick(draft=await ctx.save_draft(draft)), ruleset)
