"""A name, a colon and some sentences are read as one thing: `Stun Rod: quiet. Base DMG 1.`

Each sentence gives the thing a number, a trait or a clause, or only describes it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from bot import names
from bot.refusal import Refusal
from bot.rulesets.statlines import clauses
from bot.rulesets.statlines.reader import PartReader
from bot.rulesets.statlines.tokenizer import Part, merge

_HEAD = re.compile(r"((?:[^:(\[]|\([^()]*\))+): ?(.+)")
_LEAD_IN = re.compile(
    r"(?:(?:it|and|but|also|gives|grants|adds|provides|deals|does|has|you|an?) )+"
    r"(?=[+-]? ?\d|base|heals)",
    re.IGNORECASE,
)
_AND_A_BONUS = re.compile(r" (?:and|but) (?=[+-]\d)")
_DAMAGE = re.compile(r"^(?:damage|dmg) |\d (?:damage|dmg)$", re.IGNORECASE)
# Sentences that set a limit in other words, and the term that each stands for.
_LIMITS = [
    (re.compile(pattern, re.IGNORECASE), term)
    for pattern, term in (
        (r"(?:it )?(?:can (?:only )?be used|usable|works) (?:only )?once(?: only)?", "1 use"),
        (r"(?:it )?(?:can (?:only )?be used|usable|works) (?:only )?twice", "2 uses"),
        (r"(?:it )?(?:can (?:only )?be used|usable|works) (?:only )?(\w+) times", r"\1 uses"),
        (r"(?:it )?(?:needs|requires|takes|uses) (?:2|two|both) hands", "two-handed"),
    )
]
_FIGURE = re.compile(r"[+-]\d|\dd\d|\d ?(?:hp|dmg|damage)|(?:hp|dmg|damage|st|ac) ?\d", re.I)


def gather(parts: Sequence[Part], grammar: PartReader) -> Iterator[Part]:
    """Yield the parts, with the sentences about a named thing made into that thing."""
    at, stops_list = 0, False
    while at < len(parts):
        described = _described(parts, at, grammar, stops_list)
        made, taken = described or ([parts[at]], 1)
        stops_list |= not described and parts[at].end == "."
        yield from made
        at += taken


def _described(
    parts: Sequence[Part], at: int, grammar: PartReader, stops_list: bool
) -> tuple[list[Part], int] | None:
    """Return what the description that starts here makes, and how many parts it takes.

    `stops_list` says that full stops have separated other things earlier in the line.
    """
    head = parts[at]
    found = None if head.literal or head.marker else _HEAD.fullmatch(head.typed)
    # "Level: 2" and "profession: Archer" name no thing.
    if not found or not (head.name or head.problem):
        return None
    thing, first = _part(found[1], grammar), _part(found[2], grammar)
    if not thing.name or _is_apart(first, grammar):
        return None
    rest = [part for _, part in takewhile(_goes_on, zip(parts[at:], parts[at + 1 :], strict=False))]
    sentences = [first, *(_part(part.typed, grammar) for part in rest)]
    count = next((n for n, s in enumerate(sentences) if _is_apart(s, grammar)), len(sentences))
    count = _before_another_kind(thing, sentences[:count], grammar)
    said = max((n + 1 for n in range(count) if _says(sentences[n])), default=0)
    # What follows the last figure is prose only if it starts a sentence. Or else it may be a list.
    last = parts[at + max(said, 1) - 1]
    if stops_list or not (last.end == "." or last.typed.endswith(".")):
        count = said
    if not count:
        return None
    thing.typed = " ".join(p.typed + p.end for p in parts[at : at + count]).rstrip(";,|•·/ ")
    thing.heading, thing.described = head.heading, True
    armed = "damage" in thing.numbers or names.key(thing.name) in grammar.weapons
    try:
        halves = (half for s in sentences[:count] for half in _AND_A_BONUS.split(s.typed))
        made = _make(thing, [_part(half, grammar) for half in halves], armed)
    except Refusal as cause:
        made = [Part(thing.typed, problem=str(cause))]
    # What follows a full stop may be one more sentence about this thing.
    for after in rest[count - 1 : count] if parts[at + count - 1].end == "." else ():
        after.unsure |= bool(after.name) and not grammar.lists(after)
    return made, count


def _before_another_kind(thing: Part, sentences: Sequence[Part], grammar: PartReader) -> int:
    """Return how many sentences come before an AC that follows damage, or the other way round."""
    kinds = {"damage", "AC"}
    seen = {"damage"} if names.key(thing.name) in grammar.weapons else kinds & thing.numbers.keys()
    for n, sentence in enumerate(sentences):
        seen |= kinds & sentence.numbers.keys()
        if seen == kinds:
            return n
    return len(sentences)


def _goes_on(pair: tuple[Part, Part]) -> bool:
    """Return whether the second part can be more about the thing that the first describes."""
    before, part = pair
    fresh = part.marker or part.heading not in ("", before.heading) or _HEAD.fullmatch(part.typed)
    return before.end in (".", ",") and not fresh


def _part(text: str, grammar: PartReader) -> Part:
    """Read one sentence. If it starts with a number, no words after that are a name."""
    lead = _LEAD_IN.match(text)
    text = text[lead.end() if lead else 0 :].strip(" .")
    for pattern, term in _LIMITS:
        text = found.expand(term) if (found := pattern.fullmatch(text)) else text
    part = next(grammar.vocabulary.split(text), Part(text))
    if not (part.name and part.numbers) or part.literal or text.startswith(part.name):
        return part
    if grammar.lists(part) and not part.purpose:
        return part
    if _is_bonus(part):
        # With a name before it, the "to hit" of "+1 to hit" is a use.
        named = next(grammar.vocabulary.split(f'"It" {text}'))
        if named.problem:
            return replace(part, name="", keywords={}, purpose=text.lstrip("+-0123456789 "))
        return replace(named, typed=text, name="", literal=False)
    if part.numbers.keys() <= {"damage", "AC"}:
        return replace(part, name="", notes=[part.name], unsure=True)
    return part


def _is_apart(sentence: Part, grammar: PartReader) -> bool:
    """Return whether a sentence is about the whole sheet, or is a thing in its own right."""
    if clauses.is_clause(sentence.typed):
        return False
    if not sentence.name:
        return bool(sentence.terms & {*grammar.vitals, "extra attacks", "obstacle"})
    return grammar.attempt(sentence) is not None


def _is_bonus(sentence: Part) -> bool:
    return sentence.typed.startswith(("+", "-")) and sentence.numbers.keys() == {"bonus"}


def _says(sentence: Part) -> bool:
    nameless = bool(sentence.terms or sentence.clauses) and not sentence.name
    return nameless or sentence.typed.startswith(("+", "-")) or clauses.is_clause(sentence.typed)


def _make(thing: Part, sentences: Sequence[Part], armed: bool) -> list[Part]:
    """Fill the thing from its sentences, and return it with the traits that it gives."""
    armed |= any("damage" in s.numbers and not s.name for s in sentences)
    # Dice for damage are a weapon from another game more often than they are an ability.
    others = [s.typed for s in sentences if not (s.problem and _DAMAGE.search(s.typed))]
    usable = any(clauses.extract(f"({text})", marker="item")[1] for text in others)
    held, bonuses, unread = [thing.clauses], [], []
    for sentence in sentences:
        if usable and clauses.is_clause(sentence.typed) and not (armed and _is_term(sentence)):
            held.append(sentence.typed)
        elif _is_bonus(sentence):
            bonuses.append(sentence)
        elif _is_term(sentence) or (sentence.clauses and not sentence.name):
            merge(thing.numbers, sentence.numbers)
            merge(thing.keywords, sentence.keywords)
            held.append(sentence.clauses)
            thing.notes += sentence.notes
        else:
            thing.notes.append(sentence.typed)
            unread += [sentence] if sentence.numbers or _FIGURE.search(sentence.typed) else []
    thing.clauses = ", ".join(filter(None, held)) or None
    if unread and not (thing.numbers or thing.clauses or bonuses):
        raise Refusal(
            f"{names.quoted(unread[0].typed)} is unclear. Give each whole number a sentence of "
            f"its own, as in “{thing.name}: damage 2. +1 to hit.”"
        )
    thing.unsure |= bool(unread) or any(sentence.unsure for sentence in sentences)
    return [thing, *_traits(thing, bonuses, armed)]


def _is_term(sentence: Part) -> bool:
    return bool(sentence.terms) and not sentence.name


def _traits(thing: Part, bonuses: Sequence[Part], armed: bool) -> Iterator[Part]:
    """Give the thing the first bonus that fits it, and yield each other under its name."""
    given = False
    for bonus in bonuses:
        use = bonus.keywords.get("use", "")
        to_hit = not bonus.purpose and use in ("", "attack", "melee", "ranged")
        # A bonus beside the name, as in "Mundane Vest (+1): +1 defense", may be said again.
        taken = given or thing.numbers.get("bonus") not in (None, bonus.numbers["bonus"])
        if not taken and (to_hit if armed else not (thing.clauses or "AC" in thing.numbers)):
            given = True
            thing.numbers |= bonus.numbers
            thing.purpose = bonus.purpose
            merge(thing.keywords, bonus.keywords)
        else:
            bonus.name, bonus.purpose = thing.name, bonus.purpose or use or "bonus"
            yield bonus
