"""Stat lines as people type them, and as the bot writes them back."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from bot import limits, names
from bot.refusal import Refusal
from bot.rulesets import RULESETS
from bot.rulesets.dt import gear as dt_gear
from bot.rulesets.dt import sheet as dt
from bot.rulesets.dt.sheet import Armor, DtSheet, DtWeapon
from bot.rulesets.froth import gear as froth_gear
from bot.rulesets.froth.sheet import FrothSheet, FrothWeapon
from bot.rulesets.sheet import Trait

seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)


def read(ruleset, line, enemy=False):
    return RULESETS[ruleset].read(line, enemy=enemy).sheet


def refusal(ruleset, line, enemy=False):
    with pytest.raises(Refusal) as caught:
        read(ruleset, line, enemy)
    return str(caught.value)


def assert_reads_back(sheet, enemy=False):
    line = RULESETS[sheet.ruleset].write(sheet)
    assert len(line) <= limits.STAT_LINE
    assert read(sheet.ruleset, line, enemy) == sheet, line


def test_a_froth_character_reads_as_printed_and_each_part_is_explained():
    reading = RULESETS["froth"].read(
        "Level 1 - HP 11; Adept Swordmaster (+1); Mundane long sword (+1) - Base DMG 3; "
        "chainmail (+1) defense; Brave (+3) instinct",
        enemy=False,
    )
    assert reading.sheet == FrothSheet(
        max_hp=11,
        weapons=(FrothWeapon(name="long sword", damage=3, bonus=1),),
        traits=(
            Trait("Swordmaster", 1, "attack", "melee"),
            Trait("chainmail", 1, "defense"),
            Trait("Brave", 3, "instinct"),
        ),
    )
    assert reading.parts[1] == ("Adept Swordmaster (+1)", "trait Swordmaster: +1 on melee attacks")


def test_a_nemesis_has_double_hp_and_a_minion_its_level():
    line = "Level 4 nemesis; Fiery breath (+3) Base DMG 4 ranged; Scales (+3) defense; 2 attacks"
    dragon = read("froth", line, enemy=True)
    assert (dragon.max_hp, dragon.attacks) == (28, 2)
    assert dragon.weapons == (FrothWeapon(name="Fiery breath", damage=4, bonus=3, ranged=True),)
    assert read("froth", "minion, level 3", enemy=True).max_hp == 3


def test_a_dt_character_reads_as_printed():
    line = "MWP 6, Dodge 4, WLP 3; long sword; leather; Firebolt ST 6 KNW ranged; HP 11"
    sword = DtWeapon(name="long sword", damage=8)
    bolt = DtWeapon(name="Firebolt", damage=6, skill="KNW", ranged=True)
    ranks, leather = (1, 1, 4, 1, 1, 6, 1, 1, 1, 3), Armor("leather", 1)
    assert read("dt", line) == DtSheet(max_hp=11, ranks=ranks, weapons=(sword, bolt), armor=leather)


@pytest.mark.parametrize(
    ("line", "damage", "ranged", "armed"),
    [
        ("HP 8; damage 3", 3, False, True),
        ("HP 8; damage 3; ranged", 3, True, True),
        ("ranged | 3 damage | 8 hp", 3, True, True),
        ("HP 8 damage 3 ranged", 3, True, True),
        ("HP 8; damage 3; unarmed", 3, False, False),
        ("no weapon; Bite damage 3; Claw damage 1; HP 8", 3, False, False),
        ("HP 8; Fiery breath damage 8 ranged", 8, True, True),
        ("HP 8; short bow; damage 3", 3, True, True),
        ("HP 8", 2, False, False),
    ],
)
def test_a_dt_enemy_has_a_listed_damage_and_no_ranks(line, damage, ranged, armed):
    foe = read("dt", line, enemy=True)
    weapon = foe.weapons[0]
    assert (foe.max_hp, foe.ranks) == (8, ())
    assert (weapon.damage, weapon.ranged, foe.armed) == (damage, ranged, armed)
    assert_reads_back(foe, enemy=True)


@pytest.mark.parametrize("blank", ["", " \n", "``;"])
def test_no_stats_at_all_give_a_playable_default(blank):
    for ruleset in RULESETS:
        assert read(ruleset, blank).max_hp == 11
        assert read(ruleset, blank, enemy=True).weapons


@pytest.mark.parametrize(
    ("ruleset", "tidy", "typed"),
    [
        ("froth", "zweihänder", "ZWEIHANDER"),
        ("froth", "long sword", "Longsword."),
        ("froth", "long sword (+1)", "+1 long-sword"),
        ("froth", "long sword (+1)", "long sword + 1"),
        ("froth", "long sword (+1)", "long sword (+1) attack"),
        ("froth", "long sword (+3)", "Masterwork long sword"),
        ("froth", "long sword (+3)", "long sword (masterwork)"),
        ("froth", "long sword (+1)", "long sword (+1), Base DMG 3"),
        ("froth", "Stunned (-1) all", "Stunned (Mild, -1)"),
        ("froth", "Stunned (-1) all", "Stunned [mild, −1]"),
        ("froth", "Stunned (-1) all", "Stunned (Mild, – 1)"),
        ("froth", "Limp (-5) all", "Severe Limp"),
        ("froth", "Brave (+3) instinct", "Brave, +3, instinct"),
        ("froth", "Level 2; HP 9; dagger", "`Level 2`\n• HP: 9\n- dagger"),
        ("froth", "Level 2; HP 9; dagger", "```text\n1. **LEVEL** 2\n2. hp=9\n* dagger\n```"),
        ("froth", "Level 2; HP 9; dagger", "Level\u00a02 – 9 HP / dagger"),
        ("froth", "Level 2; HP 9; dagger", "“Level 2 — HP 9 · dagger”"),
        ("froth", "HP 1200", "HP 1,200"),
        ("froth", "2 attacks", "1 extra attack"),
        ("froth", "2 attacks", "Two attacks"),
        ("froth", "2 attacks", "one extra attack"),
        ("froth", "HP 12", "HP 12/12"),
        ("froth", "HP 12", "7/12 hp"),
        ("froth", "HP 12", "HP 0 of 12"),
        ("froth", "HP 12; 2 attacks", "HP: 7 / 12 / 2 attacks"),
        ("froth", "dagger; dagger", "two daggers"),
        ("froth", "dagger; dagger", "dagger (x2)"),
        ("froth", "dagger +3; dagger +3", "2 masterwork daggers"),
        ("froth", "long sword", "a long sword"),
        ("froth", '"two daggers" +1 defense', "two daggers +1 defense"),
        ("froth", '"Chosen One" damage 3', "Chosen One damage 3"),
        ("froth", '"The Mace" damage 5', "The Mace damage 5"),
        ("dt", "dagger; dagger; dual wield", "2 daggers, dual wield"),
        ("dt", "hand axe; hand axe", "a pair of hand axes"),
        ("froth", "staff; two-handed", "staff (two hands)"),
        ("froth", "sap; Quick (+1) defense; Wary (+1) defense", "sap\nDefense: Quick +1, Wary +1"),
        ("dt", "Stunned (-1) all", "Stunned (Mild, -1)"),
        ("dt", "chain mail", "Chainmail"),
        ("dt", "leather", "Armor: leather armour"),
        ("dt", "AC 3", "armor: 3"),
        ("dt", "MWP 6; HTH 2; DGE 4", "melee weapons: 6, Hand-to-hand (2), Dodge (DGE) 4"),
        ("dt", "Firebolt ST 6 KNW ranged", "Firebolt, ST 6, knowledge, ranged"),
        ("dt", "Firebolt ST 6 KNW ranged", "Firebolt ranged KNW ST 6"),
        ("dt", "Dart ST 2 ranged", "Dart (ST 2, RWP)"),
    ],
)
def test_other_spellings_read_the_same(ruleset, tidy, typed):
    assert read(ruleset, typed) == read(ruleset, tidy)


@pytest.mark.parametrize(
    ("typed", "trait"),
    [
        ("melee expert +3", Trait("melee expert", 3, "attack", "melee")),
        ("melee expert", Trait("melee expert", 3, "attack", "melee")),
        ("thick skin +1", Trait("thick skin", 1, "defense")),
        ("Sneak attack (+1)", Trait("Sneak attack", 1, "attack")),
        ("Defense +2", Trait("Defense", 2, "defense")),
        ("Master of Disguise", Trait("Master of Disguise", 5)),
        ("Lore (history) +1", Trait("Lore (history)", 1)),
        ("Level headed +1", Trait("Level headed", 1)),
        ("Blackmail +1", Trait("Blackmail", 1)),
        ("Hide +1", Trait("Hide", 1)),
        ("staff (+1) defense", Trait("staff", 1, "defense")),
        ('"Swift, silent" +1 all', Trait("Swift, silent", 1, "all")),
    ],
)
def test_a_traits_use_is_stated_or_guessed_from_plain_words(typed, trait):
    assert read("froth", typed).traits == (trait,)


def test_dual_wielding_needs_a_fit_pair():
    assert len(read("dt", "dagger; dagger; dual wield").in_hand) == 2
    assert "two light melee weapons" in refusal("dt", "long sword; dagger; dual wield")


@pytest.mark.parametrize(
    ("ruleset", "line", "said"),
    [
        ("froth", "Level 99999999999999999999", "9,999"),
        ("froth", "HP -3", "from 1 to 9,999"),
        ("froth", "HP 0", "from 1 to 9,999"),
        ("froth", "Huge +10000", "9,999"),
        ("froth", "HP 12/7", "maximum alone"),
        ("froth", "HP 0/0", "from 1 to 9,999"),
        ("froth", "9999999 daggers", "from 1 to 10"),
        ("froth", "two dagers", "Did you mean dagger"),
        ("froth", "buckler", "“buckler (+1) defense”"),
        ("dt", "shield", "“shield AC 1” or “shield (+1) defense”"),
        ("froth", "glaive", "“glaive Base DMG 2”.\nThis game's weapons are unarmed, dagger"),
        ("dt", "halberd", "“halberd ST 4”"),
        ("froth", "Level 2 Ork - HP 12", "If “Ork” is the name"),
        ("dt", "Ork: HP 12 damage 3", "If “Ork” is the name"),
        ("froth", "HP 2.5", "“HP 2.5”"),
        ("froth", "Claws damage 1d6", "“Claws damage 1d6”"),
        ("froth", "HP 3; HP 4", "both 3 and 4"),
        ("froth", "HP +5", "no plus sign"),
        ("froth", "Amulet HP 5", "“Amulet HP 5”"),
        ("froth", "Level 1; long swrod", "Did you mean long sword"),
        ("froth", "+1 long sword +1 chainmail", "semicolon"),
        ("froth", "Scales (+1) ranged", "“ranged” doesn't go with a trait"),
        ("froth", "ranged", "no weapon"),
        ("froth", "21 attacks", "from 1 to 20"),
        ("froth", "x" * 65 + " +1", "64 characters"),
        ("froth", "dagger;" * 11, "10 weapons"),
        ("froth", "Sly +1;" * 31, "30 traits"),
        ("froth", "(" * 4001, "4,000 characters"),
        ("froth", "MWP 6", "Double Trouble"),
        ("froth", "Firebolt ST 6 KNW ranged", "Double Trouble"),
        ("dt", "Claws Base DMG 2", "FROTH"),
        ("dt", "long sword (+1)", "FROTH"),
        ("dt", "Level 4 nemesis", "FROTH"),
        ("dt", "MWP 21", "from 0 to 20"),
        ("dt", "leather; plate", "only one"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_names_the_cause(ruleset, line, said):
    assert said in refusal(ruleset, line)


def test_a_refusal_names_up_to_five_parts_in_order():
    said = refusal(
        "froth", "glaive, ranged; HP 0; dagger; pike; buckler; Level 1; Level 2; zzz; qqq"
    )
    named = [line.split("“")[1].split("”")[0] for line in said.splitlines() if "Can't" in line]
    assert named == ["glaive", "HP 0", "pike", "buckler", "Level 2"]
    assert said.count("This game's weapons") == 1 and said.endswith("…and 2 more.")


def test_a_name_that_looks_like_a_count_reads_back():
    assert_reads_back(read("froth", '"2 daggers" damage 1; "two attacks" +1; "a bow" +1 attack'))


def test_a_dt_enemy_has_no_skills():
    assert "never roll" in refusal("dt", "HP 8; MWP 3", enemy=True)


def test_the_fullest_sheet_fits_a_stat_line():
    name, most = "W;" * 32, limits.NUMBER
    weapon = DtWeapon(
        name=name, damage=most, skill="KNW", ranged=True, weight="heavy", versatile=True
    )
    sheet = DtSheet(
        max_hp=most,
        level=most,
        attacks=limits.ATTACKS,
        grip="two-handed",
        ranks=(20,) * 10,
        weapons=(weapon,) * limits.WEAPONS + (dt.UNARMED,),
        armor=Armor(name, most, "medium"),
        traits=(Trait(name, -most, "instinct"),) * limits.TRAITS,
    )
    assert_reads_back(sheet)


WORDS = (
    "long sword|dagger|bow|leather|unarmed|no weapon|attack|defense|all|ranged|melee|heavy|KNW|HTH|"
    "Dodge|HP|Level|minion|ST|AC|armor|Base DMG|damage|attacks|dual wield|two-handed|Master|Mild|"
    "none|V|two|daggers|x2|Éowyn|3|12|+1|-2|(|)|;|,|:|-|.|\"|'|/|#|\n|`|\u0301|\u200d|🐉"
)
soup = st.lists(st.sampled_from(WORDS.split("|")), min_size=1, max_size=5).flatmap(
    lambda words: st.sampled_from([" ".join(words), "".join(words)])
)


def stored_name(text):
    """The name as a stat line would store it."""
    with suppress(Refusal):
        return read("froth", f'"{names.one_line(text)}" (+1) all').traits[0].name
    return "Nameless"


name = (soup | st.text(max_size=12)).map(stored_name)
size = st.integers(0, limits.NUMBER)
signed = st.integers(-limits.NUMBER, limits.NUMBER) | st.sampled_from([0, 1, 5, -1])
weight = st.sampled_from(["light", "medium", "heavy"])
use = st.sampled_from(["attack", "defense", "instinct", "all", "picked"])
froth_weapon = st.sampled_from(froth_gear.WEAPONS) | st.builds(
    FrothWeapon, name=name, damage=size, bonus=signed, ranged=st.booleans()
)
dt_weapon = st.sampled_from(dt_gear.WEAPONS) | st.builds(
    DtWeapon,
    name=name,
    damage=size,
    ranged=st.booleans(),
    skill=st.sampled_from(list(dt.SKILLS)),
    weight=weight,
    versatile=st.booleans(),
)


def sheets(kind, weapon, **own):
    return st.builds(
        kind,
        max_hp=st.integers(1, limits.NUMBER),
        level=size,
        attacks=st.integers(1, limits.ATTACKS),
        grip=st.sampled_from(["single", "two-handed"]),
        weapons=st.lists(weapon, min_size=1, max_size=4, unique=True).map(tuple),
        traits=st.lists(st.builds(Trait, name, signed, use), max_size=3).map(tuple),
        **own,
    )


@seeded
@given(sheets(FrothSheet, froth_weapon, tier=st.sampled_from([None, "minion", "nemesis"])))
def test_any_froth_sheet_reads_back_equal(sheet):
    assert_reads_back(sheet)


@seeded
@given(
    sheets(
        DtSheet,
        dt_weapon,
        ranks=st.tuples(*[st.integers(0, 20)] * 10),
        armor=st.none() | st.sampled_from(dt_gear.ARMORS) | st.builds(Armor, name, size, weight),
    )
)
def test_any_dt_sheet_reads_back_equal(sheet):
    assert_reads_back(sheet)
    assert_reads_back(replace(sheet, ranks=()), enemy=True)


@seeded
@given(st.text() | st.lists(soup, max_size=3).map("; ".join))
def test_any_text_gives_a_refusal_or_a_sheet_that_reads_back(line):
    for ruleset, enemy in [("froth", False), ("dt", False), ("dt", True)]:
        try:
            sheet = read(ruleset, line, enemy)
        except Refusal:
            continue
        assert_reads_back(sheet, enemy)
