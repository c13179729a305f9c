"""This module turns cards into discord.py's arguments, and clicks and forms into requests."""

import io
import re
import secrets
from collections.abc import Iterator, Sequence
from typing import Any

import discord

from bot.refusal import Choice
from bot.render.card import (
    PORTRAIT_FILE,
    Button,
    Card,
    ChoiceField,
    Menu,
    Modal,
    Row,
    Tone,
)
from bot.request import RawRequest, Request, is_ours

_NOBODY = discord.AllowedMentions.none()
_ROW = discord.ComponentType.action_row.value
_BUTTON = discord.ComponentType.button.value
_SELECT = discord.ComponentType.select.value
_MENTIONS = re.compile(r"^(?:<@\d+> ?)*")
# This many mentions leave room in the content for the longest headline.
_MOST_PINGED = 50
COLORS = {
    Tone.PLAIN: 0x99AAB5,
    Tone.ASKING: 0xE0A030,
    Tone.GOOD: 0x3BA55C,
    Tone.HARM: 0xD83C3E,
    Tone.CUP: 0x7A3FB0,
}


def ping(card: Card) -> dict[str, Any]:
    """Return a message's content, and mention settings that ping only the card's `ping`."""
    allowed = [discord.Object(user) for user in card.ping[:_MOST_PINGED]]
    return {
        "content": _content(card),
        "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, users=allowed),
    }


def _content(card: Card) -> str | None:
    users = [*dict.fromkeys([*card.ping, *card.mentions])][:_MOST_PINGED]
    return " ".join([*(f"<@{user}>" for user in users), card.headline]).strip() or None


def message(card: Card) -> dict[str, Any]:
    """Return a new message's fields. The headline is its content, and the text an embed."""
    sent: dict[str, Any] = {"content": _content(card), "allowed_mentions": _NOBODY}
    if embed := _embed(card):
        sent["embed"] = embed
    if card.ping:
        sent |= ping(card)
    if card.rows:
        sent["view"] = _Rows(card.rows)
    if card.files:
        sent["files"] = _files(card)
    return sent


def edit(card: Card) -> dict[str, Any]:
    """Return the fields of an edit, which leaves nothing of what the message held."""
    return {
        "content": _content(card),
        "embed": _embed(card),
        "view": _Rows(card.rows) if card.rows else None,
        "attachments": _files(card),
        "allowed_mentions": _NOBODY,
    }


def shows(posted: discord.Message, card: Card) -> bool:
    """Return whether a message has a card's words and controls."""
    rows = ([row] if isinstance(row, Menu) else row for row in card.rows)
    ids = [control.id for row in rows for control in row]
    words = _headline(posted), _text(posted)
    return words == (card.headline.strip(), card.text.strip()) and _control_ids(posted) == ids


def asks(posted: discord.Message) -> bool:
    """Return whether a message has a control that answers a prompt."""
    ids = filter(is_ours, _control_ids(posted))
    return any(RawRequest.from_id(id_).fields.get("prompt") for id_ in ids)


def is_tracker(posted: discord.Message, tracker: Card) -> bool:
    """Return whether a message looks like a live tracker, by its opening emoji and Join button.

    A finished fight's tracker has no Join button, and may have been pinned again as a keepsake.
    """
    # An earlier release's tracker has no headline.
    alike = (_headline(posted) or _text(posted)).split()[:1] == tracker.headline.split()[:1]
    rows = (row for row in posted.components if isinstance(row, discord.ActionRow))
    return alike and any(getattr(it, "label", "") == "Join" for row in rows for it in row.children)


def _headline(posted: discord.Message) -> str:
    return _MENTIONS.sub("", posted.content).strip()


def _text(posted: discord.Message) -> str:
    return (posted.embeds[0].description or "").strip() if posted.embeds else ""


def _control_ids(posted: discord.Message) -> list[str]:
    rows = (row for row in posted.components if isinstance(row, discord.ActionRow))
    return [control.custom_id or "" for row in rows for control in row.children]


