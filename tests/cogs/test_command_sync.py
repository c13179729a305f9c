import asyncio

import discord
from discord import app_commands

from bot.handlers.setup.command_sync import CommandSync


async def test_a_changed_command_is_synced_even_after_a_failure(club, monkeypatch):
    monkeypatch.setattr("bot.handlers.setup.command_sync.RETRY_SECONDS", 0)
    bot = club.env.bot

    @app_commands.command(description="New")
    async def novelty(interaction: discord.Interaction):
        pass

    bot.tree.add_command(novelty)
    club.env.inject_error("PUT", "/applications/*/commands", status=503)
    await CommandSync(bot, bot.dispatcher.tables.store).start()
    async with asyncio.timeout(20):
        await bot.get_cog("CommandSync")._task
    assert "novelty" in [command.name for command in await bot.tree.fetch_commands()]
