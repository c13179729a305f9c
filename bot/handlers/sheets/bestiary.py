"""These handlers save, show, delete, import and export an author's own enemies."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import discord
from msgspec.structs import replace

from bot import limits, names, queries
from bot.combat.context import ActionContext
from bot.combat.events import SheetRead
from bot.combat.management import enemies, enemy_lists, sheets, spoilers
from bot.combat.table import Table
from bot.handlers.context import RequestContext
from bot.handlers.sheets import files
from bot.refusal import Choice, Refusal, Unclear, Unconfirmed
from bot.render import dialogs, importing, review
from bot.render import sheets as cards
from bot.render.card import Card, Modal, plain
from bot.render.dialogs import Draft
from bot.request import RawRequest
from bot.rulesets import RULESETS, catalog, edits, losses
from bot.rulesets.catalog import Entry
from bot.rulesets.edits import Edited
from bot.service import withheld, workers

_EMPTY = "Your bestiary is empty. /bestiary save keeps an enemy, and /bestiary import many."


async def save(ctx: RequestContext, request: queries.SaveEnemy) -> Card | Modal:
    here = await ctx.look(bestiary=True)
    ruleset = request.ruleset or here.table.ruleset
    if request.enemies:
        return await _save_encounter(ctx, request, ruleset, here.world.bestiary)
    if not (request.name and request.stats):
        if ctx.interaction.type is discord.InteractionType.modal_submit:
            raise Refusal("An enemy needs a name and a stat line. Fill in both.")
        held = [e for e in here.world.bestiary if _is(e, request.name, ruleset) and not e.encounter]
        stats = request.stats or "".join(RULESETS[ruleset].write(e.sheet) for e in held)
        name = request.name and sheets.name(request.name)
        form = queries.SaveEnemy(name=name, stats=stats[: limits.STAT_LINE], ruleset=ruleset)
        return dialogs.sheet_form(form, "Save an enemy")
    author, name = here.caller.user, sheets.name(request.name)
    old = next((e for e in here.world.bestiary if _is(e, name, ruleset) and not e.encounter), None)
    made = await workers.in_thread(author, partial(_read_enemy, request, name, ruleset, old))
    if old and not request.confirmed:
        asked = RawRequest.of(replace(request, ruleset=ruleset, confirmed=True), "keep")
        ways = [Choice("false", "Replace"), Choice("true", "Keep the rest")]
        return review.replacing(old.name, made, await ctx.save_draft(Draft(asked, choices=ways)))
    await ctx.tables.bestiary.save(author, [_entry(name, made)], confirmed=request.confirmed)
    shown = sheets.report(name, made, enemy=True)
    return await workers.in_thread(author, partial(review.saved, shown, "Saved to your bestiary: "))


def _read_enemy(request: queries.SaveEnemy, name: str, ruleset: str, old: Entry | None) -> Edited:
    made = edits.new_sheet(ruleset, name, request.stats, enemy=True)
    if old is None:
        return made
    line = RULESETS[ruleset].implied(name, request.stats)
    if request.keep:
        # All that is dropped comes back, and each part that is given is a correction.
        whole = edits.restore(old.sheet, old.dropped, enemy=True)
        old = replace(old, sheet=whole.sheet, dropped=whole.dropped)
        return losses.edit(old, edits.Edit(add=request.stats), enemy=True)
    return losses.after(old, made, edits.Edit(stats=line), enemy=True)


def _entry(name: str, made: Edited) -> Entry:
    return Entry(name, made.sheet, dropped=made.dropped, replaced=made.replaced)


async def _save_encounter(
    ctx: RequestContext, request: queries.SaveEnemy, ruleset: str, own: Sequence[Entry]
) -> Card:
    if request.stats or not request.name:
        raise Refusal("An encounter takes a name and enemies, and no stats. Give just those two.")
    author, name = ctx.origin.caller.user, sheets.name(request.name)
    known = enemies.known(Table(ruleset=ruleset), own)
    namesake = any(_is(entry, name, ruleset) and not entry.encounter for entry in known)
    if namesake or enemy_lists.is_plural_of_enemy(name, known):
        raise Refusal(f"In a list, {name} means an enemy. Give the encounter another name.")
    read = partial(enemy_lists.read_groups, request.enemies, known)
    if not (groups := await workers.in_thread(author, read)):
        raise Refusal("That lists no enemy. Give a list such as 3 goblins, hidden ork.")
    entry = catalog.encounter(name, ruleset, enemy_lists.write_groups(groups))
    await ctx.tables.bestiary.save(author, [entry], confirmed=request.confirmed)
    return cards.enemy(entry)


async def by_token(ctx: RequestContext, token: str) -> Entry:
    for entry in await ctx.tables.bestiary.entries(ctx.origin.caller.user):
        if review.entry_token(entry.name, entry.sheet) == token:
            return entry
    raise Refusal("That enemy is no longer in your bestiary. /bestiary list shows what is.")


async def settle(ctx: RequestContext, request: queries.SettleEntry) -> Card:
    entry = await by_token(ctx, request.entry)
    if entry.encounter:
        return cards.enemy(entry)
    author = ctx.origin.caller.user
    if request.keep:
        work = partial(losses.recover, entry, request.keep, enemy=True)
    elif request.add or request.settle:
        edit = edits.Edit(add=request.add, settle=request.settle, built=request.built)
        work = partial(losses.edit, entry, edit, enemy=True)
    else:
        work = partial(losses.as_it_is, entry)
    made = await workers.in_thread(author, work)
    if (made.sheet, made.dropped) != (entry.sheet, entry.dropped):
        await ctx.tables.bestiary.save(author, [_entry(entry.name, made)], confirmed=True)
    return review.saved(sheets.report(entry.name, made, enemy=True))


def _is(entry: Entry, name: str, ruleset: str) -> bool:
    return entry.sheet.ruleset == ruleset and names.spelling(entry.name) == names.spelling(name)


async def read_import(
    file: discord.Attachment | None, ruleset: str | None, ctx: RequestContext
) -> queries.ImportEnemies | queries.PasteSheets:
    if file is None:
        return queries.PasteSheets(enemy=True, ruleset=ruleset)
    entries, note = await files.read(ctx, file, ruleset, enemy=True)
    return queries.ImportEnemies(entries=entries, note=note)


async def import_enemies(ctx: RequestContext, request: queries.ImportEnemies) -> Card:
    author, bestiary = ctx.origin.caller.user, ctx.tables.bestiary
    held = await bestiary.entries(author)
    replacing = partial(_in_place_of, held if request.confirmed else [])
    entries = files.respelt(request.entries, held)
    entries, shown = await workers.in_thread(author, partial(replacing, entries))
    await bestiary.save(author, entries, confirmed=request.confirmed)
    return importing.noted(await _imported(ctx, entries, shown), request.note)


async def _imported(
    ctx: RequestContext, entries: Sequence[Entry], shown: Sequence[SheetRead]
) -> Card:
    if len(entries) == 1:
        return review.saved(shown[0], "Imported: ") if shown else cards.enemy(entries[0])
    draw = partial(review.imported, shown, [entry.name for entry in entries if entry.encounter])
    return await workers.in_thread(ctx.origin.caller.user, draw)


def _in_place_of(
    held: Sequence[Entry], imported: Sequence[Entry]
) -> tuple[tuple[Entry, ...], list[SheetRead]]:
    """Return the imported entries, each with what its namesake loses, and the enemies' reports."""
    enemies_held = {(e.sheet.ruleset, names.spelling(e.name)): e for e in held if not e.encounter}
    entries, shown = [], []
    for entry in imported:
        made = Edited(entry.sheet)
        if not entry.encounter:
            if old := enemies_held.get((entry.sheet.ruleset, names.spelling(entry.name))):
                made = losses.overwritten(old, entry.sheet, enemy=True)
            shown.append(sheets.report(entry.name, made, enemy=True))
        entries.append(replace(entry, dropped=made.dropped, replaced=made.replaced))
    return tuple(entries), shown


