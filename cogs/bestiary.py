"""/bestiary"""

from collections.abc import Sequence

import discord
from discord import app_commands
from discord.ext import commands

from bot import limits, names, queries
from bot.combat import enemies, sheets
from bot.delivery.desk import Visit, answers
from bot.refusal import Choice, Refusal, Unclear, Unconfirmed
from bot.render import dialogs, story
from bot.render import sheets as cards
from bot.render.card import Card, Modal, Tone, plain
from bot.render.text import count
from bot.rulesets import RULESETS, catalog
from bot.rulesets.catalog import Entry
from cogs import files, suggest
from cogs.common import RULESET_CHOICES, STATS, Interaction, serve

_EMPTY = "Your bestiary is empty. /bestiary save keeps an enemy, and /bestiary import many."


class BestiaryCommands(commands.GroupCog, group_name="bestiary", description="Your own enemies"):
    @app_commands.command(description="Keep an enemy in your bestiary. With no stats, opens a form")
    @app_commands.describe(name="Its name", stats=STATS, ruleset="Default: this table's")
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def save(
        self, interaction: Interaction, name: str = "", stats: str = "", ruleset: str | None = None
    ) -> None:
        await serve(interaction, queries.SaveEnemy(name=name, stats=stats, ruleset=ruleset))

    @app_commands.command(name="list", description="List your enemies, and the built-in ones")
    async def list_(self, interaction: Interaction) -> None:
        await serve(interaction, queries.ListEnemies())

    @app_commands.command(description="Show an enemy's stats")
    @app_commands.describe(name="One of yours; for the GM, a built-in one too")
    @app_commands.autocomplete(name=suggest.known_enemies)
    async def show(self, interaction: Interaction, name: str = "") -> None:
        await serve(interaction, queries.ShowEnemy(name=name))

    @app_commands.command(description="Delete an enemy from your bestiary. It asks first")
    @app_commands.describe(name="One of yours")
    @app_commands.autocomplete(name=suggest.own_enemies)
    async def delete(self, interaction: Interaction, name: str = "") -> None:
        await serve(interaction, queries.DeleteEnemy(name=name))

    @app_commands.command(name="import", description="Import enemies from a file")
    @app_commands.describe(file=files.FILE, ruleset=files.FILE_RULESET)
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def import_(
        self, interaction: Interaction, file: discord.Attachment, ruleset: str | None = None
    ) -> None:
        async def read(visit: Visit) -> queries.ImportEnemies:
            return queries.ImportEnemies(entries=await files.read(visit, file, ruleset, enemy=True))

        await serve(interaction, read)

    @app_commands.command(description="Export your bestiary as a file")
    async def export(self, interaction: Interaction) -> None:
        await serve(interaction, queries.ExportEnemies())


@answers(queries.SaveEnemy)
async def save(visit: Visit, request: queries.SaveEnemy) -> Card | Modal:
    scene = await visit.look(bestiary=True)
    ruleset = request.ruleset or scene.table.ruleset
    if not (request.name and request.stats):
        if visit.interaction.type is discord.InteractionType.modal_submit:
            raise Refusal("An enemy needs a name and a stat line. Fill in both.")
        held = [e for e in scene.world.bestiary if _is(e, request.name, ruleset)]
        stats = request.stats or "".join(RULESETS[ruleset].write(e.sheet) for e in held)
        name = request.name and sheets.name(request.name)
        form = queries.SaveEnemy(name=name, stats=stats[: limits.STAT_LINE], ruleset=ruleset)
        return dialogs.sheet_form(form, "Save an enemy")
    name = sheets.name(request.name)
    entry = Entry(name, sheets.read(scene, name, request.stats, enemy=True, ruleset=ruleset))
    await visit.desk.tables.bestiary.save(scene.caller.user, [entry], confirmed=request.confirmed)
    return Card(f"Saved to your bestiary: {story.tell(scene.whispers[0], {}).text}", Tone.GOOD)


def _is(entry: Entry, name: str, ruleset: str) -> bool:
    return entry.sheet.ruleset == ruleset and names.key(entry.name) == names.key(name)


@answers(queries.ImportEnemies)
async def import_enemies(visit: Visit, request: queries.ImportEnemies) -> Card:
    entries, bestiary = request.entries, visit.desk.tables.bestiary
    await bestiary.save(visit.call.caller.user, entries, confirmed=request.confirmed)
    imported = f"{count(len(entries), 'enemy', 'enemies')}: {names.listed(entries, most=25)}"
    return plain(f"Imported {imported}.", Tone.GOOD)


@answers(queries.ListEnemies)
async def list_enemies(visit: Visit, request: queries.ListEnemies) -> Card:
    scene = await visit.look(bestiary=True)
    return cards.bestiary(scene.world.bestiary, catalog.enemies(scene.table.ruleset), request)


def _find(text: str, entries: Sequence[Entry], ruleset: str) -> Entry:
    """Of namesakes in two games, the one in this table's."""
    ordered = sorted(entries, key=lambda entry: entry.sheet.ruleset == ruleset)
    distinct = list({names.key(entry.name): entry for entry in ordered}.values())
    if not distinct:
        raise Refusal(_EMPTY)
    if not text:
        raise Unclear("Which enemy?", "name", (Choice(e.name, e.name, e.note) for e in distinct))
    return names.find(text, distinct, what="enemy", field="name")


@answers(queries.ShowEnemy)
async def show(visit: Visit, request: queries.ShowEnemy) -> Card:
    scene = await visit.look(bestiary=True)
    own = list(scene.world.bestiary)
    # A player could otherwise look up whatever they are fighting.
    may_read = scene.is_gm or not scene.table.gms
    built_in = enemies.known(scene.table, own)
    entry = _find(
        request.name, built_in + own if may_read or request.name else own, scene.table.ruleset
    )
    if not may_read and entry not in own:
        raise Refusal(
            "A built-in enemy's stats are for the GM. /bestiary list says how hard it is."
        )
    return cards.enemy(entry)


@answers(queries.DeleteEnemy)
async def delete(visit: Visit, request: queries.DeleteEnemy) -> Card:
    scene = await visit.look(bestiary=True)
    if not request.confirmed:
        entry = _find(request.name, scene.world.bestiary, scene.table.ruleset)
        question = f"Delete {entry.name} ({entry.sheet.ruleset}) from your bestiary?"
        raise Unconfirmed(question, "Delete", name=entry.name, ruleset=entry.sheet.ruleset)
    for entry in scene.world.bestiary:
        if _is(entry, request.name, request.ruleset):
            await visit.desk.tables.bestiary.delete(scene.caller.user, entry)
            return plain(f"{entry.name} is deleted.")
    raise Refusal(f"{request.name} is already gone. /bestiary list shows what is left.")


@answers(queries.ExportEnemies)
async def export(visit: Visit, request: queries.ExportEnemies) -> Card:
    if not (entries := await visit.desk.tables.bestiary.entries(visit.call.caller.user)):
        raise Refusal(_EMPTY)
    return files.export(entries, "bestiary", enemy=True)
