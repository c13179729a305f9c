"""The pings that are owed: those that were to follow their card in a message of their own."""

from collections.abc import Callable

from bot.delivery.board import Board
from bot.delivery.sending.budget import Lane
from bot.delivery.sending.tokens import Token
from bot.delivery.sending.transport import Failed, Fault, Transport, new_nonce
from bot.render.card import Card


class Pings:
    """`token` gives a live one, for where the bot may not post."""

    def __init__(
        self, board: Board, transport: Transport, token: Callable[[], Token | None]
    ) -> None:
        self._board, self._transport, self._token = board, transport, token
        self._nonce = 0

    def pending(self) -> bool:
        posted = self._board.posted
        if not posted.pings:
            return False
        asked = {"", *(post.prompt for post in posted.posts.values())}
        first = posted.pings[0]
        posted.pings = [ping for ping in posted.pings if ping.users and ping.prompt in asked]
        if first not in posted.pings:
            self._nonce = 0
        return bool(posted.pings and (self._transport.access.post or self._token()))

    async def step(self) -> None:
        posted, transport = self._board.posted, self._transport
        ping = posted.pings[0]
        card = Card("", ping=ping.users, why=ping.why)
        try:
            if not transport.access.post and (token := self._token()):
                await token.ping(card)
            else:
                self._nonce = self._nonce or new_nonce()
                async with transport.budget.slot(Lane.NEW_CARDS):
                    await transport.ping(card, self._nonce)
        except Failed as failed:
            if failed.fault is not Fault.REJECTED:
                raise
        self._nonce, posted.pings = 0, [it for it in posted.pings if it is not ping]
