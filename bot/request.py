"""A request is what a command, a button or a form asks for, as a typed value.

A button's id is its request written out, so it works after any restart. That makes each request's
`tag` and field names a public interface: buttons already posted hold them.
"""

from functools import cache
from typing import Any, ClassVar
from urllib.parse import parse_qsl, quote_plus

import msgspec
from msgspec import Struct

from bot.refusal import Refusal

_PREFIX = "dc:"
_TAG_FIELD = "_tag"
_KINDS: list[type["Request"]] = []


class Request(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field=_TAG_FIELD):
    gm_only: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        _KINDS.append(cls)


def tag(kind: type[Struct]) -> str:
    """Return the name under which a type is stored and posted, whatever it is called in Python."""
    return str(kind.__struct_config__.tag)


@cache
def _kind(name: str) -> type[Request]:
    return {tag(kind): kind for kind in _KINDS}[name]


class RawRequest(Struct):
    """A raw request holds a request's loose fields, and names the one that a pick goes `into`."""

    kind: str
    fields: dict[str, Any]
    into: str = ""

    @classmethod
    def of(cls, request: Request, into: str = "") -> "RawRequest":
        fields = msgspec.to_builtins(request)
        return cls(fields.pop(_TAG_FIELD), fields, into)

    @classmethod
    def from_id(cls, custom_id: str) -> "RawRequest":
        kind, _, query = custom_id.removeprefix(_PREFIX).partition("?")
        fields = dict(parse_qsl(query))
        return cls(kind, fields, fields.pop("_", ""))

    def to_id(self) -> str:
        fields = self.fields | ({"_": self.into} if self.into else {})
        query = "&".join([f"{name}={_quoted(str(value))}" for name, value in fields.items()])
        return f"{_PREFIX}{self.kind}?{query}"

    def request(self, **filled: object) -> Request:
        """Return the typed request, with `filled` over the fields. Refuse fields that don't fit."""
        try:
            return msgspec.convert(self.fields | filled, _kind(self.kind), strict=False)
        except (KeyError, msgspec.ValidationError):
            raise Refusal("That no longer works. /combat status brings fresh buttons.") from None


def _quoted(value: str) -> str:
    # Nearly every value is an id or a number, and a press writes dozens.
    return value if value.isascii() and value.isalnum() else quote_plus(value)


def is_ours(custom_id: str) -> bool:
    return custom_id.startswith(_PREFIX)
