"""Two games that differ only in a secret must look the same to the players."""

import json
import logging
import re

import pytest

from tests.cogs.club import DODGE, HIT, MISS, open_club, picture, refused
from tests.lengths import long

RANDOM = re.compile(r"\b[0-9a-f]{64}\b|\b[0-9a-f]{32}\b|\b[0-9a-f]{10}\b|\d{17,}|<t:\d+")
# A shared button has three random characters for each prompt that it answers.
MARKS = re.compile(r"(?<=prompt=)(?:~|%7E)([\w-]+)")
SENT = ("content", "embeds", "components", "mentions", "flags", "type")
NAMES = ("Nanoc", "Goblin 1", "Lurker")
TARGETED = ("attack", "odds", "checkvitals", "condition remove", "gm peek", "combat edit")
# One would roll a die, and the other take the player away.
SKIPPED = ("check", "leave")


async def all_a_player_can_find(club, player):
    """Try every command and every autocomplete, and return what the player's client was sent."""
    found = []
    commands = club.commands()
    for name, command in commands.items():
        for option in command["options"]:
            if option.get("autocomplete"):
                found.append(f"{name} {await player.suggestions(name, option['name'])}")
    for name in NAMES:
        found.append(str(await player.suggestions("attack", "weapon", actor=name)))
        found.append(str(await player.suggestions("condition remove", "name", target=name)))
        found.append(str(await player.suggestions("use", "ability", actor=name)))
        await player.slash("use", actor=name)
        await player.slash("use", actor=name, ability="Doom")
        for command in TARGETED:
            await player.slash(command, target=name)
        await player.slash("character show", character=name)
        await player.slash("bestiary show", name=name)
    await player.slash("hp", target="Nanoc", amount=1)
    await player.slash("odds", roll="instinct")
    for name, command in commands.items():
        if not any(option["required"] for option in command["options"]) and name not in SKIPPED:
            await player.slash(name)
    await player.slash("character create", name="Lurker")
    return found


def listen(club):
    """Return a dict that gathers all that befalls each public message, deleted or not."""
    lives = {}

    def note(event, message):
        if event in ("MESSAGE_CREATE", "MESSAGE_UPDATE", "MESSAGE_DELETE"):
            files = [file["filename"] for file in message.get("attachments", ())]
            sent = [*map(message.get, SENT), files, "interaction_metadata" in message]
            lives.setdefault(message["id"], []).append(f"{event} {sent}")

    club.env.backend.subscribers.append(note)
    return lives


def without_chance(said):
    return RANDOM.sub("…", MARKS.sub(lambda marks: "~" * len(marks[1]), said))


async def press_all(club, player):
    """Press each button of the play card, where none is for this player."""
    card = club.last("GM")
    for label in card.buttons:
        assert not (await player.click(label, card)).public


async def twice(tmp_path, play, *variants, ann_knows=False):
    """Play once for each variant, and return all that Ben and Ann were sent each time."""
    seen = []
    for number, variant in enumerate(variants):
        async with open_club(tmp_path / str(number)) as club:
            lives = listen(club)
            await play(club, variant)
            players = [club.ben] if ann_knows else [club.ann, club.ben]
            for player in players:
                for label in ("More", "GM"):
                    for card in [it for it in club.public() if label in it.buttons]:
                        await player.click(label, card)
            # It is never Ben's turn, so nothing that he tries rolls a die or lifts a cup.
            found = await all_a_player_can_find(club, club.ben)
            found += [card.whole() for player in players for card in player.screen]
            found += [event for life in lives.values() for event in life]
            seen.append(without_chance("\n".join(found)).splitlines())
    return seen


@pytest.mark.parametrize(
    ("ruleset", "dice"), [("froth", (9, 10)), long("dt", (1, 20))], ids=["9 or 10", "1 or 20"]
)
async def test_the_sealed_die_changes_nothing_that_players_see(tmp_path, ruleset, dice):
    async def play(club, die):
        await club.fight(ruleset)
        await club.fell(die=die)
        await club.gm.slash("gm peek")
        await club.gm.slash("hp", target="nanoc", amount=-2)
        await club.gm.undo()

    one, other = await twice(tmp_path, play, *dice)
    assert one == other


