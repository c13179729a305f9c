"""This module finds what the table waits for, which the play card shows and refusals name."""

from bot import names
from bot.combat.prompts import AnyPrompt, Question, Turn, answered_by
from bot.combat.table import Table


def answerable(table: Table) -> list[AnyPrompt]:
    """Return the prompts that can be answered now. A turn waits behind its own questions."""
    questions = table.questions()
    asked = {question.who for question in questions}
    others = [it for it in table.prompts if not isinstance(it, Question)]
    turns = [it for it in table.prompts if it.who not in asked and isinstance(it, Turn)]
    return [*others, *turns, *questions]


def prompts(table: Table) -> list[AnyPrompt]:
    """Return the prompts for which someone is awaited."""
    return [prompt for prompt in answerable(table) if table.awaited(prompt)]


def sentence(table: Table, user: int | None = None) -> str:
    """Say whom the table waits for, and for what. If it waits for `user`, say only that."""
    awaited = prompts(table)
    awaited = [prompt for prompt in awaited if user in table.awaited(prompt)] or awaited
    if not awaited:
        return "The table is waiting for nobody just now."
    tasks: dict[str, dict[names.Name, None]] = {}
    for prompt in awaited:
        who = table[prompt.who].name if answered_by(prompt) == "its player" else "the GM"
        tasks.setdefault(prompt.task, {})[names.Name(who)] = None
    waits = [names.Name(f"for {names.listed([*who])} {task}") for task, who in tasks.items()]
    return f"The table is waiting {names.listed(waits)}."
