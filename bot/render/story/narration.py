"""Narration finds the words for any event, and joins passages into the text of a card."""

from collections.abc import Iterable, Sequence

from bot.combat import events as e
from bot.combat.actions import Start
from bot.combat.views.table_view import Viewer, readable
from bot.render import importing, review, text
from bot.render.card import ROOM, SMALL_PRINT, Card, Tone, button
from bot.render.story import abilities, cup, recap, results, table
from bot.render.story.folding import condense
from bot.render.story.passage import Passage, name
from bot.render.text import People


def tell(event: e.AnyEvent, people: People) -> Passage:
    """Return an event in words. Raise `TypeError` for a kind of event that has none."""
    match event:
        case e.FightEnded():
            return recap.tell(event)
        case e.Undone(undone):
            return _undone(undone, people)
        case e.SheetRead():
            return Passage(review.saved(event).text, Tone.GOOD, opens=True)
        case e.SheetsImported(sheets):
            return Passage(review.imported(sheets).text, Tone.GOOD, opens=True)
    passage = (
        results.tell(event, people)
        or cup.tell(event)
        or abilities.tell(event)
        or table.tell(event, people)
    )
    if passage is None:
        raise TypeError(f"No words for {type(event).__name__}")
    return passage


def write(passages: Iterable[Passage]) -> str:
    """Return the passages as a card's text, with one line for those who fared alike."""
    said, quoted = "", False
    for passage in condense(passages):
        # Without a gap, some readers of Markdown let a quotation run on.
        said += ("\n\n" if quoted else "\n") + passage.text
        quoted = passage.text.rpartition("\n")[2].startswith(">")
    return said.lstrip("\n")


def summary(events: Iterable[e.AnyEvent], people: People) -> list[str]:
    """Return the events without their working, as a quotation."""
    told = write(tell(event, people) for event in events).split("\n")
    firsts = [
        "> " + line.lstrip("> ") for line in told if line and not line.startswith(SMALL_PRINT)
    ]
    return [text.fit(firsts, 1_500) or "> something that only the GM saw"]


def private_cards(
    records: Iterable[e.Record],
    private_events: Sequence[e.AnyEvent],
    caller: Viewer,
    people: People,
) -> list[Card]:
    """Return the cards that only the caller is shown of their own action."""
    secrets = [record.event for record in readable(records, caller) if record.secret]
    sheets = [review.saved(event) for event in private_events if isinstance(event, e.SheetRead)]
    sheets += [importing.characters(s) for s in private_events if isinstance(s, e.SheetsImported)]
    others = [it for it in private_events if not isinstance(it, e.SheetRead | e.SheetsImported)]
    passages = [tell(event, people) for event in others]
    passages += [
        Passage(f"🔒 {tell(event, people).text}", Tone.CUP, opens=True)
        for event in secrets
        if not (sheets and _is_edit(event))
    ]
    pages = text.pages(write(passages).split("\n"), ROOM) if passages else []
    ambush = any(isinstance(it, e.StillHidden) for it in others)
    rows = [[button("Fight them now", Start(leftovers=True), "danger")]] if ambush else []
    return sheets + [Card("\n".join(page), passages[0].tone, rows) for page in pages]


def elsewhere(
    channel: int, records: Iterable[e.Record], private: list[Card], people: People
) -> list[Card]:
    """Return the cards for an action in another channel: its public result, and `private`."""
    told = [
        tell(record.event, people)
        for record in readable(records)
        if not (private and _is_edit(record.event))
    ]
    if private and not told:
        return private
    lines = [f"✅ **Done, in <#{channel}>**", *write(told).splitlines()]
    return [Card(text.fit(lines, ROOM), Tone.GOOD), *private]


def _is_edit(event: e.AnyEvent) -> bool:
    """Return whether an event says only that a sheet has changed, as that sheet's card does."""
    return isinstance(event, e.Noted) and event.note == "edited"


def _undone(events: tuple[e.AnyEvent, ...], people: People) -> Passage:
    if not events:
        return Passage("↩️ **A secret step is taken back.** The players are not told.", opens=True)
    lines = ["↩️ **The GM takes back the last step**", *summary(events, people)]
    for event in events:
        if isinstance(event, e.Fell):
            lines.append(f"{name(event.who)}'s die is discarded. Another fall seals a new one.")
        elif isinstance(event, e.Sealing) and event.fingerprints:
            lines.append("What it sealed is discarded unopened.")
        elif isinstance(event, e.Lifting) and len(event.dice) == 1:
            lines.append(f"The same die goes back under {name(event.who)}'s cup.")
        elif isinstance(event, e.Lifting) and event.dice:
            lines.append(f"The same dice go back under {name(event.who)}'s cup.")
    return Passage("\n".join(lines), opens=True)