async def test_a_hidden_enemy_changes_nothing_that_players_see(tmp_path):
    async def play(club, hidden):
        await club.fight()
        if hidden:
            await club.gm.slash("combat add", name="Lurker", stats="Level 3; bow", hidden=True)
            await club.gm.slash("combat add", name="goblin", hidden=True)
            await club.gm.slash("condition add", target="lurker", name="Hungry")
            await club.gm.slash("gm range", target="lurker", range="far")
            await club.gm.slash("combat edit", target="lurker", stats="Level 4; bow")
            for _ in range(7):
                await club.gm.slash("hp", target="lurker", amount=-1)

    one, other = await twice(tmp_path, play, False, True)
    assert one == other


@pytest.mark.parametrize("enemy_turn", ["gm", "auto"])
@pytest.mark.long
async def test_nor_does_it_when_the_last_enemy_in_sight_falls_or_on_an_undo(tmp_path, enemy_turn):
    async def play(club, hidden):
        gm = club.gm
        await gm.slash("gm claim")
        await gm.slash("gm options", enemy_turn=enemy_turn, timer="1h")
        await gm.slash("bestiary portrait", name="ork", file=picture())
        await club.fight(enemies="goblin")
        if hidden:
            await gm.slash("combat add", name="ork", hidden=True)
            await gm.slash("condition add", target="ork", name="Bleeding", per_round=-1)
            await gm.slash("combat add", name="Lurker", stats="Level 3", hidden=True)
            await gm.undo()
        if enemy_turn == "gm":
            await gm.click("All attack")
        await club.ann.click("Dodge", rolls=[15])
        await club.ann.click("Attack Goblin", rolls=[20])
        assert ("Fight them now" in str(await gm.click("End fight"))) == hidden

    one, other = await twice(tmp_path, play, False, True)
    assert one == other


@pytest.mark.parametrize("turn_order", ["seats", long("free")])
@pytest.mark.parametrize("ruleset", ["froth", long("dt")])
async def test_nor_does_it_change_the_play_card_its_panels_or_its_refusals(
    tmp_path, ruleset, turn_order
):
    async def play(club, hidden):
        gm, ann, ben, onlooker = club.gm, club.ann, club.ben, club.person("Cy")

        async def look_around(*awaited):
            if hidden:
                await gm.slash("hp", target="lurker", amount=-1)
            panel = await gm.panel()
            assert ("Lurker" in panel.text, "Reveal" in panel.buttons) == (hidden, hidden)
            for player in awaited:
                assert (await player.more()).controls
            await press_all(club, onlooker)
            told.append(without_chance("\n".join(card.whole() for card in onlooker.screen)))
            await club.wait(minutes=2)

        await club.gather(ruleset, "2 goblins")
        await gm.slash("gm options", turn_order=turn_order)
        if hidden:
            stats = "HP 50; Doom (everyone, damage 9)"
            await gm.slash("combat add", name="Lurker", stats=stats, hidden=True)
            await gm.slash("combat add", name="goblin", hidden=True)
        await gm.click("Begin")
        assert club.last().buttons == ["All attack", "GM"]
        await look_around()
        await gm.click("All attack")
        await look_around(ann, ben)
        await ann.click("Dodge", club.last(), rolls=DODGE[ruleset])
        refused(await ann.slash("dodge"), "waiting for Mira")
        refused(await ann.slash("attack", target="goblin 1"), "waiting for Mira")
        await ben.click("Dodge", club.last(), rolls=DODGE[ruleset])
        await look_around(ann)
        await ann.click("Attack", club.last(), rolls=MISS[ruleset])
        await look_around(ben)
        await ben.click("Pass", await ben.more())

    told = []
    one, other = await twice(tmp_path, play, False, True)
    assert one == other and told[:4] == told[4:]
    assert "The table is waiting for" in told[3]
    assert any(line.startswith("MESSAGE_DELETE") for line in one)


