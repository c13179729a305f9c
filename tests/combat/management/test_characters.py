import pytest

from bot.combat import actions as a
from bot.combat.acting import Elsewhere
from bot.combat.events import Arrived
from bot.combat.management import characters, erasure
from bot.combat.resolver import conclude
from bot.refusal import Refusal, Unconfirmed
from bot.rulesets.catalog import Entry
from tests.combat.game import ANN, BOB, CAT, EVEN, GM, Game, fight, party


def move(origin, destination, name="Ann", **how):
    here, there = origin.context(ANN), destination.context(ANN)
    characters.move(here, there, here.table[origin[name].id], **how)
    for game, ctx in ((origin, here), (destination, there)):
        game.last = conclude(ctx)
        game.commit(ctx)
    return destination


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
def test_a_character_with_no_stats_is_playable(ruleset):
    game = fight(ruleset).do(CAT, a.CreateCharacter(name="Cat"))
    assert (game.one(Arrived).hp, game.next().next().up) == (11, ["Cat"])


def test_joining_with_no_character_offers_the_ready_made_ones():
    game = party()
    picker = game.refuses(CAT, a.Join())
    assert isinstance(picker, characters.NoCharacter)
    for user in (CAT, GM):
        game.do(user, a.Join(character=picker.choices[0].value))
    assert [pc.name for pc in game.table.party[2:]] == ["Fighter", "Fighter 2"]


def test_with_several_characters_the_one_whose_turn_it_is_acts():
    game = fight().seat("Dan", user=ANN).do(ANN, a.Attack(), EVEN)
    assert game.up == ["Bob"]
    assert game.refuses(ANN, a.Leave()).field == "character"


def test_an_edit_keeps_wounds_is_announced_and_fells_nobody():
    game = fight().hp("Ann", -5).do(ANN, a.EditCharacter(stats="Level 3"))
    assert (game["Ann"].hp, game.notes()) == (8, [("Ann", "edited")])
    assert game.do(ANN, a.EditCharacter(stats="HP 2"))["Ann"].hp == 1


def test_the_gm_edits_any_sheet_and_a_player_only_their_own():
    game = party()
    game.refuses(BOB, a.EditCharacter(character="Ann", name="Anna"), "isn't yours")
    game.refuses(ANN, a.EditCharacter(name="bob"), "already a Bob")
    assert game.do(GM, a.EditCharacter(character="Ann", name="Anna"))["Anna"].owner == ANN


def test_deleting_is_for_the_player_and_waits_for_confirmation():
    game = fight()
    game.refuses(GM, a.DeleteCharacter(character="Ann", confirmed=True), "Ann's player")
    assert isinstance(game.refuses(ANN, a.DeleteCharacter()), Unconfirmed)
    assert game.do(ANN, a.DeleteCharacter(confirmed=True)).up == ["Bob"]


def test_an_import_asks_before_it_replaces_and_keeps_wounds():
    game = party().hp("Ann", -4)
    entries = (Entry("ann", party(hero="Level 5")["Ann"].sheet), Entry("Dan", game["Bob"].sheet))
    assert isinstance(game.refuses(ANN, a.ImportCharacters(entries=entries)), Unconfirmed)
    game.do(ANN, a.ImportCharacters(entries=entries, confirmed=True))
    assert (game["Ann"].hp, game["Dan"].owner) == (11, ANN)
    game.fell("Ann", die=5).refuses(ANN, a.ImportCharacters(entries=entries, confirmed=True), "cup")


def test_joining_with_a_character_from_another_table_asks_for_a_move():
    game = Game()
    game.elsewhere = [party()["Ann"]]
    with pytest.raises(Elsewhere):
        game.resolve(ANN, a.Join())
    game.refuses(ANN, a.CreateCharacter(name="Ann"), "another table")


def test_a_move_brings_hp_and_conditions_and_is_announced():
    origin = party().hp("Ann", -4).afflict("Ann", "Lame")
    arrived = move(origin, Game()).one(Arrived)
    assert (arrived.hp, arrived.conditions[0].name, arrived.seated) == (7, "Lame", True)
    assert [pc.name for pc in origin.table.characters] == ["Bob"]


@pytest.mark.parametrize(
    ("origin", "destination", "cause"),
    [
        (fight, Game, "in a fight"),
        (lambda: party().fell("Ann", die=20), Game, "is down"),
        (lambda: party().fell("Ann", die=1).do(GM, a.CheckVitals()), Game, "is down"),
        (lambda: party().hp("Ann", -11, nonlethal=True), Game, "is down"),
        (party, lambda: Game("dt"), "FROTH character"),
        (party, lambda: Game().seat("Ann", user=BOB), "already a"),
    ],
)
def test_what_stops_a_move(origin, destination, cause):
    with pytest.raises(Refusal, match=cause):
        move(origin(), destination())


def test_a_rescue_from_a_deleted_channel_keeps_the_cup():
    origin, destination = fight().fell("Ann", die=11), Game()
    destination.sealer = origin.sealer
    move(origin, destination, rescued=True)
    assert destination.do(GM, a.CheckVitals())["Ann"].status == "unconscious"


def forget(game, user):
    ctx = game.context(user)
    erasure.forget(ctx, user)
    game.commit(conclude(ctx))
    return game


def test_the_fight_goes_on_without_someone_who_is_forgotten():
    game = forget(fight(), ANN)
    assert game.up == ["Bob"]
    assert not any(erasure.mentions(entry, ANN) for entry in game.steps[-1].records)


def test_a_newcomer_cannot_change_the_ruleset_under_an_abandoned_fight():
    game = forget(forget(fight(names=("Ann",)), ANN), GM)
    assert game.do(BOB, a.CreateCharacter(name="Bob", ruleset="dt")).table.ruleset == "froth"


def test_wounds_survive_an_edit_to_a_lower_maximum_and_back():
    game = party(hero="HP 14").hp("Ann", -6)
    for stats, hp in (("HP 1", 1), ("HP 5", 1), ("HP 14", 8)):
        assert game.do(ANN, a.EditCharacter(stats=stats))["Ann"].hp == hp
    game.do(ANN, a.EditCharacter(stats="HP 1")).hp("Ann", 4)
    assert game.do(ANN, a.EditCharacter(add="HP 14"))["Ann"].hp == 12


def test_nobody_is_numbered_for_a_namesake_of_another_game():
    game = Game().do(ANN, a.Join(character="Fighter")).seat("Goblin", user=ANN).set(ruleset="dt")
    game.do(BOB, a.Join(character="Fighter")).do(GM, a.Start(enemies="goblin"))
    assert [c.name for c in game.table.party + game.table.enemies] == ["Fighter", "Goblin"]
