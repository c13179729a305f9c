"""The cells of a table's row are turned into the lines of a stat line here."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets.statlines.grammar import NUMBERS
from bot.rulesets.statlines.tokenizer import plain
from bot.transfer import brackets
from bot.transfer.columns import Column, Kind

_BLANK = re.compile(r"[-\s]*|n/?a|none|null|nil", re.IGNORECASE)
# Spreadsheets may show 8 as 8.00. Three zeros could as well be a thousand, and are not taken.
_WHOLE = re.compile(r"(\d+|\d{1,3}[, ]\d{3})(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"\d(?:\.\d{1,15})?e\+0?\d", re.IGNORECASE)
_POOL = re.compile(r"\d+ ?/ ?\d+")
_SIGNED = re.compile(r"[+-] ?\d+")
_ONLY_NUMBERS = re.compile(r"[\d\s.,;/()+-]+")
# A cell may repeat its column's label, as in "12 HP".
_LABELS: dict[Kind, str] = {
    "HP": NUMBERS["HP"].label,
    "Level": NUMBERS["Level"].label,
    "attacks": "attacks?",
    "AC": "ac",
    "damage": "(?:base ?)?(?:dmg|damage)|st",
}
_REACHES = {
    **dict.fromkeys(["ranged", "yes", "y", "true", "x"], "ranged"),
    **dict.fromkeys(["melee", "no", "n", "false"], "melee"),
}
_PARTS = r"[;,\n]"
_ONLY_DAMAGE = re.compile(r"\(((?:damage|dmg) \d+|\d+ (?:damage|dmg))\)", re.IGNORECASE)
# From here up, a bare number is likelier another game's armor class than a bonus.
_ARMOR_CLASS = 10


class Cell(NamedTuple):
    column: Column
    text: str


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(plain(text)))


def lines(cells: Sequence[Cell], reads: Callable[[str], bool]) -> list[Cell]:
    """Return the stats that a row's cells give, each with its column, or refuse a cell by name.

    Their order is fixed, so that the order of the columns can't change what a loose word is about.
    """
    cells = [cell for cell in cells if cell.column.kind not in ("notes", "sheet", "encounter")]
    if any(len(cell.text) > limits.STAT_LINE for cell in cells):
        raise Refusal(f"A cell can have at most {limits.STAT_LINE:,} characters. Shorten it.")
    cells = [_settled(Cell(col, "" if is_blank(text) else text)) for col, text in cells]

    def of(*kinds: Kind) -> list[Cell]:
        return [cell for cell in cells if cell.column.kind in kinds]

    found = [_stat(cell) for cell in of("Level", "HP", "attacks", "rank") if cell.text]
    found += _weapons(of("weapon"), of("damage"), of("reach"), reads)
    found += _armor([c for c in of("armor") if c.text], [c for c in of("AC") if c.text], reads)
    found += [_listed(cell, "Skills") for cell in of("skills") if cell.text]
    found += [_spells(cell, reads) for cell in of("spells") if cell.text]
    return found + [_listed(cell) for cell in of("stats") if cell.text]


def _settled(cell: Cell) -> Cell:
    """Return the cell under the right kind of column, where its header could mean two things."""
    column = cell.column
    if column.kind == "attacks" and cell.text and not _is_numeric(_bare(cell)):
        return Cell(column._replace(kind="stats"), cell.text)
    if names.key(column.title) == "attack" and _SIGNED.fullmatch(bonus := _bare(cell)):
        return Cell(column._replace(kind="stats"), f'"Attack" ({bonus}) attack')
    if names.key(column.title) == "ranged" and _WHOLE.fullmatch(plain(cell.text)):
        return Cell(column._replace(kind="rank", label="ranged"), cell.text)
    return cell


def _is_numeric(text: str) -> bool:
    return bool(_ONLY_NUMBERS.fullmatch(text) or _SCIENTIFIC.fullmatch(text))


def _bare(cell: Cell) -> str:
    label = _LABELS.get(cell.column.kind)
    text = plain(cell.text).removeprefix("'")
    return re.sub(rf"(?i)^(?:{label}):? ?| ?(?:{label})$", "", text) if label else text


def _number(cell: Cell) -> str:
    text = _bare(cell)
    if found := _WHOLE.fullmatch(text):
        return found[1].replace(" ", "")
    if _SCIENTIFIC.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    raise _fault(cell, "is not a whole number. Give one, such as 3, with no dice or sign.")


def _fault(cell: Cell, cause: str) -> Refusal:
    return Refusal(f"{names.quoted(cell.text)} under {names.quoted(cell.column.title)} {cause}")


def _stat(cell: Cell) -> Cell:
    kind, text = cell.column.kind, _bare(cell)
    # The game says whether a skill takes a bonus or a rank.
    as_typed = (kind == "HP" and _POOL.fullmatch(text)) or (
        kind == "rank" and _SIGNED.fullmatch(text)
    )
    return Cell(cell.column, f"{cell.column.label or kind} {text if as_typed else _number(cell)}")


def _listed(cell: Cell, heading: str = "") -> Cell:
    """Return a cell of named parts, each under `heading`.

    A number alone is refused, since it would be read as belonging to the column before.
    """
    if _is_numeric(plain(cell.text)):
        raise _fault(cell, "is a number with no name. Say what it is, as in “Brave (+1)”.")
    if not heading:
        return cell
    parts = brackets.split(cell.text, r"[;\n]")
    headed = (f"{heading}: {part}" if part[0].isalpha() else part for part in parts)
    return Cell(cell.column, "; ".join(headed))


def _spells(cell: Cell, reads: Callable[[str], bool]) -> Cell:
    """Return the cell with each part marked as a spell, or unmarked if the game has no spells."""
    if not reads("spell Light"):
        return _listed(cell)
    # Without the word "enemy", a part that only deals damage is read as a weapon.
    return _listed(Cell(cell.column, _ONLY_DAMAGE.sub(r"(enemy, \1)", cell.text)), "Spells")


def _weapons(
    weapons: list[Cell], damages: list[Cell], reaches: list[Cell], reads: Callable[[str], bool]
) -> Iterator[Cell]:
    """Yield each weapon with its damage, pairing the columns by number or else by order."""
    reach = [_reach(cell) for cell in reaches if cell.text]
    found: list[Cell] = []
    for number in sorted({cell.column.label or "1" for cell in weapons + damages}):
        named, hurts = (
            [cell for cell in cells if (cell.column.label or "1") == number]
            for cells in (weapons, damages)
        )
        for weapon, damage in zip_longest(named, hurts):
            found += _armed(weapon, damage, reads)
    if reach and len(found) != 1:
        if found or reach[0].text == "ranged":
            raise _fault(reach[0], "needs exactly one weapon. Put it after that weapon's name.")
    elif reach:
        found += reach
    yield from found


def _reach(cell: Cell) -> Cell:
    if reach := _REACHES.get(names.key(cell.text)):
        return Cell(cell.column, reach)
    raise _fault(cell, "is neither melee nor ranged. Give one of those.")


def _armed(weapon: Cell | None, damage: Cell | None, reads: Callable[[str], bool]) -> list[Cell]:
    weapon = _listed(weapon) if weapon and weapon.text else None
    if not (damage and damage.text):
        return [weapon] if weapon else []
    named = brackets.split(weapon.text, _PARTS + "| / ") if weapon else [""]
    several = len(named) > 1
    amounts = brackets.split(damage.text, r"[;,/\n]") if several else [damage.text]
    if len(amounts) != len(named):
        raise _fault(damage, "doesn't match the weapons. Give one number for each, as in “3, 2”.")
    return [
        Cell((weapon or damage).column, _with_damage(name, Cell(damage.column, amount), reads))
        for name, amount in zip(named, amounts, strict=True)
    ]


def _with_damage(name: str, damage: Cell, reads: Callable[[str], bool]) -> str:
    # Words may follow the number, as in "3 ranged".
    number, _, words = _bare(damage).partition(" ")
    if not re.match(r"\(?[^\W\d]", words):
        number, words = damage.text, ""
    tail = f"damage {_number(Cell(damage.column, number))} {words}".strip()
    # What a weapon does comes in brackets after its damage, but a bracket may also end its name.
    if (at := name.rfind(" (")) > 0 and reads(moved := f"{name[:at]} {tail}{name[at:]}"):
        return moved
    return f"{name} {tail}".strip()


def _armor(armors: list[Cell], classes: list[Cell], reads: Callable[[str], bool]) -> Iterator[Cell]:
    """Yield a row's armor. A bare number is an AC in a game that has those, or else a bonus."""
    named = []
    for cell in armors:
        if _SIGNED.fullmatch(text := _bare(cell)):
            yield Cell(cell.column, f"armor ({text}) defense")
        elif not _WHOLE.fullmatch(text):
            named.append(cell)
        elif reads("AC 1"):
            classes = [*classes, cell]
        elif (bonus := int(_number(cell).replace(",", "")[:9])) >= _ARMOR_CLASS:
            raise _fault(cell, "looks like an armor class. This game takes a bonus, such as +1.")
        elif bonus:
            yield Cell(cell.column, f"armor (+{bonus}) defense")
    for cell in classes:
        amount = _number(cell)
        if named:
            # The first armor listed is the one that has this AC.
            first, *rest = brackets.split(named[0].text, _PARTS) or [""]
            named[0] = Cell(named[0].column, "; ".join([f"{first} AC {amount}", *rest]))
        elif amount.strip("0"):
            yield Cell(cell.column, f"AC {amount}")
    yield from (_listed(cell, "Armor") for cell in named)