@pytest.mark.parametrize("enemy_turn", ["gm", "auto"])
@pytest.mark.long
async def test_nor_does_it_change_a_fight_with_no_enemy_in_sight(tmp_path, enemy_turn):
    async def play(club, hidden):
        await club.gather(enemies="hidden ork" if hidden else "")
        await club.gm.slash("gm options", enemy_turn=enemy_turn)
        await club.gm.slash("combat add", name="Locked gate", stats="HP 9; obstacle")
        await club.gm.click("Begin")
        # Against obstacles alone, the party acts in any order.
        await club.ben.click("Pass", await club.ben.more())
        assert ("Ork" in (await club.gm.panel()).text) == hidden

    one, other = await twice(tmp_path, play, False, True)
    assert one == other


@pytest.mark.long
async def test_nor_does_it_change_an_empty_lobby(tmp_path):
    async def play(club, hidden):
        await club.gather(enemies="hidden ork" if hidden else "")
        assert ("Ork" in (await club.gm.panel()).text) == hidden

    one, other = await twice(tmp_path, play, False, True)
    assert one == other


@pytest.mark.long
async def test_nor_does_it_change_which_of_the_gms_commands_get_a_public_reply(tmp_path):
    async def play(club, hidden):
        both = "goblin, ork" if hidden else "goblin"
        await club.gather(enemies="hidden ork" * hidden)
        await club.gm.slash("combat add", name="goblin")
        await club.gm.slash("combat begin")
        await club.gm.slash("hp", target=both, amount=-1)
        await club.gm.slash("condition add", target=both, name="Bleeding", per_round=-1)
        await club.gm.slash("gm range", target=both, range="far")
        await club.gm.slash("combat next")
        await club.gm.slash("combat end")

    one, other = await twice(tmp_path, play, False, True)
    assert one == other


async def test_last_words_show_nothing_of_themselves_or_of_the_die(tmp_path):
    async def play(club, secrets):
        await club.fight()
        await club.ann.slash("character portrait", file=picture())
        await club.fell(die=secrets[0])
        await club.ann.submit(await club.ann.click("Last words"), words=secrets[1])
        await club.ben.click("Verify")

    one, other = await twice(tmp_path, play, (2, "Rosebud"), (19, "I buried it by the oak"))
    assert one == other and any("cup.jpg" in line for line in one)


async def test_a_die_that_only_the_gm_has_read_changes_nothing_that_players_see(tmp_path):
    async def play(club, die):
        await club.fight()
        await club.gm.slash("gm options", vitals="gm")
        await club.fell(die=die)
        await club.gm.slash("checkvitals")
        assert f"d20 ({die})" in (await club.gm.click("Read")).aside.text
        await press_all(club, club.ben)

    one, other = await twice(tmp_path, play, 2, 19)
    assert one == other


async def test_an_enemys_hp_changes_nothing_that_players_see(tmp_path):
    async def play(club, hp):
        await club.fight("dt", first="players")
        await club.gm.slash("combat add", name="Lurker", stats=f"HP {hp}; damage 3")
        await club.gm.slash("attack", actor="mira", target="lurker", rolls=HIT["dt"])
        await club.gm.slash("combat edit", target="lurker", stats=f"HP {hp + 1}; damage 3")

    one, other = await twice(tmp_path, play, 40, 57)
    assert one == other


@pytest.mark.parametrize("ruleset", ["froth", long("dt")])
async def test_an_enemys_unused_abilities_change_nothing_that_players_see(tmp_path, ruleset):
    async def play(club, abilities):
        await club.fight(ruleset, enemies="goblin")
        await club.gm.slash(
            "combat add", name="Lurker", stats=f"HP 20; claws damage 2; {abilities}"
        )
        panel = await club.gm.panel()
        assert ("Use an ability" in panel.buttons) == bool(abilities)
        if abilities:
            assert "Doom" in (await club.gm.click("Use an ability", panel)).aside.choices
        await press_all(club, club.ben)

    unused = (
        "Doom (everyone, damage 9, 1 use); Regrowth (always, 2 healing a round); Hex (-3, free)"
    )
    one, other = await twice(tmp_path, play, "", unused)
    assert one == other


