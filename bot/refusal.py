"""A refusal says no to a request. It is shown privately, and changes nothing."""

from collections.abc import Iterable
from typing import NamedTuple


class Refusal(Exception):
    """A refusal gives a cause and a next step, as plain text that is escaped whole when shown."""


class Choice(NamedTuple):
    value: str
    label: str
    detail: str = ""


class Unclear(Refusal):
    """The request's `field` has no obvious value, so the person picks one of `choices`."""

    def __init__(self, question: str, field: str, choices: Iterable[Choice]) -> None:
        super().__init__(question)
        self.field = field
        self.choices = list(choices)


class Tradeoff(Unclear):
    """The person has a few choices to compare, so each is a button that shows its detail too."""


class Unconfirmed(Unclear):
    """The request would destroy something, so its `confirmed` field waits for a button.

    `pinned` fields replace what was typed, so that the button destroys what the question named.
    """

    def __init__(self, question: str, button: str, **pinned: str) -> None:
        super().__init__(question, "confirmed", [Choice("true", button)])
        self.pinned = pinned
