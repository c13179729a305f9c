"""Which messages some steps call for: the new ones, and the edits to those already up."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.combat import events
from bot.combat.views import prompt_views
from bot.combat.views.prompt_views import AnyPromptView
from bot.delivery import passages
from bot.delivery.board import Board, checksum
from bot.delivery.board import PostedCard as PostedCard
from bot.delivery.board import PostedMessages as PostedMessages
from bot.delivery.passages import Told
from bot.render import prompts, text

# An awaited card moves to the bottom once this many messages have gone past it.
BURIED_BY = 4

_CONTINUED = "*Continued below.*"


class Ping(NamedTuple):
    """`why` shows in a push notification, so it is always fixed words."""

    users: tuple[int, ...] = ()
    why: str = ""


NO_PING = Ping()


class Send(NamedTuple):
    """What is to be said in a new message, or in several if it is long."""

    key: str
    told: list[Told]
    prompt: AnyPromptView | None = None
    ping: Ping = NO_PING
    verdict: bool = False


def ping_for(prompt: AnyPromptView) -> Ping:
    if isinstance(prompt, prompt_views.TurnView | prompt_views.GmTurnView):
        why = "it's your turn"
    elif isinstance(prompt, prompt_views.DodgeChoiceView):
        why = "you are under attack"
    else:
        why = f"you are asked {prompts.waiting_for(prompt)}"
    return Ping(prompt.awaited[:1], why) if prompt.awaited else NO_PING


@dataclass
class Layout:
    """Brings a board up to its view, and tells on it what is public in `steps`."""

    board: Board
    steps: Sequence[events.Step]
    # Who acted, and who has lately. Neither needs a ping.
    caller: int | None = None
    present: Collection[int] = ()
    # Whether someone typed a command or used a private picker, and so expects a new message.
    wants_reply: bool = False
    clicked: int | None = None
    can_edit: bool = True
    # Since when the new messages have been due.
    since: float = 0
    _sends: list[Send] = field(default_factory=list)
    _events: list[events.AnyEvent] = field(default_factory=list)

    def plan(self) -> None:
        board = self.board
        board.drop_lapsed_nudges()
        asked = {prompt.card: prompt for prompt in board.view.prompts}
        told, minor, verdicts = self._sort_passages(asked)
        lead = next(iter(told), None) if self.wants_reply and not verdicts else None
        # The button for a survivor would give the verdict away if it came first.
        on_verdicts = {send.key for send in verdicts}
        for key in {**told, **asked, **board.posted.posts}:
            if key not in on_verdicts or not key:
                self._plan_card(key, told.get(key, []), asked.get(key), leads=key == lead)
            elif key in board.posted.posts:
                self._close(key, _CONTINUED)
        if self.wants_reply and not (self._sends or verdicts):
            self._sends.append(Send("", minor))
        for send in self._sends:
            self._add(send)
        if self._events:
            self._move_buried(asked, coming=len(verdicts))
        # Last, so that it is what a phone shows.
        for send in verdicts:
            self._add(send._replace(told=send.told + (told.get(send.key, []) if send.key else [])))
        open_ids = {post.prompt for post in board.posted.posts.values()}
        board.drawings = {id_: it for id_, it in board.drawings.items() if id_ in open_ids}

    def forget(self, history: Sequence[events.Step] = ()) -> None:
        """Leave on the board only what `history`, with someone erased from it, still tells."""
        passages.forget(self.board, history)

    def _sort_passages(
        self, asked: dict[str, AnyPromptView]
    ) -> tuple[dict[str, list[Told]], list[Told], list[Send]]:
        """The passages for each card, those that a prompt's card makes needless, and verdicts."""
        told: dict[str, list[Told]] = {}
        minor: list[Told] = []
        verdicts: list[Send] = []
        for step in self.steps:
            for record, said in passages.tell(step, self.board.view.people):
                if self.board.has_lapsed(said.passage):
                    continue
                self._events.append(event := record.event)
                if isinstance(event, events.CupLifted):
                    taken = any(send.key == record.card for send in verdicts)
                    prompt = None if taken else asked.get(record.card)
                    ping = self._asking(prompt)
                    verdicts.append(Send(record.card if prompt else "", [said], prompt, ping, True))
                elif said.passage.minor:
                    minor.append(said)
                else:
                    # What belongs to no card that is up, or going up, is told in one message.
                    up = record.card in asked or record.card in self.board.posted.posts
                    told.setdefault(record.card if up else "", []).append(said)
        return told, minor, verdicts

    def _plan_card(
        self, key: str, new: list[Told], prompt: AnyPromptView | None, *, leads: bool
    ) -> None:
        post = self.board.posted.posts.get(key)
        if post is None:
            ping = self._asking(prompt) if key else self._addressed()
            return self._sends.append(Send(key, new, prompt, ping))
        renewed = prompt is not None and prompt.id != post.prompt
        # An edit is noticed by nobody, so a new question for someone else is a new message.
        moves = renewed and (leads or not self.can_edit or self._is_for_another(prompt))
        whole = post.told + [it.passage for it in new]
        full = bool(new) and len(text.pages((p.text for p in whole), prompts.STORY_ROOM)) > 1
        if moves or full or (leads and prompt is None):
            ping = self._asking(prompt) if renewed else Ping(post.ping, post.why)
            self._close(key, _CONTINUED)
            return self._sends.append(Send(key, new, prompt, ping if prompt else NO_PING))
        if leads:
            self._sends.append(Send("", new))
        elif new:
            passages.add(post, new)
        return self._draw(post, prompt) if prompt else self._close(key)

    def _move_buried(self, asked: dict[str, AnyPromptView], coming: int) -> None:
        """Other awaited cards bury nothing, or several would chase each other down the channel."""
        posted = self.board.posted
        awaited = {key: post for key, post in posted.posts.items() if asked[key].awaited}
        buried = [
            key
            for key, post in awaited.items()
            if post.message not in (0, self.clicked)
            and posted.count + coming - post.number
            >= BURIED_BY + sum(other.number > post.number for other in awaited.values())
        ]
        for key in buried:
            self._close(key, _CONTINUED, only_moved=True)
            self._add(Send(key, [], asked[key]))

    def _draw(self, post: PostedCard, prompt: AnyPromptView) -> None:
        drawn = prompts.draw(self.board.view, prompt, headed=bool(post.heading))
        post.prompt, post.heading, post.foot = prompt.id, drawn.heading, drawn.foot
        card = prompts.open_card(post.heading, post.told, drawn)
        self.board.drawings[prompt.id] = card, checksum(card)

    def _close(self, key: str, note: str = "", *, only_moved: bool = False) -> None:
        post = self.board.posted.posts.pop(key)
        if not only_moved and any(isinstance(event, events.Undone) for event in self._events):
            note = "↩️ *A step was taken back: see below.*"
        post.foot = "\n".join(filter(None, [post.foot, note]))
        post.prompt, post.ping, post.why = "", (), ""
        self.board.owe(post)

    def _add(self, send: Send) -> None:
        pages = passages.paged(send.told)
        for page in pages:
            last = page is pages[-1]
            if not (page or (last and send.prompt)):
                continue
            post = PostedCard(number=self.board.number(), alone=send.verdict, since=self.since)
            passages.add(post, page)
            if last and send.ping.users:
                post.ping, post.why = send.ping
            if last and send.prompt:
                self.board.posted.posts[send.key] = post
                self._draw(post, send.prompt)
            else:
                self.board.owe(post)

    def _is_for_another(self, prompt: AnyPromptView | None) -> bool:
        return bool(prompt and prompt.awaited and self.caller not in prompt.awaited)

    def _asking(self, prompt: AnyPromptView | None) -> Ping:
        if prompt and self._is_for_another(prompt) and prompt.awaited[0] not in self.present:
            return ping_for(prompt)
        return NO_PING

    def _addressed(self) -> Ping:
        """Those who are nudged, timed out, made GM or able to advance, by someone else's doing."""
        whys: dict[int, str] = {}
        for event in self._events:
            if isinstance(event, events.Nudged):
                whys[event.user] = "the table is waiting for you"
            elif isinstance(event, events.TimedOut):
                whys[event.user] = "your time ran out"
            elif isinstance(event, events.GmChanged) and self._is_away(event.user):
                whys[event.user] = "you are no longer GM" if event.how == "leaves" else "you are GM"
            elif isinstance(event, events.XpAwarded) and event.can_advance:
                user = event.who.user
                whys |= {user: "you can advance"} if user and self._is_away(user) else {}
        reasons = set(whys.values())
        return Ping(tuple(whys), reasons.pop() if len(reasons) == 1 else "there is news for you")

    def _is_away(self, user: int) -> bool:
        return user != self.caller and user not in self.present
