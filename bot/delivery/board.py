"""A board records what a channel should show, and how much of that it already shows.

Nothing here makes a request. A card is *open* while it has a prompt, and *closed* after that. A
closed card is *owed* until Discord has its final text.
"""

import re
import zlib
from collections import deque
from itertools import zip_longest

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from bot.combat.views.prompt_views import AnyPromptView
from bot.combat.views.table_view import View
from bot.render import prompts, text
from bot.render.card import Card
from bot.render.story.passage import AFTER_A_FIGHT, Passage

# This many closed cards are remembered, so that an undo can strike them through.
CLOSED_KEPT = 12
# This many closed cards may wait for Discord. Older results are left to /combat log.
MOST_OWED = 40
# When more new messages than this are waiting, those that ask nothing are joined.
BACKLOG = 4
# `PostedCard.since` takes this value when nobody knows how long the card has been missing.
LONG_AGO = 1.0
# `PostedCard.below` takes this value once a repair has left a message under the play card.
OUT_OF_SIGHT = 1_000

LEFT_OUT = Passage("Some earlier results could not be shown here. They are in `/combat log`.")

# A source is a step's revision, the index of a public record in it, and a page of that record.
Source = tuple[int, int, int]
NO_SOURCE = (0, 0, 0)

# This matches the Markdown that counts only at the start of a line, and then the rest of the line.
_LINE = re.compile(r"^((?:-# |#+ |> |- )*)(.*\S.*)$", re.MULTILINE)


class CardPassage(Struct, frozen=True, omit_defaults=True):
    """A card passage pairs words on a card with the step and the record that they came from."""

    passage: Passage
    # Undoing this step strikes the passage through. It is 0 if no undo takes the passage back.
    step: int = 0
    # The passage is told again from this source once someone has been erased.
    source: Source = NO_SOURCE
    # It tells of what the step did in threads, which an undo may leave as it is.
    of_threads: bool = False

    def undone(self) -> "CardPassage":
        """Return this passage struck through, so that no later undo takes it back."""
        return CardPassage(struck(self.passage), source=self.source)


class PostedCard(Struct, omit_defaults=True, eq=False):
    """A posted card is the record of one message, sent or still to be sent."""

    # This is the message's id, or 0 until the card has been sent.
    message: int = 0
    # These are the ids of the card's prompts, with spaces between.
    prompt: str = ""
    heading: str = ""
    foot: str = ""
    story: list[CardPassage] = []
    # This is a checksum of the card as Discord has it, or 0 if that is in doubt.
    drawn: int = 0
    # Cards are sent in the order of their numbers.
    number: int = 0
    # A card that stands alone is never joined with another, or dropped from a backlog.
    alone: bool = False
    # Until the card has been sent, these say whom it pings and since when it has been due.
    ping: tuple[int, ...] = ()
    since: float = 0
    # The messages below the card take this many lines of a phone's screen.
    below: int = 0
    # These users were pinged for the card's prompts, and are still awaited.
    mentions: tuple[int, ...] = ()
    # Earlier releases stored the story as these three lists, of which the last two may be missing.
    old_told: list[Passage] = field(default=[], name="told")
    old_steps: list[int] = field(default=[], name="steps")
    old_sources: list[Source] = field(default=[], name="sources")
    # Earlier releases stored the reason for a ping here. It is no longer read.
    old_why: str = field(default="", name="why")

    def __post_init__(self) -> None:
        if self.old_told:
            rows = zip_longest(self.old_told, self.old_steps, self.old_sources)
            self.story = [
                CardPassage(it, step or 0, source or NO_SOURCE) for it, step, source in rows
            ]
            self.old_told, self.old_steps, self.old_sources = [], [], []

    @property
    def passages(self) -> list[Passage]:
        return [it.passage for it in self.story]

    @property
    def prompts(self) -> list[str]:
        return self.prompt.split()

    @property
    def tells(self) -> bool:
        """Return whether the card says anything once closed. A cup tells its fall in its foot."""
        return bool(self.story or self.foot)

    @property
    def nudges(self) -> bool:
        return any(passage.nudge for passage in self.passages)

    @property
    def calls_someone(self) -> bool:
        """Return whether the card asks, pings or nudges anyone."""
        return bool(self.prompt or self.ping or self.nudges)


class OwedPing(Struct, omit_defaults=True, eq=False):
    """An owed ping is one that an earlier release sent after its card. It is read and dropped."""

    users: tuple[int, ...]
    why: str = ""
    prompt: str = ""


