"""The layout decides which messages some steps call for: new ones, edits and deletions.

- Cards go up in the order of what they tell, and the play card last.
- A verdict is a message of its own, above the play card that follows from it.
- Only what is said out of turn may sit below the play card, and only while that card stays on a
  phone's screen. People's own messages aren't counted. Otherwise the play card moves to the bottom,
  with no second ping.
- An edit notifies nobody, so the play card also moves down in order to ping. A ping spares whoever
  has acted lately, unless it comes from the timer.
- A play card that moves takes its story along if it was the last card. Otherwise the story stays
  where it was told.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from bot.combat import card_keys, events
from bot.combat.types import Who
from bot.combat.views.prompt_views import AnyPromptView
from bot.combat.views.table_view import readable
from bot.delivery import passages
from bot.delivery.board import OUT_OF_SIGHT, Board, CardPassage, Source, checksum, struck
from bot.delivery.board import PostedCard as PostedCard
from bot.delivery.board import PostedMessages as PostedMessages
from bot.delivery.sorting import Sorted
from bot.render import prompts, screen, text
from bot.render.prompts import turns
from bot.render.story import Passage

# A step that holds only these events counts as said out of turn.
_ASIDES = (events.Said, events.Rolled, events.HpChanged, events.Nudged)
# However tall the play card is, this many lines may sit below it.
_ROOM_BELOW = 8

Ping = tuple[int, ...]


class Send(NamedTuple):
    """A send is what one new message is to say. A long one takes several messages."""

    key: str
    told: list[CardPassage]
    asked: Sequence[AnyPromptView] = ()
    ping: Ping = ()
    heading: str = ""
    verdict: bool = False


def ping_for(asked: Iterable[AnyPromptView]) -> Ping:
    """Return the first person whom each of these prompts awaits."""
    return tuple(dict.fromkeys(prompt.awaited[0] for prompt in asked if prompt.awaited))


@dataclass
class Layout:
    """A layout brings a board up to date with its view, and adds what is public in `steps`."""

    board: Board
    steps: Sequence[events.Step] = ()
    # The user who acted needs no ping, and nor do those who have acted lately.
    caller: int | None = None
    present: Collection[int] = ()
    # Someone who typed a command or used a private picker expects a new message in reply.
    wants_reply: bool = False
    can_edit: bool = True
    # The new messages have been due since this time.
    since: float = 0
    _events: dict[Source, events.AnyEvent] = field(default_factory=dict)
    _added: list[PostedCard] = field(default_factory=list)
    # These are the prompts that were already up, the users still to be pinged for them, and the
    # users who have been.
    _known: set[str] = field(default_factory=set)
    _unpinged: set[int] = field(default_factory=set)
    _pinged: set[int] = field(default_factory=set)

    def plan(self) -> None:
        """Add, change and close the board's cards. The requests are left to `ChannelSync`."""
        board, posts, play = self.board, self.board.posted.posts, self.board.view.play
        board.drop_lapsed_nudges()
        self._known = {id_ for post in posts.values() for id_ in post.prompts}
        self._unpinged = {user for post in posts.values() for user in post.ping}
        self._pinged = {user for post in posts.values() for user in post.mentions}
        public = any(readable(step.records) for step in self.steps)
        # The cards of an earlier release keep their layout until there is something to tell.
        asked = prompts.by_card(board.view, staying=() if public else posts)
        story = Sorted(board, asked, self.steps)
        self._events, told = story.events, story.told
        self._tell_on_cups(told)
        lead = next(iter(told), None) if self.wants_reply and not story.verdicts else None

        keys, up = [*{**told, **asked, **posts}], set(posts) - story.verdicts
        for at, key in enumerate(keys):
            if key in story.verdicts:
                self._plan_verdict(key, told[key], asked.get(key, ()))
            elif key != play or key not in asked:
                self._plan_card(key, told.get(key, []), asked.get(key, ()), leads=key == lead)
            elif told.get(key) and not up.issuperset(keys[at + 1 :]):
                # A new card, such as a cup, follows from the play card's story, which stays above.
                self._plan_card(key, told.pop(key), (), leads=key == lead)
        if play in asked:
            self._plan_play_card(told.get(play, []), asked[play], leads=play == lead)
        elif self.wants_reply and not self._added:
            self._add(Send("", story.minor))
        if public:
            board.refresh_offers()
            board.pinged.clear()
        if board.interrupted and board.interrupted[0] not in posts:
            board.interrupted = None
        board.drawings = {post: board.drawings[post] for post in posts.values()}

    def forget(self, history: Sequence[events.Step] = ()) -> None:
        """Rewrite the board from `history`, from which someone has been erased."""
        passages.forget(self.board, history)

    def keep_last(self) -> None:
        """Move the play card down, if the tracker or a repair has put a message below it."""
        board = self.board
        if not (post := board.play_card):
            return
        # Discord's ids rise with time.
        if post.below >= OUT_OF_SIGHT or 0 < post.message < (board.posted.tracker or 0):
            # Deleting a message takes back its ping, which may not have been seen yet.
            ping = post.ping or board.pinged.pop(post, ())
            self._pinged = set(post.mentions)
            self._move(board.view.play, [], board.asked(post), ping)

    def _tell_on_cups(self, told: dict[str, list[CardPassage]]) -> None:
        """Move the story of a turn that ends in its own character's fall to their cup's card."""
        posts = self.board.posted.posts
        for turn, cup in pairwise([*told]):
            post = posts.get(turn)
            if not post or cup in posts or cup != card_keys.cup_after(turn):
                continue
            if self.board.is_last(post) and self.can_edit and not _is_full(post, told[turn]):
                told[cup] = passages.take(post) + told.pop(turn)

    def _plan_verdict(
        self, key: str, told: list[CardPassage], asked: Sequence[AnyPromptView]
    ) -> None:
        """Close the cup's card, and put the verdict in a new message."""
        if key in self.board.posted.posts:
            self._close(key)
        self._add(Send(key, told, asked, verdict=True))

    def _plan_card(
        self, key: str, new: list[CardPassage], asked: Sequence[AnyPromptView], *, leads: bool
    ) -> None:
        """Lay out any card other than a play card that stays open.

        `leads` is true if the card's new passages are to be the reply to a command.
        """
        post = self.board.posted.posts.get(key)
        if post is None:
            round_ = card_keys.round_of_enemies(key)
            heading = turns.enemies_heading(round_) if round_ else ""
            return self._add(Send(key, new, asked, self._addressed(new), heading))
        if _is_full(post, new) or (leads and not asked) or self._cant_redraw(post, asked):
            return self._move(key, new, asked, ())
        if leads:
            self._add(Send("", new))
        else:
            passages.add(post, new)
        return self._draw(key, post, asked) if asked else self._close(key)

    def _plan_play_card(
        self, new: list[CardPassage], asked: Sequence[AnyPromptView], *, leads: bool
    ) -> None:
        """Edit the play card where it is if that will do, and otherwise move it to the bottom."""
        key, ping = self.board.view.play, self._asking(asked)
        post = self.board.posted.posts.get(key)
        if post is None:
            return self._add(Send(key, new, asked, ping))
        # People join the lobby all at once, so it stays where it is for as long as it can.
        is_reply = leads or (
            self.wants_reply and not self._added and self.board.view.phase != "lobby"
        )
        # An edit notifies nobody.
        needs_message = post.message and (ping or is_reply or self._cant_redraw(post, asked))
        if self._events and (needs_message or _is_full(post, new) or self._is_buried(post, asked)):
            return self._move(key, new, asked, ping)
        passages.add(post, new)
        post.ping = () if post.message else ping
        return self._draw(key, post, asked)

    def _cant_redraw(self, post: PostedCard, asked: Sequence[AnyPromptView]) -> bool:
        return not self.can_edit and any(prompt.id not in post.prompts for prompt in asked)

    def _is_buried(self, post: PostedCard, asked: Sequence[AnyPromptView]) -> bool:
        """Return whether the play card has to move below the messages that have followed it.

        If the new messages are only talk, their height is added to the card's `below`.
        """
        if self.board.is_last(post):
            return False
        same = post.prompts == [prompt.id for prompt in asked]
        if not (same and all(isinstance(event, _ASIDES) for event in self._events.values())):
            return True
        self._draw(self.board.view.play, post, asked)
        post.below += sum(screen.height(self.board.card(it)) for it in self._added)
        return post.below > max(screen.SCREEN - screen.height(self.board.card(post)), _ROOM_BELOW)

    def _move(
        self, key: str, new: list[CardPassage], asked: Sequence[AnyPromptView], ping: Ping
    ) -> None:
        """Continue a card in a new message. A play card takes its story, if the order allows."""
        post = self.board.posted.posts[key]
        in_order = card_keys.is_play(key) and self.board.is_last(post) and not _is_full(post, new)
        carried = passages.take(post) if in_order and (self.can_edit or not post.message) else []
        self._close(key)
        self._add(Send(key, carried + new, asked, ping, "" if post.foot else post.heading))
        if self._added and post.since:
            # The new card has been due for as long as the old one, which was never sent.
            self._added[-1].since = min(post.since, self._added[-1].since or post.since)

    def _draw(self, key: str, post: PostedCard, asked: Sequence[AnyPromptView]) -> None:
        drawn = prompts.draw_card(self.board.view, key, asked)
        post.prompt = " ".join(prompt.id for prompt in asked)
        post.heading, post.foot = drawn.lasting_heading or post.heading, drawn.foot
        pinged = {*self._pinged, *post.ping} if card_keys.is_play(key) else set()
        post.mentions = tuple(user for user in ping_for(asked) if user in pinged) if pinged else ()
        last_of = self.board.view if self.board.is_last(post) else None
        card = replace(prompts.open_card(post.passages, drawn, last_of), mentions=post.mentions)
        self.board.drawings[post] = card, checksum(card)

    def _close(self, key: str) -> None:
        post = self.board.posted.posts.pop(key)
        post.prompt, post.ping, post.mentions = "", (), ()
        undos = (it for it in self._events.values() if isinstance(it, events.Undone))
        undone = (event for undo in undos for event in undo.events)
        discarded = (it.fingerprints for it in undone if isinstance(it, events.Sealing))
        if any(mark in post.foot for fingerprints in discarded for mark in fingerprints):
            post.heading = struck(Passage(post.heading)).text
        if post.story and not self._rejoin(key, post):
            self.board.interrupted = (key, post) if self.board.is_last(post) else None
        self.board.owe(post)

    def _rejoin(self, key: str, post: PostedCard) -> bool:
        """Move a closing play card's story to its first part, and return whether that was done.

        A cup splits the story in two. The parts become one message again only if no other message
        has told a passage since the split, so no result moves above its cause.
        """
        board = self.board
        if not (board.interrupted and self.can_edit and card_keys.is_play(key)):
            return False
        first_key, first = board.interrupted
        if first_key != key or first not in (*board.closed, *board.posted.owed):
            return False
        if _is_full(first, post.story):
            return False
        passages.add(first, passages.take(post))
        board.redraw(first)
        return True

    def _add(self, send: Send) -> None:
        pages, closed = passages.paged(send.told), []
        for page in pages:
            last = page is pages[-1]
            if not (page or (last and send.asked)):
                continue
            post = PostedCard(number=self.board.number(), alone=send.verdict, since=self.since)
            post.heading, post.ping = send.heading, send.ping if last else ()
            passages.add(post, page)
            self._added.append(post)
            if last and send.asked:
                self.board.posted.posts[send.key] = post
                self._draw(send.key, post, send.asked)
            else:
                closed.append(post)
            if page and post is not self.board.play_card:
                self.board.interrupted = send.key, post
        # They are passed together, since each call goes through a long backlog.
        self.board.owe(*closed)

    def _asking(self, asked: Sequence[AnyPromptView]) -> Ping:
        """Return the users who are newly awaited and away, or whose ping is still to be sent."""
        new = (it for it in asked if it.id not in self._known and self.caller not in it.awaited)
        away = set(filter(self._is_away, ping_for(new))) | self._unpinged
        return tuple(user for user in ping_for(asked) if user in away)

    def _addressed(self, told: Sequence[CardPassage]) -> Ping:
        """Return the users to ping for what is told, such as a nudge or a cup to announce."""
        users = []
        for it in told:
            match self._events.get(it.source):
                case events.Nudged(user) | events.TimedOut(user):
                    users.append(user)
                case events.BareCupChecked():
                    # A GM who is not among the people has never been in this private thread.
                    known = [gm for gm in self.board.view.gms if gm in self.board.view.people]
                    users += filter(self._is_away, known[:1])
                case events.GmChanged(user) if self._is_away(user):
                    users.append(user)
                case events.StandInSet(Who(user=int(owner)), _, stand_in):
                    users += filter(self._is_away, [stand_in or owner])
                case events.XpAwarded(Who(user=int(user))) as award if award.can_advance:
                    users += filter(self._is_away, [user])
        return tuple(dict.fromkeys(users))

    def _is_away(self, user: int) -> bool:
        return user != self.caller and user not in self.present


def _is_full(post: PostedCard, new: Sequence[CardPassage]) -> bool:
    """Return whether a card has no room for these new passages."""
    whole = (it.passage.text for it in (*post.story, *new))
    return bool(new) and len(text.pages(whole, prompts.STORY_ROOM)) > 1
