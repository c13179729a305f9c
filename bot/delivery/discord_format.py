"""Cards as discord.py sends them, and clicks and forms as requests."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import discord

from bot.refusal import Choice
from bot.render.card import Card, ChoiceField, Menu, Modal, Tone
from bot.request import RawRequest, Request

_NOBODY = discord.AllowedMentions.none()
COLORS = {
    Tone.PLAIN: 0x99AAB5,
    Tone.ASKING: 0xE0A030,
    Tone.GOOD: 0x3BA55C,
    Tone.HARM: 0xD83C3E,
    Tone.CUP: 0x7A3FB0,
}


def message(card: Card) -> dict[str, Any]:
    """The text goes in an embed, where nothing pings. The content holds only who is pinged."""
    sent: dict[str, Any] = {"embed": _embed(card), "allowed_mentions": _NOBODY}
    if card.ping:
        users = [discord.Object(user) for user in card.ping]
        sent["content"] = " ".join(f"<@{user}>" for user in card.ping)
        sent["allowed_mentions"] = discord.AllowedMentions(everyone=False, roles=False, users=users)
    if card.rows:
        sent["view"] = _view(card)
    if card.files:
        sent["files"] = _files(card)
    return sent


def edit(card: Card) -> dict[str, Any]:
    """A card with nothing left to answer loses its ping along with its buttons."""
    changed: dict[str, Any] = {"embed": _embed(card), "allowed_mentions": _NOBODY}
    changed |= {"view": _view(card)} if card.rows else {"view": None, "content": None}
    if card.files:
        changed["attachments"] = _files(card)
    return changed


def _embed(card: Card) -> discord.Embed:
    return discord.Embed(description=card.text, colour=COLORS[card.tone])


def _files(card: Card) -> list[discord.File]:
    return [discord.File(io.BytesIO(file.data), file.name) for file in card.files]


def _view(card: Card) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(card.rows):
        if isinstance(row, Menu):
            view.add_item(_select(row, number))
            continue
        for button in row:
            style = discord.ButtonStyle[button.style]
            view.add_item(
                discord.ui.Button(style=style, label=button.label, custom_id=button.id, row=number)
            )
    # discord.py doesn't keep a stopped view. Clicks are read from their ids instead.
    view.stop()
    return view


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


def _select(menu: Menu, row: int) -> discord.ui.Select[discord.ui.View]:
    options = _options(menu.choices, menu.picked or ())
    least, most = (menu.picks, menu.picks) if menu.picked is None else (0, len(options))
    return discord.ui.Select(
        custom_id=menu.id,
        placeholder=menu.placeholder,
        options=options,
        min_values=least,
        max_values=most,
        row=row,
    )


def modal(form: Modal) -> discord.ui.Modal:
    shown = discord.ui.Modal(title=form.title, custom_id=form.id)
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
    """What a click, a pick or a submitted form asks for."""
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
