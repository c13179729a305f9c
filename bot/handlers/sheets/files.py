"""Sheets come in and go out as attachments."""

from collections.abc import Sequence
from functools import partial

import discord
from msgspec.structs import replace

from bot import limits, names, transfer
from bot.delivery.reply import FAULTS
from bot.handlers.context import RequestContext
from bot.refusal import Refusal
from bot.render.card import Card, File
from bot.render.text import count
from bot.rulesets.catalog import Entry
from bot.service import workers
from bot.transfer import other_formats

# In seconds. So high that only a few kilobytes are read in this process, whatever they hold.
_READING_A_BYTE = 0.000_1


async def fetch(file: discord.Attachment) -> bytes:
    """Download an attachment. The bot fetches nothing else, and never an address that is typed."""
    try:
        return await file.read()
    except FAULTS:
        raise Refusal("Discord wouldn't give me that file. Attach it again.") from None


async def read(
    ctx: RequestContext, file: discord.Attachment, ruleset: str | None, *, enemy: bool
) -> tuple[tuple[Entry, ...], str]:
    """Return a file's entries, and any note on how it was read."""
    if file.size > limits.IMPORT_BYTES:
        other_formats.refuse_by_name(file.filename)
        raise Refusal("An import can be at most 1 MiB. Split the file, and import each part.")
    data = await fetch(file)
    ruleset = ruleset or (await ctx.look()).table.ruleset
    work = partial(transfer.read_with_note, data, ruleset, enemy=enemy)
    entries, note = await workers.run(ctx.origin.caller.user, len(data) * _READING_A_BYTE, work)
    return tuple(entries), note


def respelt(entries: Sequence[Entry], held: Sequence[Entry]) -> tuple[Entry, ...]:
    """Give an entry that leaves out its accents the name of the one held sheet that it fits.

    A file that has that sheet's own name too means two.
    """
    listed = {names.spelling(entry.name) for entry in entries}
    alike: dict[tuple[str, str], list[str]] = {}
    for sheet in held:
        alike.setdefault((sheet.sheet.ruleset, names.key(sheet.name)), []).append(sheet.name)

    def name(entry: Entry) -> str:
        fits = alike.get((entry.sheet.ruleset, names.spelling(entry.name)), [])
        return fits[0] if len(fits) == 1 and names.spelling(fits[0]) not in listed else entry.name

    return tuple(replace(entry, name=name(entry)) for entry in entries)


async def export(
    ctx: RequestContext,
    entries: Sequence[Entry],
    name: str,
    form: transfer.Format = "json",
    *,
    enemy: bool,
) -> Card:
    """Return a card with the entries attached, in files that are each small enough to import."""
    cost = workers.cost_of_writing(entry.sheet for entry in entries)
    work = partial(transfer.export_files, entries, form, enemy=enemy)
    parts = await workers.run(ctx.origin.caller.user, cost, work)
    numbers = [""] if len(parts) == 1 else [f"-{n}" for n in range(1, len(parts) + 1)]
    files = [
        File(f"{name}{number}.{form}", part) for number, part in zip(numbers, parts, strict=True)
    ]
    command = "/bestiary import" if enemy else "/character import"
    return Card(f"{count(len(entries), 'sheet')}, in a form that `{command}` reads.", files=files)
