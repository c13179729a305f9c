"""A query is a request that is no move in the game: a look-up, a form, a picker or upkeep."""

from typing import ClassVar, Literal

from bot.request import Request
from bot.rulesets.catalog import Entry
from bot.rulesets.protocol import Edge


class Paged(Request, frozen=True, kw_only=True):
    page: int = 0


class Pick(Paged, frozen=True, kw_only=True, tag="Pick"):
    """Take a choice from a private picker. With no `choice`, show another page of it."""

    draft: int
    choice: int | None = None


class Reopen(Request, frozen=True, kw_only=True, tag="Reopen"):
    """Open a refused form again, as it was filled in."""

    draft: int
    # Put its stats in the box for an import instead.
    as_table: bool = False


class Dismiss(Request, frozen=True, tag="Dismiss"):
    pass


class ShowStatus(Request, frozen=True, tag="Status"):
    pass


class TrackerPage(Paged, frozen=True, tag="TrackerPage"):
    pass


class Screen(Paged, frozen=True, tag="Screen"):
    gm_only: ClassVar[bool] = True


class More(Request, frozen=True, kw_only=True, tag="More"):
    """Show all that one of the caller's characters can do about the prompt that waits on them."""

    # The id of the prompt. Default: the only one that is the caller's to answer.
    prompt: str = ""


class GmPanel(Request, frozen=True, tag="GmPanel"):
    gm_only: ClassVar[bool] = True


class Log(Request, frozen=True, tag="Log"):
    pass


class ShowUndo(Request, frozen=True, tag="ShowUndo"):
    gm_only: ClassVar[bool] = True


class ShowOptions(Request, frozen=True, tag="ShowOptions"):
    pass


class SetServer(Request, frozen=True, kw_only=True, tag="SetServer"):
    """Show the server's panel, after any change of its role or of a default for new tables."""

    # With 0, a GM needs no role.
    role: int | None = None
    # These are as in `ChangeOption`.
    setting: str = ""
    menu: int = 0


class BringParty(Request, frozen=True, kw_only=True, tag="BringParty"):
    gm_only: ClassVar[bool] = True

    # The channel or thread where they sit.
    source: int | None = None


class SendPartyBack(Request, frozen=True, tag="SendPartyBack"):
    gm_only: ClassVar[bool] = True


class LeadForum(Request, frozen=True, kw_only=True, tag="LeadForum"):
    """Have the forum's posts follow this one, or without `lead`, none."""

    gm_only: ClassVar[bool] = True

    lead: bool = True


class ChangeOption(Request, frozen=True, kw_only=True, tag="ChangeOption"):
    """Apply a pick from the panel of options, and show the panel again."""

    gm_only: ClassVar[bool] = True

    # As `name=value`.
    setting: str = ""
    # Which of the panel's menus this is, only so that their ids differ.
    menu: int = 0


class Simulate(Request, frozen=True, kw_only=True, tag="Simulate"):
    gm_only: ClassVar[bool] = True

    enemies: str = ""


class Checkup(Request, frozen=True, tag="Checkup"):
    pass


class DiceStats(Paged, frozen=True, tag="DiceStats"):
    pass


class Help(Request, frozen=True, kw_only=True, tag="Help"):
    """Show the help page named by `about`. With none, say what to do now."""

    about: str = ""


class ShowRule(Request, frozen=True, kw_only=True, tag="ShowRule"):
    topic: str = ""


class Verify(Request, frozen=True, kw_only=True, tag="Verify"):
    # The start of a character's fingerprint, or a bare cup's id.
    cup: str


class ShowBareCup(Request, frozen=True, kw_only=True, tag="ShowBareCup"):
    prompt: str = ""


class CupRule(Request, frozen=True, kw_only=True, tag="CupRule"):
    """This saves a death rule, or with no `outcomes` shows one."""

    name: str
    outcomes: str = ""
    confirmed: bool = False


class DeleteCupRule(Request, frozen=True, kw_only=True, tag="DeleteCupRule"):
    gm_only: ClassVar[bool] = True

    # A checksum of the rule as it was shown.
    rule: int


class Graveyard(Paged, frozen=True, tag="Graveyard"):
    pass


class LastWordsForm(Request, frozen=True, kw_only=True, tag="LastWordsForm"):
    prompt: str


class WoundForm(Request, frozen=True, kw_only=True, tag="WoundForm"):
    prompt: str


class SetEnemyPortrait(Request, frozen=True, kw_only=True, tag="SetEnemyPortrait"):
    name: str = ""
    # The id of a stored picture. With none, the portrait is taken away.
    portrait: str = ""


