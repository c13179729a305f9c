"""A portrait's upload is fetched once, and only a small copy of it is kept."""

from contextlib import suppress
from functools import partial

import discord
from msgspec.structs import replace

from bot import names, queries
from bot.combat import acting, actions
from bot.combat.management import enemies
from bot.handlers.context import RequestContext
from bot.handlers.sheets import bestiary, files
from bot.refusal import Refusal, Unclear
from bot.render import pictures
from bot.render.card import Card, Tone
from bot.render.pictures import upload_limits
from bot.render.text import escape
from bot.service import workers


async def for_character(
    file: discord.Attachment | None, character: str, ctx: RequestContext
) -> actions.SetPortrait:
    # Before anything is fetched or kept. A picker or another table is for the action to find.
    with suppress(Unclear, acting.Elsewhere):
        acting.own_character(await ctx.look(roster=True), character)
    return actions.SetPortrait(character=character, portrait=await _keep(ctx, file))


async def for_enemy(
    file: discord.Attachment | None, name: str, ctx: RequestContext
) -> queries.SetEnemyPortrait:
    return queries.SetEnemyPortrait(name=name, portrait=await _keep(ctx, file))


async def _keep(ctx: RequestContext, file: discord.Attachment | None) -> str:
    """Store a small copy of the file and return its id, or nothing if there is no file."""
    if file is None:
        return ""
    upload_limits.check_size(file.size)
    user, shrink = ctx.origin.caller.user, partial(pictures.portrait, await files.fetch(file))
    # In a process whatever its size: decoding can take 100 MiB, which the bot would then keep.
    return await ctx.tables.store.save_portrait(
        user, await workers.run(user, workers.IN_A_PROCESS, shrink), ctx.origin.now
    )


async def set_for_enemy(ctx: RequestContext, request: queries.SetEnemyPortrait) -> Card:
    """Set an enemy's portrait. A built-in one is copied, if the caller may read its stats."""
    here = await ctx.look(bestiary=True)
    own = list(here.world.bestiary)
    known = [e for e in enemies.known(here.table, own) if not e.encounter]
    entry = names.find(request.name, known, what="enemy", field="name")
    if entry not in own:
        await bestiary.require_readable(ctx, here, entry)
    if entry.portrait == request.portrait:
        raise Refusal(f"That changes nothing about {entry.name}'s portrait. Attach a new picture.")
    changed = replace(entry, portrait=request.portrait, challenge="")
    await ctx.tables.bestiary.save(here.caller.user, [changed], confirmed=True, portraits=True)
    name = escape(entry.name)
    if not request.portrait:
        return Card(f"🖼️ **{name}** in your bestiary has no portrait.")
    return Card(
        f"🖼️ **{name}** in your bestiary has this portrait, from the next time that you add one.",
        Tone.GOOD,
        portrait=request.portrait,
    )
