"""A server can add the commands without the bot user. Replies work there, and nothing else."""

from contextlib import suppress

import discord
from cachetools import TTLCache

from bot.delivery import discord_format
from bot.delivery.reply import FAULTS
from bot.render.card import Card, Tone

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    pin_messages=True,
)

# The key in `Interaction.extras` that says whether it has been answered. discord.py can't tell.
ANSWERED = "answered"
# By server and person.
_told: TTLCache[tuple[int | None, int], bool] = TTLCache(10_000, ttl=24 * 3_600)


def invite(client: discord.Client) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)


def is_missing(interaction: discord.Interaction) -> bool:
    """Return whether the bot user is not a member of the interaction's server.

    Discord lists the bot's servers, even those that are down, before it sends any interaction.
    """
    guild = interaction.guild_id
    return guild is not None and interaction.client.get_guild(guild) is None


def notice(interaction: discord.Interaction) -> Card:
    """Return the card that explains the missing bot user, and spare its reader today's reminder."""
    _told[interaction.guild_id, interaction.user.id] = True
    link = f"{invite(interaction.client)}&guild_id={interaction.guild_id}"
    return Card(
        "⚠️ **This server has my commands, but I am not a member of it.** I can answer you, but "
        "I can't keep a tracker, update older cards or speak when a timer runs out.\n"
        f"Someone with Manage Server can fix that: [add me to this server]({link}). "
        "Your tables stay as they are.",
        Tone.ASKING,
    )


async def remind(interaction: discord.Interaction) -> None:
    """After a command's answer, follow up in private if the bot user is missing."""
    due = is_missing(interaction) and (interaction.guild_id, interaction.user.id) not in _told
    if not (due and interaction.extras.get(ANSWERED)) or interaction.message:
        return
    # Asked last: `response` makes a reference cycle, which leaves the interaction to the collector.
    if interaction.response.type is not discord.InteractionResponseType.modal:
        with suppress(*FAULTS):
            message = discord_format.message(notice(interaction))
            await interaction.followup.send(**message, ephemeral=True)
