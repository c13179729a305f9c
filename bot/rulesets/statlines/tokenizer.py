"""The tokenizer cuts a stat line into parts, and each part into a name and its terms.

In `Fiery breath (+3) Base DMG 4 ranged` the terms are two numbers and a keyword. What they mean
is for each game to say.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets.statlines import clauses, counts

V = TypeVar("V")

BULLET = re.compile(r"(?:[•◦▪▫‣⁃●○■□►▸➤→>#]+ ?|- |-(?=[^\W\d])|\+ (?!\d)|\d{1,3}[.)] )*")
# As in "Attack: falchion +1, melee expert +3".
HEADING = re.compile(
    r"(attack|defen[cs]e|instinct|weapon|armou?r|skill|trait|item|condition|stat|power|gear"
    r"|equipment|spell)s? ?:(?! ?[+-]? ?\d) ?",
    re.IGNORECASE,
)

MOST_PARTS = 100
_MOST_NAMED = 5
_LONGEST_PART = 4 * limits.NAME
_PLAIN = str.maketrans(
    {"`": "", "*": "", "_": " ", "—": " - ", "＋": "+", "，": ",", "；": ";", "：": ":"}
    | dict.fromkeys("−–‐‑‒－", "-")
    | dict.fromkeys("“”„", '"')
)
_FENCE = re.compile(r"```(?:te?xt|md|markdown)$", re.MULTILINE)
_ALL_QUOTED = re.compile('["“]([^"“”]*)["”]')
_PART = re.compile(
    r'(?:"(?P<name>[^"]*)")?'
    r"(?P<rest>(?:\d++ ?(?i:ft|[a-z])\.)?(?:\([^()]*\)|\[[^\[\]]*\]|(?<=\d),(?=\d{3}\b)"
    # A slash parts "HP 12 / 2 attacks", but not "HP 12 / 12".
    r"|(?<=\d) / (?=\d+(?:\.?$| ?[;|/•·-]|,(?!\d)))"
    # A full stop parts two sentences, but not "St. Elmo" or "lvl. 3".
    # After a measure, as in "Range 200 m. HP 14", it does, unless the phrase goes on.
    r"|(?:(?<!\d )|(?!(?:ft|[a-z])\. (?:[^a-z]|(?:[a-z]+:? ){1,2}\+?\d)))"
    r"(?i:\b(?:st|mrs?|ms|dr|lvl?|no|vs|ft|[a-z])\.)|(?! / |\. )[^;,|•·])*)"
    r"(?P<end> / |.|$) ?"
)
_NOTHING = re.compile(r"[\s.:=-]*|(?:\w+: ?)?none|no armou?r", re.IGNORECASE)
_NUMBER = r"\d++(?:,\d{3})*+(?!\w|[./]\d)"
_WORD = r"[^\s()\[\],:=+-](?:[^\s()\[\],:=+-]|-(?=[^\W\d]))*"
_OUT_OF = re.compile(r" ?/ ?| (?:out )?of ", re.IGNORECASE)

# Not after a word, where it may end a name: "Chosen One damage 3".
_SPELT = rf"(?<![^\W\d] )(?a:{'|'.join(counts.NUMBER_WORDS)}) "
_DICE = re.compile(r"(?<![^\W_])\d+d\d+\b", re.IGNORECASE)
_MARKER = re.compile(r"(item|spell) (?=[^\s:;,])", re.IGNORECASE)
_TIMES = re.compile(r"(?:^| )\(?[x×] ?(\d{1,3}(?:,\d{3}){1,2}|\d{1,9})\)?$", re.IGNORECASE)
_UNSURE = re.compile(r" ?\(unsure\)$", re.IGNORECASE)
# What follows the bonus in "+2 for climbing" and "+1 defense against arrows".
_PURPOSE = re.compile(
    r"[)\]]? ((?:(?:bonus|attack|defen[cs]e) )?"
    r"(?:for|to|on|when|while|against|versus|vs\.?|in|at|with)(?: [^\W\d][\w'’-]*)+)",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_PLAIN_NAME = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*")
_RESERVED = re.compile(
    rf"(?:item|spell|none|no|an?|the|half|{'|'.join(counts.NUMBER_WORDS)})\b", re.I
)


class Number(NamedTuple):
    """A number is known by the `label` before it or the `unit` after it. Both are patterns."""

    label: str
    low: int = 0
    high: int = limits.NUMBER
    unit: str = ""
    # Whether it may be given as what is left of it, as in "HP 7/12".
    pool: bool = False


@dataclass
class Part:
    typed: str
    name: str = ""
    # A name in quotes is taken as it is, whatever it looks like.
    literal: bool = False
    heading: str = ""
    numbers: dict[str, int] = field(default_factory=dict)
    keywords: dict[str, str] = field(default_factory=dict)
    count: int = 1
    # A word before the name that says what the part is, such as "item".
    marker: str = ""
    # Whether its reading is a guess, which its owner is to be asked about.
    unsure: bool = False
    # What its brackets hold, if they make it an ability.
    clauses: str | None = None
    # What its bonus is for, if that is none of the uses: "for climbing".
    purpose: str = ""
    # Whether it was a name, a colon and sentences, and those of them that only describe it.
    described: bool = False
    notes: list[str] = field(default_factory=list)
    # The mark that ended it, which is empty at the end of a line.
    end: str = ""
    # Why it can't be read.
    problem: str = ""

    @property
    def terms(self) -> set[str]:
        return {*self.numbers, *self.keywords}


class Unreadable(Refusal):
    """This refusal names each part at fault and its cause. A line that they share is said once."""

    def __init__(self, causes: Mapping[str, str]) -> None:
        self.causes = causes
        said = [f"Can't read {names.quoted(typed)}. {cause}" for typed, cause in causes.items()]
        if len(said) > _MOST_NAMED:
            said[_MOST_NAMED:] = [f"…and {len(said) - _MOST_NAMED} more."]
        super().__init__("\n".join(dict.fromkeys("\n".join(said).splitlines())))


class _Token(NamedTuple):
    kind: str
    term: str
    value: str
    start: int
    end: int


class Vocabulary:
    """A vocabulary holds a game's terms.

    `keywords` maps a term to its values, and each value to a pattern.
    """

    def __init__(
        self, numbers: Mapping[str, Number], keywords: Mapping[str, Mapping[str, str]]
    ) -> None:
        self._numbers = {**numbers, "bonus": Number("", -limits.NUMBER)}
        units = "|".join(number.unit for number in numbers.values() if number.unit)
        # The dash of "Level 1 - 11 HP" is no minus.
        rules = [("number", "bonus", "", rf"(?!- \d+ ?(?:{units})\b)[+-] ?{_NUMBER}")]
        for term, (label, _, _, unit, pool) in numbers.items():
            gap = r" ?(?:[:=)] ?|- |\((?=\d))?"
            left = rf"(?:\d++(?:,\d{{3}})*+(?:{_OUT_OF.pattern}))?" if pool else ""
            rules.append(("number", term, "", rf"(?:{label}){gap}-?{left}{_NUMBER}"))
            if unit:
                amount = rf"(?:{left}\d++(?:,\d{{3}})*+ ?|{_SPELT})"
                rules.append(("number", term, "", rf"{amount}(?:{unit})\b"))
        for term, values in keywords.items():
            for value, pattern in values.items():
                rules.append(("keyword", term, value, rf"(?:{pattern})(?![\w'’]|-[^\W\d])"))
        rules += [("word", "", "", _WORD), ("mark", "", "", r"\S")]
        self._meanings = [rule[:3] for rule in rules]
        self._token = re.compile("(?! )(?:" + "|".join(f"({r[3]})" for r in rules) + ")", re.I)
        labels = "|".join(number.label for number in numbers.values())
        self._signed_stat = re.compile(rf"(?:{labels}):? ?\+ ?\d+", re.IGNORECASE)
        self._bad_stat = re.compile(rf"\b({labels})[ :=(~]*(?:\d|d\d|\?)|^({labels})$", re.I)
        self._label = re.compile(rf"\b(?:{labels}|{units})\b", re.IGNORECASE)

    def is_plain(self, name: str) -> bool:
        """Return whether a name holds nothing that could be taken for a term."""
        if not _PLAIN_NAME.fullmatch(name) or self._label.search(name) or _RESERVED.match(name):
            return False
        return all(
            self._meanings[(t.lastindex or 0) - 1][0] == "word" for t in self._token.finditer(name)
        )

    def split(self, text: str) -> Iterator[Part]:
        if quoted := _ALL_QUOTED.fullmatch(text.strip()):
            text = quoted[1]
        for line in _FENCE.sub("", text).splitlines():
            yield from self._split_line(plain(line))

    def runs(self, text: str, vitals: Collection[str]) -> list[str]:
        """Cut a text where a name follows a number, and where one of `vitals` follows a name."""
        starts, named, numbered = [0], False, False
        for token in map(self._read_token, self._token.finditer(_blank_brackets(text))):
            naming = token.kind == "word" or token.term == "grade"
            if (naming and numbered) or (named and token.kind == "number" and token.term in vitals):
                starts.append(token.start)
                named = numbered = False
            named |= naming
            numbered |= token.kind == "number"
        return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]

    def _split_line(self, line: str) -> Iterator[Part]:
        at, heading = 0, ""
        while at < len(line):
            if bullet := BULLET.match(line, at):
                at = bullet.end()
            if found := HEADING.match(line, at):
                at, heading = found.end(), found[1].lower()
            marker, cut = self._cut(line, at, heading)
            typed = line[at : cut.start("end")].strip()
            if not _NOTHING.fullmatch(typed):
                part = Part(typed, cut["name"] or "", cut["name"] is not None, heading)
                rest, doubted = _UNSURE.subn("", cut["rest"].strip(" ."))
                part.marker, part.unsure = marker, bool(doubted)
                rest, part.clauses = clauses.extract(rest, marker=marker)
                try:
                    (_fill_marked if marker else self._fill)(part, rest.strip())
                except Refusal as cause:
                    part = Part(typed, heading=heading, problem=str(cause))
                part.end = cut["end"]
                yield part
            at, heading = cut.end(), heading if cut["end"] == "," else ""

    def _cut(self, line: str, at: int, heading: str) -> tuple[str, re.Match[str]]:
        """Return the next part's marker and its match.

        "Item Lore (+1)" has a number, so no marker.
        """
        typed = _MARKER.match(line, at)
        marker = "spell" if heading == "spell" else ""
        if typed:
            marker = typed[1].lower()
        if marker and (cut := _PART.match(line, typed.end() if typed else at)):
            outside, _ = clauses.extract(cut["rest"], marker=marker)
            tokens = map(self._read_token, self._token.finditer(outside))
            if not any(token.kind == "number" for token in tokens):
                return marker, cut
        cut = _PART.match(line, at)
        assert cut, "every piece of the pattern is optional"
        return "", cut

    def _fill(self, part: Part, text: str) -> None:
        if len(text) > _LONGEST_PART:
            raise Refusal("It is too long for one part. Put semicolons between the parts.")
        if not part.literal and self._signed_stat.fullmatch(text):
            raise Refusal(
                "A stat takes no plus sign. Give its new total, or put a trait's bonus in brackets."
            )
        tokens = [self._read_token(found) for found in self._token.finditer(text)]
        for at, token in enumerate(tokens):
            found = _PURPOSE.fullmatch(text, token.end) if token.term == "bonus" else None
            if found and any(after.kind == "word" for after in tokens[at:]):
                part.purpose, tokens = found[1], tokens[: at + 1]
                break
        first, last = (0, 0) if part.literal else _name_span(tokens, text)
        name, terms = tokens[first:last], tokens[:first] + tokens[last:]
        self._refuse_bad_numbers(
            text, " ".join(t.value for t in tokens if t.kind == "word"), tokens
        )
        if any(t.kind == "number" for t in name) or any(t.kind == "word" for t in terms):
            raise Refusal(_misplaced(text, tokens))
        if name:
            part.name = text[name[0].start : name[-1].end].replace('"', "'")
            part.name += ")" if part.name.rfind("(") > part.name.rfind(")") else ""
        if name or part.literal:
            part.name = names.clean(part.name)
        for token in terms:
            if token.kind == "number":
                _, low, high, *_ = self._numbers[token.term]
                what = token.term[0].upper() + token.term[1:]
                number = limits.within(what, _integer(token.value), low, high)
                merge(part.numbers, {token.term: number})
            elif token.kind == "keyword":
                merge(part.keywords, {token.term: token.value})

    def _refuse_bad_numbers(self, text: str, words: str, tokens: list[_Token]) -> None:
        """Refuse dice and fractions, or "HP 3d8" and "HP 2.5" would pass for names."""
        stat = self._bad_stat.search(words)
        if stat and (stat[1] or not any(token.kind == "number" for token in tokens)):
            label = stat[1] or stat[2]
            raise Refusal(f"{label} is a number. Give a whole one, as in “{label} 3”, and no dice.")
        # In "Club (1d6) Base DMG 2" they are only part of the name.
        has_damage = any(token.term == "damage" for token in tokens)
        if (dice := _DICE.search(text)) and not (has_damage and f"({dice[0]})" in text):
            raise Refusal(f"Stats here are whole numbers, not dice. Take “{dice[0]}” out.")

    def _read_token(self, found: re.Match[str]) -> _Token:
        kind, term, value = self._meanings[(found.lastindex or 0) - 1]
        if term == "bonus":
            return _Token(kind, term, found[0].replace(" ", ""), *found.span())
        return _Token(kind, term, value or found[0], *found.span())


def _blank_brackets(text: str) -> str:
    """Return the text with what stands in brackets blanked, unless it ends in a number."""
    return _BRACKETED.sub(lambda it: it[0] if it[1][-1:].isdecimal() else " " * len(it[0]), text)


def _misplaced(text: str, tokens: list[_Token]) -> str:
    """Say which words stand after a number, where no name can, and what to write."""
    numbers = [token.end for token in tokens if token.kind == "number"]
    stray = [t for t in tokens if t.kind == "word" and t.start >= min(numbers, default=0)]
    for found in _BRACKETED.finditer(text):
        if stray and found.start() < stray[0].start < found.end():
            return clauses.advice(found[1])
    words = names.quoted(text[stray[0].start :] if stray else text)
    return (
        f"{words} is out of place. Give a name and then its numbers, with a semicolon before the "
        "next, as in “Fang damage 2; Brave (+1)”."
    )


def _fill_marked(part: Part, text: str) -> None:
    """Fill a part from the text after its marker. All of it is the name but a count, as "x2"."""
    if times := _TIMES.search(text):
        part.count = limits.within("A count", counts.integer(times[1]), 1)
        text = text[: times.start()]
    if part.literal and text.strip():
        raise Refusal(f"{names.quoted(text)} doesn't go after the name. Put it inside the quotes.")
    part.name = names.clean(part.name if part.literal else text.replace('"', "'"))


def plain(line: str) -> str:
    """Return a line without the markdown and typography that pasting brings along."""
    return " ".join(names.one_line(line).translate(_PLAIN).split())


def merge(known: dict[str, V], more: Mapping[str, V]) -> None:
    """Add `more` to what is `known`, unless they disagree."""
    for term, value in more.items():
        if known.setdefault(term, value) != value:
            raise Refusal(f"That gives {term} as both {known[term]} and {value}. Keep one.")


def _integer(text: str) -> int:
    """Return the number in a term, in digits or in words. Of "HP 7/12" it is the maximum."""
    if not any(map(str.isdecimal, text)):
        return counts.NUMBER_WORDS.index(text.split()[0].lower())
    if len(pool := _OUT_OF.split(text)) == 2:
        left, most = map(_integer, pool)
        if left > most:
            raise Refusal("The first number is above the maximum. Give the maximum alone.")
        return most
    digits = int("".join(filter(str.isdecimal, text)))
    return -digits if re.search(r"-\d", text) else digits


def _name_span(tokens: list[_Token], text: str) -> tuple[int, int]:
    """Return the range of tokens that is the name: the plain words, and keywords among them."""
    words = [at for at, token in enumerate(tokens) if token.kind == "word"]
    terms = {token.term for token in tokens}
    if not words and "bonus" in terms:
        # "Defense +1" is named by its keyword.
        words = [at for at, token in enumerate(tokens) if token.kind == "keyword"][:1]
    if not words:
        # So is "melee expert", whose grade stands for the bonus.
        graded = "grade" in terms and bool(terms & {"reach", "use"})
        return 0, len(tokens) if graded else 0
    first, last = words[0], words[-1] + 1
    while first and tokens[first - 1].kind == "keyword":
        first -= 1
    # Before a number, keywords are still the name: "Sneak attack (+1)", "Holy light ST 6".
    if any(token.kind == "number" for token in tokens[last:]):
        while tokens[last].kind == "keyword" and not (
            "damage" in terms and _aims(tokens[last], text)
        ):
            last += 1
    return first, last


def _aims(keyword: _Token, text: str) -> bool:
    """Return whether a keyword is "ranged" or a code such as KNW, which ends no weapon's name."""
    return keyword.value in ("ranged", text[keyword.start : keyword.end].upper())


def only(part: Part, what: str, *terms: str) -> None:
    """Refuse a part that says more than `terms`, so that nothing typed is quietly dropped."""
    if extra := sorted(part.terms - set(terms)):
        term, number = extra[0], part.numbers.get(extra[0], 0)
        shown = f"{number:+}" if term == "bonus" else part.keywords.get(term, f"{term} {number}")
        raise Refusal(f"“{shown}” doesn't go with {what}. Remove it, or make it a part of its own.")
