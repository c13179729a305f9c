"""/character makes, changes and shows a person's characters."""

from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot import queries
from bot.combat import actions
from bot.handlers import suggest
from bot.handlers.sheets import characters, portraits
from cogs.common import (
    ACTOR,
    EDIT,
    FILE,
    FILE_RULESET,
    PICTURE,
    RULESET_CHOICES,
    STATS,
    Interaction,
    serve,
)

_WHICH = "Default: your only character"


class CharacterCommands(commands.GroupCog, group_name="character", description="Your characters"):
    @app_commands.command(description="Create a character, and seat them at this table")
    @app_commands.describe(name="Their name", stats=STATS, ruleset="Default: this table's")
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def create(
        self, interaction: Interaction, name: str, stats: str = "", ruleset: str | None = None
    ) -> None:
        await serve(interaction, actions.CreateCharacter(name=name, stats=stats, ruleset=ruleset))

    @app_commands.command(description="Change a character. With no change given, opens a form")
    @app_commands.describe(character=_WHICH, name="A new name", **EDIT)
    @app_commands.autocomplete(character=suggest.own_characters, remove=suggest.character_parts)
    async def edit(
        self,
        interaction: Interaction,
        character: str = "",
        name: str = "",
        stats: str = "",
        add: str = "",
        remove: str = "",
    ) -> None:
        edit = actions.EditCharacter(
            character=character, name=name, stats=stats, add=add, remove=remove
        )
        given = name or edit.changes_sheet
        await serve(interaction, edit if given else queries.EditCharacterForm(character=character))

    @app_commands.command(description="Build a character step by step with pickers, or roll one")
    @app_commands.describe(ruleset="Default: this table's")
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def build(self, interaction: Interaction, ruleset: str = "") -> None:
        await serve(interaction, queries.BuildCharacter(ruleset=ruleset))

    @app_commands.command(description="Make an ability, a spell or a potion step by step")
    @app_commands.describe(character=_WHICH)
    @app_commands.autocomplete(character=suggest.own_characters)
    async def ability(self, interaction: Interaction, character: str = "") -> None:
        await serve(interaction, queries.BuildAbility(character=character))

    @app_commands.command(description="Give a character a face, for their turns, sheet and cup")
    @app_commands.describe(file=PICTURE, character=_WHICH)
    @app_commands.autocomplete(character=suggest.own_characters)
    async def portrait(
        self, interaction: Interaction, file: discord.Attachment | None = None, character: str = ""
    ) -> None:
        await serve(interaction, partial(portraits.for_character, file, character))

    @app_commands.command(description="Spend XP")
    @app_commands.describe(character=_WHICH, choice="What to gain. Default: pick from a list")
    @app_commands.autocomplete(character=suggest.own_characters, choice=suggest.advances)
    async def advance(
        self, interaction: Interaction, character: str = "", choice: str = ""
    ) -> None:
        await serve(interaction, actions.Advance(character=character, choice=choice))

    @app_commands.command(description="Gain, spend or hand over gold, arrows or anything counted")
    @app_commands.describe(
        name="What is counted, such as gold. With no option given, opens a form",
        amount="5 gains and -5 spends. Also takes all",
        give_to="The character, or the @player, who is handed that amount",
        character="Whose it is. Default: your character",
    )
    @app_commands.autocomplete(
        name=suggest.supplies, give_to=suggest.receivers, character=suggest.item_holders
    )
    async def item(
        self,
        interaction: Interaction,
        name: str = "",
        amount: str = "",
        give_to: str = "",
        character: str = "",
    ) -> None:
        change = actions.ChangeItem(name=name, amount=amount, give_to=give_to, character=character)
        given = name or amount or give_to
        await serve(interaction, change if given else queries.ItemForm(character=character))

    @app_commands.command(description="Show a character's sheet")
    @app_commands.describe(character=_WHICH)
    @app_commands.autocomplete(character=suggest.characters)
    async def show(self, interaction: Interaction, character: str = "") -> None:
        await serve(interaction, queries.ShowCharacter(character=character))

    @app_commands.command(name="list", description="List your characters in this server")
    async def list_(self, interaction: Interaction) -> None:
        await serve(interaction, queries.ListCharacters())

    @app_commands.command(description="Choose what is in your hands")
    @app_commands.describe(
        weapon="The weapon to attack with",
        offhand="A second weapon, to dual wield",
        two_handed="Hold it in both hands",
        character=ACTOR,
    )
    @app_commands.autocomplete(
        weapon=suggest.weapons, offhand=suggest.weapons, character=suggest.actors
    )
    async def wield(
        self,
        interaction: Interaction,
        weapon: str = "",
        offhand: str = "",
        two_handed: bool = False,
        character: str = "",
    ) -> None:
        wield = actions.Wield(
            weapon=weapon, offhand=offhand, two_handed=two_handed, actor=character
        )
        await serve(interaction, wield)

    @app_commands.command(description="Delete a character of yours. It asks first")
    @app_commands.describe(character=_WHICH)
    @app_commands.autocomplete(character=suggest.own_characters)
    async def delete(self, interaction: Interaction, character: str = "") -> None:
        await serve(interaction, actions.DeleteCharacter(character=character))

    @app_commands.command(
        name="import", description="Import characters from a file, or paste a table"
    )
    @app_commands.describe(file=FILE, ruleset=FILE_RULESET)
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        ruleset: str | None = None,
    ) -> None:
        await serve(interaction, partial(characters.read_import, file, ruleset))

    @app_commands.command(description="Export your characters' sheets as a file")
    @app_commands.describe(character="Default: all of yours in this server")
    @app_commands.autocomplete(character=suggest.own_characters)
    async def export(self, interaction: Interaction, character: str = "") -> None:
        await serve(interaction, queries.ExportCharacters(character=character))
