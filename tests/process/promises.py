"""What a channel is promised, checked against the database by what a reader of it would see."""

import asyncio
import re
from collections import Counter

from bot.combat import card_keys
from bot.combat.events import Fell, HpChanged
from bot.combat.prompts import Lobby
from bot.combat.views.table_view import readable, view
from bot.render import prompts, story, tracker
from bot.render.card import Menu
from bot.render.story import results
from tests.standin.message import PIN_NOTICE

# A line of a roll, a saying, a change of HP or a nudge.
OUT_OF_TURN = re.compile(
    r"🎲 .* rolls |> |.* (loses?|regains?) \d+ HP|.* needs? no healing|⏳ .*waiting for you|-# |$"
)


def is_live(message):
    return message.pinned or message.asks


def broken(channel, table, steps=()):
    """Each way in which the channel fails to show the table, and to have told `steps`."""
    seen = view(table)
    public = [m for m in channel.public if not (m.loading or m.type == PIN_NOTICE)]
    return [
        *(f"no headline: {m}" for m in public if not m.headline or "\n" in m.headline),
        *_wrong_cards(public, seen),
        *_wrong_trackers(public, seen),
        *_untold(public, seen, steps),
    ]


def _wrong_cards(public, seen):
    live = [message for message in public if message.asks]
    for key, asked in prompts.by_card(seen).items():
        drawn = prompts.draw_card(seen, key, asked)
        if not (card := next((it for it in reversed(live) if _shows(it, drawn)), None)):
            yield f"no card for {key}: {drawn}"
            continue
        live.remove(card)
        if key == seen.play:
            at = public.index(card)
            # A request that was given up on may land late, and tell something a second time.
            earlier = {message.text for message in public[:at]}
            below = (m for m in public[at + 1 :] if m.text not in earlier)
            yield from (f"below the play card: {m}" for m in below if not _is_out_of_turn(m))
    yield from (f"spare or out of date: {card}" for card in live)


def _shows(message, drawn):
    rows = ([row] if isinstance(row, Menu) else row for row in drawn.rows)
    wanted = [control.id for row in rows for control in row]
    # A verdict on the card adds Verify after them.
    ids = [c["custom_id"] for c in message.controls if c["custom_id"] in wanted or not _verifies(c)]
    return ids == wanted and drawn.heading in message.headline and drawn.question in message.text


def _verifies(control):
    return control.get("label") == "Verify"


def _is_out_of_turn(message):
    return all(map(OUT_OF_TURN.match, message.text.splitlines()))


def _wrong_trackers(public, seen):
    card = tracker.pinned(seen)
    current = f"{card.headline}\n{card.text}"
    trackers = [m for m in public if m.text[:1] == current[:1] and (m.pinned or m.controls)]
    if [(m.text, m.pinned) for m in trackers] != [(current, True)] * (seen.phase is not None):
        yield f"trackers {[(m.pinned, m) for m in trackers]}, and not {current!r}"


def _untold(public, seen, steps):
    """A line about one combatant may be folded with its neighbors, in any of their runs."""
    said = "\n".join(message.text for message in public)
    records = [record for step in steps if not step.undone for record in readable(step.records)]
    events = [record.event for record in records if not _is_on_a_card_instead(record)]
    passages = [it for event in events if not (it := story.tell(event, seen.people)).minor]
    apart = Counter(_first_line(it) for it in passages if not results.subject(it.event))
    yield from (f"untold: {line}" for line, times in apart.items() if said.count(line) < times)
    falls = (record.event for record in records if isinstance(record.event, Fell))
    for fall in falls:
        if fall.fingerprint not in said and _first_line(story.tell(fall, seen.people)) not in said:
            yield f"untold: {fall}"
    for line, times in Counter(it.text for it in passages if it.event).items():
        places = (at for at, it in enumerate(passages) if it.text == line)
        ways = {way for at in places for way in _ways_to_tell(passages, at)}
        if sum(map(said.count, ways)) < times:
            yield f"untold: {line}"


def _ways_to_tell(passages, at):
    """Yield the text of each run of foldable passages that holds the one at `at`."""
    yield passages[at].text
    first = last = at
    while first and passages[first - 1].event:
        first -= 1
    while last + 1 < len(passages) and passages[last + 1].event:
        last += 1
    # What is said out of turn goes on another card than the lines around it.
    aside = _is_aside(passages[at])
    for start in range(at, first - 1, -1):
        for end in range(at, last + 1):
            run = passages[start : end + 1]
            yield story.write(run)
            yield story.write(it for it in run if _is_aside(it) == aside)


def _is_aside(passage):
    return isinstance(passage.event, HpChanged) and passage.event.by is not None


def _first_line(passage):
    return passage.text.partition("\n")[0]


def _is_on_a_card_instead(record):
    """The cup's card stands for a fall, and the lobby's for who has come."""
    return isinstance(record.event, Fell) or record.card == card_keys.about(Lobby)


async def kept(cache, channel, *, since=None, timeout=30):
    """Wait until the channel shows its table, and has told the steps after `since` if given."""
    table = await cache.table(channel.id)
    steps = [] if since is None else await cache.history(channel.id, since)
    deadline = asyncio.get_running_loop().time() + timeout
    while faults := broken(channel, table, steps):
        left = deadline - asyncio.get_running_loop().time()
        assert left > 0, "\n".join([*faults, "The channel ends:", *map(repr, channel.public[-12:])])
        await channel.changed(min(left, 1))
    return table
