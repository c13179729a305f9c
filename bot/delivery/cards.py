"""Getting a board's cards to Discord: by token where one serves, and otherwise by channel."""

import asyncio
from collections import Counter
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
    """New messages are sent in order, under `lock`, which whoever changes the board holds too."""

    def __init__(self, board: Board, transport: Transport, lock: asyncio.Lock) -> None:
        self._board, self._transport, self._lock = board, transport, lock
        self.strays = Strays(board, transport, lock, self._token_for)
        self._tokens: dict[int, Token] = {}
        self._latest: Token | None = None
        self._channel_failed = False
        # The last post by channel if it failed, what it first said, and its nonce.
        self._attempt: tuple[PostedCard, Card, int] | None = None
        self._editing: Counter[int] = Counter()
        # Messages with two edits on their way, of which either may land last.
        self._crossed: set[int] = set()
        # The checksums of open cards and nudges that Discord won't take as they are.
        self._rejected: set[int] = set()
        self.callers = Callers(board)
        # Whether the last card that was posted by channel met a 403.
        self.forbidden = False

    def try_again(self) -> None:
        self._rejected.clear()

    # In answer to an interaction. The caller holds the lock.

    async def update(self, reply: Reply) -> None:
        """Answer with the card that was clicked if it has changed, and silently if it is going."""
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
        """Send new cards through `reply`, until there are no more or they are better sent apart."""
        last_resort = stuck or not self._channel_works
        # They would show as replies to a message that was deleted, which only beats waiting.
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
        if token:
            self._latest = self._tokens[message] = token
        wanted = {post.message for post in self._board.current} | self._board.to_delete
        self._tokens = {id_: it for id_, it in self._tokens.items() if id_ in wanted}

    # New messages, in the background.

    @property
    def _channel_works(self) -> bool:
        return self._transport.access.post and not self._channel_failed

    def can_post(self) -> bool:
        return bool(self._sendable()) and (self._transport.access.post or bool(self.token()))

    async def post_next(self) -> None:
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
                # One that got no answer may be up, and only the channel can tell by its nonce.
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
        # That message may have been deleted since.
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
                    # Where it is the only way in, it is kept for another try.
                    if failed.fault is Fault.PASSING and not self._transport.access.post:
                        raise
                    if not failed.wait:
                        token.discard()

    def token(self) -> Token | None:
        return _if_usable(self._latest, only_way=not self._transport.access.post)

    def _sendable(self) -> list[PostedCard]:
        unsent, rejected = self._board.unsent, self._rejected
        return [post for post in unsent if not (rejected and self._kept_as(post) in rejected)]

    def _kept_as(self, post: PostedCard) -> int | None:
        """The checksum of a card that is too important to drop: an open one, or a nudge."""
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
        """One that is kept holds the timer, and is tried once it changes, or on /combat status."""
        if (kept := self._kept_as(post)) is None:
            self._board.drop(post)
        else:
            self._rejected = {*list(self._rejected)[-20:], kept}

    # Edits, in the background.

    def can_edit(self) -> bool:
        return self.strays.pending() or bool(self._editable())

    async def edit_next(self) -> None:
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
            # The channel has the last word on whether the message is gone.
            if not failed.wait:
                self._tokens.pop(message, None)

    async def _edit_by_channel(self, post: PostedCard) -> None:
        card, message = self._board.card(post), post.message
        try:
            await self._edit(post, card, self._transport.edit(message, card))
        except Failed as failed:
            if failed.fault not in (Fault.GONE, Fault.REJECTED):
                raise
            if failed.fault is Fault.REJECTED:
                self._board.strays.add(message)
            # What it tells may be told nowhere else.
            if post.message == message:
                self._board.repost(post)

    async def _edit(self, post: PostedCard, card: Card, request: Awaitable[None]) -> None:
        message = post.message
        if message in self._editing:
            self._crossed.add(message)
        self._editing[message] += 1
        post.drawn, doubts = 0, self._board.doubts
        try:
            with watch(self._board):
                await request
            self._board.confirm(message, doubts)
            if post.message == message and message not in self._crossed:
                self._board.note_drawn(post, card)
        finally:
            self._editing -= Counter([message])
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
