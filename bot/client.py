"""`create_bot` wires the layers together into a Discord client."""

import asyncio
import logging
from contextlib import suppress

import discord
import yarl
from discord import app_commands
from discord.ext import commands, tasks

from bot.combat.actions import AbandonCups
from bot.delivery.publisher import Publisher
from bot.delivery.sending.budget import Budget
from bot.delivery.sending.transport import REQUEST_SECONDS
from bot.dice import Dice, RandomDice
from bot.handlers.dispatcher import Dispatcher, DispatchingClient
from bot.handlers.setup.command_sync import CommandSync
from bot.service import logins, startup
from bot.service.daily_backups import DailyBackups
from bot.service.tables import Tables
from bot.settings import Settings
from bot.store.database import Database, Unavailable
from bot.store.deliveries import Deliveries
from bot.store.store import Store
from cogs import COGS
from cogs.listeners import Sweeper

log = logging.getLogger(__name__)

DRAIN_SECONDS = 20


class Deathcup(DispatchingClient):
    def __init__(self, settings: Settings, dice: Dice) -> None:
        sharding = settings.model_dump(include={"shard_count", "shard_ids"})
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            # A longer wait is an error, and delivery then comes back to it later.
            max_ratelimit_timeout=30,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            **sharding,
        )
        self._settings = settings
        self._dice = dice
        self._database = Database(settings.database)
        self._backing_up: asyncio.Task[None] | None = None

    async def setup_hook(self) -> None:
        seal, lost = await startup.prepare(self._settings, self._database)
        if folder := self._settings.deathcup_backup_dir:
            backups = DailyBackups(self._settings, folder)
            backups.prepare()
            self._back_up.start(backups)
        store = Store(self._database)
        tables = Tables(store, self._dice, seal)
        publisher = Publisher(self, tables, Deliveries(self._database), Budget(self._share))
        self.dispatcher = Dispatcher(tables, publisher)
        for cog in (*(kind() for kind in COGS), Sweeper(self)):
            await self.add_cog(cog, override=True)
        if 0 in (self._settings.shard_ids or [0]):
            await CommandSync(self, store).start()
        for place in lost:
            if not self.serves(place.guild):
                continue
            if self._settings.deathcup_abandon_lost_cups:
                await publisher.act(place, AbandonCups())
            else:
                tables.cache.set_aside(place.channel, "a sealed die does not open")
        await publisher.recover(self.serves)

    @tasks.loop(hours=1)
    async def _back_up(self, backups: DailyBackups) -> None:
        today = discord.utils.utcnow().date()
        self._backing_up = asyncio.create_task(asyncio.to_thread(backups.take, today))
        # A thread can't be cancelled, so `close_database` waits for it.
        await asyncio.shield(self._backing_up)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Space the logins of all the bot's processes. discord.py spaces only this one's."""
        if self._settings.shard_ids:
            try:
                return await logins.take_turn(Store(self._database))
            except Unavailable as error:
                log.warning("Shard %s logs in without taking its turn: %s", shard_id, error)
        return await super().before_identify_hook(shard_id, initial=initial)

    @property
    def _share(self) -> float:
        """Return this process's share of the limits that Discord sets for the whole bot."""
        ids, count = self._settings.shard_ids, self._settings.shard_count
        return len(set(ids)) / count if ids and count else 1

    async def on_connect(self) -> None:
        # A wait must end before its request is given up on. The constructor takes no less than 30.
        self.http.max_ratelimit_timeout = REQUEST_SECONDS - 1

    async def on_ready(self) -> None:
        await self.dispatcher.publisher.note_servers(
            self.serves, lambda it: bool(self.get_guild(it))
        )

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.dispatcher.publisher.leave(guild.id)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.dispatcher.publisher.rejoin(guild.id)

    # Any of these may let the bot into a channel that has cards waiting.

    async def on_guild_available(self, guild: discord.Guild) -> None:
        # A new session is told of no change that it missed. The first one checks every channel.
        if self.is_ready():
            await self.dispatcher.publisher.permissions_changed(guild.id)

    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, channel: discord.abc.GuildChannel
    ) -> None:
        if before.overwrites != channel.overwrites:
            await self.dispatcher.publisher.permissions_changed(channel.guild.id)

    async def on_guild_role_update(self, before: discord.Role, role: discord.Role) -> None:
        if before.permissions != role.permissions:
            await self.dispatcher.publisher.permissions_changed(role.guild.id)

    async def on_member_update(self, _: object, member: discord.Member) -> None:
        await self.dispatcher.publisher.permissions_changed(member.guild.id)

    async def on_raw_thread_update(self, thread: discord.RawThreadUpdateEvent) -> None:
        await self.dispatcher.publisher.permissions_changed(thread.guild_id, thread.thread_id)

    async def on_thread_join(self, thread: discord.Thread) -> None:
        await self.dispatcher.publisher.permissions_changed(thread.guild.id, thread.id)

    async def close(self) -> None:
        """Finish the work that is under way, and then close the gateway and the database."""
        if hasattr(self, "dispatcher"):
            with suppress(TimeoutError):
                await asyncio.wait_for(self.dispatcher.drain(), DRAIN_SECONDS)
        await super().close()
        await self.close_database()

    async def close_database(self) -> None:
        """Close only the database, for a host such as SimCord that never calls `close`."""
        self._back_up.cancel()
        if self._backing_up:
            await asyncio.wait([self._backing_up])
        await self._database.close()


def create_bot(settings: Settings | None = None, dice: Dice | None = None) -> Deathcup:
    """Return the bot, ready to start.

    `settings` default to the environment. Every game die comes from `dice`, which is any object
    with `roll(sides) -> int`; the default draws on the operating system's randomness.
    """
    settings = settings or Settings()
    # discord.py has no setting for either, and falls back on both after a reconnect.
    if settings.discord_api_url:
        discord.http.Route.BASE = settings.discord_api_url.rstrip("/")
    if settings.discord_gateway_url:
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.discord_gateway_url)
    return Deathcup(settings, RandomDice() if dice is None else dice)
