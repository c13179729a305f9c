"""Death rules as people type them, and their odds against icepool and brute force."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from msgspec.structs import replace

from bot import limits
from bot.refusal import Refusal
from bot.rulesets.death.outcomes import NamedOutcome, OutcomeTable, uncertain_death
from bot.rulesets.death.saves import Counts, DeathSaves
from bot.rulesets.death.typed import looks_like_a_table, read
from tests.dice import Script

WOUNDS = ["dead"] * 4 + ["loses a limb"] * 3 + ["just winded"] * 4


def by_total(rule, totals):
    return [rule.outcome([total]).name.casefold() for total in totals]


@pytest.mark.parametrize(
    "typed",
    [
        "2d6: 2-5 dead, 6-8 loses a limb, 9-12 just winded",
        "2D6: 2–5 DEAD; 6—8 Loses a limb; 9−12 Just Winded.",
        "2d6\n2 - 5: dead\n\n6 to 8: loses a limb\r\n9+: just winded\n",
        "2d6 2-5 dead 6-8 loses a limb 9-12 just winded",
        "roll 2 d6: 5 or less = dead; 6..8 = loses a limb; 9 or more = just winded;",
        "2d6 - ≤5 dead | 6-8 loses a limb | >8 just winded",
        "2d6: 9 and up just winded, 6-8 loses a limb, under 6 dead",
        "2d6:\n- 2-5 → dead\n- 6-8 → loses a limb\n- 9-12 → just winded",
        "2d6: dead 2-5, loses a limb: 6-8, just winded (9+)",
        "2d6: dead on 2, 3, 4 or 5; loses a limb: 6, 7, 8; just winded on 9+",
        "2D6 RESULT 2-5 dead 6-8 loses a limb 9-12 just winded",
        "2d6: on a 5 or lower dead. On 6 through 8 loses a limb. 9+ just winded",
        "2d6: 2-5 dead; 6, 7 or 8 loses a limb; 12-9 just winded",
        "2d6: 5- dead; 6-8) loses a limb; 9+ just winded",
        "2d6: 2-5 dead" + "\u2028" * 3_000 + "6-8 loses a limb; 9+ just winded",
        "`2d6:2-5 dead;6-8 loses a limb;9+just winded`",
        "２d６: 2-5\u00a0dead; 6-8 loses a limb; 9-12 just winded",
    ],
)
def test_a_table_reads_the_same_however_it_is_typed(typed):
    rule = read(typed)
    assert looks_like_a_table(typed)
    assert (rule.notation, by_total(rule, range(2, 13))) == ("2d6", WOUNDS)
    assert read(rule.written()) == rule


def test_uncertain_death_is_the_table_that_it_is_written_as():
    assert read("d20: 10 or less dead; 11+ alive") == uncertain_death()


@pytest.mark.parametrize(
    "names",
    [
        ("dies in 1d5 rounds", "out for 2-4 hours, then limps"),
        ("loses 2 fingers", "out cold, 3 rounds"),
        ("**bold** @everyone", "💀"),
        ("-1 STR", "stable, 0 HP"),
        (
            "dies; nobody mourns",
            "You are out cold, and wake in 2d10 minutes with a limp. " * 2 + "Ow",
        ),
    ],
)
def test_numbers_and_commas_in_a_name_stay_in_it(names):
    rule = read(f"d6: 1-3 {names[0]}; 4-6 {names[1]}")
    assert tuple(it.name for it in rule.outcomes) == names
    assert read(rule.written()) == rule


def test_a_lone_number_in_a_pasted_table_starts_an_outcome_only_if_it_follows_on():
    rule = read("d6 1 dead 2-4 out for 2 hours 5 limps 6 fine")
    assert [it.name for it in rule.outcomes] == ["dead", "out for 2 hours", "limps", "fine"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("d20: 1-9 dead; 11+ alive", "^10 has no outcome"),
        ("d20: 2-10 dead; 11+ alive", "^1 has no outcome"),
        ("d20: 1-10 dead; 11-15 alive", "^16 has no outcome"),
        ("2d6: 3-6 dead; 7+ alive", "^2 has no outcome"),
        ("d20: 1-10 dead; 10+ alive", "^10 has two outcomes: “dead” and “alive”"),
        ("d20 1-10 dead 8-20 alive", "^8 has two outcomes"),
        ("d20: 10 or less dead, 11+ alive, 20 miracle", "^20 has two outcomes"),
        ("d6: 1-3 dead; 4-5 maimed, 6 weeks to heal", "^6 has no outcome"),
        ("d100: 0-50 dead; 51-100 alive", "both 0 and 100"),
        ("d20: 10 or less dead; 5 or less gone; 11+ alive", "^5 has two outcomes"),
        ("d20: 1-20 dead", "one outcome"),
        ("d20: 1-10; 11+ alive", "Outcome 1-10 needs"),
        ("d20: dead 1-10; alive", "“alive” has no numbers"),
        ("d20", "After the dice come the outcomes"),
        ("1-10 dead; 11-20 alive", "starts with its dice"),
        ("7d6: 20 or less dead; 21+ alive", "number of dice must be from 1 to 6"),
        ("d1: 1 dead; 2 alive", "sides must be from 2 to 100"),
        ("d1000: 1 dead; 2+ alive", "sides must be from 2 to 100"),
        ("d30: " + "; ".join(f"{n} x" for n in range(1, 31)), "at most 20 outcomes"),
        ("d6: 1 dead; 2+ " + "x" * 201, "Outcome 2\\+ can have at most 200"),
        ("d8: " + "; ".join(f"{n} {'x' * 200}" for n in range(1, 9)), "1,280 characters in all"),
        ("d6 1 dead 2 out for 3 rounds 3 loses a hand 4-6 fine", "^3 is there twice"),
        ("d20: 1-10 dead; 11+ alive; nat 20 back up", "“nat 20 back up” may be an outcome"),
        ("d6: 1-10 dead; 11-20 alive", "Every roll of d6 gives “dead”"),
        ("d20+CON: 1-10 dead; 11+ alive", "“CON” is not a number"),
        ("d6: " + "1 " * 3_000, "at most 4,000 characters"),
    ],
)
def test_a_fault_is_refused_by_its_number(typed, said):
    with pytest.raises(Refusal, match=said):
        read(typed)


@pytest.mark.parametrize(
    ("typed", "face", "shown", "outcome"),
    [
        ("d10: 0 shaken; 1-3 maimed; 4-9 dead", 10, 0, "shaken"),
        ("d10: 0 shaken; 1-3 maimed; 4-9 dead", 9, 9, "dead"),
        ("d%: 00-49 alive; 50-99 dead", 100, 0, "alive"),
        ("d100: 01-50 alive; 51-00 dead", 100, 100, "dead"),
        ("d100: 01-50 alive; 51-99 hurt; 00 dead", 100, 100, "dead"),
        ("d10: 3 or less alive; 4+ dead", 10, 10, "dead"),
        ("d6: 0-3 alive; 4+ dead", 6, 6, "dead"),
    ],
)
def test_only_a_d10_or_d100_whose_outcomes_start_at_0_is_read_from_0(typed, face, shown, outcome):
    rule = read(typed)
    assert rule.roll(Script(face)) == [shown]
    assert rule.outcome([shown]).name == outcome


@pytest.mark.parametrize(
    ("typed", "modifier"), [("d6+2:", 2), ("d6 - 1:", -1), ("d6-1", -1), ("d6 +2", 2)]
)
def test_the_dice_may_have_a_modifier_and_a_total_past_an_end_takes_that_end(typed, modifier):
    rule = read(f"{typed} 1-2 dead; 3-6 alive")
    assert rule.modifier == modifier
    assert by_total(rule, (-50, 2 - modifier, 3 - modifier, 50)) == ["dead"] * 2 + ["alive"] * 2


def test_a_dash_after_the_dice_is_no_modifier():
    assert read("d6 - 1 dead; 2+ alive") == read("d6: 1 dead; 2+ alive")


def test_an_outcome_kills_if_it_begins_by_saying_so():
    deadly = ["Dead", "dies slowly", "KILLED outright", "💀 dead", "You have died. Roll anew"]
    deadly += ["you’re dead", "They die", "Slain", "Death", "death in 1d4 days", "⚰️ eaten"]
    harmless = ["deadly pale", "not dead", "Death's door", "death save", "You are dying", "diet"]
    assert [it for it in deadly + harmless if NamedOutcome(1, 1, it).kills] == deadly


def test_the_odds_of_outcomes_agree_with_icepool():
    pick = random.Random(20)
    for _ in range(200):
        count, sides = pick.randint(1, limits.CUP_DICE), pick.choice([2, 4, 6, 7, 10, 20, 100])
        from_zero, modifier = sides == 10 and pick.random() < 0.5, pick.randint(-8, 8)
        tops = sorted(pick.sample(range(count * sides + 3), 3))
        lows = [None, *(top + 1 for top in tops)]
        outcomes = tuple(map(NamedOutcome, lows, [*tops, None], "abcd"))
        rule = OutcomeTable(count=count, sides=sides, from_zero=from_zero, outcomes=outcomes)
        totals = count @ (icepool.d(sides) - int(from_zero)) + modifier
        at_most = [0, *(totals.probability("<=", top) for top in tops), 1]
        expected = [at_most[n + 1] - at_most[n] for n in range(4)]
        assert [*replace(rule, modifier=modifier).chances().values()] == expected


def by_the_book(marks, faces, modifier):
    """Play a series with none of the bot's code, and return how it stands."""
    state, successes, failures, faces = "dying", 0, 0, iter(faces)
    for mark in marks:
        face = next(faces) if mark == "save" else None
        if state in ("dead", "awake") or (face and state == "stable"):
            continue
        if not face:
            if state == "stable":
                state, successes, failures = "dying", 0, 0
            failures += 2 if mark == "critical hit" else 1
        elif face == 20:
            state = "awake"
        elif face == 1:
            failures += 2
        elif face + modifier >= 10:
            successes += 1
        else:
            failures += 1
        if state == "dying":
            state = "dead" if failures >= 3 else "stable" if successes >= 3 else state
    return state


