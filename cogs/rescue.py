"""Rescuing characters from a channel in which nobody can play any more."""

import discord

from bot import names
from bot.delivery.desk import Visit, answers
from bot.refusal import Choice, Refusal, Unclear
from bot.request import Request
from bot.service import erasure


class Rescue(Request, frozen=True, kw_only=True, tag="Rescue"):
    channel: int | None = None


@answers(Rescue)
async def rescue(visit: Visit, request: Rescue) -> None:
    if not visit.call.caller.manager:
        raise Refusal("Only a member with Manage Channels can do that. Ask one.")
    tables, (guild, here) = visit.desk.tables, visit.call.place
    stranded: dict[int, Choice] = {}
    for channel in await tables.store.channels(guild):
        if channel != here and request.channel in (None, channel):
            left = (await tables.shelf.table(channel)).characters
            if left and (fate := await _fate(visit.interaction, channel)):
                stranded[channel] = Choice(str(channel), names.listed(left), fate)
    if not stranded:
        raise Refusal("No deleted channel holds characters. Players move their own with /join.")
    if len(stranded) > 1:
        raise Unclear("Which table's characters?", "channel", stranded.values())
    home, choice = stranded.popitem()
    arrival, _ = await tables.move(visit.call, home)
    await visit.publish([arrival])
    if choice.detail == "deleted":
        await erasure.clear_away(tables, home)


async def _fate(interaction: discord.Interaction, id_: int) -> str | None:
    """Why nobody can play there, if they can't.

    A channel that still exists may be none of this member's business, so that takes Manage Server.
    """
    try:
        # An archived thread isn't cached either, so only Discord's word counts.
        channel = interaction.client.get_channel(id_) or await interaction.client.fetch_channel(id_)
        shut = isinstance(channel, discord.Thread) and channel.locked
    except discord.NotFound:
        return "deleted"
    except discord.HTTPException as error:
        shut = isinstance(error, discord.Forbidden)
    return "locked" if shut and interaction.permissions.manage_guild else None
