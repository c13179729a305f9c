"""This module sends and edits a board's cards: by token if one serves, and else by channel.

Tries by channel share a nonce, so Discord makes one message of them. A token takes no nonce, so a
card that is tried again after a token's failure may be shown twice.
"""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial

import discord
from msgspec.structs import replace

from bot.delivery import discord_format, late
from bot.delivery.board import Board, PostedCard, checksum
from bot.delivery.callers import Callers
from bot.delivery.reply import Reply
from bot.delivery.sending.budget import Lane
from bot.delivery.sending.tokens import Token
from bot.delivery.sending.transport import Failed, Fault, Transport, new_nonce, now
from bot.delivery.strays import Strays, watch, watch_post
from bot.render.card import Card


class Cards:
    """This class makes the requests for one channel's cards.

    New messages are sent in order, under `lock`. Whoever changes the board holds that lock too.
    """

    def __init__(self, board: Board, transport: Transport, lock: asyncio.Lock) -> None:
        self._board, self._transport, self._lock = board, transport, lock
        self.strays = Strays(board, transport, lock, self._token_for)
        self._tokens: dict[int, Token] = {}
        self._latest: Token | None = None
        self._channel_failed = False
        # If the last post by channel failed, this holds its card, its first text and its nonce.
        self._attempt: tuple[PostedCard, Card, int] | None = None
        # This holds a message's id once for each edit of it that is on its way.
        self._editing: list[int] = []
        # These messages have two edits on their way, and either may land last.
        self._crossed: set[int] = set()
        # These are the checksums of the open cards and nudges that Discord has rejected.
        self._rejected: set[int] = set()
        self.callers = Callers(board)
        # This is true if the last card that was posted by channel met a 403.
        self.forbidden = False

    def try_again(self) -> None:
        """Allow another try at the cards that Discord has rejected."""
        self._rejected.clear()

    # These methods answer an interaction. Their caller holds the lock.

    async def update(self, reply: Reply) -> None:
        """Answer a click by editing its card, or silently if that card is being deleted."""
        post = self._board.find(reply.clicked)
        if post and self._board.is_stale(post):
            card = self._board.card(post)
            with suppress(Failed):
                await self._edit(post, card, reply.update(card))
            self._keep(reply.token, post.message)
        elif reply.clicked and self.strays.is_going(reply.clicked):
            await reply.ignore()
            self._keep(reply.token, reply.clicked)

    async def answer(self, reply: Reply, *, stuck: bool = False) -> None:
        """Send new cards through `reply`, and stop at one that is better sent by channel."""
        last_resort = stuck or not self._channel_works
        # The cards would show as replies to a deleted message. That is only better than waiting.
        has_room = self._transport.budget.has_room(Lane.NEW_CARDS)
        if self.strays.is_going(reply.clicked) and has_room and not last_resort:
            return
        while reply.may_be_public and (post := self._prepare_next()):
            card = self._board.card(post)
            whole = _with_ping(card, post)
            if not (last_resort or reply.can_carry(whole)):
                return
            try:
                await self._post(post, card, reply.public(whole))
            except Failed:
                return
            self._keep(reply.token, post.message)

    def _keep(self, token: Token | None, message: int) -> None:
        """Remember the token that can edit a message, and forget those that are of no more use."""
        if token:
            self._latest = self._tokens[message] = token
        wanted = {post.message for post in self._board.current} | self._board.to_delete
        self._tokens = {id_: it for id_, it in self._tokens.items() if id_ in wanted}

    # These methods send new messages in the background.

    @property
    def _channel_works(self) -> bool:
        return self._transport.access.post and not self._channel_failed

    def can_post(self) -> bool:
        return bool(self._sendable()) and (self._transport.access.post or bool(self.token()))

    async def post_next(self) -> None:
        """Send the oldest unsent card. Raise `Failed` if the next try has to wait."""
        transport = self._transport
        # Another interaction's token is a last resort: its message shows as a reply to that one.
        if (token := self.token()) and (
            not self._channel_works
            or (not transport.budget.has_room(Lane.NEW_CARDS) and self._board.find(token.original))
        ):
            return await self._post_by_token(token)
        await transport.until_free_to_post()
        async with transport.budget.slot(Lane.NEW_CARDS), self._lock:
            if not (post := self._prepare_next()):
                return None
            repeated = bool(self._attempt and self._attempt[0] is post)
            try:
                await self._post_by_channel(post, repeated)
                self._channel_failed = self.forbidden = False
            except Failed as failed:
                if failed.fault is Fault.REJECTED:
                    self._give_up(post)
                    return await self.callers.tell([post])
                # An unanswered post may be up. Only a retry by channel, with its nonce, can tell.
                self._channel_failed = repeated or not failed.unanswered
                self.forbidden = failed.fault is Fault.FORBIDDEN
                if not self.token():
                    raise
        return None

    async def _post_by_channel(self, post: PostedCard, repeated: bool) -> None:
        card, outdated = self._board.card(post), False
        if not (repeated and self._attempt):
            self._attempt = post, card, new_nonce()
        _, first, nonce = self._attempt

        async def send() -> int:
            nonlocal outdated
            message = await self._transport.post(_with_ping(card, post), nonce)
            # Discord may have answered with the message of an earlier try.
            outdated = repeated and _may_differ(message, card, first)
            return message.id

        await self._post(post, card, send())
        # The message of an earlier try may have been deleted since.
        self._board.in_doubt |= repeated
        if outdated:
            self._board.redraw(post)

    async def _post_by_token(self, token: Token) -> None:
        async with self._lock:
            if post := self._prepare_next():
                card = self._board.card(post)
                try:
                    await self._post(post, card, token.post(_with_ping(card, post)))
                    self._keep(token, post.message)
                    self._channel_failed = False
                except Failed as failed:
                    # Where the token is the only way to post, it is kept for another try.
                    if failed.fault is Fault.PASSING and not self._transport.access.post:
                        raise
                    if not failed.wait:
                        token.discard()

    def token(self) -> Token | None:
        """Return the latest interaction's token, if it can post a card now."""
        return _if_usable(self._latest, only_way=not self._transport.access.post)

    def _sendable(self) -> list[PostedCard]:
        unsent, rejected = self._board.unsent, self._rejected
        return [post for post in unsent if not (rejected and self._kept_as(post) in rejected)]

    def _kept_as(self, post: PostedCard) -> int | None:
        """Return a card's checksum if it is open or a nudge, and so must not be dropped."""
        return checksum(self._board.card(post)) if post.prompt or post.nudges else None

    def _prepare_next(self) -> PostedCard | None:
        self._board.join_backlog()
        if post := next(iter(self._sendable()), None):
            late.refresh(self._board, post, now())
        return post

    async def _post(self, post: PostedCard, card: Card, request: Awaitable[int]) -> None:
        board = self._board
        with watch_post(board):
            post.message = await request
        if self._attempt and self._attempt[0] is post:
            self._attempt = None
        if post.calls_someone and late.is_late(post, board.view, now()):
            board.posted.late_at = now()
        if post.ping and post.prompt:
            board.pinged[post] = post.ping
        post.ping, post.since = (), 0
        board.note_drawn(post, card)

    def _give_up(self, post: PostedCard) -> None:
        """Stop trying a card that Discord has rejected, as AutoMod may.

        A plain result is dropped. An open card or a nudge is kept and holds the timer. It is tried
        again when it changes, and on /combat status.
        """
        if (kept := self._kept_as(post)) is None:
            self._board.drop(post)
        else:
            self._rejected = {*list(self._rejected)[-20:], kept}

    # These methods edit messages in the background.

    def can_edit(self) -> bool:
        return self.strays.pending() or bool(self._editable())

    async def edit_next(self) -> None:
        """Make one edit or deletion. Those by token go first, as they need no budget."""
        for post in self._editable():
            if token := self._token_for(post.message):
                return await self._edit_by_token(post, token)
        if await self.strays.delete_by_token():
            return None
        async with self._transport.budget.slot(Lane.EDITS):
            if posts := self._editable():
                return await self._edit_by_channel(posts[0])
            return await self.strays.clear_next()

    def _token_for(self, message: int) -> Token | None:
        return _if_usable(self._tokens.get(message), only_way=not self._transport.access.edit)

    def _editable(self) -> list[PostedCard]:
        board = self._board
        return [
            post
            for post in (*board.posted.posts.values(), *board.posted.owed)
            if post.message
            and post.message not in self._editing
            and board.is_stale(post)
            and (self._transport.access.edit or self._token_for(post.message))
        ]

    async def _edit_by_token(self, post: PostedCard, token: Token) -> None:
        card, message = self._board.card(post), post.message
        try:
            await self._edit(post, card, token.edit(message, card))
        except Failed as failed:
            if failed.fault is Fault.PASSING and not self._transport.access.edit:
                raise
            # Only an edit by channel can tell for sure whether the message is gone.
            if not failed.wait:
                self._tokens.pop(message, None)

    async def _edit_by_channel(self, post: PostedCard) -> None:
        """Edit a card, or mark it to be sent anew if its message is gone or too old to edit."""
        card, message = self._board.card(post), post.message
        try:
            await self._edit(post, card, self._transport.edit(message, card))
        except Failed as failed:
            if failed.fault not in (Fault.GONE, Fault.REJECTED):
                raise
            if failed.fault is Fault.REJECTED:
                self._board.strays.add(message)
            # The card is sent anew, since its story may be told nowhere else.
            if post.message == message:
                self._board.repost(post)

    async def _edit(self, post: PostedCard, card: Card, request: Awaitable[None]) -> None:
        message = post.message
        if message in self._editing:
            self._crossed.add(message)
        self._editing.append(message)
        post.drawn, doubts = 0, self._board.doubts
        try:
            with watch(self._board):
                await request
            self._board.confirm(message, doubts)
            if post.message == message and message not in self._crossed:
                self._board.note_drawn(post, card)
        finally:
            self._editing.remove(message)
            if message not in self._editing:
                self._crossed.discard(message)


def _if_usable(token: Token | None, *, only_way: bool) -> Token | None:
    """Return a token if it is live, and either has allowance left or is the only way in."""
    return token if token and token.live and (only_way or token.has_room) else None


def _with_ping(card: Card, post: PostedCard) -> Card:
    return replace(card, ping=post.ping) if post.ping else card


def _may_differ(message: discord.Message, card: Card, first: Card) -> bool:
    """Return whether a message may be an earlier try at a card, which has changed since."""
    shows = partial(discord_format.shows, message)
    return not shows(card) or (card != first and shows(first))
