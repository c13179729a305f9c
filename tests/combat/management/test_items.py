import pytest

from bot.combat import actions as a
from bot.combat import events as e
from bot.combat.supplies import counting
from bot.refusal import Unclear
from bot.request import RawRequest
from bot.rulesets import RULESETS
from tests.combat.game import ANN, BOB, CAT, EVEN, GM, STRANGER, fight, party

KIT = "long sword; item gold x30; 12 arrows; Healing potion (heal 5, 3 uses)"
GAMES = ["froth", "dt"]


def item(name, amount="", give_to="", **how):
    return a.ChangeItem(name=name, amount=amount, give_to=give_to, **how)


def held(game, name="Ann"):
    pc = game[name]
    RULESETS[pc.sheet.ruleset].validate(pc.sheet, enemy=False)
    return {supply.name: supply.held for supply in counting.of(pc)}


def answer(game, user, action, label):
    asked = game.refuses(user, action)
    assert isinstance(asked, Unclear), asked
    (value,) = [choice.value for choice in asked.choices if choice.label == label]
    return game.do(user, RawRequest.of(action).request(**{asked.field: value}))


@pytest.mark.parametrize(
    ("name", "amount", "changed"),
    [
        ("GOLD", "+5", {"gold": 35}),
        ("gold", " 1,000 ", {"gold": 1030}),
        ("gold coins", "5", {"gold": 35}),
        ("gold", "− 5", {"gold": 25}),
        ("gold", "-ALL", {"gold": None}),
        ("arrow", "two", {"arrows": 14}),
        ("healing potions", "x2", {"Healing potion": 5}),
        ("Healing potion", "-3", {"Healing potion": 0}),
        ("20 arrows", "", {"arrows": 32}),
        ("1,000 gold", "", {"gold": 1030}),
        ("gold -5", "", {"gold": 25}),
        ("Stress", "2", {"Stress": 2}),
        ("50 ft rope", "1", {"50 ft rope": 1}),
        ("**Keys; odd, x2 (+1)**", "3", {"Keys; odd, x2 (+1)": 3}),
    ],
)
@pytest.mark.parametrize("ruleset", GAMES)
def test_a_count_is_changed_as_people_type_it(ruleset, name, amount, changed):
    game = party(ruleset, hero=KIT)
    expected = {key: n for key, n in (held(game) | changed).items() if n is not None}
    assert held(game.do(ANN, item(name, amount))) == expected


@pytest.mark.parametrize(
    ("action", "saying"),
    [
        *((item("gold", it), "no amount") for it in ("lots", "1.5", "1,5", "2d6", "--5", "9" * 99)),
        *((item("gold", it), "from 1 to 9,999") for it in ("0", "-0", "10,000")),
        (item("gold", "9,970"), "goes up to 9,999"),
        (item("gold", "-31"), "only gold ×30"),
        (item("gold", "31", "Bob"), "only gold ×30"),
        (item("silver", "-1"), "has no “silver”. Choose from"),
        (item("long sword", "1", "Bob"), "not counted"),
        (item("HP", "5"), "/hp"),
        (item("5", "5"), "is an amount"),
        (item("x" * 65, "1"), "at most 64"),
        (item("\u200b", "1"), "visible"),
        (item('"', "1"), "name"),
        (item("gold", "1", "Ann"), "has it already"),
        (item("gold", "1", "Orc"), "no character here called"),
        (item("gold", "1", f"<@{STRANGER}>"), "no character here is theirs"),
        (item("gold", "1", character="Bob"), "aren't yours"),
    ],
)
def test_bad_input_is_refused(action, saying):
    fight(hero=KIT).refuses(ANN, action, saying)


@pytest.mark.parametrize(
    ("action", "label", "changed"),
    [
        (item("potion", "1"), "Healing potion", {"Healing potion": 4}),
        (item("potions", "-1"), "Healing potion", {"Healing potion": 2}),
        (item("gold bars", "5"), "gold", {"gold": 35}),
        (item("gold bars", "5"), "gold bars", {"gold bars": 5}),
        (item("glod", "5"), "gold", {"gold": 35}),
        (item("dagger", "2"), "dagger", {"dagger": 2}),
        (item("gold"), "-10", {"gold": 20}),
        (item("", "5"), "gold", {"gold": 35}),
        (item("Healing potion", "all"), "Spend it all", {"Healing potion": 0}),
        (item("gold", "-5", "Bob"), "Yes", {"gold": 25}),
        (item("gold", "", "Bob"), "20", {"gold": 10}),
    ],
)
def test_what_is_unclear_is_asked(action, label, changed):
    game = party(hero=KIT)
    assert held(game) | changed == held(answer(game, ANN, action, label))


