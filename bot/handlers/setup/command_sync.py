"""Discord is told the commands only when they have changed, and again until it accepts them."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Awaitable, Sequence

from discord import app_commands
from discord.ext import commands

from bot.delivery.reply import FAULTS
from bot.handlers.setup.membership import invite
from bot.store.database import Unavailable
from bot.store.store import Store

log = logging.getLogger(__name__)

# The longest that a start waits for the first try, which then goes on beside it.
START_SECONDS = 10
RETRY_SECONDS = 60
_FACT = "commands"


class CommandSync(commands.Cog):
    """The sync is a cog, so that it stops when the bot closes."""

    def __init__(self, bot: commands.AutoShardedBot, store: Store) -> None:
        self._bot, self._store = bot, store
        self._task: asyncio.Task[None] | None = None

    async def start(self) -> None:
        """Start syncing, once every other cog is added. No answer from Discord makes this raise."""
        await self._bot.add_cog(self, override=True)
        first = asyncio.create_task(self._try())
        self._task = asyncio.create_task(self._keep_trying(first))
        await asyncio.wait([first], timeout=START_SECONDS)
        if first.cancelled():
            # The bot is closing, so the start ends here too.
            raise asyncio.CancelledError
        log.info("Invite the bot with %s", invite(self._bot))

    async def cog_unload(self) -> None:
        if self._task:
            self._task.cancel()

    async def _keep_trying(self, first: Awaitable[float | None]) -> None:
        wait = await first
        while wait is not None:
            await asyncio.sleep(wait)
            wait = await self._try()

    async def _try(self) -> float | None:
        """Sync once. Return the seconds until another try, or None if none is needed or useful."""
        try:
            await self._sync()
        except (*FAULTS, Unavailable) as error:
            log.warning("The commands could not be synced, so the last ones stand: %s", error)
            status = getattr(error, "status", 0)
            if status == 429 or not 400 <= status < 500:
                return max(getattr(error, "retry_after", 0), RETRY_SECONDS)
        except Exception:
            log.exception("Syncing the commands failed")
        return None

    async def _sync(self) -> None:
        tree = self._bot.tree
        ours = _digest([command.to_dict(tree) for command in tree.get_commands()])
        last = await self._store.agree_on(_FACT, "")
        # Discord is asked too: after a restore or a rollback, it may hold other commands.
        if last.startswith(ours) and last == ours + _held(await tree.fetch_commands()):
            return
        await self._store.agree_on(_FACT, ours + _held(await tree.sync()), overrule=True)


def _held(registered: Sequence[app_commands.AppCommand]) -> str:
    return _digest([command.to_dict() for command in sorted(registered, key=lambda c: c.id)])


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:24]
