"""The two ways to say no. Both are shown privately, and neither changes anything."""

from collections.abc import Iterable
from typing import NamedTuple


class Refusal(Exception):
    """A cause and a next step, as plain text: it is escaped whole when shown."""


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
