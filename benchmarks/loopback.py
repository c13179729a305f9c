"""Serve a few slash commands to the stand-in, and never to Discord itself."""

import asyncio
import contextlib
import os
import signal
import sys

import discord
import yarl
from discord.ext.commands import AutoShardedBot, when_mentioned


class LoopbackBot(AutoShardedBot):
    async def before_identify_hook(self, shard_id, *, initial=False):
        """The stand-in needs no five seconds between shards."""


def serve(*commands, store=None):
    """Run until SIGTERM. `store` is an async context manager to hold open meanwhile."""
    api, gateway = os.environ.get("DISCORD_API_URL"), os.environ.get("DISCORD_GATEWAY_URL")
    if not (api and gateway):
        sys.exit("Set DISCORD_API_URL and DISCORD_GATEWAY_URL: this bot is only for the stand-in.")
    discord.http.Route.BASE = api
    # discord.py goes back to this default whenever a session is invalidated.
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway)
    discord.utils.setup_logging()
    asyncio.run(_serve(commands, store or contextlib.nullcontext()))


async def _serve(commands, store):
    bot = LoopbackBot(when_mentioned, intents=discord.Intents(guilds=True), **_shards())
    for command in commands:
        bot.tree.add_command(command)
    async with store, bot:
        await bot.login(os.environ["DISCORD_TOKEN"])
        await bot.tree.sync()
        connection = asyncio.create_task(bot.connect())
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, connection.cancel)
        with contextlib.suppress(asyncio.CancelledError):
            await connection


def _shards():
    count, ids = os.environ.get("SHARD_COUNT"), os.environ.get("SHARD_IDS")
    return {
        "shard_count": int(count) if count else None,
        "shard_ids": [int(id) for id in ids.split(",")] if ids else None,
    }
