"""One press brings back what any edit took."""

import pytest

from bot.rulesets import edits, losses
from bot.rulesets.catalog import Entry
from bot.rulesets.edits import Edit
from tests.rulesets.test_meaning import amend, written


def test_an_edit_recounts_a_stack_by_its_plural():
    made = edits.apply(
        amend("froth", "Potion (heal 5, 3 uses)"), Edit(add="2 potions"), enemy=False
    )
    assert written(made.sheet) == "Potion (ally, heal 5, 2 uses)"


def held(made):
    return Entry("Vel", made.sheet, dropped=made.dropped, replaced=made.replaced)


def edited(entry, **edit):
    return held(losses.edit(entry, Edit(**edit), enemy=False))


def pressed(entry, token):
    return held(losses.recover(entry, token, enemy=False))


@pytest.mark.parametrize(
    ("ruleset", "before", "edit"),
    [
        ("froth", "sword +1; mace", {"add": "sword +3"}),
        ("froth", "chainmail +1", {"add": "plate +3"}),
        ("froth", "2 daggers; dual wield", {"remove": "dagger"}),
        ("froth", "sword +1; sword +3", {"remove": "sword (+3)"}),
        ("froth", "Level 3; HP 20; mace +1", {"stats": "Level 2; HP 9; mace"}),
        ("froth", "Urumi +3", {"add": "Urumi damage 2"}),
        ("froth", "Urumi +3", {"settle": edits.token("item Urumi")}),
        ("froth", "potion", {"settle": edits.token("potion (ally, heal 5, 1 use)")}),
        ("froth", "bedroll; lucky coin", {"settle": edits.ALL_CARRIED}),
        ("dt", "MWP 6; leather; Sneak", {"add": "MWP 2; plate", "remove": "Sneak"}),
    ],
)
def test_one_press_puts_back_what_an_edit_replaced(ruleset, before, edit):
    old = Entry("Vel", amend(ruleset, before))
    new = edited(old, **edit)
    assert new.sheet != old.sheet
    assert pressed(new, losses.put_back_token(new.replaced[0])).sheet == old.sheet


@pytest.mark.parametrize(
    ("then", "after"),
    [
        ({"stats": "HP 15"}, "Level 3; HP 15; sword +1; Quick +1 defense"),
        ({"stats": "Level 2"}, "Level 2; HP 16; sword +1; Quick +1 defense"),
        ({"add": "rope"}, "Level 3; HP 16; sword +1; Quick +1 defense; rope"),
        ({"add": "sword +5"}, "Level 3; HP 16; sword +5; Quick +1 defense"),
        ({"remove": "HP"}, "Level 3; sword +1; Quick +1 defense"),
    ],
)
def test_what_was_dropped_outlasts_the_next_edit(then, after):
    old = Entry("Vel", amend("froth", "Level 3; sword +1; Quick +1 defense"))
    new = edited(edited(old, stats="HP 16"), **then)
    assert pressed(new, losses.keep_token(new.dropped)).sheet == amend("froth", after)


def test_what_is_kept_of_a_long_run_of_edits_is_bounded():
    entry = Entry("Vel", amend("froth", "HP 99"))
    for n in range(15):
        entry = edited(entry, add=f"HP {20 + n}")
    assert entry.replaced == tuple((f"HP {n}",) for n in range(33, 23, -1))


def test_a_weapon_with_no_name_is_put_back_beside_the_others():
    old = Entry("Imp", amend("dt", "HP 8; damage 3; Bite damage 5", enemy=True))
    new = held(losses.edit(old, Edit(remove="attack"), enemy=True))
    token = losses.put_back_token(new.replaced[0])
    assert losses.recover(new, token, enemy=True).sheet == old.sheet
