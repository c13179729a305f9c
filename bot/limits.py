"""These are the product's limits. Everything within them works, and anything beyond is refused."""

from bot.refusal import Refusal

COMBATANTS = 60
NAME = 64
SAYING = 300
GRAVES = 100
CUP_DICE = 6
CUP_SIDES = 100
OUTCOMES = 20
# The characters in one outcome, and in all of a rule's.
OUTCOME = 200
ALL_OUTCOMES = 1_280
SAVED_RULES = 25
BARE_CUPS = 10
# The saves and hits under one cup.
MARKS = 20
ROUNDS_CHARTED = 100
TRAITS = 30
WEAPONS = 10
ITEMS = 25
ABILITIES = 20
CONDITIONS = 12
EFFECTS = 20
ATTACKS = 20
# The creatures that one summoner has standing at once.
SUMMONS = 8
# Enough for every enemy to attack every character, however the combatants are divided.
ATTACKS_WAITING = 1_000
NUMBER = 9_999
STAT_LINE = 4_000
CHARACTERS_A_PLAYER = 50
CHARACTERS_A_TABLE = 300
BESTIARY = 500
# Enough for a full bestiary, and for full rosters in two servers.
PORTRAITS_A_PERSON = 600
IMPORT_BYTES = 1 << 20
UNDO_STEPS = 30
HISTORY_STEPS = 5_000


def within(what: str, number: int, low: int = -NUMBER, high: int = NUMBER) -> int:
    """Return `number`, or refuse it by name with the range that is allowed."""
    if not low <= number <= high:
        raise Refusal(f"{what} must be from {low:,} to {high:,}. Try again within that limit.")
    return number
