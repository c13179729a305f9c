"""What a channel should show, and how much of that it does. Nothing here makes a request."""

import re
import zlib
from collections import deque
from itertools import zip_longest

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.combat.views.prompt_views import AnyPromptView
from bot.combat.views.table_view import View
from bot.render import prompts, text
from bot.render.card import Card
from bot.render.story.passage import AFTER_A_FIGHT, Passage

# How many closed cards are remembered, to be struck through by an undo.
CLOSED_KEPT = 12
# How many closed cards may wait for Discord. Older ones, verdicts aside, are left to /combat log.
MOST_OWED = 40
# With more new messages than this waiting, those that ask nothing are joined up.
BACKLOG = 4
# For `since`, when nobody knows how long a card has been missing.
LONG_AGO = 1.0
# For `below`, once a repair has left a message under the play card.
OUT_OF_SIGHT = 1_000

LEFT_OUT = Passage("Some earlier results could not be shown here. They are in `/combat log`.")

# Where a passage is from: its step, its record among the public ones, and its page of that record.
Source = tuple[int, int, int]
NO_SOURCE = (0, 0, 0)

# Markdown that only counts at the start of a line, and the rest of the line.
_LINE = re.compile(r"^((?:-# |#+ |> |- )*)(.*\S.*)$", re.MULTILINE)


class Told(Struct, frozen=True, omit_defaults=True):
    """A told passage is one on a card, with what an undo or an erasure needs to find it."""

    passage: Passage
    # Undoing this step strikes the passage through. It is 0 if no undo takes the passage back.
    step: int = 0
    # The passage is told again from this source once someone has been erased.
    source: Source = NO_SOURCE

    def undone(self) -> "Told":
        """Return this passage struck through, so that no later undo takes it back."""
        return Told(struck(self.passage), source=self.source)


class PostedCard(Struct, omit_defaults=True, eq=False):
    """One message, and what has been told on it. It is open for as long as it has a `prompt`."""

    # 0 until it has been sent.
    message: int = 0
    # The ids of its prompts, with spaces between.
    prompt: str = ""
    heading: str = ""
    foot: str = ""
    story: list[Told] = []
    # A checksum of the card as Discord has it, or 0 if that is in doubt.
    drawn: int = 0
    # Its place among the channel's messages.
    number: int = 0
    # It is never joined up with another.
    alone: bool = False
    # Until it has been sent: whom it pings, and since when it has been due.
    ping: tuple[int, ...] = ()
    since: float = 0
    # How many lines of a phone's screen the messages below it take.
    below: int = 0
    # Those who were pinged for its prompts, and are still awaited.
    mentions: tuple[int, ...] = ()
    # Earlier releases stored the story as these three lists, of which the last two may be missing.
    told: list[Passage] = []
    steps: list[int] = []
    sources: list[Source] = []
    # Only earlier releases wrote this.
    why: str = ""

    def __post_init__(self) -> None:
        if self.told:
            rows = zip_longest(self.told, self.steps, self.sources)
            self.story = [Told(it, step or 0, source or NO_SOURCE) for it, step, source in rows]
            self.told, self.steps, self.sources = [], [], []

    @property
    def passages(self) -> list[Passage]:
        return [it.passage for it in self.story]

    @property
    def prompts(self) -> list[str]:
        return self.prompt.split()

    @property
    def tells(self) -> bool:
        """Whether it has anything to say once closed. A cup's card tells its fall in its foot."""
        return bool(self.story or self.foot)

    @property
    def nudges(self) -> bool:
        return any(passage.nudge for passage in self.passages)

    @property
    def calls_someone(self) -> bool:
        """Whether it asks, pings or nudges anyone."""
        return bool(self.prompt or self.ping or self.nudges)


class OwedPing(Struct, omit_defaults=True, eq=False):
    """A ping that an earlier release was to send after its card. It is dropped."""

    users: tuple[int, ...]
    why: str = ""
    prompt: str = ""


