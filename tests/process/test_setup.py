"""Syncing the commands, and a server that has them without the bot user."""

from tests.process.forked import Forked
from tests.process.host import until
from tests.standin import StandIn, User


async def test_commands_are_synced_only_when_discord_holds_others():
    async with StandIn() as discord, Forked(discord) as bot:
        await bot.kill()
        await bot.start()
        assert discord.requests["sync_commands"] == 1
        synced = len(discord.commands)
        discord.commands.pop()
        await bot.kill()
        await bot.start()
        assert (discord.requests["sync_commands"], len(discord.commands)) == (2, synced)

        channel, ann = discord.add_channel(), User("Ann")
        assert len((await ask(discord, ann, channel, "rules")).messages) == 1
        discord.remove_guild(channel.guild)
        asked = await ask(discord, ann, channel, "rules")
        await until(lambda: len(asked.messages) == 2)
        notice = asked.messages[1]
        assert notice.only_for is ann and "not a member" in notice.text
        assert "scope=bot" in notice.text and f"guild_id={channel.guild.id}" in notice.text
        again = await ask(discord, ann, channel, "rules")
        assert "not a member" in (await discord.slash(ann, channel, "gm checkup")).text
        assert len(again.messages) == 1


async def ask(discord, *what):
    await (interaction := discord.slash(*what))
    return interaction


async def test_a_rate_limited_sync_lets_the_bot_start():
    async with StandIn() as discord:
        discord.faults.add("PUT", "/applications/*/commands", 429, retry_after=3_600)
        async with Forked(discord) as bot:
            assert "could not be synced" in bot.log and "Invite the bot" in bot.log
            assert await bot.terminate() == 0
            assert "Traceback" not in bot.log