async def list_enemies(ctx: RequestContext, request: queries.ListEnemies) -> Card:
    here = await ctx.look(bestiary=True)
    return cards.bestiary(here.world.bestiary, catalog.enemies(here.table.ruleset), request)


def _find(text: str, entries: Sequence[Entry], ruleset: str) -> Entry:
    """Return the entry that the text names. Of namesakes in two games, prefer this table's."""
    ordered = sorted(entries, key=lambda entry: entry.sheet.ruleset == ruleset)
    distinct = list({names.spelling(entry.name): entry for entry in ordered}.values())
    if not distinct:
        raise Refusal(_EMPTY)
    if not text:
        raise Unclear("Which enemy?", "name", (Choice(e.name, e.name, e.note) for e in distinct))
    return names.find(text, distinct, what="enemy", field="name")


async def show(ctx: RequestContext, request: queries.ShowEnemy) -> Card:
    here = await ctx.look(bestiary=True)
    own = list(here.world.bestiary)
    known = enemies.known(here.table, own) + own if _may_read(here) or request.name else own
    entry = _find(request.name, known, here.table.ruleset)
    if entry not in own:
        await require_readable(ctx, here, entry)
    edited = sheets.report(entry.name, losses.as_it_is(entry), enemy=True)
    return cards.enemy(entry, own=entry in own, edited=edited)


