"""`run` serves Discord until a signal stops it."""

import asyncio
import gc
import logging
import signal
from contextlib import suppress
from pathlib import Path

import aiohttp
import discord

from bot.client import Deathcup, create_bot
from bot.hosting import health
from bot.settings import CannotStart, Settings
from bot.store import faults
from bot.store.database import Unavailable

_GET_A_TOKEN = "https://discord.com/developers/applications (your application, Bot, Reset Token)"


def run(settings: Settings) -> None:
    if settings.discord_token is None:
        raise CannotStart(
            f"DISCORD_TOKEN is not set. Get one at {_GET_A_TOKEN} and put it in .env, "
            "or try `deathcup demo` (`make demo`), which needs none."
        )
    quiet_logging()
    logging.getLogger("bot").setLevel(logging.INFO)
    try:
        asyncio.run(_serve(settings, settings.discord_token.get_secret_value()))
    except discord.LoginFailure:
        raise CannotStart(
            f"Discord refused DISCORD_TOKEN. Get a new one at {_GET_A_TOKEN}."
        ) from None
    except (aiohttp.ClientError, OSError, discord.HTTPException, discord.GatewayNotFound) as error:
        cause = " ".join(str(error).split())[:200]
        raise CannotStart(
            f"Discord can't be reached ({cause}). Check the network, and retry."
        ) from None
    except Unavailable as error:
        raise CannotStart(faults.explain(error)) from None
    except discord.ConnectionClosed as error:
        raise CannotStart(
            f"Discord closed the gateway ({error.code}). Check DISCORD_TOKEN and SHARD_COUNT."
        ) from None


def quiet_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # The bot has no voice, so it has no use for warnings about the libraries for that.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # On Windows, Ctrl+C cancels the task instead.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


async def _serve(settings: Settings, token: str) -> None:
    stop, heartbeat = stop_signal(), health.file(settings)
    async with create_bot(settings) as bot:
        serving = asyncio.create_task(bot.start(token))
        beating = asyncio.create_task(_beat(bot, heartbeat))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
        beating.cancel()
        with suppress(OSError):
            heartbeat.unlink()
        if serving.done():
            serving.result()
        await bot.close()
        serving.cancel()
        await asyncio.gather(serving, return_exceptions=True)


async def _beat(bot: Deathcup, file: Path) -> None:
    await bot.wait_until_ready()
    # What is loaded by now stays, and each action's garbage is mostly freed by counting. So the
    # collector, which stops every table while it runs, can look at less and less often.
    gc.freeze()
    gc.set_threshold(30_000)
    logging.getLogger(__name__).info("Ready, in %d servers", len(bot.guilds))
    while True:
        if not any(shard.is_closed() for shard in bot.shards.values()):
            with suppress(OSError):
                await asyncio.to_thread(file.touch)
        await asyncio.sleep(health.BEAT_SECONDS)
