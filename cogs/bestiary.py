"""/bestiary keeps a person's own enemies."""

from functools import partial
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot import queries
from bot.handlers import suggest
from bot.handlers.sheets import bestiary, portraits
from cogs.common import FILE, FILE_RULESET, PICTURE, RULESET_CHOICES, STATS, Interaction, serve


class BestiaryCommands(commands.GroupCog, group_name="bestiary", description="Your own enemies"):
    @app_commands.command(description="Keep an enemy in your bestiary. With no stats, opens a form")
    @app_commands.describe(
        name="Its name",
        stats=STATS,
        ruleset="Default: this table's",
        enemies="In place of stats, a list to keep as an encounter: 3 goblins, hidden ork",
    )
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def save(
        self,
        interaction: Interaction,
        name: str = "",
        stats: str = "",
        ruleset: str | None = None,
        enemies: str = "",
    ) -> None:
        request = queries.SaveEnemy(name=name, stats=stats, ruleset=ruleset, enemies=enemies)
        await serve(interaction, request)

    @app_commands.command(name="list", description="List your enemies, and the built-in ones")
    async def list_(self, interaction: Interaction) -> None:
        await serve(interaction, queries.ListEnemies())

    @app_commands.command(description="Show an enemy's stats")
    @app_commands.describe(name="One of yours; for the GM, a built-in one too")
    @app_commands.autocomplete(name=suggest.known_enemies)
    async def show(self, interaction: Interaction, name: str = "") -> None:
        await serve(interaction, queries.ShowEnemy(name=name))

    @app_commands.command(description="Give an enemy a face, for its turns and attacks")
    @app_commands.describe(
        name="One of yours, or a built-in one, which is then copied", file=PICTURE
    )
    @app_commands.autocomplete(name=suggest.known_enemies)
    async def portrait(
        self, interaction: Interaction, name: str, file: discord.Attachment | None = None
    ) -> None:
        await serve(interaction, partial(portraits.for_enemy, file, name))

    @app_commands.command(description="Delete an enemy from your bestiary. It asks first")
    @app_commands.describe(name="One of yours")
    @app_commands.autocomplete(name=suggest.own_enemies)
    async def delete(self, interaction: Interaction, name: str = "") -> None:
        await serve(interaction, queries.DeleteEnemy(name=name))

    @app_commands.command(name="import", description="Import enemies from a file, or paste a table")
    @app_commands.describe(file=FILE, ruleset=FILE_RULESET)
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        ruleset: str | None = None,
    ) -> None:
        await serve(interaction, partial(bestiary.read_import, file, ruleset))

    @app_commands.command(description="Export your bestiary as a file")
    @app_commands.describe(format="csv is for spreadsheets. Default: json")
    async def export(
        self, interaction: Interaction, format: Literal["json", "csv"] = "json"
    ) -> None:
        await serve(interaction, queries.ExportEnemies(format=format))
