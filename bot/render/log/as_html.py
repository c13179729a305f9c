"""fight.html: one page to share. It runs no script and fetches nothing."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from bot.combat import events as e
from bot.render import picture_specs, pictures
from bot.render.card import Tone
from bot.render.log import markup
from bot.render.log.contents import Entry, FightLog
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


@dataclass
class _Paragraph:
    """An outcome and what followed from it, or someone's words."""

    undone: bool
    secret: bool
    tone: Tone = Tone.PLAIN
    # Set if these are someone's words: to their name, if that is known.
    speaker: str | None = None
    lines: list[Markup] = field(default_factory=list)
    picture: _Picture | None = None


class _Chapter(NamedTuple):
    title: str
    paragraphs: list[_Paragraph]
    round: int = 0


class _Die(NamedTuple):
    name: str
    fingerprint: str
    fate: str
    proof: str = ""


def write(fight: FightLog, portraits: Mapping[str, bytes]) -> bytes:
    """At most `BYTES`. A portrait is used only for a name that the log shows anyway."""
    faces = dict(_faces(fight, portraits))
    fight = fight.latest(MOST_ENTRIES)
    drawn = dict(islice(_pictures(fight.entries, portraits), MOST_PICTURES))
    while len(page := _page(fight, faces, drawn)) > BYTES and fight.entries:
        fight = fight.latest(len(fight.entries) // 2)
    return page


def _page(fight: FightLog, faces: dict[str, str], drawn: dict[int, _Picture]) -> bytes:
    chapters = _chapters(fight, drawn)
    speaking = {it.speaker for chapter in chapters for it in chapter.paragraphs}
    # By class, so that a portrait is in the page once however often its character speaks.
    classes = {name: f"face{n}" for n, name in enumerate(faces) if name in speaking}
    style = _style() + "".join(
        f".{kind}{{background-image:url({faces[name]})}}\n" for name, kind in classes.items()
    )
    page = _template().render(
        fight=fight,
        title=_title(fight),
        game=RULESETS[fight.ruleset].title,
        rounds=count(fight.round, "round"),
        own_secrets=any(entry.record.secret for entry in fight.entries),
        chapters=chapters,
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
    environment.filters["inline"] = markup.inline
    return environment.from_string((_FOLDER / "page.html.jinja").read_text("utf-8"))


@cache
def _style() -> str:
    return (_FOLDER / "page.css").read_text("utf-8")


def _uri(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(data).decode()}"


def _faces(fight: FightLog, portraits: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    for fighter in fight.fighters:
        if face := stored_portraits.load(portraits.get(fighter.name), _FACE):
            yield fighter.name, _uri("webp", stored_portraits.webp(face))


def _name(event: e.AnyEvent) -> str:
    """Of whom an event is about, if it is about one combatant."""
    return getattr(getattr(event, "who", None), "name", "")


def _pictures(
    entries: Sequence[Entry], portraits: Mapping[str, bytes]
) -> Iterator[tuple[int, _Picture]]:
    """The latest first, by the `id` of their entries."""
    for entry in reversed(entries):
        if not entry.undone and (spec := picture_specs.of(entry.record.event)):
            file = pictures.draw(spec, portraits.get(_name(entry.record.event)))
            kind = "png" if file.name.endswith(".png") else "jpeg"
            yield id(entry), _Picture(_uri(kind, file.data), file.alt)


def _title(fight: FightLog) -> str:
    def side(names: list[str], many: str) -> str:
        return " and ".join(names) if len(names) <= 2 else f"{len(names)} {many}"

    party = [fighter.name for fighter in fight.fighters if fighter.in_party]
    foes = [it.name for it in fight.fighters if not it.in_party and not it.hidden]
    if not (party and foes):
        return "A fight"
    return f"{side(party, 'adventurers')} against {side(foes, 'enemies')}"


def _chapters(fight: FightLog, drawn: dict[int, _Picture]) -> list[_Chapter]:
    chapters = [_Chapter("Before the first round" if fight.whole else "Earlier", [])]
    for entry in fight.entries:
        event, passage = entry.record.event, entry.passage
        if isinstance(event, e.RoundBegan) and not entry.undone:
            chapters.append(_Chapter(f"Round {event.round}", [], event.round))
            continue
        if isinstance(event, e.FightEnded) and not entry.undone:
            chapters.append(_Chapter("The end", []))
        paragraphs = chapters[-1].paragraphs
        new = _Paragraph(entry.undone, entry.record.secret, picture=drawn.get(id(entry)))
        new.speaker = _name(event) if passage.text.startswith(">") else None
        if passage.opens or entry.first or not _continues(paragraphs, new):
            paragraphs.append(new)
        paragraph = paragraphs[-1]
        paragraph.lines.append(markup.html(passage.text))
        if paragraph.tone is Tone.PLAIN:
            paragraph.tone = passage.tone
    return [chapter for chapter in chapters if chapter.paragraphs or chapter.round]


def _continues(paragraphs: Sequence[_Paragraph], new: _Paragraph) -> bool:
    if not paragraphs or new.picture or new.speaker is not None:
        return False
    last = paragraphs[-1]
    return last.speaker is None and (last.undone, last.secret) == (new.undone, new.secret)


def _dice(fight: FightLog) -> list[_Die]:
    """Each die that was sealed, and what became of it."""
    dice = {}
    for entry in fight.entries:
        match entry.record.event:
            case e.Fell(who, fingerprint=mark):
                dice[mark] = _Die(who.name, mark, "taken back" if entry.undone else "still sealed")
            case e.CupLifted(who, die=die, alive=alive, proof=proof, fingerprint=mark):
                if not entry.undone:
                    fate = f"rolled {die}, and {'lived' if alive else 'died'}"
                    dice[mark] = _Die(who.name, mark, fate, proof)
            case e.CupAbandoned(who, mark):
                dice[mark] = _Die(who.name if who else "Someone", mark, "abandoned, never opened")
    # Those sealed before the page begins.
    earlier = [it for it in fight.fighters if it.fingerprint and it.fingerprint not in dice]
    return [*(_Die(it.name, it.fingerprint, "still sealed") for it in earlier), *dice.values()]
