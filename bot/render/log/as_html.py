"""fight.html is one page to share. It runs no script and fetches nothing."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from bot.combat import events as e
from bot.render import picture_specs, pictures
from bot.render.log import markup, telling
from bot.render.log.contents import FightLog, LogEntry
from bot.render.pictures import portraits as stored_portraits
from bot.render.text import count
from bot.rulesets import RULESETS

# A longer fight's page keeps the latest of each.
MOST_ENTRIES = 3_000
MOST_PICTURES = 12
BYTES = 3 << 20

_FOLDER = Path(__file__).parent
_FACE = 96


class _Picture(NamedTuple):
    uri: str
    alt: str


class _Die(NamedTuple):
    name: str
    fingerprint: str
    fate: str
    proof: str = ""


def write(fight: FightLog, portraits: Mapping[str, bytes]) -> bytes:
    """Return the page, within `BYTES`. It has portraits only for names that the log shows."""
    faces = dict(_faces(fight, portraits))
    fight = fight.latest(MOST_ENTRIES)
    drawn = dict(islice(_pictures(fight.entries, portraits), MOST_PICTURES))
    while len(page := _page(fight, faces, drawn)) > BYTES and fight.entries:
        fight = fight.latest(len(fight.entries) // 2)
    return page


def _page(fight: FightLog, faces: dict[str, str], drawn: dict[int, _Picture]) -> bytes:
    chapters = telling.chapters(fight)
    speaking = {it.about for chapter in chapters for it in chapter.paragraphs if it.kind == "words"}
    # A CSS class puts a portrait in the page once, however often its character speaks.
    classes = {name: f"face{n}" for n, name in enumerate(faces) if name in speaking}
    style = _style() + "".join(
        f".{kind}{{background-image:url({faces[name]})}}\n" for name, kind in classes.items()
    )
    page = _template().render(
        fight=fight,
        title=telling.title(fight),
        party=telling.party(fight),
        allies=[*telling.npcs(fight, allied=True)],
        enemies=[*telling.npcs(fight, allied=False)],
        game=RULESETS[fight.ruleset].title,
        rounds=count(fight.round, "round"),
        own_secrets=any(entry.record.secret for entry in fight.entries),
        chapters=chapters,
        picture_of=lambda entry: drawn.get(id(entry)),
        dice=_dice(fight),
        faces=faces,
        classes=classes,
        style=Markup(style),
        style_hash=b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
    return page.encode()


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"inline": markup.inline, "html": markup.html}
    return environment.from_string((_FOLDER / "page.html.jinja").read_text("utf-8"))


@cache
def _style() -> str:
    return (_FOLDER / "page.css").read_text("utf-8")


def _uri(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(data).decode()}"


def _faces(fight: FightLog, portraits: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    for participant in fight.participants:
        if face := stored_portraits.load(portraits.get(participant.name), _FACE):
            yield participant.name, _uri("webp", stored_portraits.webp(face))


def _pictures(
    entries: Sequence[LogEntry], portraits: Mapping[str, bytes]
) -> Iterator[tuple[int, _Picture]]:
    """Yield each entry's `id` with its picture, the latest first."""
    for entry in reversed(entries):
        if not entry.undone and (spec := picture_specs.of(entry.record.event)):
            file = pictures.draw(spec, portraits.get(telling.name(entry.record.event)))
            kind = "png" if file.name.endswith(".png") else "jpeg"
            yield id(entry), _Picture(_uri(kind, file.data), file.alt)


def _dice(fight: FightLog) -> list[_Die]:
    """Return each die that was sealed, with what became of it."""
    dice = {}
    for entry in fight.entries:
        match entry.record.event:
            case e.Fell(who, fingerprint=mark):
                dice[mark] = _Die(who.name, mark, "taken back" if entry.undone else "still sealed")
            case e.CupLifted(who, die=die, alive=alive, proof=proof, fingerprint=mark):
                if not entry.undone:
                    fate = f"rolled {die}, and lived" if alive else f"rolled {die}, and died"
                    dice[mark] = _Die(who.name, mark, fate, proof)
            case e.CupAbandoned(who, mark):
                dice[mark] = _Die(who.name if who else "Someone", mark, "abandoned, never opened")
            case e.BareCupSealed(who, fingerprints=marks) | e.MarkAdded(who, fingerprints=marks):
                fate = "taken back" if entry.undone else "still sealed"
                dice |= {mark: _Die(who.name, mark, fate) for mark in marks}
            case e.BareCupLifted(who, dice=shown) if not entry.undone:
                for it in shown:
                    fate = f"rolled {it.face}"
                    dice[it.fingerprint] = _Die(who.name, it.fingerprint, fate, it.proof)
            case e.BareCupAbandoned(who, fingerprints=marks):
                name = who.name if who else "Someone"
                dice |= {mark: _Die(name, mark, "abandoned, never opened") for mark in marks}
    # These dice were sealed before the page begins.
    earlier = [it for it in fight.participants if it.fingerprint and it.fingerprint not in dice]
    return [*(_Die(it.name, it.fingerprint, "still sealed") for it in earlier), *dice.values()]
