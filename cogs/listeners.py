"""These cogs listen for clicks, and for channels and servers that go away."""

import discord
from discord.ext import commands, tasks

from bot import request
from bot.handlers import dialogs, erasure
from bot.handlers.dispatcher import DispatchingClient
from cogs.common import Interaction, serve


class Clicks(commands.Cog):
    """This cog serves buttons, selects and forms, whose ids hold their requests."""

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if request.is_ours(str(dict(interaction.data or {}).get("custom_id", ""))):
            await serve(interaction, dialogs.read_click)


class Sweeper(commands.Cog):
    """This cog erases the data of deleted channels, and of servers that the bot has left."""

    def __init__(self, bot: DispatchingClient) -> None:
        self._bot = bot

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        # Not sooner: until then, the bot seems to be in no server at all.
        if not self.sweep.is_running():
            self.sweep.start()
        if not self.forget_pending.is_running():
            self.forget_pending.start()

    async def cog_unload(self) -> None:
        self.sweep.cancel()
        self.forget_pending.cancel()

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await erasure.note_membership(self._bot.dispatcher, guild.id, member=False)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await erasure.note_membership(self._bot.dispatcher, guild.id, member=True)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await erasure.channel_deleted(self._bot.dispatcher, channel.guild.id, channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await erasure.channel_deleted(self._bot.dispatcher, thread.guild_id, thread.thread_id)

    @tasks.loop(seconds=20)
    async def forget_pending(self) -> None:
        """Finish erasures that a fault cut short, or that came to another process by DM."""
        await erasure.forget_pending(self._bot.dispatcher, self._bot.serves)

    @tasks.loop(hours=12)
    async def sweep(self) -> None:
        bot = self._bot
        await erasure.sweep(bot.dispatcher, bot.serves, lambda guild: bool(bot.get_guild(guild)))
