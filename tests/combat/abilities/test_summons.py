import pytest

from bot.combat import actions as a
from bot.combat import events as e
from bot.combat import prompts
from bot.combat.views import prompt_views as v
from bot.refusal import Refusal
from bot.rulesets import RULESETS, catalog
from bot.rulesets.sheet import Summons
from tests.combat.game import ANN, BOB, CAT, EVEN, GM, ambush, fight, party

DRUID = "HP 11; MWP 6; long sword; Howl (summon 2 wolves)"
HOWL = a.UseAbility(ability="Howl")


def entry(name, stats):
    return catalog.Entry(name, RULESETS["dt"].read(stats, enemy=True).sheet)


def with_wolves(**setup):
    """It is Ann's turn in round 2, with the two wolves that she summoned in round 1."""
    game = fight("dt", hero=DRUID, count=2, **setup).do(ANN, HOWL)
    assert not game.told(e.Attacked)
    return game.next().next()


def blows(game):
    return [(it.attacker.name, it.target.name) for it in game.told(e.Attacked)]


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
@pytest.mark.parametrize(
    ("clauses", "summons"),
    [
        ("summon 2 wolves", Summons(2, "wolves")),
        ("self, Summons three Giant Rats, 1 a scene", Summons(3, "Giant Rats")),
        ("summon an Ogre, free", Summons(1, "Ogre")),
        ("summon wolf", Summons(1, "wolf")),
        ("summon wolf, 1 a scene", Summons(1, "wolf")),
        ("summon wolf x2", Summons(2, "wolf")),
        ("summon 2x wolf", Summons(2, "wolf")),
        ("summons four wolves", Summons(4, "wolves")),
        ("summon Swarm of Rats", Summons(1, "Swarm of Rats")),
        ("summon cyclops", Summons(1, "cyclops")),
    ],
)
def test_the_clause_reads_back(ruleset, clauses, summons):
    rules = RULESETS[ruleset]
    sheet = rules.read(f"Call ({clauses})", enemy=False).sheet
    assert sheet.abilities[0].summons == summons
    assert rules.read(rules.write(sheet), enemy=False).sheet == sheet


@pytest.mark.parametrize(
    ("part", "saying"),
    [
        ("Call (summon 9 wolves)", "from 1 to 8"),
        ("Call (summon 0 wolves)", "from 1 to 8"),
        ("Call (summon 2 wolves, heal 3)", "ability of its own"),
        ("Call (all enemies, summon 2 wolves)", "ability of its own"),
        ("dagger (summon 2 wolves)", "not on a weapon"),
        ("Call (summon 2 wolves, summon 2 rats)", "both 2 wolves and 2 rats"),
        ("Call (summon wolves, 1 use)", "how many"),
        ("Pack (summon wolves)", "as in “summon 2 wolves”"),
        ("Pack (summon incubi)", "how many"),
        ("Pack (summon wolf 2)", "as in “summon 2 wolf”"),
        ("Pack (summon 1d4 wolves)", "Give a number"),
        ("Pack (summon 2d4+1 wolves)", "Give a number"),
        ("Pack (summon wolf x1d4)", "Give a number"),
        ("Call (summon wolf x9)", "from 1 to 8"),
        ("Call (summon wolf, rusty)", "“rusty” is no clause"),
    ],
)
def test_a_bad_clause_is_refused(part, saying):
    with pytest.raises(Refusal, match=saying):
        RULESETS["dt"].read(part, enemy=False)


def test_summons_follow_their_summoners_attack():
    game = with_wolves().attack("Ann", 4, 5, target="Orc 2")
    assert blows(game) == [("Ann", "Orc 2"), ("Wolf 1", "Orc 2"), ("Wolf 2", "Orc 2")]
    assert game["Orc 2"].hp == 24 and game.up == ["Bob"]


def test_the_summoner_aims_one_or_holds_it_back_once_a_round():
    game = with_wolves()
    aim = a.Attack(by_summons=True, actor=game["Wolf 2"].id, target="Orc 1")
    game.refuses(BOB, a.Attack(actor="Wolf 2", target="Orc 1"), "isn't yours")
    assert game.refuses(ANN, a.Attack(actor="Wolf 2", target="enemies")).field == "target"
    assert blows(game.press(prompts.Turn, "Ann", aim)) == [("Wolf 2", "Orc 1")]
    game.refuses(ANN, a.Attack(actor="Wolf 2"), "has acted this round")
    game.refuses(ANN, a.UseAbility(actor="Wolf 2"), "has acted this round")
    game.do(ANN, a.Pass(actor="Wolf 1"))
    assert not game.ask(v.TurnView).summons and not blows(game.do(ANN, a.Pass()))