@pytest.mark.parametrize("modifier", [0, 3, -4, 15])
@pytest.mark.parametrize(
    "marks",
    [
        ("save", "save"),
        ("save", "hit", "save"),
        ("critical hit", "save", "save", "save"),
        ("save", "save", "save", "critical hit"),
        ("save", "save", "save", "hit", "critical hit"),
    ],
)
def test_a_series_and_its_public_odds_agree_with_brute_force(marks, modifier):
    rule, ends = DeathSaves(modifier), Counter()
    for faces in product(range(1, 21), repeat=marks.count("save")):
        state = by_the_book(marks, faces, modifier)
        assert rule.play(marks, faces)[0].state == state
        ends[state] += 1
    del ends["awake"]
    expected = {it: Fraction(ends[it], ends.total()) for it in ("dead", "dying", "stable")}
    assert rule.chances_now(marks) == expected


@pytest.mark.parametrize("modifier", [0, 2, -3])
def test_the_chance_to_live_agrees_with_icepool(modifier):
    def save(successes, failures, face):
        if successes >= 3 or failures >= 3:
            return successes, failures
        if face == 20:
            return 3, failures
        if face > 1 and face + modifier >= 10:
            return successes + 1, failures
        return successes, failures + 1 + (face == 1)

    def lives(start):
        ends = icepool.Die([start]).map(lambda s, face: save(*s, face), icepool.d20, repeat=5)
        return ends.map(lambda s: s[0] >= 3).probability(True)

    assert DeathSaves(modifier).chance_to_live() == lives((0, 0))
    assert DeathSaves(modifier).chance_to_live(["critical hit"]) == lives((0, 2))
    assert DeathSaves(modifier, Counts(2, 1)).chance_to_live() == lives((2, 1))


def test_the_well_known_figures():
    assert DeathSaves().chance_to_live() == Fraction("0.595125")
    assert DeathSaves().chances_now(["save", "save"])["dead"] == Fraction(17, 361)


def test_a_hit_on_the_stable_begins_the_counts_afresh():
    marks = ["save"] * 5 + ["hit"]
    assert DeathSaves().play(marks, [2, 10, 10, 10, 20]) == (
        Counts(successes=0, failures=1),
        ["failure", "success", "success", "success", "ignored", "failure"],
    )
