"""fight.md is the full record of a fight, for people to read."""

from collections.abc import Iterator

from bot.combat import events
from bot.render.log.contents import FightLog, named_emoji
from bot.render.text import escape, joined
from bot.rulesets import RULESETS


def write(fight: FightLog) -> bytes:
    return "\n".join(_lines(fight)).encode()


def _lines(fight: FightLog) -> Iterator[str]:
    yield f"# A fight by the rules of {RULESETS[fight.ruleset].title}\n"
    if not fight.whole:
        yield "*The earliest steps are no longer kept.*\n"
    for entry in fight.entries:
        event = entry.record.event
        if isinstance(event, events.RoundBegan) and not entry.undone:
            yield f"\n## Round {event.round}\n"
            continue
        applies = {"taken back": entry.undone, "secret": entry.record.secret}
        marks = "".join(f"*({mark})* " for mark in applies if applies[mark])
        lines = [*map(_in_a_list, named_emoji(entry.passage.text).splitlines())]
        if isinstance(event, events.Fell | events.CupLifted | events.CupAbandoned):
            lines.append(f"The sealed die's fingerprint: `{event.fingerprint}`")
        if isinstance(event, events.CupLifted):
            lines.append(f"To check it: `printf %s '{event.proof}' | sha256sum`")
        if isinstance(event, events.BareCupLifted):
            lines += [f"To check a die: `printf %s '{it.proof}' | sha256sum`" for it in event.dice]
        yield f"- {marks}" + "  \n  ".join(filter(None, lines))
    yield "\n## Who fought\n" if fight.over else "\n## Where things stand\n"
    for participant in fight.participants:
        side = "ally" if participant.ally else ""
        yield "- " + joined(f"**{escape(participant.name)}**", side, participant.summary)
        if participant.fingerprint:
            yield f"  - under the cup: `{participant.fingerprint}`"


def _in_a_list(line: str) -> str:
    """Return a card's line without small print or a heading, as the headings here are rounds."""
    return f"**{line[3:]}**" if line.startswith("## ") else line.removeprefix("-# ")
