"""/forget erases a person's data, or a server's."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot import queries
from cogs.common import Interaction, serve


class PrivacyCommands(commands.Cog):
    @app_commands.command(
        description="Erase your data, or with Manage Server, this server's. It asks first"
    )
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=False)
    @app_commands.describe(scope="Default: me")
    async def forget(self, interaction: Interaction, scope: Literal["me", "server"] = "me") -> None:
        await serve(interaction, queries.Forget(scope=scope))
