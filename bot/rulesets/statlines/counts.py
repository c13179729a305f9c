"""This module reads English counts and plurals: `two daggers`, `goblin x3`, `men-at-arms`."""

import re
from collections.abc import Iterator

from bot import limits

_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
NUMBER_WORDS = _NUMBERS.split()
_COUNTS = (
    {word: count for count, word in enumerate(NUMBER_WORDS)}
    | {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
    | {"a": 1, "an": 1, "the": 1, "a pair of": 2, "half a dozen": 6, "a dozen": 12}
)
_COUNT_WORD = "|".join(sorted(_COUNTS, key=len, reverse=True))
NUMBER = r"[-−]?(?:\d{1,3}(?:,\d{3})++(?!\d)|\d++)"
_COUNTED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<count>{NUMBER})(?:x| ?[×*]| x ) ?(?P<name>.+)",
        rf"[x×]?(?P<count>{NUMBER}) ?(?P<name>.+)",
        rf"(?P<count>(?a:{_COUNT_WORD})) (?P<name>.+)",
        # The x in "Box 2" is part of the name.
        rf"(?P<name>.+)(?!(?<=[a-z])x )[x×*] ?(?P<count>{NUMBER})\)?",
        rf"(?P<name>.+)\((?P<count>{NUMBER})\)",
    )
]
# What makes the number before it a size or a rank: 50 ft chain, 10-foot poles, 2.5 kg, 1st prize.
_MEASURE = re.compile(
    r"\W|(?:ft|feet|foot|inch(?:es)?|yds?|yards?|[ckm]?m|met(?:er|re)s?|lbs?|oz|kg|ml|st|nd|rd|th)\b"
    r"|(?:pound|ounce|gallon|pint|lit(?:er|re)|hour|day) ",
    re.IGNORECASE,
)
# Each plural ending, and what the singular may end in.
_ENDINGS = {
    "s": [""],
    "es": ["", "is", "s"],
    "ies": ["y"],
    "ves": ["f", "fe"],
    "men": ["man"],
    "ice": ["ouse"],
    "eese": ["oose"],
    "eet": ["oot"],
    "eeth": ["ooth"],
    "oxen": ["ox"],
    "children": ["child"],
    "people": ["person"],
    "i": ["us"],
    "ae": ["a"],
    "im": [""],
}
# What follows the word that takes the plural: Swarm of Rats, Man-at-arms, Goblin (elite).
_QUALIFIER = re.compile(
    r"(?<=\w)(?:[ -](?:of|at|in|on|from|with|the)[ -]| o['’]? | ?[(\[]|, )", re.IGNORECASE
)
_LAST_WORD = re.compile(r"[^\W\d_]*[a-zé]\Z", re.IGNORECASE)
# The first pattern that fits the end of a word is replaced.
_PLURALS = [
    (re.compile(f"(?:{ending})$"), plural)
    for ending, plural in (
        ("dead|folk|(?<!pump)(?<!s)kin|spawn|fish|sheep|deer|moose|swine|cattle|^drow|^fey", None),
        ("samurai|people|children|^oxen|^[lm]ice|geese|teeth|feet|magi|ae", None),
        ("(?<!speci)(?<!^o)(?<!abdo)men|..[^e]ed|less", None),
        ("(?<!hu)(?<!sha)(?<!talis)(?<!ca[iy])(?<!^ro)(?<!^ger)(?<!dober)(?<!otto)man", "men"),
        ("(?<=child)", "ren"),
        ("(?<=^ox)", "en"),
        ("person", "people"),
        ("(?<=^[lm])ouse", "ice"),
        ("(?<=^g)oose", "eese"),
        ("(?:(?<=wol)|(?<=el)|(?<=al)|(?<=dwar)|(?<=thie)|(?<=lea))f|(?<=kni)fe|(?<=wi)fe", "ves"),
        ("(?:(?<=cub)|(?<=mag)|(?<=fung)|(?<=cact)|(?<=uncul))us", "i"),
        ("(?<=cyclop)s|(?<=[^aeiou][aeiou]s)is", "es"),
        ("(?<=[^aeiou])y", "ies"),
        ("(?<=.arch)|(?<=mech)", "s"),
        ("(?<=ss|us|is|ch|sh)|(?<=[xz])|(?<=hero)", "es"),
        ("s", None),
        ("", "s"),
    )
]


def counted(phrase: str) -> Iterator[tuple[str, int]]:
    """Yield each way to take a phrase as a name and a count."""
    for pattern in _COUNTED:
        if found := pattern.fullmatch(phrase):
            count = found["count"].casefold()
            yield found["name"].strip(" ("), _COUNTS[count] if count in _COUNTS else integer(count)


def integer(text: str) -> int:
    """Return the value of a text that fits `NUMBER`."""
    return int(text.replace("−", "-").replace(",", ""))


def is_measure(words: str) -> bool:
    """Return whether a number before these words is a size, as it is in "50 ft chain"."""
    return bool(_MEASURE.match(words))


def is_countable(words: str) -> bool:
    """Return whether a number before these words counts them: they are a plural, or one word."""
    return (words.endswith("s") or " " not in words) and not is_measure(words)


def singulars(text: str) -> Iterator[str]:
    """Yield what `text` may be the plural of. Any word can carry it, as in "men-at-arms"."""
    text = text[: 4 * limits.NAME].lower()
    for word in re.finditer(r"[^\W\d]+", text):
        for plural, singulars in _ENDINGS.items():
            if word[0].endswith(plural):
                stem, rest = text[: word.end() - len(plural)], text[word.end() :]
                yield from (stem + singular + rest for singular in singulars)


def plural_of(name: str) -> str:
    """Return a name's plural. One that is plural already, or isn't English, stays as it is."""
    qualifier = _QUALIFIER.search(name)
    head = name[: qualifier.start()] if qualifier else name
    word = _LAST_WORD.search(head)
    # A single letter is a label, as in Guard B.
    if not word or len(word[0]) < 2:
        return name
    for pattern, ending in _PLURALS:
        if found := pattern.search(word[0].lower()):
            if ending is None:
                break
            cut = len(head) - len(found[0])
            if word[0].isupper():
                ending = ending.upper()
            elif found[0] and head[cut].isupper():
                ending = ending.capitalize()
            return head[:cut] + ending + name[len(head) :]
    return name


def may_be_plural(name: str) -> bool:
    """Return whether a name is a plural, or is its own plural, as "sheep" is."""
    # Only `singulars` knows "incubi", and only `plural_of` knows that "cyclops" is one.
    irregular = not name.lower().endswith("s") and name.lower() in map(plural_of, singulars(name))
    return irregular or plural_of(name) == name