class Forget(Request, frozen=True, kw_only=True, tag="Forget"):
    scope: Literal["me", "server"] = "me"
    confirmed: bool = False


class NewCharacterForm(Request, frozen=True, tag="NewCharacterForm"):
    pass


class EditCharacterForm(Request, frozen=True, kw_only=True, tag="EditCharacterForm"):
    character: str = ""


class EditEnemyForm(Request, frozen=True, kw_only=True, tag="EditEnemyForm"):
    gm_only: ClassVar[bool] = True

    target: str = ""


class ItemForm(Request, frozen=True, kw_only=True, tag="ItemForm"):
    character: str = ""


class ShowCharacter(Paged, frozen=True, kw_only=True, tag="ShowCharacter"):
    character: str = ""


class ListCharacters(Paged, frozen=True, tag="ListCharacters"):
    pass


class ExportCharacters(Request, frozen=True, kw_only=True, tag="ExportCharacters"):
    character: str = ""


class SaveEnemy(Request, frozen=True, kw_only=True, tag="SaveEnemy"):
    name: str = ""
    stats: str = ""
    ruleset: str | None = None
    # A list, to be kept as an encounter.
    enemies: str = ""
    confirmed: bool = False
    # Keep all of the saved enemy that `stats` leaves out.
    keep: bool = False


class ImportEnemies(Request, frozen=True, kw_only=True, tag="ImportEnemies"):
    entries: tuple[Entry, ...]
    confirmed: bool = False
    # How the file was read, if that is worth saying.
    note: str = ""


class PasteSheets(Request, frozen=True, kw_only=True, tag="PasteSheets"):
    """Import the sheets that were pasted in a box. With no `stats`, open the box."""

    enemy: bool = False
    ruleset: str | None = None
    stats: str = ""
    confirmed: bool = False


class ListEnemies(Paged, frozen=True, tag="ListEnemies"):
    pass


class ShowEnemy(Request, frozen=True, kw_only=True, tag="ShowEnemy"):
    name: str = ""


class DeleteEnemy(Request, frozen=True, kw_only=True, tag="DeleteEnemy"):
    name: str = ""
    ruleset: str = ""
    confirmed: bool = False


class ExportEnemies(Request, frozen=True, kw_only=True, tag="ExportEnemies"):
    format: Literal["json", "csv"] = "json"


class Rescue(Request, frozen=True, kw_only=True, tag="Rescue"):
    channel: int | None = None
    confirmed: bool = False


class SettleEntry(Request, frozen=True, kw_only=True, tag="SettleEntry"):
    """Show the bestiary entry with this token, after any doubt is settled or part added."""

    entry: str = ""
    settle: str = ""
    add: str = ""
    keep: str = ""
    built: bool = False
    # Which of the card's pickers this is, only so that their ids differ.
    doubt: int = 0


class ShowReading(Request, frozen=True, kw_only=True, tag="ShowReading"):
    """Show how each part of a sheet is read, for an enemy, a bestiary entry or a character."""

    character: str = ""
    target: str = ""
    entry: str = ""
    # Go back to the sheet as it will play.
    back: bool = False


class AddEnemyForm(Request, frozen=True, tag="AddEnemyForm"):
    gm_only: ClassVar[bool] = True


class AskOdds(Request, frozen=True, kw_only=True, tag="AskOdds"):
    """Show a roll's odds. With no `roll`, take the one that the character faces, or an attack."""

    roll: Literal["attack", "dodge", "instinct"] | None = None
    target: str = ""
    weapon: str = ""
    difficulty: int | None = None
    actor: str = ""
    traits: str = ""
    modifier: int = 0
    edge: Edge | None = None


class Building(Request, frozen=True, kw_only=True):
    """A builder works step by step. `picks` holds all its state, so buttons outlive a restart."""

    picks: str = ""
    # What was just picked in a menu, with commas between.
    picked: str = ""
    # Once the picks are complete: ask for a name, or make it under this one.
    naming: bool = False
    name: str = ""


class BuildCharacter(Building, frozen=True, kw_only=True, tag="BuildCharacter"):
    # Default: this table's.
    ruleset: str = ""
    roll: Literal["step", "rest"] | None = None


class BuildAbility(Building, frozen=True, kw_only=True, tag="BuildAbility"):
    """Build an ability for an enemy in the fight, a bestiary entry (by token) or a character."""

    character: str = ""
    target: str = ""
    entry: str = ""
