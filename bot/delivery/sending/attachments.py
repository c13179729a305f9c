"""This module turns a card's picture and portrait into files, whichever way the card is sent."""

import asyncio
import logging

from msgspec.structs import replace

from bot.render import pictures, text
from bot.render.card import PORTRAIT_FILE, ROOM, Card, File
from bot.store.database import Unavailable
from bot.store.store import Store

log = logging.getLogger(__name__)

_NO_FILE = "⚠️ Discord wouldn't take the file that goes with this. Try again later."


def uploads(card: Card) -> bool:
    """Return whether a card may go with files, in which case its reply is deferred first."""
    return bool(card.files or card.picture or card.portrait)


def is_picture(file: File) -> bool:
    return file.shown or file.name == PORTRAIT_FILE


def lighter(card: Card) -> Card:
    """Return a card without its pictures. If it has none, replace its files with a notice."""
    if len(rest := [file for file in card.files if not is_picture(file)]) < len(card.files):
        return replace(card, files=rest)
    return replace(card, files=(), text=f"{text.clip(card.text, ROOM - 100)}\n{_NO_FILE}")


class Attachments:
    def __init__(self, store: Store) -> None:
        self._store = store
        # Drawing shares the GIL with the event loop, so one picture is drawn at a time.
        self._drawing = asyncio.Lock()

    async def add(self, card: Card, *, may_attach: bool, private: bool = False) -> Card:
        """Return a card with its picture and portrait added as files.

        Without `may_attach`, pictures are left out, and only a private reply keeps its other files.
        """
        if not may_attach:
            return replace(card, files=[it for it in card.files if private and not is_picture(it)])
        files = list(card.files)
        if face := await self._portrait(card.portrait):
            files.append(File(PORTRAIT_FILE, face, alt="A portrait"))
        if card.picture:
            face = await self._portrait(getattr(card.picture, "portrait", ""))
            try:
                async with self._drawing:
                    files.append(await asyncio.to_thread(pictures.draw, card.picture, face))
            except Exception:
                log.exception("A picture can't be drawn, and its card goes without")
        return replace(card, files=files) if files else card

    async def _portrait(self, id_: str) -> bytes | None:
        """Return a portrait's image, or None if it has been erased or can't be read just now."""
        try:
            return (await self._store.portraits([id_])).get(id_) if id_ else None
        except Unavailable as error:
            log.warning("A portrait is left out: %s", error)
            return None
