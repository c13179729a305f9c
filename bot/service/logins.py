"""The processes that share a database take turns to log in to Discord's gateway."""

import asyncio
import time
from contextlib import suppress

from bot.store.database import Conflict
from bot.store.store import Store

# Discord's 5 seconds, and room for the commit that comes between taking a turn and using it.
SECONDS_APART = 5.5
_LAST_LOGIN = "last login"


async def take_turn(store: Store) -> None:
    """Return when this process may log one shard in, or raise `Unavailable`."""
    while True:
        last = await store.agree_on(_LAST_LOGIN, "0")
        # Never longer than one turn, whatever the other process's clock said.
        await asyncio.sleep(min(float(last) + SECONDS_APART - time.time(), SECONDS_APART))
        with suppress(Conflict):
            return await store.change_fact(_LAST_LOGIN, last, repr(time.time()))
