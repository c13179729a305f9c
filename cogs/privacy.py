"""/forget, and erasing the servers that the bot has left."""

import logging
from typing import TYPE_CHECKING, Literal

import discord
from discord import app_commands
from discord.ext import commands, tasks

from bot import queries
from bot.delivery.desk import Visit, answers
from bot.delivery.publisher import now
from bot.refusal import Refusal, Unconfirmed
from bot.render.card import Card, plain
from bot.service import erasure
from bot.store.database import Unavailable
from cogs.common import Interaction, serve

if TYPE_CHECKING:
    from bot.client import Deathcup

log = logging.getLogger(__name__)

_WARNINGS = {
    "me": "This erases your characters, rolls and place as GM in this server, and your bestiary.",
    "server": "This erases every table, character and log in this server.",
}
_FINAL = "A sealed die is abandoned unopened. None of it can be undone."


class PrivacyCommands(commands.Cog):
    @app_commands.command(
        description="Erase your data, or with Manage Server, this server's. It asks first"
    )
    @app_commands.describe(scope="Default: me")
    async def forget(self, interaction: Interaction, scope: Literal["me", "server"] = "me") -> None:
        await serve(interaction, queries.Forget(scope=scope))


@answers(queries.Forget)
async def forget(visit: Visit, request: queries.Forget) -> Card:
    tables, publisher = visit.desk.tables, visit.desk.publisher
    if request.scope == "server" and not visit.interaction.permissions.manage_guild:
        raise Refusal("Erasing a server's data needs Manage Server. /forget alone erases yours.")
    if not request.confirmed:
        raise Unconfirmed(f"{_WARNINGS[request.scope]} {_FINAL}", "Erase")
    if request.scope == "me":
        outcomes = erasure.forget_user(tables, visit.call)
    else:
        outcomes = erasure.forget_server(tables, visit.call.place.guild)
    async for outcome in outcomes:
        await publisher.publish(outcome)
    return plain("Erased. Messages that are already in Discord stay until someone deletes them.")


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

    @tasks.loop(hours=12)
    async def sweep(self) -> None:
        bot = self._bot
        try:
            erased = await erasure.sweep(
                bot.desk.tables, now(), bot.serves, lambda g: bool(bot.get_guild(g))
            )
        except Unavailable as error:
            log.warning("The sweep has to wait: %s", error)
            return
        for channel in erased:
            bot.desk.publisher.forget(channel)