@pytest.mark.parametrize("ruleset", GAMES)
def test_a_potion_that_is_handed_over_can_be_drunk_and_a_drunk_one_is_gone(ruleset):
    game = party(ruleset, hero=KIT).hp("Ann", -1).hp("Bob", -6)
    drink = a.UseAbility(ability="Healing potion", target="Bob")
    game.do(ANN, a.UseAbility(ability="Healing potion", target="Ann"))
    game.do(ANN, item("healing potions", "all", f"<@{BOB}>")).refuses(ANN, drink, "no uses left")
    assert (held(game)["Healing potion"], held(game, "Bob")) == (0, {"Healing potion": 2})
    game.do(BOB, drink).do(BOB, item("Healing potion", "", "Ann"))
    assert (held(game)["Healing potion"], game["Bob"].hp) == (1, game["Bob"].sheet.max_hp - 1)
    assert held(game.undo(), "Bob") == {"Healing potion": 1}


def test_arrows_that_are_bought_are_shot_and_change_hands_without_the_bow():
    game = fight(hero="long bow (1 use); 2 attacks").attack("Ann", EVEN)
    game.refuses(ANN, a.Attack(), "no uses left")
    game.do(ANN, item("arrow", "10")).attack("Ann", EVEN).do(ANN, item("arrows", "4", "Bob"))
    assert (held(game), held(game, "Bob")) == ({"arrows": 5}, {"arrows": 4})
    assert [weapon.name for weapon in game["Bob"].sheet.weapons] == ["long sword"]
    game.do(BOB, item("arrows", "all", "Ann")).do(GM, a.Give(target="Ann", item="20 arrows"))
    assert game["Ann"].sheet.weapons[0].ability.uses == 29 and not game["Ann"].sheet.items


def test_a_thrown_weapon_changes_hands_and_a_spell_does_not():
    game = party(hero="Dart Base DMG 1 ranged (3 uses); spell Zap (damage 1d6, 2 uses)")
    game.do(GM, a.EditCharacter(character="Bob", remove="long sword"))
    assert held(game.do(ANN, item("darts", "2", "Bob")), "Bob") == {"Dart": 2}
    game.refuses(ANN, item("Zap", "1", "Bob"), "can't hand over")


def test_namesakes_that_work_differently_are_not_mixed():
    game = party(hero=KIT).do(BOB, a.EditCharacter(add="Healing potion (heal 1)"))
    game.refuses(ANN, item("Healing potion", "1", "Bob"), "works differently")


def test_a_potion_with_no_effect_is_asked_about_and_takes_that_of_one_handed_over():
    game = party(hero=KIT).do(BOB, item("Healing potion", "2"))
    assert game.last.private_events[0].line == "Healing potion"
    sheet = game.do(ANN, item("Healing potion", "1", "Bob"))["Bob"].sheet
    assert (sheet.abilities[0].uses, sheet.items, sheet.unsure) == (3, (), ())


def test_a_new_potion_owes_nothing_for_an_old_one_that_was_used_up_and_removed():
    game = party(hero=KIT).do(ANN, item("Healing potion", "-all"))
    game.do(ANN, a.EditCharacter(remove="Healing potion")).do(ANN, item("Healing potion", "2"))
    game.do(ANN, a.EditCharacter(add="Healing potion (heal 5, 2 uses)"))
    assert held(game)["Healing potion"] == 2


def test_a_receiver_with_no_room_takes_nothing():
    game = party(hero=KIT).do(BOB, item("gold", "9999"))
    game.refuses(ANN, item("gold", "1", "Bob"), "goes up to")
    game.do(BOB, a.EditCharacter(add="; ".join(f"item Jar {n}" for n in range(24))))
    game.refuses(ANN, item("arrows", "1", "Bob"), "25 items, the limit")


def test_counts_outlast_an_edit_and_a_rest():
    game = party(hero=KIT).do(ANN, item("gold", "5")).do(ANN, item("Healing potion", "-3"))
    before, line = held(game), RULESETS["froth"].write(game["Ann"].sheet)
    game.do(ANN, a.EditCharacter(stats=f"{line}; dagger")).do(ANN, a.EditCharacter(add="Level 2"))
    assert held(game.do(GM, a.Rest())) == before


