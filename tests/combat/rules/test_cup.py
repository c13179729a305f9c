import msgspec
import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.events import CupAbandoned, CupLifted, Fell
from bot.combat.types import NOBODY
from bot.combat.views import prompt_views
from bot.combat.views.table_view import Viewer, readable
from tests.combat.game import ANN, BOB, GM, STRANGER, ambush, fight, party


def checked(game):
    return game.do(GM, a.CheckVitals())["Ann"].status


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_a_fall_seals_one_d20_and_hp_goes_below_0(ruleset):
    game = party(ruleset).hp("Ann", -15, 17)
    assert (game["Ann"].hp, game["Ann"].status, game.dice.rolled) == (-4, "uncertain", [20])
    assert not any(entry.dice for entry in game.last.records)


def test_damage_that_cannot_kill_knocks_out_with_no_die():
    game = ambush("dt", foe="damage 12").threaten("Ann", nonlethal=True).take("Ann")
    assert (game["Ann"].hp, game["Ann"].status, game["Ann"].cup) == (-1, "unconscious", None)


@pytest.mark.parametrize(
    ("level", "hp", "less_deadly", "chance"),
    [
        (1, 0, "off", 50),
        (1, -4, "off", 30),
        (3, -5, "on", 40),
        (3, -5, "off", 25),
        (1, -10, "off", 0),
        (10, 0, "on", 100),
    ],
)
def test_the_announced_chance_is_the_share_of_dice_that_live(level, hp, less_deadly, chance):
    lived = []
    for die in range(1, 21):
        game = party(hero=f"Level {level}", less_deadly=less_deadly).fell("Ann", die=die, to=hp)
        assert game.one(Fell).chance == chance
        lived.append(checked(game) == "unconscious")
    assert lived == sorted(lived) and 5 * sum(lived) == chance


@pytest.mark.parametrize(("hero", "chance"), [("MWP 6", 55), ("Level 4; MWP 6", 70)])
def test_a_dt_character_is_level_1_unless_the_sheet_says_otherwise(hero, chance):
    assert party("dt", hero=hero, less_deadly="on").fell("Ann", die=5).one(Fell).chance == chance


def test_less_deadly_counts_as_it_stood_at_the_fall():
    assert checked(party().fell("Ann", die=10).set(less_deadly="on")) == "dead"
    game = party(less_deadly="on").fell("Ann", die=10).set(less_deadly="off")
    assert checked(game) == "unconscious"


def test_the_reveal_gives_the_die_its_proof_and_the_fingerprint_of_the_fall():
    game = party().fell("Ann", die=14, to=-2)
    fingerprint = game.one(Fell).fingerprint
    lifted = game.do(BOB, a.CheckVitals()).one(CupLifted)
    assert (lifted.die, lifted.hp, lifted.alive, lifted.by.name) == (14, -2, True, "Bob")
    assert (lifted.proof, lifted.fingerprint) == ("14:salt", fingerprint)


def test_in_a_fight_a_check_is_the_checkers_action_on_their_own_turn():
    game = fight(names=("Ann", "Bob", "Cat")).fell("Cat", die=12)
    game.refuses(BOB, a.CheckVitals(), "Ann's turn")
    assert game.do(ANN, a.CheckVitals()).up == ["Bob"]


def test_someone_who_has_begun_to_attack_cannot_check():
    game = fight(hero="Level 1; 2 attacks").fell("Bob", die=12).attack("Ann", 10)
    game.refuses(ANN, a.CheckVitals(), "begun to attack")


def test_the_gms_check_is_free():
    assert fight().fell("Bob", die=12).do(GM, a.CheckVitals()).up == ["Ann"]


def test_a_check_is_free_once_the_enemies_are_down():
    game = fight().fell("Bob", die=12).attack("Ann", 10).hp("Orc", -30).do(ANN, a.CheckVitals())
    assert game["Bob"].status == "unconscious"


def test_only_another_character_who_is_standing_checks():
    game = party().fell("Ann", die=12)
    game.refuses(ANN, a.CheckVitals(), "is down")
    game.refuses(STRANGER, a.CheckVitals(), "no character")
    game.refuses(GM, a.CheckVitals(target="Bob"), "isn't under the cup")


def test_more_damage_lowers_the_result_and_never_rerolls():
    game = party().fell("Ann", die=12).hp("Ann", -2, blow=True)
    assert game.view().party[0].die.chance == 40
    assert checked(game) == "dead"


@pytest.mark.parametrize(
    ("user", "action"),
    [
        (GM, a.ChangeHp(target="Ann", amount=5)),
        (GM, a.Rest(target="Ann")),
        (GM, a.Revive(target="Ann")),
        (GM, a.EditCharacter(character="Ann", stats="Level 9")),
        (GM, a.SetOptions(options={"ruleset": "dt"})),
        (ANN, a.EditCharacter(name="Anna")),
        (ANN, a.DeleteCharacter(confirmed=True)),
    ],
)
def test_nothing_is_put_right_under_the_cup(user, action):
    party().fell("Ann", die=12).refuses(user, action, "/checkvitals")