@pytest.mark.parametrize("ruleset", ["froth", long("dt")])
async def test_an_enemys_numbers_and_uses_left_stay_secret_once_it_is_used(tmp_path, ruleset):
    async def play(club, clauses):
        await club.fight(ruleset, enemies="goblin")
        stats = f"HP 20; claws damage 2; Mend (self, free, {clauses}); Rage (self, {clauses})"
        await club.gm.slash("combat add", name="Lurker", stats=stats)
        await club.gm.slash("hp", target="lurker", amount=-2)
        await club.gm.slash("use", actor="lurker", ability="mend")
        assert "Lurker uses Rage" in (await club.gm.slash("use", ability="rage")).public.text

    one, other = await twice(
        tmp_path, play, "heal 5, +2 attack, 1 use", "heal 9, +4 attack, 7 uses, recharge 2"
    )
    assert one == other


async def test_a_secret_difficulty_or_roll_changes_nothing_that_players_see(tmp_path):
    async def play(club, number):
        await club.fight()
        await club.gm.slash("instinct", difficulty=number, secret=True, target="nanoc")
        await club.ann.click("Roll", rolls=[15])
        await club.gm.slash("instinct", target="nanoc")
        await club.gm.slash("roll", dice="d20", secret=True, rolls=[number])
        await club.ann.slash("check", secret=True, rolls=[number])

    one, other = await twice(tmp_path, play, 12, 17, ann_knows=True)
    assert one == other


