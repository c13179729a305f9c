"""Erasing what nobody can reach any more: deleted channels, and servers the bot has left."""

import logging
from typing import TYPE_CHECKING

import discord
from discord.ext import commands, tasks

from bot.delivery.publisher import now
from bot.service import erasure

if TYPE_CHECKING:
    from bot.client import Deathcup

log = logging.getLogger(__name__)


class Sweeper(commands.Cog):
    def __init__(self, bot: "Deathcup") -> None:
        self._bot = bot

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        # Not sooner: until then, the bot seems to be in no server at all.
        if not self.sweep.is_running():
            self.sweep.start()

    async def cog_unload(self) -> None:
        self.sweep.cancel()

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._bot.desk.tables.store.mark_left([guild.id], now())

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._bot.desk.tables.store.mark_left([guild.id], None)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await erasure.clear_away(self._bot.desk.tables, channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await erasure.clear_away(self._bot.desk.tables, thread.thread_id)

    @tasks.loop(hours=12)
    async def sweep(self) -> None:
        bot = self._bot
        try:
            erased = await erasure.sweep(
                bot.desk.tables, now(), bot.serves, lambda g: bool(bot.get_guild(g))
            )
        except Exception:
            # Anything that got out of here would stop the loop for good.
            log.exception("The sweep failed, and will be tried again")
            return
        for channel in erased:
            bot.desk.publisher.forget(channel)
