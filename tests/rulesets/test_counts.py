"""A number in a stat line is a count, part of a name, or a reason for advice."""

import re

import pytest

from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.sheet import Item

pytestmark = pytest.mark.parametrize("rules", [RULESETS["froth"], RULESETS["dt"]], ids=["f", "dt"])


@pytest.mark.parametrize(
    ("typed", "item"),
    [
        *((it, Item("gold", 50)) for it in ("50 gold", "gold x50", "gold 50", "fifty gold")),
        *((it, Item("gold", 1200)) for it in ("gold: 1,200", "item gold x1,200", "1,200 gold")),
        *((it, Item("gp", 50)) for it in ("50 gp", "50gp", "item 50 gp")),
        ("1,000 coins", Item("coins", 1000)),
        ("50 gold pieces", Item("gold pieces", 50)),
        ("3 rope", Item("rope", 3)),
        ("item 20 ammo", Item("ammo", 20)),
        ('item "50 gold"', Item("50 gold")),
    ],
)
def test_a_count_is_read_without_a_question_and_written_back(rules, typed, item):
    sheet = rules.read(f"HP 9; {typed}; dagger", enemy=False).sheet
    assert sheet.items == (item,) and not sheet.unsure
    rules.validate(sheet, enemy=False)


@pytest.mark.parametrize(
    "name", ["50 ft chain", "10 foot pole", "10-foot poles", "2 lbs", "1st edition", "50 gp gem"]
)
def test_a_size_or_a_worth_is_part_of_the_name(rules, name):
    assert rules.amend(None, name, enemy=False).sheet.items == (Item(name),)


@pytest.mark.parametrize("name", ["0 gold", "12000 gold"])
def test_a_sum_that_no_count_could_be_stays_a_name(rules, name):
    assert rules.read(f"item {name}", enemy=False).sheet.items == (Item(name),)


@pytest.mark.parametrize(
    ("typed", "suggested"),
    [
        ("regenerates 2 hp a round", "Regeneration (always, 2 healing a round)"),
        ("Troll blood (heals 3 HP per turn)", "Regeneration (always, 3 healing a round)"),
        ("regeneration 5", "Regeneration (always, 5 healing a round)"),
        ("poison 2 damage each round", "Bleeding (always, 2 damage a round)"),
    ],
)
def test_prose_for_hp_by_the_round_gets_advice_that_can_be_typed(rules, typed, suggested):
    with pytest.raises(Refusal) as caught:
        rules.amend(None, f"HP 9; {typed}", enemy=True)
    examples = re.findall("“(.+?)”", str(caught.value))[1:]
    assert suggested in examples
    assert all(rules.read(it, enemy=True).sheet.all_abilities for it in examples)
