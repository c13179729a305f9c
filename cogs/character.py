"""/character"""

import discord
from discord import app_commands
from discord.ext import commands

from bot import queries
from bot.combat import actions, cast, characters
from bot.combat.table import Combatant
from bot.combat.view import figure
from bot.delivery.desk import Visit, answers
from bot.refusal import Refusal
from bot.render import dialogs, sheets
from bot.render.card import Card, Modal
from bot.rulesets import RULESETS
from bot.rulesets.catalog import Entry
from cogs import files, suggest
from cogs.common import ACTOR, RULESET_CHOICES, STATS, Interaction, serve

_WHICH = "Default: your only character"


class CharacterCommands(commands.GroupCog, group_name="character", description="Your characters"):
    @app_commands.command(description="Create a character, and seat them at this table")
    @app_commands.describe(name="Their name", stats=STATS, ruleset="Default: this table's")
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def create(
        self, interaction: Interaction, name: str, stats: str = "", ruleset: str | None = None
    ) -> None:
        await serve(interaction, actions.CreateCharacter(name=name, stats=stats, ruleset=ruleset))

    @app_commands.command(
        description="Change a character. With no stats, opens a form that holds them"
    )
    @app_commands.describe(character=_WHICH, name="A new name", stats=STATS)
    @app_commands.autocomplete(character=suggest.own_characters)
    async def edit(
        self, interaction: Interaction, character: str = "", name: str = "", stats: str = ""
    ) -> None:
        if name or stats:
            await serve(
                interaction, actions.EditCharacter(character=character, name=name, stats=stats)
            )
        else:
            await serve(interaction, queries.EditCharacterForm(character=character))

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

    @app_commands.command(name="import", description="Import characters from a file")
    @app_commands.describe(file=files.FILE, ruleset=files.FILE_RULESET)
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def import_(
        self, interaction: Interaction, file: discord.Attachment, ruleset: str | None = None
    ) -> None:
        async def read(visit: Visit) -> actions.ImportCharacters:
            return actions.ImportCharacters(
                entries=await files.read(visit, file, ruleset, enemy=False)
            )

        await serve(interaction, read)

    @app_commands.command(description="Export your characters' sheets as a file")
    @app_commands.describe(character="Default: all of yours in this server")
    @app_commands.autocomplete(character=suggest.own_characters)
    async def export(self, interaction: Interaction, character: str = "") -> None:
        await serve(interaction, queries.ExportCharacters(character=character))


async def _mine(visit: Visit) -> list[tuple[int, Combatant]]:
    """The caller's characters in this server, each with its channel."""
    here, user = visit.call.place.channel, visit.call.caller.user
    mine = [(here, pc) for pc in (await visit.look()).table.characters if pc.owner == user]
    return mine + await visit.desk.tables.elsewhere(visit.call)


async def _readable(visit: Visit, text: str) -> Combatant:
    """One of the caller's own, or anyone's at this table: a character's sheet is no secret."""
    scene = await visit.look(roster=True)
    if text:
        among = [*scene.table.characters, *scene.world.elsewhere]
        return cast.one(text, among, "character", "character")
    try:
        return cast.own_character(scene, text)
    except cast.Elsewhere as away:
        return away.character


@answers(queries.ShowCharacter)
async def show(visit: Visit, request: queries.ShowCharacter) -> Card:
    pc = await _readable(visit, request.character)
    again = queries.ShowCharacter(character=pc.id, page=request.page)
    return sheets.character(figure((await visit.look()).table, pc), again)


@answers(queries.ListCharacters)
async def list_characters(visit: Visit, request: queries.ListCharacters) -> Card:
    table = (await visit.look()).table
    return sheets.roster(
        [(channel, figure(table, pc)) for channel, pc in await _mine(visit)], request
    )


@answers(queries.ExportCharacters)
async def export(visit: Visit, request: queries.ExportCharacters) -> Card:
    if request.character:
        chosen = [await _readable(visit, request.character)]
    elif not (chosen := [pc for _, pc in await _mine(visit)]):
        raise Refusal("You have no character in this server. Make one with /character create.")
    return files.export([Entry(pc.name, pc.sheet) for pc in chosen], "characters", enemy=False)


@answers(queries.NewCharacterForm)
async def new_form(visit: Visit, request: queries.NewCharacterForm) -> Modal:
    rules = (await visit.look()).table.rules
    example = rules.write(rules.read("", enemy=False).sheet)
    return dialogs.sheet_form(
        actions.CreateCharacter(stats=example), f"New {rules.title} character"
    )


@answers(queries.EditCharacterForm)
async def edit_form(visit: Visit, request: queries.EditCharacterForm) -> Modal:
    try:
        pc = characters.editable(await visit.look(roster=True), request.character)
    except cast.Elsewhere as away:
        pc = away.character
    stats = RULESETS[pc.sheet.ruleset].write(pc.sheet)
    return dialogs.sheet_form(
        actions.EditCharacter(character=pc.id, name=pc.name, stats=stats), "Edit character"
    )
