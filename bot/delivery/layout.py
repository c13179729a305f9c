"""Which messages an outcome calls for: the new ones, and the edits to those already up."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.combat import card_keys, events
from bot.combat.prompts import Lobby
from bot.combat.views import prompt_views
from bot.combat.views.table_view import readable
from bot.render import prompts, story, text
from bot.render.card import Card
from bot.render.story import Passage
from bot.service.tables import Outcome


class PostedCard(Struct, omit_defaults=True):
    """A message that still has buttons, and what has been told on it."""

    message: int = 0
    prompt: str = ""
    heading: str = ""
    foot: str = ""
    told: list[Passage] = []
    # A checksum of the card as last drawn, to spare edits that change nothing.
    drawn: int = 0


class PostedMessages(Struct, omit_defaults=True):
    """What is up in a channel. It is stored as JSON, so its fields are a released format."""

    posts: dict[str, PostedCard] = {}
    tracker: int | None = None
    # Whether the GM has been told that the tracker can't be posted or pinned.
    warned: bool = False


@dataclass
class Send:
    card: Card
    # Set if it has buttons: to be recorded once the message's id is known.
    key: str = ""
    post: PostedCard | None = None


@dataclass
class Layout:
    """Works out the messages for one outcome, and records its edits in `posted`."""

    posted: PostedMessages
    outcome: Outcome
    # Whether someone typed a command or used a private picker, and so expects a new message.
    wants_reply: bool
    can_edit: bool = True
    sends: list[Send] = field(default_factory=list)
    edits: dict[int, Card] = field(default_factory=dict)

    def plan(self) -> Self:
        if self.outcome.erased:
            self._forget()
        open_prompts = {prompt.card: prompt for prompt in self.outcome.view.prompts}
        told: dict[str, list[Passage]] = {}
        minor: list[Passage] = []
        for record in readable(self.outcome.records):
            passage = story.tell(record.event, self.outcome.view.people)
            # What belongs to no card that is up, or going up, is told in one message.
            key = (
                record.card
                if record.card in open_prompts or record.card in self.posted.posts
                else ""
            )
            (minor if passage.minor else told.setdefault(key, [])).append(passage)

        lead = next(iter(told), None) if self.wants_reply else None
        for key in {**told, **open_prompts, **self.posted.posts}:
            self._plan_card(key, told.get(key, []), open_prompts.get(key), leads=key == lead)
        if self.wants_reply and not self.sends:
            self._send("", minor, None)
        return self

    def _forget(self) -> None:
        """Blank what may name an erased person. A card that stays open gets its heading anew."""
        view = self.outcome.view
        present = {pc.id for pc in view.party + view.bench}
        for key, post in self.posted.posts.items():
            about = key.rpartition(":")[2]
            post.told = []
            if key == card_keys.about(Lobby) or (about and about not in present):
                post.heading = ""

    def _plan_card(
        self,
        key: str,
        new: list[Passage],
        prompt: prompt_views.AnyPromptView | None,
        *,
        leads: bool,
    ) -> None:
        post = self.posted.posts.get(key)
        if post is None:
            return self._send(key, new, prompt)
        renewed = prompt is not None and prompt.id != post.prompt
        # An edit pings nobody, so a new question for someone else is a new message.
        moves = renewed and (leads or not self.can_edit or bool(self._pinged(prompt)))
        full = len(text.pages((p.text for p in post.told + new), prompts.STORY_ROOM)) > 1
        if moves or full or (leads and prompt is None):
            self._close(key, post, "*Continued below.*")
            return self._send(key, new, prompt)
        if leads:
            self._send("", new, None)
        else:
            post.told = post.told + new
        if prompt is None:
            return self._close(key, post)
        post.prompt = prompt.id
        drawn = prompts.draw(self.outcome.view, prompt, headed=bool(post.heading))
        post.heading, post.foot = drawn.heading, drawn.foot
        return self._redraw(post, prompts.open_card(post.heading, post.told, drawn))

    def _close(self, key: str, post: PostedCard, note: str = "") -> None:
        del self.posted.posts[key]
        if any(isinstance(record.event, events.Undone) for record in self.outcome.records):
            note = "↩️ *A step was taken back: see below.*"
        foot = "\n".join(filter(None, [post.foot, note]))
        self._redraw(
            post, prompts.closed_card(post.heading, post.told, foot, self.outcome.view.ruleset)
        )

    def _redraw(self, post: PostedCard, card: Card) -> None:
        if post.drawn != (drawn := _checksum(card)):
            post.drawn, self.edits[post.message] = drawn, card

    def _send(
        self, key: str, told: list[Passage], prompt: prompt_views.AnyPromptView | None
    ) -> None:
        *earlier, last = _paged(told)
        for page in earlier if prompt or not last else [*earlier, last]:
            card = prompts.closed_card("", page, ruleset=self.outcome.view.ruleset)
            self.sends.append(Send(replace(card, ping=() if key else self._addressed())))
        if prompt:
            drawn = prompts.draw(self.outcome.view, prompt)
            card = prompts.open_card(drawn.heading, last, drawn)
            post = PostedCard(0, prompt.id, drawn.heading, drawn.foot, last, _checksum(card))
            # Whoever acted last may be up next, and that is still news to them.
            ping = (
                prompt.awaited[:1]
                if isinstance(prompt, prompt_views.TurnView)
                else self._pinged(prompt)
            )
            self.sends.append(Send(replace(card, ping=ping), key, post))

    def _pinged(self, prompt: prompt_views.AnyPromptView | None) -> Sequence[int]:
        return (
            ()
            if prompt is None or self.outcome.caller.user in prompt.awaited
            else prompt.awaited[:1]
        )

    def _addressed(self) -> list[int]:
        """Those who are nudged, timed out, made GM or able to advance, by someone else's doing."""
        users: list[int | None] = []
        for event in (record.event for record in self.outcome.records):
            if isinstance(event, events.Nudged | events.TimedOut | events.GmChanged):
                users.append(event.user)
            elif isinstance(event, events.XpAwarded) and event.can_advance:
                users.append(event.who.user)
        return [user for user in dict.fromkeys(users) if user and user != self.outcome.caller.user]


def _paged(told: Sequence[Passage]) -> list[list[Passage]]:
    pages: list[list[Passage]] = [[]]
    used = 0
    for passage in told:
        for piece in text.pages(passage.text.split("\n"), prompts.STORY_ROOM):
            said = "\n".join(piece)
            used += text.length(said) + 2
            if used > prompts.STORY_ROOM:
                pages.append([])
                used = text.length(said) + 2
            pages[-1].append(replace(passage, text=said))
    return pages


def _checksum(card: Card) -> int:
    return zlib.crc32(msgspec.json.encode(card))
