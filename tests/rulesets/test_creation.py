"""Rolled characters follow each game's procedure, and can fight."""

import random
from collections import Counter

import pytest

from bot.analysis.simulate import simulate
from bot.combat.combatant import Combatant
from bot.combat.table import Fight, Table
from bot.dice import RandomDice
from bot.refusal import Refusal
from bot.rulesets import RULESETS, catalog, creation
from bot.rulesets.dt import gear as dt
from bot.rulesets.froth import gear as froth
from tests.lengths import long

how_many = pytest.mark.parametrize("count", [100, long(900)])


def rolled(ruleset, count):
    rules, dice = RULESETS[ruleset], RandomDice(random.Random(f"{ruleset} {count}"))
    for _ in range(count):
        picks = ""
        while decision := (progress := creation.replay(rules.creation(), picks)).decision:
            assert decision.picks <= len(decision.choices) <= 25
            picks += creation.roll(decision, dice)
        assert len(picks) <= 30, "they have to fit a button's id"
        yield rules.read(progress.line, enemy=False).sheet


def wins_sometimes(sheets):
    """Each fights a rat to the end, through the real resolver."""
    wins = 0
    for number, sheet in enumerate(sheets):
        rat = next(e.sheet for e in catalog.enemies(sheet.ruleset) if e.name == "Giant Rat")
        hero = Combatant(id="hero", name="Hero", sheet=sheet, hp=sheet.max_hp, owner=2)
        foe = Combatant(id="rat", name="Rat", sheet=rat, hp=rat.max_hp)
        fight = Fight(ruleset=sheet.ruleset, since=0, npcs=[foe])
        table = Table(ruleset=sheet.ruleset, characters=[hero], fight=fight, gms=[1])
        report = simulate(table, 1, number)
        assert report.wins + report.wipes == 1
        wins += report.wins
    return wins / len(sheets) > 0.8


@how_many
def test_rolled_froth_characters_are_legal_and_can_fight(count):
    sheets = list(rolled("froth", count))
    for sheet in sheets:
        bonus = {thing.name: thing.bonus for thing in (*sheet.weapons, *sheet.traits)}
        assert len(bonus) == len(sheet.weapons + sheet.traits) and not sheet.unsure
        skills = {name: bonus.pop(name) for name in froth.SKILLS if name in bonus}
        assert (sheet.level, sheet.max_hp, sorted(skills.values())) == (1, 11, [1, 1, 3, 3])
        warrior = len(bonus) == 7
        assert skills["Battle" if warrior else "Sorcery"] == 3
        assert Counter(bonus.values()) == {3: 1, 1: 6 if warrior else 4}
        assert sum(name in froth.WORN_ARMOR for name in bonus) == 1
        assert {weapon.name for weapon in sheet.weapons} <= set(froth.STARTING_WEAPONS)
    assert len(set(sheets)) >= 0.99 * count and wins_sometimes(sheets)


@how_many
def test_rolled_double_trouble_characters_are_legal_and_can_fight(count):
    sheets = list(rolled("dt", count))
    for sheet in sheets:
        assert sorted(sheet.ranks) == [1, 1, 1, 1, 1, 2, 2, 3, 4, 6] and sheet.max_hp == 11
        assert sheet.rank(dt.PROFESSIONS[sheet.profession]) == 6 and not sheet.unsure
        own, *origins = (dt.POWERS[name] for name in sheet.powers)
        assert (own.profession, own.rank) == (sheet.profession, 4)
        assert [power.profession for power in origins] == ["", ""]
    assert {sheet.profession for sheet in sheets} == set(dt.PROFESSIONS) and wins_sometimes(sheets)


@pytest.mark.parametrize("picks", ["z", "aaa", "a?", "aa"])
def test_picks_that_were_never_offered_are_refused(picks):
    with pytest.raises(Refusal, match="Start again"):
        creation.replay(RULESETS["froth"].creation(), picks)
