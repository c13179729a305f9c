"""A message from the bot, as the people in its channel see it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from tests.standin.errors import Error, Rejected
from tests.standin.ids import snowflake
from tests.standin.people import BOT, LONG_AGO, User

if TYPE_CHECKING:
    from tests.standin.channel import Channel

EPHEMERAL = 1 << 6
LOADING = 1 << 7
PIN_NOTICE = 6


@dataclass(frozen=True)
class Attachment:
    id: int
    filename: str
    url: str
    data: bytes = field(repr=False)

    def payload(self):
        return {
            "id": str(self.id),
            "filename": self.filename,
            "size": len(self.data),
            "url": self.url,
            "proxy_url": self.url,
        }


@dataclass(eq=False, slots=True, repr=False)
class Message:
    """Edits change it in place. Embeds and components are the JSON that the bot sent."""

    channel: Channel
    only_for: User | None = None  # who an ephemeral message is shown to
    loading: bool = False  # the "thinking…" placeholder of a deferred reply
    id: int = field(default_factory=snowflake)
    content: str = ""
    embeds: list[dict] = field(default_factory=list)
    components: list[dict] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    pinned: bool = False
    edits: int = 0
    follows_private: bool = False  # it shows as a reply to an ephemeral message
    replies_to: Message | None = None  # what the header of a reply points at
    type: int = 0
    about: int | None = None  # the id of the message that a pin's notice announces
    too_old: bool = False  # a test sets this to have edits refused with error 30046
    deferred: list = field(default_factory=list)  # the interactions that its next change answers

    def __repr__(self):
        audience = f"for {self.only_for.name}" if self.only_for else "public"
        return f"<Message {audience}: {self.text!r} {self.labels}>"

    @property
    def text(self):
        """Everything written in the content and the embeds."""
        return "\n".join(filter(None, [self.content, *_embed_texts(self.embeds)]))

    @property
    def headline(self):
        """The content, without the mentions that ping."""
        return re.sub(r"^(<@\d+> ?)*", "", self.content)

    @property
    def controls(self):
        """The buttons and selects, out of their rows."""
        return [control for row in self.components for control in row["components"]]

    @property
    def labels(self):
        """The labels of the buttons that can be clicked."""
        return [c["label"] for c in self.controls if "label" in c and not c.get("disabled")]

    @property
    def asks(self):
        """Whether it is a public card that waits for an answer. Only a play card has GM."""
        prompted = any("prompt=" in control["custom_id"] for control in self.controls)
        return not self.only_for and (prompted or "GM" in self.labels)

    def snapshot(self):
        """The message as it is now, for a user whose screen will be out of date."""
        return replace(self)

    def write(self, body):
        """Take on the parts that a request names, and keep the rest."""
        content = body.get("content", self.content) or ""
        embeds = body.get("embeds", self.embeds) or []
        components = body.get("components", self.components) or []
        attachments = self.attachments
        if "attachments" in body:
            listed = {str(attachment["id"]) for attachment in body["attachments"] or ()}
            attachments = [a for a in attachments if str(a.id) in listed]
        attachments = attachments + body.get("files", [])

        if not (content or embeds or components or attachments):
            raise Rejected(Error.EMPTY_MESSAGE)
        _check_limits(content, embeds, components)
        self.content, self.embeds, self.components = content, embeds, components
        self.attachments, self.loading = attachments, False

    def payload(self):
        reference = {"channel_id": str(self.channel.id), "message_id": str(self.about)}
        return {
            **({"message_reference": reference} if self.about else {}),
            "id": str(self.id),
            "type": self.type,
            "channel_id": str(self.channel.id),
            "author": BOT.payload(),
            "content": self.content,
            "embeds": self.embeds,
            "components": self.components,
            "attachments": [attachment.payload() for attachment in self.attachments],
            "flags": EPHEMERAL * bool(self.only_for) | LOADING * self.loading,
            "pinned": self.pinned,
            "timestamp": LONG_AGO,  # discord.py reads the time from the id
            "edited_timestamp": None,
            "tts": False,
            "mention_everyone": False,
            "mentions": [],
            "mention_roles": [],
        }


def _embed_texts(embeds):
    for embed in embeds:
        yield embed.get("author", {}).get("name", "")
        yield embed.get("title", "")
        yield embed.get("description", "")
        for entry in embed.get("fields", ()):
            yield entry["name"]
            yield entry["value"]
        yield embed.get("footer", {}).get("text", "")


def _check_limits(content, embeds, rows):
    """Only the overall limits: checking every field would show in the benchmarks."""
    ids = [c["custom_id"] for row in rows for c in row["components"] if "custom_id" in c]
    for what, amount, most in (
        ("characters of content", len(content), 2000),
        ("embeds", len(embeds), 10),
        ("characters in embeds", sum(map(len, _embed_texts(embeds))), 6000),
        ("rows of components", len(rows), 5),
        ("characters in a custom_id", max(map(len, ids), default=0), 100),
        ("repeated custom_ids", len(ids) - len(set(ids)), 0),
    ):
        if amount > most:
            raise Rejected(Error.INVALID_BODY, f"{amount} {what}; the most is {most}")
