"""A card that is sent late pings its player, and a late nudge gets a new deadline."""

from msgspec.structs import replace

from bot.combat.views.table_view import View
from bot.delivery.board import LONG_AGO, Board, PostedCard
from bot.delivery.layout import ping_for
from bot.render import story

# A card that comes later than this has cost its player time that the timer must give back.
LATE_SECONDS = 30


def is_late(post: PostedCard, view: View, now: float) -> bool:
    """Return whether a card has been due for over `LATE_SECONDS`, or an eighth of the timer."""
    # A short timer can't spare that long.
    allowed = min(LATE_SECONDS, view.timer / 8) if view.timer else LATE_SECONDS
    return bool(post.since) and now - post.since > allowed


def time_given_back(view: View) -> float:
    """Return how long nothing falls due after a late card: half the timer, or 0 if it is off."""
    return (view.timer or 0) / 2


def refresh(board: Board, post: PostedCard, now: float) -> None:
    """Update the ping and the nudges' deadlines of a card that is about to be sent late."""
    view = board.view
    if not is_late(post, view, now):
        return
    # Whoever was looking when it fell due may have left. A reposted card has pinged before.
    if post.prompt and post.since != LONG_AGO:
        post.ping = ping_for(board.asked(post))
    for at, passage in enumerate(post.passages):
        if passage.nudge and passage.nudge.deadline:
            nudge = replace(passage.nudge, deadline=now + time_given_back(view))
            post.story[at] = replace(post.story[at], passage=story.tell(nudge, view.people))