def test_a_stand_in_plays_the_summons_too():
    game = with_wolves().do(ANN, a.SetAuto(stand_in=CAT))
    attack = a.Attack(actor="Wolf 1", target="Orc 1")
    game.refuses(ANN, attack, "stand-in")
    assert blows(game.do(CAT, attack)) == [("Wolf 1", "Orc 1")]


def test_they_fight_on_while_their_summoner_is_down_and_are_the_gms_once_she_leaves():
    assert len(blows(with_wolves().fell("Ann", die=12))) == 2
    game = with_wolves().do(ANN, a.Leave()).next()
    assert [it.label for it in game.ask(v.GmTurnView).attackers][:2] == ["Wolf 1", "Wolf 2"]


def test_a_summons_that_fells_the_last_enemy_begins_no_round():
    game = with_wolves(foe="HP 3; damage 1").do(GM, a.Seat(target="Ann", position=2))
    game.do(GM, a.Remove(target="Bob")).do(ANN, a.Pass())
    assert blows(game) == [("Wolf 1", "Orc 1"), ("Wolf 2", "Orc 2")] and game.round == 2


def test_an_effect_on_a_summons_counts_its_summoners_turns():
    game = with_wolves().next().next()
    game.afflict("Wolf 1", "Web", "none", cant_act=True, rounds=1).next().next()
    assert [who for who, _ in blows(game)] == ["Wolf 2"] and not game["Wolf 1"].conditions


def test_a_spell_summons_only_if_it_is_cast():
    game = fight(hero="Level 1; spell Pack (summon 2 wolves)")
    cast = a.UseAbility(ability="Pack", defile="no")
    assert not game.do(ANN, cast, EVEN).table.allies
    assert len(game.undo().do(ANN, cast, 15).table.allies) == 2


def test_the_limits():
    party("dt", hero=DRUID).refuses(ANN, HOWL, "only while turns")
    game = fight("dt", hero="Howl (summon 5 wolves)")
    game.refuses(ANN, a.UseAbility(ability="Howl", target="Orc"), "no target")
    game.do(ANN, HOWL).next().next().refuses(ANN, HOWL, "at most 8")
    fight("dt", hero=DRUID, count=57).refuses(ANN, HOWL, "at most 60")
    fight("dt", hero=DRUID, count=56).add("Spy", hidden=True).do(ANN, HOWL)


def test_an_enemy_summons_from_the_gms_bestiary_when_a_player_sets_it_off():
    game = party("dt", names=("Ann",), enemy_turn="auto").do(GM, a.Start(first="players"))
    game.bestiary = [entry("Imp", "HP 77; damage 1; Gate (summon 2 imps)")]
    game.do(GM, a.AddEnemy(name="Imp")).do(GM, a.Begin())
    game.bestiary = []
    game.do(ANN, a.Pass())
    assert [(it.name, it.hp) for it in game.table.foes] == [(f"Imp {n}", 77) for n in (1, 2, 3)]
    game.refuses(GM, a.UseAbility(actor="Imp 2", ability="Gate"), "was summoned")
    game.do(ANN, a.Pass())
    assert game.table.attacks_waiting == 3 and not game.told(e.Summoned)
    assert [it.name for it in game.do(GM, a.EndScene()).table.npcs] == ["Imp 1"]


def test_a_character_summons_from_their_owners_bestiary_and_never_the_gms():
    game = fight("dt")
    game.bestiary = [entry("Lich", "HP 77"), entry("Wolf", "HP 77")]
    game.refuses(GM, a.Give(target="Ann", item="Bell (summon 1 lich)"), "built-in")
    game.do(GM, a.Give(target="Ann", item="Howl (summon 1 wolf, free)")).do(ANN, HOWL)
    assert game["Wolf"].hp == 8
    game.bestiary = [entry("Owl", "HP 5")]
    game.do(ANN, a.EditCharacter(add="Hoot (summon 1 owl)"))
    game.bestiary = [entry("Owl", "HP 77")]
    game.do(GM, a.EditCharacter(character="Ann", add="dagger"))
    assert game.do(ANN, a.UseAbility(ability="Hoot"))["Owl"].hp == 5


