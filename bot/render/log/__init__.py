"""A fight's log is three files: a page to share, a full record to read, and the same as data."""

from collections.abc import Mapping, Sequence

from bot.combat.events import Step
from bot.combat.views.table_view import View, Viewer
from bot.render.card import Card, File
from bot.render.log import as_json, as_markdown, contents
from bot.render.text import count

VERSION = as_json.VERSION
# Discord allows 10 MiB for a message's files.
_BYTES = 9 << 20


def log(
    view: View,
    audience: Viewer,
    since: int,
    steps: Sequence[Step],
    portraits: Mapping[str, bytes] | None = None,
) -> Card:
    """Return a card with the log's files. It is slow for a long fight: run it off the event loop.

    `since` is the table's revision when the fight opened. `portraits` are keyed by name.
    """
    # Imported late, as it brings Jinja and Pillow into memory.
    from bot.render.log import as_html

    fight = contents.gather(view, audience, since, steps)
    page = File("fight.html", as_html.write(fight, portraits or {}))
    while True:
        files = [
            File("fight.md", as_markdown.write(fight)),
            File("fight.json", as_json.write(fight)),
        ]
        if sum(len(file.data) for file in (*files, page)) <= _BYTES or not fight.entries:
            break
        fight = fight.latest(len(fight.entries) * 3 // 4)
    rounds = count(view.round, "round")
    lines = [
        f"📜 The story of the fight: {rounds}."
        if fight.over
        else f"📜 The story so far: {rounds}.",
        "`fight.html` is a page to share: download it, and open it in a browser.",
    ]
    if audience.gm:
        lines.append("**This copy holds the GM's secrets.** To share, ask a player for theirs.")
    elif any(entry.record.secret for entry in fight.entries):
        lines.append("**This copy holds your secret rolls.**")
    return Card("\n".join(lines), files=[page, *files])