def test_healing_the_party_passes_over_the_cup():
    game = party().fell("Ann", die=12).hp("Bob", -5).hp("party", 3)
    assert (game["Ann"].hp, game["Bob"].hp) == (0, 9)


def test_the_die_outlasts_the_fight_the_scene_and_the_bench():
    game = fight().fell("Ann", die=11).do(GM, a.End()).do(GM, a.EndScene()).do(ANN, a.Leave())
    assert checked(game.do(GM, a.Start())) == "unconscious"


@pytest.mark.parametrize(("severity", "held"), [("severe", ["severe"]), ("none", [])])
def test_the_gm_chooses_a_survivors_condition(severity, held):
    game = party().fell("Ann", die=11).do(GM, a.CheckVitals())
    game.refuses(ANN, a.MarkSurvivor(prompt=game.prompt(prompts.Survivor).id), "GM")
    game.press(prompts.Survivor, "Ann", a.MarkSurvivor(severity=severity), by=GM)
    assert list(game.conditions("Ann").values()) == held


def test_a_survivor_wakes_when_healed_above_0():
    game = party().fell("Ann", die=20, to=-2).do(GM, a.CheckVitals())
    assert game.hp("Ann", 2)["Ann"].status == "unconscious"
    assert game.hp("Ann", 1)["Ann"].status == "standing"


def test_deadly_damage_to_a_survivor_seals_a_new_die():
    game = party().fell("Ann", die=20).do(GM, a.CheckVitals()).hp("Ann", -1, nonlethal=True)
    assert checked(game.hp("Ann", -1, 12, blow=True)) == "dead"


def test_the_dead_stay_dead_unless_the_gm_revives_them():
    game = party().fell("Ann", die=1).do(GM, a.CheckVitals())
    game.refuses(GM, a.ChangeHp(target="Ann", amount=20), "is dead")
    assert game.do(GM, a.Rest())["Ann"].status == "dead"
    assert (game.do(GM, a.Revive(hp=3))["Ann"].hp, game["Ann"].status) == (3, "standing")


@pytest.mark.parametrize("die", [1, 20])
def test_only_the_gm_edits_the_dead_or_unconscious_and_that_wakes_nobody(die):
    game = party().fell("Ann", die=die).do(GM, a.CheckVitals())
    game.refuses(ANN, a.EditCharacter(stats="Level 9"), "only the GM")
    assert game.do(GM, a.EditCharacter(character="Ann", stats="Level 9"))["Ann"].hp == 0


def test_with_vitals_gm_the_cup_holds_until_announce_and_the_verdict_is_worked_out_then():
    game = party(vitals="gm").fell("Ann", die=11).do(BOB, a.CheckVitals())
    assert not game.told(CupLifted) and not game.last.private_events
    game.refuses(BOB, a.CheckVitals(), "Wait for the GM")
    game.refuses(BOB, a.ChangeHp(target="Ann", amount=5), "under the cup")
    assert game.do(GM, a.CheckVitals()).last.private_events[0].alive
    game.hp("Ann", -1).press(prompts.UnderTheCup, "Ann", a.Announce(), by=GM)
    assert not game.one(CupLifted).alive


def test_a_peek_is_the_gms_alone_and_leaves_no_trace():
    game = party().fell("Ann", die=13, to=-3)
    game.refuses(ANN, a.Peek(), "GM")
    (peeked,) = game.do(GM, a.Peek()).last.private_events
    assert (peeked.die, peeked.alive, game.last.records) == (13, False, [])


def test_after_a_wipe_the_gm_can_check_everyone():
    game = fight().hp("party", -11, 10, 11)
    assert game.ask(prompt_views.OneSideDownView).wipe
    assert game.refuses(GM, a.CheckVitals()).field == "target"
    game.press(prompts.OneSideDown, None, a.CheckAll())
    assert [pc.status for pc in game.table.party] == ["dead", "unconscious"]


def test_games_that_differ_only_in_the_die_look_the_same_until_it_is_announced():
    def seen(die):
        game = ambush(vitals="gm").fell("Ann", die=die).threaten("Ann", 12)
        game.do(BOB, a.CheckVitals()).do(GM, a.Peek()).do(GM, a.End())
        entries = [readable(step.records, Viewer(GM, gm=True)) for step in game.steps]
        return msgspec.json.encode([entries, game.view(), game.view(GM)])

    assert seen(1) == seen(20)


def test_a_die_whose_key_is_lost_is_given_up_unopened():
    game = party().fell("Ann", die=1)
    game.sealer.dice.clear()
    game.refuses(GM, a.CheckVitals(), "another key")
    assert game.do(NOBODY, a.AbandonCups()).one(CupAbandoned).who.name == "Ann"
    assert (game["Ann"].status, game.table.undo) == ("unconscious", [])
