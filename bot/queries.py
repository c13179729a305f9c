"""The requests that are no move in the game: looking things up, forms, pickers and upkeep."""

from typing import ClassVar, Literal

from bot.request import Request
from bot.rulesets.catalog import Entry


class Paged(Request, frozen=True, kw_only=True):
    page: int = 0


class Pick(Paged, frozen=True, kw_only=True):
    """A choice from a private picker; with none, another page of it."""

    draft: int
    choice: int | None = None


class Reopen(Request, frozen=True, kw_only=True):
    """A refused form again, as it was filled in."""

    draft: int


class Dismiss(Request, frozen=True):
    pass


class Status(Request, frozen=True):
    pass


class TrackerPage(Paged, frozen=True):
    pass


class Screen(Paged, frozen=True):
    gm_only: ClassVar[bool] = True


class Log(Request, frozen=True):
    pass


class ShowUndo(Request, frozen=True):
    gm_only: ClassVar[bool] = True


class ShowOptions(Request, frozen=True):
    pass


class Simulate(Request, frozen=True, kw_only=True):
    gm_only: ClassVar[bool] = True

    enemies: str = ""


class DiceStats(Paged, frozen=True):
    pass


class Help(Request, frozen=True):
    pass


class ShowRule(Request, frozen=True, kw_only=True):
    topic: str = ""


class Forget(Request, frozen=True, kw_only=True):
    scope: Literal["me", "server"] = "me"
    confirmed: bool = False


class NewCharacterForm(Request, frozen=True):
    pass


class EditCharacterForm(Request, frozen=True, kw_only=True):
    character: str = ""


class EditEnemyForm(Request, frozen=True, kw_only=True):
    gm_only: ClassVar[bool] = True

    target: str = ""


class ShowCharacter(Paged, frozen=True, kw_only=True):
    character: str = ""


class ListCharacters(Paged, frozen=True):
    pass


class ExportCharacters(Request, frozen=True, kw_only=True):
    character: str = ""


class SaveEnemy(Request, frozen=True, kw_only=True):
    name: str = ""
    stats: str = ""
    ruleset: str | None = None
    confirmed: bool = False


class ImportEnemies(Request, frozen=True, kw_only=True):
    entries: tuple[Entry, ...]
    confirmed: bool = False


class ListEnemies(Paged, frozen=True):
    pass


class ShowEnemy(Request, frozen=True, kw_only=True):
    name: str = ""


class DeleteEnemy(Request, frozen=True, kw_only=True):
    name: str = ""
    ruleset: str = ""
    confirmed: bool = False


class ExportEnemies(Request, frozen=True):
    pass
