"""What the games list, typed as they print it, rolls as they say. The figures here are not read
from the data files."""

import pytest

from bot.rulesets import RULESETS
from bot.rulesets.protocol import Grade, Situation, Threat, Unhurt
from tests.dice import Script

FROTH, DT = RULESETS["froth"], RULESETS["dt"]
OPTIONS = {name: values[0] for name, values in FROTH.options.items()}


def fighter(rules, line, enemy=False):
    return Unhurt(rules.read(line, enemy=enemy).sheet)


def listed(table):
    return [(name, key) for key, names in table.items() for name in names.split(", ")]


def attack(rules, line, *faces, weapon=0, foe="Level 1"):
    hero = fighter(rules, line)
    held, target = hero.sheet.weapons[weapon], fighter(rules, foe, enemy=True)
    return rules.attack(hero, held, target, Situation(), OPTIONS, Script(*faces))


FROTH_WEAPONS = {
    (1, False): "dagger, sap, staff, whip, knife, club, quarterstaff, claws, bite",
    (1, True): "short bow, taser, handgun, sling",
    (2, False): "short sword, mace, short axe, katana, retractable blades, flail, hand axe, axe, "
    "hammer, mattock, morningstar, spear, rapier",
    (2, True): "bow, crossbow",
    (3, False): "long sword, warhammer, great axe, sword, battle axe, billhook, halberd, falchion, "
    "big club",
    (3, True): "long bow, assault rifle, sniper rifle, shotgun",
    (4, False): "zweihänder, daiklaive, daiklave, claymore, great sword",
    (4, True): "launcher",
}


@pytest.mark.parametrize(("name", "stats"), listed(FROTH_WEAPONS))
def test_a_froth_weapon(name, stats):
    damage, ranged = stats
    forms = {name: 0, f"{name} +1": 1, f"Masterwork {name.title()} (+3)": 3}
    forms[f"Mundane {name} (+1) - Base DMG {damage}"] = 1
    for typed, bonus in forms.items():
        line = f"Level 1; {typed}; Adept Archer (+1)"
        assert attack(FROTH, line, 12).damage == damage + 2 + bonus + ranged, typed
        assert not fighter(FROTH, line).sheet.unsure


FROTH_ARMOR = (
    "gambeson, plated mail, leather, laminar, fur, brigandine, chainmail, half plate, scale mail, "
    "full plate, shield, helmet"
)


@pytest.mark.parametrize("name", FROTH_ARMOR.split(", "))
def test_froth_armor(name):
    for typed, bonus in {name: 1, f"{name} +1": 1, f"Legendary {name.title()} (+5)": 5}.items():
        hero = fighter(FROTH, typed)
        roll = FROTH.dodge(hero, Threat(20, 0), Situation(), OPTIONS, Script(10))
        assert (roll.damage, hero.sheet.unsure) == (9 - bonus, (name,) * (typed == name))


FROTH_SKILLS = (
    "Acrobatics, Athletics, Battle, Craft, Deception, Foraging, Healing, Herbalism, Hiding, "
    "Hunting, Intimidation, Lockpicking, Lore, Nature, Perception, Performance, Persuasion, "
    "Pickpocket, Riding, Sailing, Sorcery, Taming, Tracking, Traditions, Travel"
)


@pytest.mark.parametrize("name", FROTH_SKILLS.split(", "))
def test_a_froth_skill(name):
    for typed, bonus in {
        f"{name} Expert (+3)": 3,
        f"Adept {name}": 1,
        f"{name} (Master)": 5,
    }.items():
        line = f"mace; {typed}; {name} book (+1) picked"
        hero = fighter(FROTH, line)
        roll = FROTH.check(hero, name, 10, Situation(), OPTIONS, Script(10))
        assert f"= {11 + bonus} vs" in roll.working and not hero.sheet.unsure
        assert attack(FROTH, line, 11).damage == 3 + bonus * (name == "Battle")


