"""These handlers show, list and export characters, and open the forms that edit them."""

from collections.abc import Callable, Sequence

import discord
from msgspec.structs import replace

from bot import names, queries
from bot.combat import acting, actions, lookup
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.management import characters, items
from bot.combat.management.sheets import report
from bot.combat.supplies import counting
from bot.combat.table import Table
from bot.combat.views.table_view import combatant_view
from bot.handlers.context import RequestContext
from bot.handlers.sheets import files
from bot.refusal import Refusal
from bot.render import dialogs, sheets
from bot.render.card import Card, Modal
from bot.rulesets import RULESETS, losses
from bot.rulesets.catalog import Entry
from bot.service import workers


def at_any_table(
    find: Callable[[ActionContext, str], Combatant], here: ActionContext, text: str
) -> Combatant:
    """Return the character that `find` gives for the text, even one at another table."""
    try:
        return find(here, text)
    except acting.Elsewhere as away:
        return away.character


async def _mine(ctx: RequestContext, table: Table) -> list[tuple[int, Combatant]]:
    """Return the caller's characters in this server, each with its channel."""
    this_channel, user = ctx.origin.place.channel, ctx.origin.caller.user
    mine = [(this_channel, pc) for pc in table.characters if pc.owner == user]
    return mine + await ctx.tables.elsewhere(ctx.origin)


def _readable(here: ActionContext, text: str) -> Combatant:
    """Return one of the caller's characters, or anyone's at this table, as sheets are public."""
    if text:
        among = [*here.table.characters, *here.world.elsewhere]
        return lookup.one(text, among, "character", "character")
    played = acting.owned_or_played(here)
    if any(pc.owner != here.caller.user for pc in played):
        return lookup.obvious(played, "Which character?", "character", "")
    return at_any_table(acting.own_character, here, text)


async def show(ctx: RequestContext, request: queries.ShowCharacter) -> Card:
    here = await ctx.look(roster=True)
    pc = _readable(here, request.character)
    again = queries.ShowCharacter(character=pc.id, page=request.page)
    editable = pc.owner == here.caller.user or here.is_gm
    has_items = items.keeps(here, pc) or items.can_loot(here, pc)
    roster = [] if here.table.get(pc.id) else await ctx.tables.elsewhere(ctx.origin)
    away = next((channel for channel, it in roster if it.id == pc.id), None)

    def draw() -> Card:
        edited = report(pc.name, losses.as_it_is(pc), enemy=False, combatant=pc.id)
        seen = combatant_view(here.table, pc)
        return sheets.character(
            seen, again, editable=editable, edited=edited, has_items=has_items, away=away
        )

    return await workers.in_thread(here.caller.user, draw, workers.cost_of_writing([pc.sheet]))


async def list_characters(ctx: RequestContext, request: queries.ListCharacters) -> Card:
    table = (await ctx.look()).table
    mine = await _mine(ctx, table)
    return sheets.roster([(channel, combatant_view(table, pc)) for channel, pc in mine], request)


async def export(ctx: RequestContext, request: queries.ExportCharacters) -> Card:
    if request.character:
        chosen = [_readable(await ctx.look(roster=True), request.character)]
    elif not (chosen := [pc for _, pc in await _mine(ctx, (await ctx.look()).table)]):
        raise Refusal("You have no character in this server. Make one with /character create.")
    entries = [Entry(pc.name, pc.sheet, spent=counting.spent(pc)) for pc in chosen]
    card = await files.export(ctx, entries, "characters", enemy=False)
    return sheets.without_portraits(card) if any(pc.portrait for pc in chosen) else card


async def with_stand_in(
    auto: actions.SetAuto, user: discord.User | discord.Member, ctx: RequestContext
) -> actions.SetAuto:
    if user.bot:
        raise Refusal("A bot can't stand in. Name a person, or use away:True for default answers.")
    name = names.one_line(user.display_name) or user.name
    # The table would wait for someone who gets no ping, and can't press a button.
    if not isinstance(user, discord.Member):
        raise Refusal(f"{name} is not in this server. Name someone who can see this channel.")
    if (may := user.resolved_permissions) is not None and not may.view_channel:
        raise Refusal(f"{name} can't see this channel. Let them in, or name someone else.")
    return replace(auto, stand_in=user.id, player_name=name)


async def new_form(ctx: RequestContext, request: queries.NewCharacterForm) -> Modal:
    rules = (await ctx.look()).table.rules
    example = rules.write(rules.read("", enemy=False).sheet)
    return dialogs.sheet_form(
        actions.CreateCharacter(stats=example), f"New {rules.title} character"
    )


async def edit_form(ctx: RequestContext, request: queries.EditCharacterForm) -> Modal:
    pc = at_any_table(characters.editable, await ctx.look(roster=True), request.character)
    stats = RULESETS[pc.sheet.ruleset].write(pc.sheet)
    return dialogs.sheet_form(
        actions.EditCharacter(character=pc.id, name=pc.name, stats=stats), "Edit character"
    )


async def read_import(
    file: discord.Attachment | None, ruleset: str | None, ctx: RequestContext
) -> actions.ImportCharacters | queries.PasteSheets:
    if file is None:
        return queries.PasteSheets(ruleset=ruleset)
    entries, note = await files.read(ctx, file, ruleset, enemy=False)
    return actions.ImportCharacters(entries=await respelt(ctx, entries), note=note)


async def respelt(ctx: RequestContext, entries: Sequence[Entry]) -> tuple[Entry, ...]:
    """Return the entries, under the names of the caller's characters that they mean."""
    mine = await _mine(ctx, (await ctx.look()).table)
    return files.respelt(entries, [Entry(pc.name, pc.sheet) for _, pc in mine])
