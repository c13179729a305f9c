"""The modules that join and cut parts need only this much of a game's `Grammar`."""

from collections.abc import Mapping
from typing import Protocol

from bot.rulesets.sheet import Weapon
from bot.rulesets.statlines.tokenizer import Part, Vocabulary


class PartReader(Protocol):
    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def vitals(self) -> set[str]: ...

    @property
    def weapons(self) -> Mapping[str, Weapon]: ...

    @property
    def bare(self) -> Mapping[str, Mapping[str, str]]: ...

    def attempt(self, part: Part) -> tuple[object, bool] | None: ...

    def lists(self, part: Part) -> bool: ...