def test_the_owner_the_stand_in_and_the_gm_may_and_only_the_owner_goes_unnamed():
    game = party(hero=KIT).do(ANN, a.SetAuto(stand_in=CAT))
    for user, named in ((ANN, None), (CAT, CAT), (GM, GM)):
        assert game.do(user, item("gold", "-1", character="Ann")).one(e.ItemChanged).user == named
    assert held(game.do(CAT, item("gold", "-1")))["gold"] == 26


def test_nothing_tells_whether_someone_under_the_cup_lives():
    def seen(die):
        game = party(hero=KIT).fell("Ann", die=die)
        said = str(game.refuses(BOB, item("gold", "1", character="Ann"), "aren't yours"))
        game.do(ANN, item("gold", "5", "Bob")).do(BOB, item("gold", "1", "Ann"))
        return said, game.steps[-2:], game.view()

    assert seen(1) == seen(20)


def test_a_player_takes_from_the_dead_only_for_their_own_character():
    game = party(hero=KIT, names=("Ann", "Bob", "Cat")).fell("Ann", die=1).do(GM, a.CheckVitals())
    game.refuses(STRANGER, item("gold", "1", character="Ann"), "aren't yours")
    game.refuses(BOB, item("gold", "1", "Cat", character="Ann"), "a character of your own")
    assert held(game.do(BOB, item("gold", "10", character="Ann")), "Bob") == {"gold": 10}
    game.refuses(BOB, item("gold", "1", "Ann"), "Ann is dead")
    game.seat("Heir", user=ANN).do(BOB, item("gold", "1", f"<@{ANN}>"))
    assert held(game.do(ANN, item("gold", "all", "Heir", character="Ann")), "Heir") == {"gold": 21}


@pytest.mark.parametrize("ruleset", GAMES)
def test_money_that_an_older_sheet_holds_as_a_name_is_counted(ruleset):
    older = 'item "50 gold" (unsure); item "10 gp" x2; item "50 ft chain"'
    game = party(ruleset, hero=older)
    game.seat("Cat", older)
    assert held(game) == {"gold": 70, "50 ft chain": 1}
    game.do(ANN, item("gold", "-5")).do(ANN, item("gold", "5", "Bob"))
    game.do(GM, a.Give(target="Cat", item="5 gold"))
    for name, gold in (("Ann", 60), ("Bob", 5), ("Cat", 75)):
        assert {it.name: it.count for it in game[name].sheet.items} == held(game, name)
        assert held(game, name)["gold"] == gold and not game[name].sheet.unsure


def test_money_is_neither_lost_nor_counted_twice():
    game = party(hero=KIT).do(GM, a.Give(target="Ann", item="5 gold, 10 gold"))
    assert held(game.do(ANN, item("50gp")))["gold"] == 95
    assert "goes up to 9,999" in str(game.refuses(GM, a.Give(target="Ann", item="9,990 gold")))
    assert "holds an amount" in str(game.refuses(ANN, item("50 silver", "2")))


@pytest.mark.parametrize(
    ("gift", "changed"),
    [
        *((it, {"gold": 35}) for it in ("+5 gold", "gold +5", "+ 5 gp", "5g", "Gold: +5")),
        *((it, {"gold": 1030}) for it in ("1k gold", "1 000 gold", "+1,000 gold")),
        ("1.5k gp", {"gold": 1530}),
        ("10gp 5sp", {"gold": 40, "sp": 5}),
        ("2 arrows, +5 gold and 3 silver", {"arrows": 14, "gold": 35, "silver": 3}),
        ("5 silver arrows", {"silver arrows": 5}),
    ],
)
@pytest.mark.parametrize("ruleset", GAMES)
def test_a_gift_of_money_is_read_as_people_type_it(ruleset, gift, changed):
    game = party(ruleset, hero=KIT)
    expected = held(game) | changed
    assert held(game.do(GM, a.Give(target="Ann", item=gift))) == expected


@pytest.mark.parametrize(
    ("gift", "saying"),
    [
        *((it, "/character item") for it in ("-5 gold", "- 5 gp", "gold −5", "rope, -5g")),
        *((it, "from 1 to 9,999") for it in ("10000 gold", "10k gold", "0 gold", "1.5 gold")),
        ("1.000 gold", "without a point"),
        ("+5 arrows", "replaces Ann's .*arrows"),
        ("gold (+1) attack", "replaces Ann's .*gold"),
    ],
)
@pytest.mark.parametrize("ruleset", GAMES)
def test_a_gift_loses_no_count_unasked(ruleset, gift, saying):
    party(ruleset, hero=KIT).refuses(GM, a.Give(target="Ann", item=gift), saying)
