"""Mobs, ranges and mentions as targets."""

import pytest

from bot.combat import acting, lookup, mobs
from bot.combat import actions as a
from bot.refusal import Refusal, Unclear
from tests.combat.game import ANN, BOB, GM, STRANGER, fight
from tests.combat.test_mobs import PLURALS


@pytest.fixture
def game():
    return fight().add("Goblin", count=12).add("Goblin Shaman")


def meant(game, text, user=GM):
    return mobs.listed(c.name for c in lookup.several(game.context(user), text))


def labels(unclear):
    assert isinstance(unclear, Unclear)
    return [choice.label for choice in unclear.choices]


@pytest.mark.parametrize(
    ("typed", "whom"),
    [
        *(
            (t, "Goblins 1-12")
            for t in ("goblins", "ALL GOBLINS", "the goblins", "all the goblins")
        ),
        *((f"goblin 3{dash}5", "Goblins 3-5") for dash in ("-", "–", " — ", "−", " to ", "..")),
        ("goblin 1-2", "Goblins 1-2"),
        ("goblin 12", "Goblin 12"),
        ("goblins 2", "Goblin 2"),
        ("gob 2-3", "Goblins 2-3"),
        ("Goblins 1, 3 and 5", "Goblins 1, 3 and 5"),
        ("Goblins 1, 3, and 5", "Goblins 1, 3 and 5"),
        ("goblins, orc", "Goblins 1-12 and Orc"),
        ("orc and goblins 1-2,4 & 6, Ann", "Orc, Goblins 1-2, 4 and 6 and Ann"),
        ("goblin 1, goblin 2", "Goblins 1-2"),
        (f"<@{ANN}>", "Ann"),
        (f"<@!{ANN}> <@{BOB}>, orc", "Ann, Bob and Orc"),
    ],
)
def test_as_people_type_them(game, typed, whom):
    assert meant(game, typed) == whom


@pytest.mark.parametrize("kind", PLURALS)
def test_what_is_written_reads_back(kind):
    game = fight().add(kind, count=5)
    some = mobs.listed(["Orc", *(f"{kind} {n}" for n in (1, 2, 4)), "Ann"])
    assert meant(game, some) == some
    assert meant(game, mobs.plural(kind)) == f"{mobs.plural(kind)} 1-5"


@pytest.mark.parametrize(
    ("typed", "saying"),
    [
        ("goblin 5-3", "runs backwards. Type 3-5"),
        ("orc, goblins 11-999999", "no Goblin 13 for that. Choose from Goblins 1-12"),
        ("goblins 0-2", "no Goblin 0"),
        (f"<@{STRANGER}>", "no character at this table is theirs"),
        ("<@&77>", "A role has no character"),
        ("<#77>", "A channel has no character"),
        ("x <@77>", "called “x @someone”"),
    ],
)
def test_refusals(game, typed, saying):
    game.refuses(GM, a.ChangeHp(target=typed, amount=-1), saying)


def test_a_real_name_comes_first(game):
    game.add("Goblins")
    assert meant(game, "goblins") == "Goblins"
    assert meant(game, "all goblins 1-2") == "Goblins 1-2"


def test_a_mob_holds_only_those_that_fit(game):
    game.hp("Goblin 2", -99).add("Goblin", hidden=True)
    assert meant(game, "goblin 1-3") == "Goblins 1 and 3"
    assert meant(game, "goblins") == "Goblins 1 and 3-12"


@pytest.mark.parametrize(
    "typed", ["wolves", "wolf 1-2", "goblins", "goblins 12-13", "orcs, wolves"]
)
def test_a_player_learns_nothing_of_the_hidden(game, typed):
    def answer():
        try:
            return meant(game, typed, ANN)
        except Refusal as refusal:
            return str(refusal), getattr(refusal, "choices", None)

    before = answer()
    game.add("Wolf", count=2, hidden=True).add("Goblin", count=2, hidden=True)
    assert answer() == before


def test_hidden_mobs_are_revealed(game):
    game.add("Wolf", count=3, hidden=True).add("Rat", hidden=True)
    assert labels(game.refuses(GM, a.Reveal()))[:2] == ["All of them", "Wolves"]
    game.do(GM, a.Reveal(target="wolves 1-2"))
    assert game.notes() == [("Wolf 1", "appears"), ("Wolf 2", "appears")]
    game.do(GM, a.EditEnemy(target="wolves", hidden=False))
    assert game.notes() == [("Wolf 3", "appears")]


def test_a_mob_flees(game):
    game.hp("Goblin 2", -99).do(GM, a.Yield(target="goblins 1-3", state="surrendered"))
    game.do(GM, a.EditEnemy(target="goblin 2-4", state="fled"))
    states = [game[f"Goblin {n}"].status for n in range(1, 6)]
    assert states == ["surrendered", "defeated", "fled", "fled", "standing"]
    mob = game.refuses(GM, a.Yield()).choices[0]
    assert (mob.label, mob.detail) == ("Goblins", "all 8")
    game.do(GM, a.Yield(target=mob.value, state="fled"))
    assert [foe.name for foe in game.table.foes] == ["Orc", "Goblin Shaman"]


def test_where_one_is_needed_a_range_gives_a_picker(game):
    game.hp("Goblin 4", -99)
    unclear = game.refuses(GM, a.EditEnemy(target="goblin 3-5", name="Snik"))
    assert labels(unclear) == ["Goblin 3", "Goblin 5"]


def test_a_player_with_several_characters(game):
    game.seat("Zed", user=ANN)
    assert meant(game, f"<@{ANN}>") == "Ann and Zed"
    say = a.Say(text="Hi", actor=f"<@{ANN}>")
    assert labels(game.refuses(GM, say, "That player has more than one")) == ["Ann", "Zed"]
    game.do(GM, a.Remove(target="Ann"))
    assert acting.actor(game.context(GM), say.actor).name == "Zed"
    assert acting.own_character(game.context(GM), f"<@{BOB}>").name == "Bob"
