"""English counts and plurals: `two daggers`, `goblin x3`, `men-at-arms`."""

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
_COUNTED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<count>[-−]?\d+)(?:x| ?[×*]| x ) ?(?P<name>.+)",
        r"[x×]?(?P<count>[-−]?\d++) ?(?P<name>.+)",
        rf"(?P<count>(?a:{_COUNT_WORD})) (?P<name>.+)",
        r"(?P<name>.+)[x×*] ?(?P<count>[-−]?\d+)\)?",
        r"(?P<name>.+)\((?P<count>[-−]?\d+)\)",
    )
]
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


def counted(phrase: str) -> Iterator[tuple[str, int]]:
    """Each way to take a phrase as a name and a count."""
    for pattern in _COUNTED:
        if found := pattern.fullmatch(phrase):
            count = found["count"].casefold().replace("−", "-")
            yield found["name"].strip(" ("), _COUNTS[count] if count in _COUNTS else int(count)


def singulars(text: str) -> Iterator[str]:
    """What `text` may be the plural of. Any word can carry it, as in "men-at-arms"."""
    text = text[: 4 * limits.NAME].lower()
    for word in re.finditer(r"[^\W\d]+", text):
        for plural, singulars in _ENDINGS.items():
            if word[0].endswith(plural):
                stem, rest = text[: word.end() - len(plural)], text[word.end() :]
                yield from (stem + singular + rest for singular in singulars)
