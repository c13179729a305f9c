"""A text channel and the messages in it."""

import asyncio
from contextlib import suppress

from cachetools import TTLCache

from tests.standin.errors import Error, Rejected
from tests.standin.message import PIN_NOTICE, Message
from tests.standin.people import BOT, Permission


class Channel:
    def __init__(self, id, guild, history):
        self.id = id
        self.guild = guild
        self.bot_permissions = BOT.permissions
        self.watcher = (
            None  # called with each message that is made or edited, and whether it is new
        )
        # Discord keeps a nonce for a few minutes.
        self.nonces = TTLCache(20, ttl=120)
        self._history = history
        self._messages = {}
        self._newest_forgotten = 0
        self._changed = asyncio.Event()

    @property
    def messages(self):
        """Every message, oldest first, ephemeral or not."""
        return list(self._messages.values())

    @property
    def public(self):
        return self.seen_by(None)

    @property
    def pins(self):
        return [message for message in self._messages.values() if message.pinned]

    def seen_by(self, user):
        return [m for m in self._messages.values() if m.only_for in (None, user)]

    async def wait_for(self, predicate, timeout=10):
        """The newest message that matches, as soon as there is one."""
        try:
            async with asyncio.timeout(timeout):
                while not (found := next(filter(predicate, reversed(self.messages)), None)):
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            raise TimeoutError(f"No message matched. The last were {self.messages[-5:]}") from None
        return found

    async def changed(self, timeout):
        """Wait for any change, or for `timeout` seconds."""
        self._changed.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), timeout)

    def require(self, permission):
        """Turn down a request of the bot's unless it has `permission` here."""
        if not self.bot_permissions & Permission.VIEW_CHANNEL:
            raise Rejected(Error.MISSING_ACCESS)
        if not self.bot_permissions & permission:
            raise Rejected(Error.MISSING_PERMISSIONS)

    def holds(self, message):
        return message.id in self._messages

    def find(self, message_id):
        if message := self._messages.get(message_id):
            return message
        # Forgetting is our economy. It mustn't look to the bot like a deletion.
        if message_id <= self._newest_forgotten:
            return Message(self, id=message_id, content="(forgotten)")
        raise Rejected(Error.UNKNOWN_MESSAGE)

    def forget(self, predicate):
        """Drop the messages that match, in a way that the bot can't tell from old age."""
        for message in filter(predicate, self.messages):
            self._newest_forgotten = max(self._newest_forgotten, message.id)
            del self._messages[message.id]

    def post(self, body, only_for=None):
        message = Message(self, only_for)
        message.write(body)
        return self.add(message)

    def add(self, message):
        self._messages[message.id] = message
        if self._history is not None and len(self._messages) > self._history:
            oldest = next(
                m for m in self._messages.values() if not (m.pinned or m.asks) or m is message
            )
            self._newest_forgotten = max(self._newest_forgotten, oldest.id)
            del self._messages[oldest.id]
        return self._tell(message, new=True)

    def edit(self, message, body):
        if message.too_old:
            raise Rejected(Error.TOO_OLD_TO_EDIT)
        message.write(body)
        message.edits += 1
        self._answer_deferred(message)
        return self._tell(message, new=False)

    def _tell(self, message, new):
        self._changed.set()
        if self.watcher:
            self.watcher(message, new)
        return message

    def pin(self, message, pinned=True):
        if pinned and not message.pinned:
            self.add(Message(self, type=PIN_NOTICE, about=message.id))
        message.pinned = pinned
        self._changed.set()

    def delete(self, message):
        self._messages.pop(message.id, None)
        self._answer_deferred(message)
        self._changed.set()

    def _answer_deferred(self, message):
        while message.deferred:
            message.deferred.pop().note_answer(message)

    def payload(self):
        return {
            "id": str(self.id),
            "type": 0,
            "guild_id": str(self.guild.id),
            "name": "table",
            "position": 0,
            "permission_overwrites": [],
        }
