"""One thing that a user did, and Discord's rules for answering it."""

import asyncio
import time
from enum import IntEnum

from tests.standin.errors import Error, Rejected
from tests.standin.ids import snowflake
from tests.standin.message import EPHEMERAL, Message
from tests.standin.people import BOT

DEADLINE = 3.0


class Kind(IntEnum):
    COMMAND = 2
    COMPONENT = 3
    AUTOCOMPLETE = 4
    MODAL_SUBMIT = 5


class Callback(IntEnum):
    MESSAGE = 4
    DEFER = 5
    DEFER_UPDATE = 6
    UPDATE = 7
    CHOICES = 8
    MODAL = 9


_OWN_MESSAGE = (Callback.MESSAGE, Callback.DEFER)


class NoAnswer(TimeoutError):
    """The user saw "The application did not respond", or a defer that led nowhere."""


class Interaction:
    """Await it for the answer: a message, a modal's JSON, or a list of autocomplete choices.

    A defer is not an answer until its message is changed or deleted, which it then gives.
    Times are seconds since the user acted, or None until then.
    """

    def __init__(self, kind, user, channel, data, source=None):
        self.id = snowflake()
        self.token = f"token-{self.id}"
        self.kind, self.user, self.channel, self.data = kind, user, channel, data
        self.source = source  # the message that was clicked
        self.callback = None  # how the bot acknowledged
        self.ack_time = None
        self.answer_time = None
        self.reply = None  # what awaiting gives
        self.messages = []  # all that were made or edited with this token, in order
        self._original_id = None
        self._began = time.monotonic()
        self._acknowledged = asyncio.Event()
        self._answered = asyncio.Event()

    def __repr__(self):
        name = self.data.get("name") or self.data["custom_id"]
        return f"<{self.user.name}'s {self.kind.name.lower()} {name!r}>"

    def __await__(self):
        return self.answer().__await__()

    @property
    def age(self):
        return time.monotonic() - self._began

    async def acknowledged(self):
        """Wait for any callback, a defer included, and return its type."""
        await self._wait(self._acknowledged, DEADLINE - self.age, "was not acknowledged in time")
        return self.callback

    async def answer(self, timeout=20):
        await self.acknowledged()
        await self._wait(self._answered, timeout, "was deferred and never answered")
        return self.reply

    def acknowledge(self, callback, body):
        """Take the bot's callback, and return the message that it made or changed, if any."""
        if self.callback:
            raise Rejected(Error.ALREADY_ACKNOWLEDGED)
        if self.age > DEADLINE:
            raise Rejected(Error.UNKNOWN_INTERACTION)
        if not self._allows(callback):
            raise Rejected(Error.INVALID_BODY, f"Callback {callback} can't answer {self}")

        original, age = None, self.age
        match callback:
            case Callback.MESSAGE:
                original = self._post(body)
            case Callback.DEFER:
                original = self.channel.add(Message(self.channel, self._viewer(body), loading=True))
                self.messages.append(original)
                original.deferred.append(self)
            case Callback.DEFER_UPDATE:
                original = self.source
                original.deferred.append(self)
                if not self.channel.holds(original):
                    # It was deleted while the press was on its way, so it will never change.
                    self.note_answer(original)
            case Callback.UPDATE:
                original = self.edit(self.channel.find(self.source.id), body)
            case Callback.CHOICES:
                self.note_answer(body["choices"])
            case Callback.MODAL:
                self.note_answer(body)
        self._original_id = original and original.id
        self.callback, self.ack_time = Callback(callback), age
        self._acknowledged.set()
        return original

    def follow_up(self, body):
        # A waiting placeholder takes the follow-up, whatever visibility that asks for.
        if self.callback is Callback.DEFER:
            placeholder = self.messages[0]
            if placeholder.loading and placeholder in self.channel.messages:
                return self.edit(placeholder, body)
        return self._post(body)

    def find(self, message_id):
        """A message that this token may touch, by its id or as `@original`."""
        wanted = self._original_id if message_id == "@original" else int(message_id)
        if wanted is None or wanted not in (self._original_id, *(m.id for m in self.messages)):
            raise Rejected(Error.UNKNOWN_MESSAGE)
        return self.channel.find(wanted)

    def edit(self, message, body):
        self.channel.edit(message, body)
        if message not in self.messages:
            self.messages.append(message)
        return self.note_answer(message)

    def payload(self):
        guild_id = str(self.channel.guild.id)
        payload = {
            "id": str(self.id),
            "application_id": str(BOT.id),
            "type": self.kind,
            "token": self.token,
            "version": 1,
            "data": self.data,
            "guild_id": guild_id,
            "channel_id": str(self.channel.id),
            "channel": self.channel.payload(),
            "member": self.user.member_payload(),
            "app_permissions": str(int(self.channel.bot_permissions)),
            "attachment_size_limit": 10 << 20,
            "authorizing_integration_owners": {"0": guild_id},
            "context": 0,
            "locale": "en-US",
        }
        if self.source:
            payload["message"] = self.source.payload()
        return payload

    def _allows(self, callback):
        if self.kind is Kind.AUTOCOMPLETE:
            return callback == Callback.CHOICES
        if callback in (Callback.UPDATE, Callback.DEFER_UPDATE):
            return self.source is not None
        if callback == Callback.MODAL:
            return self.kind is not Kind.MODAL_SUBMIT
        return callback in (Callback.MESSAGE, Callback.DEFER)

    def _viewer(self, body):
        return self.user if (body.get("flags") or 0) & EPHEMERAL else None

    def _post(self, body):
        message = self.channel.post(body, self._viewer(body))
        first = self.messages[0] if self.callback in _OWN_MESSAGE else self.source
        message.replies_to = first
        message.follows_private = bool(first and first.only_for)
        self.messages.append(message)
        return self.note_answer(message)

    def note_answer(self, reply):
        if not self._answered.is_set():
            self.reply, self.answer_time = reply, self.age
            self._answered.set()
        return reply

    async def _wait(self, event, timeout, complaint):
        if event.is_set():
            return
        try:
            async with asyncio.timeout(timeout):
                await event.wait()
        except TimeoutError:
            raise NoAnswer(f"{self} {complaint}") from None