class PostedMessages(Struct, omit_defaults=True):
    """What is up in a channel, or due. It is stored as JSON, so its fields are a released format.

    It holds only what is public.
    """

    # The open cards, by key.
    posts: dict[str, PostedCard] = {}
    tracker: int | None = None
    # Whether the GM has been told that the tracker can't be posted or pinned.
    warned: bool = False
    # Closed cards that are still to be sent or edited.
    owed: list[PostedCard] = []
    # The last step that has been laid out, and the `number` of the last card.
    step: int = 0
    count: int = 0
    tracker_drawn: int = 0
    unpinned: bool = False
    # When someone last got a card late. The timer gives them their time from then.
    late_at: float = 0
    pings: list[OwedPing] = []
    # The server, while a table that has been erased has cards to take down. No row says it then.
    guild: int = 0
    # Messages that stand for no card: to lose their buttons, and to be deleted.
    strays: set[int] = set()
    to_delete: set[int] = set()


class Board:
    """`PostedMessages`, with what needn't outlive the process."""

    def __init__(self, posted: PostedMessages, view: View) -> None:
        self.posted = posted
        self.view = view
        self.closed: deque[PostedCard] = deque(maxlen=CLOSED_KEPT)
        # Each open card as it should be, and its checksum.
        self.drawings: dict[PostedCard, tuple[Card, int]] = {}
        # Whom each card has pinged since the last public step.
        self.pinged: dict[PostedCard, tuple[int, ...]] = {}
        # Messages that may have been deleted, and how many times they all have been doubted.
        self.unconfirmed: set[int] = set()
        self.doubts = 0
        self.strays, self.to_delete = posted.strays, posted.to_delete
        # Whether there may be messages that it doesn't know of.
        self.in_doubt = False
        # Whether a request has just been given up on, which Discord may still carry out.
        self.may_land_late = False
        # This is the key and the card of the last story above the play card. See `Layout._rejoin`.
        self.interrupted: tuple[str, PostedCard] | None = None

    def asked(self, post: PostedCard) -> list[AnyPromptView]:
        return [prompt for prompt in self.view.prompts if prompt.id in post.prompts]

    @property
    def play_card(self) -> PostedCard | None:
        return self.posted.posts.get(self.view.play)

    @property
    def current(self) -> list[PostedCard]:
        return [*self.posted.owed, *self.posted.posts.values()]

    @property
    def unsent(self) -> list[PostedCard]:
        return sorted((post for post in self.current if not post.message), key=lambda p: p.number)

    @property
    def is_shown(self) -> bool:
        return not any(not post.message or self.is_stale(post) for post in self.current)

    @property
    def keeps_waiting(self) -> bool:
        """Whether a card that asks or pings someone has yet to reach them."""
        return any(post.calls_someone for post in self.unsent)

    def find(self, message: int | None) -> PostedCard | None:
        return next((p for p in (*self.current, *self.closed) if p.message == message), None)

    def card(self, post: PostedCard) -> Card:
        if post.prompt:
            return self.drawings[post][0]
        return prompts.closed_card(post.heading, post.passages, post.foot, self.view)

    def is_stale(self, post: PostedCard) -> bool:
        if post.prompt:
            return post.drawn != self.drawings[post][1]
        return post in self.posted.owed

    def number(self) -> int:
        self.posted.count += 1
        return self.posted.count

    def owe(self, *posts: PostedCard) -> None:
        """Have closed cards sent or edited, or deleted if they have nothing to say."""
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
        """Have each remembered card edited whose buttons no longer fit the table."""
        for post in list(self.closed):
            if not any(passage.offer for passage in post.passages):
                continue
            if self.view.phase:
                # For good, or they would come back when this fight ends.
                post.story = [_without_recap_buttons(it) for it in post.story]
            if post.drawn != checksum(self.card(post)):
                self.owe(post)

    def _shorten_backlog(self) -> None:
        first = None
        for post in self.unsent:
            if not (first and self._join(first, post)):
                first = post
        owed = self.posted.owed
        while len(owed) > MOST_OWED and (spare := [post for post in owed if not post.alone]):
            # One that is up goes last, as it would keep its buttons until a check found it.
            oldest = min(spare, key=lambda post: (bool(post.message), post.number))
            owed.remove(oldest)
            self.in_doubt |= bool(oldest.message)
            if oldest.tells:
                self.note_left_out(oldest.number)

    def note_left_out(self, number: int) -> None:
        """Have the channel told, at this place among its cards, that results are missing."""
        if not any(post.passages == [LEFT_OUT] for post in self.unsent):
            self.posted.owed.append(PostedCard(story=[Told(LEFT_OUT)], number=number, alone=True))

    def confirm(self, message: int, doubts: int) -> None:
        """A request that began at `doubts` found it. That says nothing of a later deletion."""
        if doubts == self.doubts:
            self.unconfirmed.discard(message)

    def note_drawn(self, post: PostedCard, card: Card) -> None:
        """Discord has `card` for it. It may have changed again meanwhile."""
        post.drawn = checksum(card)
        if post in self.posted.owed and card == self.card(post):
            self.posted.owed.remove(post)
            if any(it.step for it in post.story):
                self.closed.append(post)

    def redraw(self, post: PostedCard) -> None:
        post.drawn = 0
        if not post.prompt:
            self.owe(post)

    def repost(self, post: PostedCard) -> None:
        """Its message is of no more use, so send another, if it has anything to say."""
        self.unconfirmed.discard(post.message)
        post.message, post.drawn, post.below, post.since = 0, 0, 0, LONG_AGO
        if not (post.prompt or post.tells):
            return self.drop(post)
        post.number = self.number()
        if (play := self.play_card) and play is not post:
            play.below = OUT_OF_SIGHT
        return None

    def note_stray(self, message: int) -> None:
        """Have the buttons taken off a card that the board doesn't know."""
        self.strays.add(message)
        # Discord's ids rise with time.
        if (play := self.play_card) and 0 < play.message < message:
            play.below = OUT_OF_SIGHT

    def drop(self, post: PostedCard) -> None:
        if post in self.posted.owed:
            self.posted.owed.remove(post)

    def strike(self, step: int) -> None:
        """Strike through what an undone step told, wherever that is still known."""
        for post in (*self.current, *self.closed):
            if any(it.step == step for it in post.story):
                post.story = [it.undone() if it.step == step else it for it in post.story]
                self.redraw(post)

    def has_lapsed(self, passage: Passage) -> bool:
        """Whether it is a nudge that has been answered."""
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
        """After an outage, tell the story in few messages: a channel takes about one a second."""
        if len(unsent := self.unsent) <= BACKLOG:
            return
        first, *rest = unsent
        for post in rest:
            if not self._join(first, post):
                return

    def _join(self, first: PostedCard, post: PostedCard) -> bool:
        """Tell `post` on `first`, if both only tell and there is room."""
        if any(p.prompt or p.alone or p.ping or p.foot for p in (first, post)):
            return False
        joined = first.passages + post.passages
        if len(text.pages((p.text + "\n" for p in joined), prompts.STORY_ROOM)) > 1:
            return False
        first.story += post.story
        first.heading = ""
        self.drop(post)
        return True


def _without_recap_buttons(told: Told) -> Told:
    if told.passage.offer != AFTER_A_FIGHT:
        return told
    return replace(told, passage=replace(told.passage, offer=None))


def checksum(card: Card) -> int:
    return zlib.crc32(msgspec.json.encode(card))


def struck(passage: Passage) -> Passage:
    said = _LINE.sub(r"\1~~\2~~", passage.text.replace("~~", ""))
    return Passage(said, opens=passage.opens, nudge=passage.nudge)
