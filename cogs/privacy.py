"""/forget"""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot import queries
from bot.delivery.desk import Visit, answers
from bot.refusal import Refusal, Unconfirmed
from bot.render.card import Card, plain
from bot.service import erasure
from cogs.common import Interaction, serve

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
        # Read while they are there: the boards say which cards and pins to take down.
        for channel in await tables.store.channels(visit.call.place.guild):
            await publisher.channel(visit.call.at(channel).place).board()
        outcomes = erasure.forget_server(tables, visit.call.place.guild)
    async for outcome in outcomes:
        await publisher.publish(outcome)
    return plain("Erased. Messages that are already in Discord stay until someone deletes them.")