def test_an_unknown_creature_is_refused_when_written_and_kept_when_imported():
    ambush("dt").refuses(GM, a.EditEnemy(add="Call (summon 2 wolfes of doom)"), "can't summon")
    game = party("dt", names=("Bob",))
    sheet = RULESETS["dt"].read("Howl (summon 1 owl)", enemy=False).sheet
    game.do(ANN, a.ImportCharacters(entries=(catalog.Entry("Ann", sheet),)))
    game.refuses(ANN, HOWL, "/bestiary save")
    game.bestiary = [entry("Owl", "HP 5")]
    game.do(ANN, a.EditCharacter(remove="Howl")).do(ANN, a.EditCharacter(add="Howl (summon 1 owl)"))
    assert [it.name for it in game["Ann"].creatures.values()] == ["Owl"]


def with_a_figurine(**setup):
    game = fight("dt", **setup)
    game.bestiary = [entry("Owl", "HP 5; Talon damage 2; Hex (+1)"), entry("Wolf", "HP 77")]
    game.do(ANN, a.EditCharacter(add="Figurine (summon 1 owl, 1 use, free); Howl (summon 1 wolf)"))
    game.bestiary = []
    return game


def test_a_creature_from_a_bestiary_passes_only_between_one_persons_characters():
    game = with_a_figurine()
    game.refuses(ANN, a.ChangeItem(name="Figurine", give_to="Bob"), "anyone else's character")
    game.seat("Cub", user=ANN)
    game.do(ANN, a.ChangeItem(character="Ann", name="Figurine", give_to="Cub"))
    game.do(ANN, a.UseAbility(actor="Cub", ability="Figurine"))
    assert game.view().allies[0].leader == "Cub" and game["Owl"].hp == 5


def test_it_is_not_looted_or_taken_by_a_stand_in_or_moved_by_the_gm():
    take = a.ChangeItem(character="Ann", name="Figurine", give_to="Bob")
    game = with_a_figurine().do(ANN, a.SetAuto(stand_in=BOB))
    for user in (BOB, GM):
        game.refuses(user, take, "anyone else's character")
    game = with_a_figurine().fell("Ann", die=1).do(GM, a.CheckVitals())
    game.refuses(BOB, take, "anyone else's character")


def test_a_thing_that_summons_a_built_in_creature_is_handed_over():
    game = fight("dt", hero="Horn (summon 1 wolf, 1 use, free)")
    game.do(ANN, a.ChangeItem(name="Horn", give_to="Bob"))
    assert game.do(BOB, a.UseAbility(ability="Horn")).view().allies[0].leader == "Bob"


def test_a_new_ability_reuses_no_copy():
    game = with_a_figurine()
    game.refuses(GM, a.Give(target="Ann", item="Army (summon 8 owls)"), "built-in")
    game.do(GM, a.Give(target="Ann", item="Bell (summon 1 wolf, free)"))
    game.do(ANN, a.UseAbility(ability="Bell")).do(ANN, HOWL)
    assert [it.hp for it in game.table.allies] == [8, 77]


def test_a_stand_in_does_not_play_a_creature_from_the_owners_bestiary():
    game = with_a_figurine().do(ANN, a.SetAuto(stand_in=CAT))
    game.do(CAT, a.UseAbility(ability="Figurine")).next().next().next()
    assert game.up == ["Ann"] and not game.ask(v.TurnView).summons
    for action in (a.UseAbility(actor="Owl"), a.Attack(actor="Owl", weapon="x")):
        game.refuses(CAT, action, "acts by itself")
    game.refuses(CAT, a.Attack(by_summons=True, choose=True), "No summons")
    assert game.do(CAT, a.Pass()).one(e.Attacked).attacker.name == "Owl"


def test_a_summons_that_cannot_act_says_why():
    game = fight("dt", hero="Howl (summon wolf, free)").do(ANN, HOWL)
    game.refuses(ANN, a.Attack(actor="Wolf"), "only just summoned")
    game.next().refuses(ANN, a.Attack(actor="Wolf"), "on Ann's turn")


def test_defeated_summons_give_up_their_room_as_it_is_needed():
    game = fight("dt", hero=DRUID, count=55)
    for _ in range(3):
        game.do(GM, a.UseAbility(actor="Ann", ability="Howl")).hp("allies", -99)
    assert [it.name for it in game.table.npcs if it.ally] == ["Wolf 4", "Wolf 5", "Wolf 6"]
    seen = game.view()
    assert game.add("Spy", hidden=True).view() == seen
    game.add("Rat", count=2).refuses(GM, a.AddEnemy(name="wolf"), "at most 60")
