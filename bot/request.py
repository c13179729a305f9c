"""Requests: what a command, a button or a form asks for, as a typed value.

A button's id is its request written out, so it works after any restart. That makes the class and
field names of every request a public interface: buttons already posted hold them.
"""

from typing import Any, ClassVar
from urllib.parse import parse_qsl, urlencode

import msgspec
from msgspec import Struct

from bot.refusal import Refusal

_PREFIX = "dc:"
_KINDS: dict[str, type["Request"]] = {}


class Request(Struct, frozen=True, kw_only=True, omit_defaults=True):
    gm_only: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        assert cls.__name__ not in _KINDS, f"two requests are called {cls.__name__}"
        _KINDS[cls.__name__] = cls


class Form(Struct):
    """A request that is not typed yet, and the field that a pick fills in."""

    kind: str
    fields: dict[str, Any]
    into: str = ""

    @classmethod
    def of(cls, request: Request, into: str = "") -> "Form":
        return cls(type(request).__name__, msgspec.to_builtins(request), into)

    @classmethod
    def from_id(cls, custom_id: str) -> "Form":
        kind, _, query = custom_id.removeprefix(_PREFIX).partition("?")
        fields = dict(parse_qsl(query))
        return cls(kind, fields, fields.pop("_", ""))

    def to_id(self) -> str:
        fields = self.fields | ({"_": self.into} if self.into else {})
        return f"{_PREFIX}{self.kind}?{urlencode(fields)}"

    def request(self, **filled: str) -> Request:
        try:
            return msgspec.convert(self.fields | filled, _KINDS[self.kind], strict=False)
        except (KeyError, msgspec.ValidationError):
            raise Refusal("That no longer works. /combat status brings fresh buttons.") from None


def is_ours(custom_id: str) -> bool:
    return custom_id.startswith(_PREFIX)
