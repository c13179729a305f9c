"""Which card a prompt is asked on. What comes of answering it is told on the same card."""

from bot.combat.prompts import GmTurn, Prompt, Question, Turn
from bot.combat.table import Table
from bot.request import tag


def of(prompt: Prompt, table: Table) -> str:
    if isinstance(prompt, Turn | GmTurn):
        return turn(table, prompt.who)
    if isinstance(prompt, Question):
        return questions(prompt.who)
    return about(type(prompt), prompt.who)


def about(kind: type[Prompt], combatant_id: str = "") -> str:
    return f"{tag(kind)}:{combatant_id}"


def turn(table: Table, combatant_id: str = "") -> str:
    return f"Turn:{table.fight.round if table.fight else 0}:{combatant_id}"


def questions(combatant_id: str) -> str:
    """The attacks on one character, their answers and their wounds are all one card."""
    return f"Question:{combatant_id}"
