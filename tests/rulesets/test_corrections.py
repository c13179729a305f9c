"""An added part changes only what it states, and one press brings back what any edit took."""

import pytest

from bot.rulesets import edits, losses
from bot.rulesets.catalog import Entry
from bot.rulesets.edits import Edit
from tests.rulesets.test_meaning import amend, written


@pytest.mark.parametrize(
    ("ruleset", "before", "add", "after"),
    [
        ("froth", "sword +1", "sword damage 4", "sword +1 Base DMG 4"),
        ("froth", "sword +1", "sword, damage 4", "sword +1 Base DMG 4"),
        ("froth", "sword +1", "damage 4", "sword +1 Base DMG 4"),
        ("froth", "sword +1", "sword +0", "sword"),
        ("froth", "sword +1", "sword two-handed", "sword +1; two-handed"),
        ("froth", "sword +1", "sword (2 uses)", "sword +1 (2 uses)"),
        ("froth", "long sword Base DMG 5", "longsword +3", "long sword +3 Base DMG 5"),
        ("froth", "Quick +1 defense", "quick +3", "Quick +3 defense"),
        ("froth", "Quick +1 defense", "Quick +3 instinct", "Quick +3 instinct"),
        ("froth", "Quick +1 defense", "Attack: Quick +3", "Quick +3 attack"),
        ("froth", "Aim +1 on ranged attacks", "Aim -1", "Aim -1 on ranged attacks"),
        ("froth", "Urumi Base DMG 3 ranged", "Urumi +2", "Urumi +2 Base DMG 3 ranged"),
        ("froth", "Urumi Base DMG 3", "Masterwork Urumi", "Urumi +3 Base DMG 3"),
        ("froth", "Urumi +1 Base DMG 3 ranged", "Urumi damage 2 melee", "Urumi +1 Base DMG 2"),
        ("froth", "Urumi +3", "Urumi damage 2", "Urumi +3 Base DMG 2"),
        ("froth", "Urumi damage 3", "Urumi +2 defense", "Urumi damage 3; Urumi +2 defense"),
        ("froth", "Fang damage 2 (2 uses)", "Fang damage 3", "Fang damage 3 (2 uses)"),
        ("froth", "Fang damage 2 (2 uses)", "Fang +1; HP 5", "HP 5; Fang +1 damage 2 (2 uses)"),
        ("froth", "2 daggers; dual wield", "dagger +1", "dagger +1; dagger; dual wield"),
        ("froth", "dagger", "2 daggers", "2 daggers"),
        ("froth", "Potion (heal 5, 3 uses)", "Potion (heal 1d6+1)", "Potion (heal 1d6+1, 3 uses)"),
        ("froth", "Potion (heal 5, 3 uses)", "Potion (1 use)", "Potion (heal 5, 1 use)"),
        ("froth", "Potion (heal 5, 3 uses)", "2 potions", "Potion (heal 5, 2 uses)"),
        ("froth", "Potion (heal 5, 3 uses)", "Potion (cures)", "Potion (cures)"),
        ("froth", "Bless (ally, +1, 3 rounds)", "Bless (+2)", "Bless (ally, +2, 3 rounds)"),
        ("froth", "spell Zap (enemy, damage 3)", "Zap (damage 4)", "spell Zap (enemy, damage 4)"),
        ("dt", "Urumi ST 6 ranged light", "Urumi ST 7", "Urumi ST 7 ranged light"),
        ("dt", "Urumi ST 6 ranged light", "Urumi ST 6 melee", "Urumi ST 6 light"),
        ("dt", "Urumi ST 6 KNW", "Urumi ST 6 heavy", "Urumi ST 6 KNW heavy"),
        ("dt", "Shell AC 2 heavy", "Shell AC 4", "Shell AC 4 heavy"),
        ("dt", "Quick +1 defense", "Quick +3", "Quick +3 defense"),
    ],
)
def test_an_added_part_changes_only_what_it_states(ruleset, before, add, after):
    made = edits.apply(amend(ruleset, before), Edit(add=add), enemy=False)
    assert written(made.sheet) == written(amend(ruleset, after))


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