async def test_the_die_is_in_neither_the_database_nor_the_log(club, gm, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    await club.fight()
    await club.fell(die=13)
    await gm.slash("gm peek")
    files = [path for path in tmp_path.iterdir() if path.name.startswith("deathcup.db")]
    logged = "\n".join(r.getMessage() for r in caplog.records if not r.name.startswith("discord"))
    kept = b"".join(path.read_bytes() for path in files) + logged.encode()
    assert b"Nanoc" in kept

    await gm.slash("checkvitals")
    salt = re.search(r"13:([0-9a-f]{32})", (await gm.click("Verify")).text)[1]
    for trace in (salt.encode(), bytes.fromhex(salt), b"[20,13]", b'"die"', b"d20 (13)"):
        assert trace not in kept


async def test_options_that_can_hold_a_secret_are_never_behind_a_public_reply(club, gm, ann):
    for person, command, options in [
        (gm, "combat start", {"enemies": "goblin"}),
        (ann, "character create", {"name": "Nanoc", "stats": "dagger"}),
        (ann, "character edit", {"stats": "mace"}),
        (gm, "combat add", {"name": "Blob", "stats": "HP 77"}),
        (gm, "combat edit", {"target": "blob", "stats": "HP 78"}),
        (gm, "combat add", {"name": "wolf", "count": 3, "hidden": True}),
        (gm, "bestiary save", {"name": "Ooze", "stats": "HP 79"}),
        (gm, "hp", {"target": "goblin, wolf (hidden 1)", "amount": -1}),
        (gm, "gm reveal", {"target": "wolf (hidden 3)"}),
        (gm, "instinct", {"difficulty": 14, "secret": True}),
        (gm, "check", {"difficulty": 14, "secret": True}),
    ]:
        before = {card.id for card in club.public()}
        shown = await person.slash(command, **options)
        assert shown.result.ephemeral, command
        new = [card for card in shown.public if card.id not in before]
        assert not any(card.answers_a_command for card in new), command
    assert not re.search(r"\b7[789]\b|\b14\b|hidden", club.public().text)


async def test_a_hidden_enemy_appears_when_it_attacks(club, gm):
    await club.fight(enemies="2 goblins")
    await gm.slash("combat add", name="goblin", count=2, hidden=True)
    assert "Goblin (hidden 2)" in await gm.suggestions("attack", "actor")
    ambush = await gm.slash("attack", actor="goblin (hidden 2)", target="mira")
    assert ambush.result.ephemeral and "Goblin 3 appears" in ambush.public.text
    assert "hidden" not in club.public().text


async def test_a_players_secret_roll_is_theirs_and_the_gms(club, gm, ann, ben):
    await club.fight()
    assert "83" in (await ann.slash("roll", dice="d100", secret=True, rolls=[83])).aside.text
    assert "83" in (await gm.slash("gm screen")).aside.text
    for reader, may_see in ((ann, True), (gm, True), (ben, False)):
        story = (await reader.slash("combat log")).aside.files["fight.md"].decode()
        assert ("**83**" in story) == may_see


async def test_the_screen_has_every_number_but_the_die(club, gm):
    await club.fight()
    await club.fell(die=17)
    screen = (await gm.slash("gm screen")).aside.text
    assert "**Goblin 1** · 11/11 HP" in screen and "chainmail" in screen and "17" not in screen


async def test_under_vitals_gm_only_the_gm_reads_the_die_until_it_is_announced(club, gm, ann, ben):
    await club.fight(first="players")
    await gm.slash("gm options", vitals="gm")
    await club.fell(die=17)
    await club.wait(minutes=2)
    checked = await ben.slash("checkvitals")
    assert any(card.pings == [gm.id] for card in checked)
    refused(await ben.click("Read"), "GM")
    refused(await ann.click("Announce"), "GM")
    assert "d20 (17)" in (await gm.click("Read")).aside.text
    log = json.loads((await ben.slash("combat log")).aside.files["fight.json"])
    assert log["combatants"][0]["status"] == "uncertain"
    assert not re.search(r"\(17\)|17:|is alive", "".join(card.whole() for card in ben.screen))
    assert "d20 (17)" in (await gm.click("Announce")).public.text


async def test_a_former_gms_buttons_pickers_and_forms_reveal_nothing(club, gm, ann):
    await club.fight()
    await gm.slash("gm options", vitals="gm")
    await gm.slash("combat add", name="x" * 60, stats="HP 77", count=50, hidden=True)
    await gm.slash("hp", target="party", amount=-11, rolls=[3, 4])
    await gm.slash("checkvitals", target="nanoc")
    peek, reveal, screen, undo = [
        (await gm.slash(command)).aside for command in ("gm peek", "gm reveal", "gm screen", "undo")
    ]
    form = await gm.slash("combat edit", target="goblin 1")
    labels = [it for it in (await gm.panel()).buttons if it not in ("Check vitals", "Options")]
    panels = {label: await gm.panel() for label in labels}
    await club.wait(minutes=2)
    handed = await gm.slash("gm handover", user=ann.member)
    assert handed.having("Ann takes over").pings == [ann.id]

    refused(await gm.pick("Nanoc", peek), "Only this table's GM")
    refused(await gm.click("Next page", reveal), "Only this table's GM")
    refused(await gm.click("Next page", screen), "Only this table's GM")
    refused(await gm.click("Undo", undo), "Only this table's GM")
    refused(await gm.click("Read"), "Only this table's GM")
    refused(await gm.click("GM", club.last("GM")), "Only this table's GM")
    assert {"Reveal", "Screen", "Undo"} <= set(panels)
    for label, panel in panels.items():
        refused(await gm.click(label, panel), "Only this table's GM")
    refused(await gm.submit(form, stats="HP 1"), "Only this table's GM")
    assert not await gm.suggestions("gm reveal", "target")
    assert b"x" * 20 not in b"".join((await gm.slash("combat log")).aside.files.values())


async def test_the_gms_secrets_stay_secret_once_the_gm_is_erased(club, gm, ann):
    await club.fight()
    await gm.slash("instinct", difficulty=23, target="nanoc", secret=True)
    await gm.click("Erase", (await gm.slash("forget")).aside)
    rolled = await ann.click("Roll", rolls=[10])
    assert "Nanoc fails the Instinct Check" in rolled.public.text
    assert not re.search(r"\b23\b", ann.screen.text)
