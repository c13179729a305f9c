"""What a channel is promised, checked against the database by what a reader of it would see."""

import asyncio
import re
from collections import Counter

from bot.combat.views.table_view import readable, view
from bot.render import prompts, story, tracker
from bot.render.card import Menu


def prompt_ids(message):
    ids = " ".join(control["custom_id"] for control in message.controls)
    return set(re.findall(r"[?&]prompt=(\w+)", ids))


def is_live(message):
    return not message.only_for and (message.pinned or bool(prompt_ids(message)))


def broken(channel, table, steps=()):
    """Each way in which the channel fails to show the table, and to have told `steps`."""
    seen, public = view(table), channel.public
    faults = []
    live = Counter(id_ for message in public for id_ in prompt_ids(message))
    if live != Counter(prompt.id for prompt in seen.prompts):
        faults.append(f"cards for {dict(live)}, and prompts {[p.id for p in seen.prompts]}")
    for prompt in seen.prompts:
        drawn = prompts.draw(seen, prompt)
        rows = ([row] if isinstance(row, Menu) else row for row in drawn.rows)
        wanted = [control.id for row in rows for control in row]
        faults += [
            f"out of date: {card}"
            for card in public
            if prompt.id in prompt_ids(card)
            # A verdict on the card adds Verify after them.
            and (
                [c["custom_id"] for c in card.controls][: len(wanted)],
                drawn.question in card.text,
            )
            != (wanted, True)
        ]

    current = tracker.pinned(seen).text
    trackers = [m for m in public if m.text[:1] == current[:1] and (m.pinned or m.controls)]
    if [(m.text, m.pinned) for m in trackers] != [(current, True)] * (seen.phase is not None):
        faults.append(f"trackers {[(m.pinned, m) for m in trackers]}, and not {current!r}")

    records = [record for step in steps if not step.undone for record in readable(step.records)]
    passages = [story.tell(record.event, seen.people) for record in records]
    lines = Counter(p.text.partition("\n")[0] for p in passages if not p.minor)
    said = "\n".join(message.text for message in public)
    return faults + [f"untold: {line}" for line, times in lines.items() if said.count(line) < times]


async def kept(cache, channel, *, since=None, timeout=30):
    """Wait until the channel shows its table, and has told the steps after `since` if given."""
    table = await cache.table(channel.id)
    steps = [] if since is None else await cache.history(channel.id, since)
    deadline = asyncio.get_running_loop().time() + timeout
    while faults := broken(channel, table, steps):
        left = deadline - asyncio.get_running_loop().time()
        assert left > 0, faults
        await channel.changed(min(left, 1))
    return table
