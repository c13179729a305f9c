"""/gm checkup tries the requests that go by an interaction's token, all of them in private."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from bot.delivery.sending.allowance import CHANNEL_WINDOW
from bot.delivery.sending.transport import Failed, Fault
from bot.handlers.context import RequestContext
from bot.handlers.setup.results import Results, cause_of
from bot.render.card import Card
from bot.render.picture_specs import CupPicture

T = TypeVar("T")

_FOLLOW_UP, _EDIT, _PICTURE = "Following up", "Editing replies", "Showing pictures"
_WORKING = Card(
    "🔧 **Checking this channel.** If no result follows, Discord is refusing my replies, and the "
    "report is in my host's log."
)
_TEST = "🔧 A test reply from `/gm checkup`. It goes away in a moment."
_BUSY = "Discord is busy or failing, which no permission fixes. Wait a minute."
_REFUSED = "Discord refused it. Check AutoMod's rules. If none explains it, report a bug."
_DROPPED = "Discord took it, but doesn't show it. Please report a bug."
_NOT_DRAWN = "I can't draw one, so cards go without. My host's log says why."


class ReplyTrial:
    """A reply trial uses the code that delivers cards, but never falls back on another way."""

    def __init__(self, ctx: RequestContext, results: Results) -> None:
        self._ctx, self._results = ctx, results
        self._token = ctx.reply.private_token

    async def begin(self) -> None:
        """Answer the interaction, since only then is there such a thing as a follow-up."""
        await self._ctx.reply.private(_WORKING)

    async def run(self) -> None:
        token = self._token
        follow_up = await self._try(_FOLLOW_UP, lambda: token.post(Card(_TEST), private=True))
        if follow_up:
            self._results.passed(_FOLLOW_UP)
        message = follow_up or token.original
        try:
            await self._edit(message)
            await self._show_picture(message)
        finally:
            if follow_up and not await self._delete(follow_up):
                self._results.failed(
                    "Deleting replies", "My test reply is still there. Dismiss it.", "left behind"
                )

    async def end(self, card: Card) -> None:
        """Show `card` in place of the first answer, or else as a follow-up."""
        token = self._token
        try:
            await _patiently(lambda: token.edit(token.original, card, private=True))
        except Failed:
            await self._ctx.reply.private(card)
            if token.original:
                await self._delete(token.original)

    async def _edit(self, message: int | None) -> None:
        card = Card(f"{_WORKING.text} ✓")
        if shown := await self._try(_EDIT, lambda: self._token.edit_whole(message, card)):
            self._judge(_EDIT, _embed(shown).get("description") == card.text)

    async def _show_picture(self, message: int | None) -> None:
        if not self._ctx.interaction.app_permissions.attach_files:
            why = "Cards go without their pictures until I have **Attach Files**."
            return self._results.skipped(_PICTURE, why=why)
        asked = Card(_WORKING.text, picture=CupPicture("Checkup", 50))
        card = await self._ctx.publisher.attachments.add(asked, may_attach=True)
        if not card.files:
            return self._results.failed(_PICTURE, _NOT_DRAWN, "not drawn")
        if shown := await self._try(_PICTURE, lambda: self._token.edit_whole(message, card)):
            # Discord may list an embed's picture only as the embed's, under an address of its own.
            hosted = _embed(shown).get("image", {}).get("url", "").startswith("http")
            self._judge(_PICTURE, hosted or bool(shown.get("attachments")))
        return None

    def _judge(self, what: str, is_shown: bool) -> None:
        if is_shown:
            self._results.passed(what)
        else:
            self._results.failed(what, _DROPPED, "not shown")

    async def _try(self, what: str, request: Callable[[], Awaitable[T]]) -> T | None:
        try:
            return await _patiently(request)
        except Failed as failed:
            advice = _BUSY if failed.fault is Fault.PASSING else _REFUSED
            self._results.failed(what, advice, cause_of(failed))
            return None

    async def _delete(self, message: int) -> bool:
        """Delete a reply, and return whether it is gone."""
        try:
            await _patiently(lambda: self._token.delete(message, private=True))
        except Failed as failed:
            return failed.fault is Fault.GONE
        return True


async def _patiently(request: Callable[[], Awaitable[T]]) -> T:
    """Make a request, and make it again after a rate limit of the usual length."""
    for _ in range(2):
        try:
            return await request()
        except Failed as failed:
            if not 0 < failed.wait <= CHANNEL_WINDOW:
                raise
            await asyncio.sleep(failed.wait)
    return await request()


def _embed(message: dict[str, Any]) -> dict[str, Any]:
    return next(iter(message.get("embeds", ())), {})