def _may_read(here: ActionContext) -> bool:
    """Return whether the caller may read built-in stats, which would spoil a player's fight."""
    return here.is_gm or not here.table.gms


async def require_readable(ctx: RequestContext, here: ActionContext, built_in: Entry) -> None:
    if not _may_read(here):
        raise Refusal(
            "A built-in enemy's stats are for the GM. /bestiary list says how hard it is."
        )
    spoilers.refuse(built_in, await withheld_from(ctx))


async def withheld_from(ctx: RequestContext) -> set[Entry]:
    """Return the built-in enemies that the caller is fighting, in any channel of this server."""
    tables, origin = ctx.tables, ctx.origin
    return await withheld.built_ins(
        tables.store, tables.cache, origin.place.guild, origin.caller.user
    )


async def delete(ctx: RequestContext, request: queries.DeleteEnemy) -> Card:
    here = await ctx.look(bestiary=True)
    if not request.confirmed:
        entry = _find(request.name, here.world.bestiary, here.table.ruleset)
        question = f"Delete {entry.name} ({entry.sheet.ruleset}) from your bestiary?"
        using = partial(_encounters_with, entry, here.world.bestiary)
        found = await workers.in_thread(here.caller.user, using)
        if len(found) == 1:
            question += f" It is in your encounter {names.listed(found)}."
        elif found:
            question += f" It is in your encounters {names.listed(found)}."
        raise Unconfirmed(question, "Delete", name=entry.name, ruleset=entry.sheet.ruleset)
    for entry in here.world.bestiary:
        if _is(entry, request.name, request.ruleset):
            await ctx.tables.bestiary.delete(here.caller.user, entry)
            return plain(f"{entry.name} is deleted.")
    raise Refusal(f"{request.name} is already gone. /bestiary list shows what is left.")


def _encounters_with(enemy: Entry, own: Sequence[Entry]) -> list[Entry]:
    table = Table(ruleset=enemy.sheet.ruleset)
    known = enemies.known(table, own)
    single = [entry for entry in known if not entry.encounter]

    def lists_it(listed: str) -> bool:
        with suppress(Refusal):
            return any(group.entry is enemy for group in enemy_lists.read_groups(listed, single))
        # Another of its enemies may be gone already.
        return "," in listed and any(map(lists_it, listed.split(",")[: limits.COMBATANTS]))

    return [entry for entry in known if entry.encounter and lists_it(entry.encounter)]


async def export(ctx: RequestContext, request: queries.ExportEnemies) -> Card:
    if not (entries := await ctx.tables.bestiary.entries(ctx.origin.caller.user)):
        raise Refusal(_EMPTY)
    card = await files.export(ctx, entries, "bestiary", request.format, enemy=True)
    return cards.without_portraits(card) if any(entry.portrait for entry in entries) else card
