"""The demo runs the real bot on SimCord's browser preview, and never reaches Discord."""

import asyncio
import tempfile
import webbrowser
from pathlib import Path

import discord
import simcord

from bot.client import create_bot
from bot.hosting.preview import like_discord
from bot.hosting.serving import quiet_logging, stop_signal
from bot.settings import CannotStart, Settings

WELCOME = """**Try this first:** press **Attack**, below. You play the \
wounded Fighter and the Cleric, and the enemies act by themselves.
-# `/help` says what comes next. To run the table, set **Viewing as** to GM. Playing another \
game? Type `/cup seal`."""
CUP_WELCOME = """**Try this first:** press **Next save** a few times. Then set **Viewing as** to \
Ben, and press **Heal**."""
# Few enough HP that a fall comes soon, and enough that the cup is worth lifting.
FIGHTERS_WOUNDS = 9


def run(ruleset: str | None, port: int | None, *, browser: bool) -> None:
    """Serve a fight by `ruleset`, or with None a bare cup of the fifth edition."""
    quiet_logging()
    # SimCord uses the same ids on every run, so each run needs a database of its own.
    with tempfile.TemporaryDirectory(prefix="deathcup-demo-") as folder:
        try:
            asyncio.run(_serve(Path(folder), ruleset, port, browser))
        except (OSError, simcord.SetupError) as error:
            raise CannotStart(f"The demo can't start ({error}). Try another --port.") from None


async def _serve(folder: Path, ruleset: str | None, port: int | None, browser: bool) -> None:
    # The settings ignore the environment, which may name a real database.
    bot = create_bot(Settings.model_construct(deathcup_data_dir=folder, shard_count=1))
    stop = stop_signal()
    async with simcord.run(bot, settle_timeout=30) as env:
        channel, people = await _set_the_table(env, ruleset)
        async with like_discord(env, channel, people, port) as preview:
            print(f"Deathcup's demo is at {preview.url}\nCtrl+C stops it.", flush=True)
            if browser:
                await asyncio.to_thread(webbrowser.open, preview.url)
            endings = [asyncio.create_task(stop.wait()), asyncio.create_task(preview.wait_closed())]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
    await bot.close_database()


async def _set_the_table(
    env: simcord.Env, ruleset: str | None
) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    env.backend.bot_user.name = "Deathcup"
    guild = env.create_guild("Deathcup demo")
    channel = guild.create_text_channel("the-table", topic="A simulated Discord")
    manager = guild.create_role(
        "Host", permissions=discord.Permissions(manage_channels=True, manage_guild=True)
    )
    gm = guild.add_member(env.create_user("GM"), roles=[manager])
    player, other = (guild.add_member(env.create_user(name)) for name in ("Ann", "Ben"))
    guide = guild.create_webhook(channel, "Demo guide")

    if ruleset is None:
        await gm.slash(channel, "gm claim")
        await guide.send(CUP_WELCOME)
        await player.slash(channel, "cup seal", name="Ilse", rule="5e")
        return channel, [player, gm, other]

    await gm.slash(channel, "combat start", ruleset=ruleset, enemies="5 skeletons", first="players")
    await gm.slash(channel, "gm options", enemy_turn="auto")
    for hero in ("Fighter", "Cleric"):
        await player.slash(channel, "join", character=hero)
    await gm.slash(channel, "hp", target="Fighter", amount=-FIGHTERS_WOUNDS)
    await player.slash(channel, "auto", target="Fighter", wound="hp")
    await guide.send(WELCOME)
    await gm.slash(channel, "combat begin")
    return channel, [player, gm, other]
