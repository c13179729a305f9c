"""Sheets as attachments, coming in and going out."""

import asyncio
from collections.abc import Sequence

import discord

from bot import limits, transfer
from bot.delivery.reply import FAULTS
from bot.handlers.context import RequestContext
from bot.refusal import Refusal
from bot.render.card import Card, File
from bot.render.text import count
from bot.rulesets.catalog import Entry


async def read(
    ctx: RequestContext, file: discord.Attachment, ruleset: str | None, *, enemy: bool
) -> tuple[Entry, ...]:
    if file.size > limits.IMPORT_BYTES:
        raise Refusal("An import can be at most 1 MiB. Split the file, and import each part.")
    try:
        data = await file.read()
    except FAULTS:
        raise Refusal("Discord wouldn't give me that file. Attach it again.") from None
    ruleset = ruleset or (await ctx.look()).table.ruleset
    # A full file takes seconds to read, which other tables must not spend waiting.
    return tuple(await asyncio.to_thread(transfer.read_file, data, ruleset, enemy=enemy))


def export(entries: Sequence[Entry], name: str, *, enemy: bool) -> Card:
    parts = _within_the_import_limit(entries, enemy)
    numbers = [""] if len(parts) == 1 else [f"-{n}" for n in range(1, len(parts) + 1)]
    files = [
        File(f"{name}{number}.json", part) for number, part in zip(numbers, parts, strict=True)
    ]
    command = "/bestiary import" if enemy else "/character import"
    return Card(f"{count(len(entries), 'sheet')}, in a form that `{command}` reads.", files=files)


def _within_the_import_limit(entries: Sequence[Entry], enemy: bool) -> list[bytes]:
    whole, half = transfer.export(entries, enemy=enemy), len(entries) // 2
    if len(whole) <= limits.IMPORT_BYTES:
        return [whole]
    return [
        p
        for part in (entries[:half], entries[half:])
        for p in _within_the_import_limit(part, enemy)
    ]