class PostedMessages(Struct, omit_defaults=True):
    """This is the stored part of a board: the messages that are in a channel or are due there.

    It is stored as JSON, so its fields are a released format. It holds only what is public.
    """

    # These are the open cards, by card key.
    posts: dict[str, PostedCard] = {}
    tracker: int | None = None
    # This is true once the GM has been told that the tracker can't be posted or pinned.
    warned: bool = False
    # These closed cards are still to be sent or edited.
    owed: list[PostedCard] = []
    # These are the last step that has been laid out, and the `number` of the last card.
    step: int = 0
    count: int = 0
    tracker_drawn: int = 0
    unpinned: bool = False
    # Someone last got a card late at this time, so the timer counts from here.
    late_at: float = 0
    pings: list[OwedPing] = []
    # An erased table has no row, so its server's id is kept here until its cards are taken down.
    guild: int = 0
    # These messages belong to no card. Strays lose their buttons, and the others are deleted.
    strays: set[int] = set()
    to_delete: set[int] = set()


class Board:
    """A board is a channel's `PostedMessages`, with the state that need not outlive the process."""

    def __init__(self, posted: PostedMessages, view: View) -> None:
        self.posted = posted
        self.view = view
        self.closed: deque[PostedCard] = deque(maxlen=CLOSED_KEPT)
        # This holds what each open card should show, and the checksum of that.
        self.drawings: dict[PostedCard, tuple[Card, int]] = {}
        # This holds the users whom each card has pinged since the last public step.
        self.pinged: dict[PostedCard, tuple[int, ...]] = {}
        # These messages may have been deleted. `doubts` rises each time all are marked so.
        self.unconfirmed: set[int] = set()
        self.doubts = 0
        self.strays, self.to_delete = posted.strays, posted.to_delete
        # This is true if the channel may hold messages that the board doesn't know.
        self.in_doubt = False
        # This is true if a request has just timed out, since Discord may still carry it out.
        self.may_land_late = False
        # This is the key and the card of the last story above the play card. See `Layout._rejoin`.
        self.interrupted: tuple[str, PostedCard] | None = None
        # A closed card is asked for before its request and again after it, and is drawn only once.
        self._last_closed: tuple[object, Card] | None = None

    def asked(self, post: PostedCard) -> list[AnyPromptView]:
        """Return the prompts of this card that are still open."""
        return [prompt for prompt in self.view.prompts if prompt.id in post.prompts]

    @property
    def play_card(self) -> PostedCard | None:
        return self.posted.posts.get(self.view.play)

    @property
    def current(self) -> list[PostedCard]:
        """Return the cards that are open or owed."""
        return [*self.posted.owed, *self.posted.posts.values()]

    @property
    def unsent(self) -> list[PostedCard]:
        """Return the cards that have not been sent, oldest first."""
        return sorted([post for post in self.current if not post.message], key=lambda p: p.number)

    @property
    def is_shown(self) -> bool:
        """Return whether Discord has every card as it should be."""
        return not any(not post.message or self.is_stale(post) for post in self.current)

    @property
    def keeps_waiting(self) -> bool:
        """Return whether a card that asks, pings or nudges someone has not been sent yet."""
        return any(post.calls_someone for post in self.unsent)

    def find(self, message: int | None) -> PostedCard | None:
        return next((p for p in (*self.current, *self.closed) if p.message == message), None)

    def card(self, post: PostedCard) -> Card:
        """Return what this card's message should show now."""
        if post.prompt:
            return self.drawings[post][0]
        parts = post.heading, post.passages, post.foot, self.view, self.is_last(post)
        if not self._last_closed or self._last_closed[0] != parts:
            self._last_closed = parts, prompts.closed_card(*parts)
        return self._last_closed[1]

    def is_last(self, post: PostedCard) -> bool:
        return post.number == self.posted.count

    def is_stale(self, post: PostedCard) -> bool:
        """Return whether this card's message may differ from what it should show."""
        if post.prompt:
            return post.drawn != self.drawings[post][1]
        return post in self.posted.owed

    def number(self) -> int:
        """Return the number for a new card, which goes below all the others."""
        self.posted.count += 1
        return self.posted.count

    def owe(self, *posts: PostedCard) -> None:
        """Mark closed cards to be sent or edited, or to be deleted if they have nothing to say."""
        owed = self.posted.owed
        for post in posts:
            if post in self.closed:
                self.closed.remove(post)
            if not post.tells:
                self.drop(post)
                self.to_delete.update(filter(None, [post.message]))
            elif post not in owed:
                owed.append(post)
        if len(owed) > MOST_OWED:
            self._shorten_backlog()

    def refresh_offers(self) -> None:
        """Mark for an edit each remembered card whose buttons no longer fit the table."""
        offering = {post: None for post in self.closed for it in post.story if it.passage.offer}
        for post in offering:
            if self.view.phase:
                # They are removed for good, or they would come back when this fight ends.
                post.story = [_without_recap_buttons(it) for it in post.story]
            if post.drawn != checksum(self.card(post)):
                self.owe(post)

    def _shorten_backlog(self) -> None:
        """Join the unsent cards, then drop the oldest until `MOST_OWED` are left. Keep verdicts."""
        first = None
        for post in self.unsent:
            if not (first and self._join(first, post)):
                first = post
        owed = self.posted.owed
        while len(owed) > MOST_OWED and (spare := [post for post in owed if not post.alone]):
            # A sent card is dropped last, as it would keep its buttons until a check found it.
            oldest = min(spare, key=lambda post: (bool(post.message), post.number))
            owed.remove(oldest)
            self.in_doubt |= bool(oldest.message)
            if oldest.tells:
                self.note_left_out(oldest.number)

    def note_left_out(self, number: int) -> None:
        """Add a notice that results are missing, at this place among the channel's cards."""
        if not any(post.passages == [LEFT_OUT] for post in self.unsent):
            self.posted.owed.append(
                PostedCard(story=[CardPassage(LEFT_OUT)], number=number, alone=True)
            )

    def confirm(self, message: int, doubts: int) -> None:
        """Record that a request has found a message in the channel.

        `doubts` is the board's count from when the request began. If the count has risen since, the
        message may have been deleted after it was found, so it stays unconfirmed.
        """
        if doubts == self.doubts:
            self.unconfirmed.discard(message)

    def note_drawn(self, post: PostedCard, card: Card) -> None:
        """Record that Discord has `card` for this message, which may have changed again since."""
        post.drawn = checksum(card)
        if post in self.posted.owed and card == self.card(post):
            self.posted.owed.remove(post)
            if any(it.step for it in post.story):
                self.closed.append(post)

    def redraw(self, post: PostedCard) -> None:
        """Mark a card to be edited, even if it seems unchanged."""
        post.drawn = 0
        if not post.prompt:
            self.owe(post)

    def repost(self, post: PostedCard) -> None:
        """Give up on a card's message, and mark the card to be sent anew if it says anything."""
        self.unconfirmed.discard(post.message)
        post.message, post.drawn, post.below, post.since = 0, 0, 0, LONG_AGO
        if not (post.prompt or post.tells):
            return self.drop(post)
        post.number = self.number()
        if (play := self.play_card) and play is not post:
            play.below = OUT_OF_SIGHT
        return None

    def note_stray(self, message: int) -> None:
        """Mark a message that the board doesn't know, so that its buttons are removed."""
        self.strays.add(message)
        # Discord's ids rise with time.
        if (play := self.play_card) and 0 < play.message < message:
            play.below = OUT_OF_SIGHT

    def drop(self, post: PostedCard) -> None:
        if post in self.posted.owed:
            self.posted.owed.remove(post)

    def strike(self, step: int, *, stays_in_threads: bool = False) -> None:
        """Strike through what an undone step told, on the cards that the board remembers."""

        def goes(it: CardPassage) -> bool:
            return it.step == step and not (it.of_threads and stays_in_threads)

        for post in (*self.current, *self.closed):
            if any(map(goes, post.story)):
                post.story = [it.undone() if goes(it) else it for it in post.story]
                self.redraw(post)

    def has_lapsed(self, passage: Passage) -> bool:
        """Return whether a passage is a nudge that has been answered."""
        return passage.nudge is not None and passage.nudge.user not in self.view.nudged

    def drop_lapsed_nudges(self) -> None:
        """Take the nudges that have been answered, and their pings, off the unsent cards."""
        for post in list(self.posted.owed):
            lapsed = {it.nudge.user for it in post.passages if it.nudge and self.has_lapsed(it)}
            if lapsed and not post.message:
                post.story = [it for it in post.story if not self.has_lapsed(it.passage)]
                post.ping = tuple(user for user in post.ping if user not in lapsed)
                if not post.story:
                    self.drop(post)

    def join_backlog(self) -> None:
        """Join a backlog into few messages, since a channel takes only about one a second."""
        if len(unsent := self.unsent) <= BACKLOG:
            return
        first, *rest = unsent
        for post in rest:
            if not self._join(first, post):
                return

    def _join(self, first: PostedCard, post: PostedCard) -> bool:
        """Move the story of `post` to `first`, and return whether that was possible.

        Both cards must be plain results, with no prompt, ping, verdict or cup, and fit one message.
        """
        if any(p.prompt or p.alone or p.ping or p.foot for p in (first, post)):
            return False
        joined = first.passages + post.passages
        if len(text.pages((p.text + "\n" for p in joined), prompts.STORY_ROOM)) > 1:
            return False
        first.story += post.story
        first.heading = ""
        self.drop(post)
        return True


def _without_recap_buttons(told: CardPassage) -> CardPassage:
    if told.passage.offer != AFTER_A_FIGHT:
        return told
    return replace(told, passage=replace(told.passage, offer=None))


def checksum(card: Card) -> int:
    return zlib.crc32(msgspec.json.encode(card))


def struck(passage: Passage) -> Passage:
    """Return a passage with every line struck through, and without its pictures and buttons."""
    said = _LINE.sub(r"\1~~\2~~", passage.text.replace("~~", ""))
    return Passage(said, opens=passage.opens, nudge=passage.nudge)