def _embed(card: Card) -> discord.Embed | None:
    if not (card.text or card.files):
        return None
    fields: dict[str, Any] = {"description": card.text} if card.text else {}
    for file in card.files:
        if file.shown or file.name == PORTRAIT_FILE:
            fields["image" if file.shown else "thumbnail"] = {"url": f"attachment://{file.name}"}
    return _Embed(color=COLORS[card.tone], **fields)


class _Embed(discord.Embed):
    """This embed sends the fields that it was made with, and ignores any that are set later.

    discord.py's own looks at every field that an embed could have, each time that it is sent.
    """

    def __init__(self, **fields: Any) -> None:
        super().__init__(description=fields.get("description"), color=fields["color"])
        self._json = {"type": "rich", **fields}

    def __bool__(self) -> bool:
        return True

    def to_dict(self) -> Any:
        return self._json


def _files(card: Card) -> list[discord.File]:
    return [
        discord.File(io.BytesIO(file.data), file.name, description=file.alt or None)
        for file in card.files
    ]


class _Rows(discord.ui.View):
    """This view sends its rows as plain JSON, which spares building discord.py's items.

    It has no items, so discord.py keeps nothing of it. Clicks are read from their ids instead.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        super().__init__(timeout=None)
        self._rows = rows
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        rows = ([_select(r)] if isinstance(r, Menu) else [*map(_button, r)] for r in self._rows)
        return [{"type": _ROW, "components": controls} for controls in rows if controls]


def _button(button: Button) -> dict[str, Any]:
    style = discord.ButtonStyle[button.style].value
    return {"type": _BUTTON, "style": style, "label": button.label, "custom_id": button.id}


def _select(menu: Menu) -> dict[str, Any]:
    options = [option.to_dict() for option in _options(menu.choices, menu.picked or ())]
    least, most = (menu.picks, menu.picks) if menu.picked is None else (0, len(options))
    return {
        "type": _SELECT,
        "custom_id": menu.id,
        "placeholder": menu.placeholder,
        "options": options,
        "min_values": least,
        "max_values": most,
        "required": least > 0,
    }


def _options(choices: Sequence[Choice], picked: Sequence[str]) -> list[discord.SelectOption]:
    return [
        discord.SelectOption(
            label=choice.label,
            value=choice.value,
            description=choice.detail or None,
            default=choice.value in picked,
        )
        for choice in choices
    ]


def modal(form: Modal) -> discord.ui.Modal:
    # A phone caches a form's first values by its id, so each form gets a new id.
    asked = RawRequest.from_id(form.id)
    asked.fields["_once"] = secrets.token_hex(5)
    shown = discord.ui.Modal(title=form.title, custom_id=asked.to_id())
    for field in form.fields:
        if isinstance(field, ChoiceField):
            options = _options(field.choices, [field.value])
            select: discord.ui.Select[Any] = discord.ui.Select(
                custom_id=field.name, options=options
            )
            shown.add_item(discord.ui.Label(text=field.label, component=select))
            continue
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=field.name,
            style=discord.TextStyle.paragraph if field.long else discord.TextStyle.short,
            default=field.value or None,
            max_length=field.most,
            required=field.required,
        )
        shown.add_item(
            discord.ui.Label(text=field.label, description=field.hint or None, component=box)
        )
    shown.stop()
    return shown


def request(data: dict[str, Any]) -> Request:
    """Return the request that a click, a pick or a submitted form makes."""
    form = RawRequest.from_id(data["custom_id"])
    filled = dict(_inputs({"components": data.get("components", ())}))
    if form.into:
        filled[form.into] = ",".join(data.get("values", ()))
    return form.request(**filled)


def _inputs(node: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if "value" in node:
        yield node["custom_id"], node["value"] or ""
    if node.get("values"):
        yield node["custom_id"], node["values"][0]
    for child in (*node.get("components", ()), *filter(None, [node.get("component")])):
        yield from _inputs(child)