@pytest.mark.parametrize(
    ("skill", "melee", "ranged"),
    [
        ("Adept Swordmaster (+1)", 1, 0),
        ("Sword Expert (+3)", 3, 0),
        ("Attack: melee expert +3", 3, 0),
        ("Archery Adept", 0, 1),
        ("Expert Shooting (+3)", 0, 3),
        ("Battle Expert (+3)", 3, 3),
        ("Swordmaster (+1) attack", 1, 1),
        ("Steady (+1) on ranged attacks", 0, 1),
    ],
)
def test_a_skill_counts_only_for_the_attacks_that_it_fits(skill, melee, ranged):
    line = f"long sword; long bow; {skill}"
    assert [attack(FROTH, line, 11, weapon=n).damage - 4 for n in (0, 1)] == [melee, ranged]


def test_a_warrior_as_the_book_prints_one():
    line = "Battle Expert (+3); Masterwork Claymore (+3); Mundane Brigandine (+1)"
    assert "= 17 vs 13" in attack(FROTH, line, 10, foe="Level 2; leather +1").working


@pytest.mark.parametrize("typed", ["Incredible Flight", "Flight (Incredible)", "Flight Incredible"])
def test_a_superpowers_grade_is_its_bonus(typed):
    assert fighter(FROTH, typed).sheet.traits[0].bonus == 3


DT_WEAPONS = {
    ("MWP", "light"): "dagger 4, mace 5, short sword 6, rapier 8",
    (
        "MWP",
        "medium",
    ): "hammer 4, staff 6, hand axe 6, heavy mace 7, long sword 8, bastard sword* 8",
    ("MWP", "heavy"): "club* 4, spear* 6, battle axe* 8, great sword 10",
    ("RWP", "light"): "sling 4, thrown dagger 4, thrown spear 6, hand crossbow 6",
    ("RWP", "medium"): "short bow 6, crossbow 8, longbow 8",
}


@pytest.mark.parametrize(("printed", "kind"), listed(DT_WEAPONS))
def test_a_double_trouble_weapon(printed, kind):
    (name, _, strength), (skill, weight) = printed.rpartition(" "), kind
    for typed in (printed, name, f"{name} ({strength})", f"{name} ST {strength}"):
        line = f"{skill} 6; {typed}"
        assert attack(DT, line, 2, 3, 1).damage == int(strength) - 1
        assert attack(DT, f"{line}; two hands", 2, 3, 6).damage == int(strength) + ("*" in name)
        assert attack(DT, line, 2, 2, 1).grade.succeeded == (weight == "light")
        hero = fighter(DT, line)
        dodge = DT.dodge(hero, Threat(None, 4), Situation(), {}, Script(6, 1))
        assert (dodge.grade is Grade.PARTIAL_SUCCESS) == (weight == "heavy")
        assert len(hero.sheet.weapons) == 1 and not hero.sheet.unsure


DT_ARMOR = {
    "light": "leather 1, studded leather 2",
    "medium": "padded 1, hide 2, chain shirt 3, breast plate 4, half plate 5",
    "heavy": "ring mail 4, scale mail 5, chain mail 6, splint 7, plate 8",
}


@pytest.mark.parametrize(("printed", "weight"), listed(DT_ARMOR))
def test_double_trouble_armor(printed, weight):
    name, _, cushion = printed.rpartition(" ")
    for typed in (printed, name, f"{name} (AC {cushion})"):
        hero = fighter(DT, typed)
        dodge = DT.dodge(hero, Threat(None, 4), Situation(), {}, Script(6, 1))
        sneak = DT.check(hero, "Stealth", None, Situation(), {}, Script(6, 1))
        hindered = [roll.grade is Grade.PARTIAL_SUCCESS for roll in (dodge, sneak)]
        assert (hero.sheet.cushion, hindered) == (
            int(cushion),
            [weight == "heavy", weight != "light"],
        )


DT_SKILLS = (
    "Athletics (ATH), Awareness (AWR), Dodge (DGE), Hand To Hand (HTH), Knowledge (KNW), "
    "Melee Weapons (MWP), Ranged Weapons (RWP), Stealth (STL), Tinkering (TNK), Willpower (WLP)"
)


@pytest.mark.parametrize("printed", DT_SKILLS.split(", "))
def test_a_double_trouble_skill(printed):
    name, code = printed[:-6], printed[-4:-1]
    for typed in (printed, name, code):
        hero = fighter(DT, f"{typed} 6")
        rolls = [DT.check(hero, name, None, Situation(), {}, Script(2, n)) for n in (3, 4)]
        assert [roll.grade for roll in rolls] == [Grade.SUCCESS, Grade.FAILURE]
