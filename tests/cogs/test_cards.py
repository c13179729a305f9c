"""Prompts as cards: their buttons, who is pinged, and what is edited in place."""

from tests.cogs.club import refused


def labelled(card, *labels):
    return len(card.buttons) == len(labels) and all(map(str.startswith, card.buttons, labels))


async def test_the_lobby_offers_join_add_enemy_and_begin(club, gm):
    opened = await gm.slash("combat start")
    lobby = opened.having("A fight is brewing")
    assert lobby.buttons == ["Join", "Add enemy", "Begin"]
    assert "Gwen is this table's GM" in lobby.text


async def test_the_attacks_on_one_character_are_one_card_edited_as_they_resolve(club, gm, ann):
    await club.fight(enemies="goblin, ork")
    card = (await gm.slash("attack", actor="goblin", target="nanoc")).having("Attacks on Nanoc")
    assert labelled(card, "Dodge", "Full Defense", "Don't dodge")
    await gm.slash("attack", actor="ork", target="nanoc")
    (card,) = [c for c in club.public() if "Attacks on Nanoc" in c.text and c.controls]
    assert card.buttons[0] == "Dodge Ork, take the rest" and card.choices[:2] == ["Ork", "Goblin"]

    wound = (await ann.pick("Goblin", card, rolls=[8])).having("wounded for 4")
    assert wound.id == card.id and labelled(wound, "Lose HP", "Take Condition", "Name")
    await ann.click("Take Condition", wound)
    settled = (await ann.click("Don't dodge", rolls=[2])).having("Attacks on Nanoc")
    assert settled.id == card.id and not settled.controls
    assert "Mild" in settled.text and "Ork misses Nanoc" in settled.text


async def test_full_defense_dodges_everything_and_a_triumph_offers_a_counter(club, gm, ann):
    await club.fight("dt", "2 goblins")
    for goblin in ("goblin 1", "goblin 2"):
        await gm.slash("attack", actor=goblin, target="nanoc")
    counter = (await ann.click("Full Defense", rolls=[1, 2, 6, 3])).having("may counter")
    assert counter.buttons == ["Counter", "Pass"]
    struck = await ann.click("Counter", counter, rolls=[1, 2, 4])
    assert "counter attack" in struck.text
    assert "Mira's turn" in club.tracker().text


async def test_a_turn_ping_is_a_new_message_for_that_player_alone(club, gm, ann, ben):
    await club.fight()
    for mover, label, name, up_next in ((gm, "Next", "Nanoc", ann), (ann, "Pass", "Mira", ben)):
        newest = club.public()[-1].id
        await club.wait(minutes=2)
        moved = await mover.click(label)
        (card,) = [card for card in moved if card.id > newest and card.pings]
        assert f"{name}'s turn" in card.text
        assert (card.content, card.pings) == (f"<@{up_next.id}> it's your turn", [up_next.id])
        allowed = card.allowed_mentions
        assert (allowed.users, allowed.everyone, allowed.roles) == ({up_next.id}, False, set())


async def test_the_turn_card_shows_the_state_and_changes_weapon_in_place(club, ann):
    card = (await club.fight(first="players")).having("Party:")
    assert "Nanoc (11/11)" in card.text and "Goblin 3" in card.text
    assert card.buttons == ["Full Defense", "Pass"]
    assert (await ann.pick("dagger", card)).having("wields dagger").id == card.id
    hit = (await ann.pick("Goblin 1", rolls=[12])).having("Nanoc hits Goblin 1 for 3")
    assert hit.id == card.id and not hit.controls


async def test_a_prompt_answered_by_a_command_loses_its_buttons(club, gm, ann):
    await club.fight()
    card = (await gm.slash("attack", actor="goblin 1", target="nanoc")).having("Attacks on")
    await ann.slash("dodge", rolls=[15])
    assert not next(c for c in club.public() if c.id == card.id).controls


async def test_next_gives_open_prompts_their_defaults(club, gm):
    await club.fight(enemies="goblin")
    await gm.click("All attack")
    moved = await gm.slash("combat next", rolls=[8])
    assert "loses" in moved.public.text and "Nanoc's turn" in club.tracker().text


async def test_an_instinct_call_is_rolled_with_traits_and_a_behavior_is_picked(club, gm, ann, ben):
    await club.fight()
    await club.wait(minutes=2)
    called = await gm.slash("instinct", difficulty=15)
    for player, name in ((ann, "Nanoc"), (ben, "Mira")):
        card = called.having(f"{name}, roll an Instinct Check at Difficulty 15")
        assert card.buttons == ["Roll"] and card.pings == [player.id]
    await ben.pick("Acrobat")
    failed = (await ben.click("Roll", rolls=[5])).having("Mira fails")
    assert "+3 Acrobat" in failed.text and "Troubled" in failed.text
    assert failed.buttons == ["Fight", "Flight", "Freeze", "Fawn"]
    await ben.click("Fawn")

    await club.wait(minutes=2)
    worse = (await ann.slash("instinct", rolls=[1])).having("how does Nanoc react")
    assert worse.pings == [gm.id]
    refused(await ann.click("Fight", worse), "GM")
    await gm.click("Freeze", worse)
    assert "Fawn" in club.tracker().text and "Freeze" in club.tracker().text
    await gm.slash("combat end")
    assert "no longer under Stressed" in (await gm.click("Clear fear")).public.text


async def test_what_is_not_obvious_gets_a_private_picker(club, ann):
    await club.fight(first="players")
    picker = (await ann.slash("attack", modifier=2)).aside
    assert picker.choices == ["Goblin 1", "Goblin 2", "Goblin 3"]
    assert "hits Goblin 3 for 8" in (await ann.pick("Goblin 3", picker, rolls=[12])).public.text
    assert not any(card.choices for card in ann.screen.private)


async def test_pickers_page_past_25(club, gm, ann):
    await club.fight(enemies="30 goblins")
    pages = await gm.pages((await gm.click("More attackers")).aside)
    assert [len(page.choices) for page in pages] == [25, 5]
    await gm.pick("Goblin 30", pages[-1])
    assert "Goblin 30" in (await gm.pick("Mira")).having("Attacks on Mira").text
    await gm.slash("combat next", rolls=[15])
    pages = await ann.pages((await ann.click("More targets")).aside)
    assert "hits Goblin 30" in (await ann.pick("Goblin 30", pages[-1], rolls=[12])).public.text


async def test_status_brings_back_the_tracker_and_my_own_prompts(club, gm, ann, ben):
    await club.fight()
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    assert "Waiting for Ann" in (await ben.slash("combat status")).aside.text
    again = await ann.slash("combat status")
    assert not again.public
    dodged = await ann.click("Dodge", again.having("Attacks on Nanoc"), rolls=[15])
    assert "Nanoc dodges" in dodged.public.text


async def test_the_gm_acts_out_of_turn_as_a_marked_extra(club, gm):
    await club.fight(first="players")
    extra = await gm.slash("attack", actor="mira", target="goblin 1", rolls=[5])
    assert "extra" in extra.public.text and "Nanoc's turn" in club.tracker().text


async def test_the_other_commands_each_tell_the_table(club, gm, ann, ben):
    await club.fight(first="players")
    for person, command, options, words in [
        (ann, "roll", {"dice": "2d6+1"}, "Ann rolls **8**"),
        (ann, "character wield", {"weapon": "dagger"}, "wields dagger"),
        (ann, "fulldefense", {}, "Nanoc goes on Full Defense"),
        (ben, "pass", {}, "Mira passes"),
        (gm, "condition add", {"target": "party", "name": "Wet", "rounds": 2}, "Mira gains Wet"),
        (gm, "condition remove", {"target": "mira"}, "no longer under Wet"),
        (gm, "gm range", {"target": "goblin 1", "range": "far"}, "Goblin 1 is far"),
        (gm, "combat edit", {"target": "goblin 1", "name": "Boss"}, "is now called Boss"),
        (gm, "combat remove", {"target": "boss"}, "Boss is out of the fight"),
        (gm, "gm seat", {"target": "mira"}, "Seat order: Mira, Nanoc"),
        (gm, "hp", {"target": "mira", "amount": -3, "blow": True}, "wounded for 3"),
        (ben, "leave", {}, "Mira leaves"),
        (ben, "join", {}, "takes a seat · 8/11 HP"),
        (gm, "combat end", {}, "The fight is over"),
        (gm, "gm rest", {"hours": 2}, "10/11"),
        (gm, "gm scene", {}, "The scene ends"),
        (gm, "check", {"skill": "climbing", "difficulty": 12}, "roll a check of climbing"),
        (gm, "gm handover", {"user": ann.member, "co_gm": True}, "Ann joins as co-GM"),
    ]:
        shown = await person.slash(command, rolls=[3, 4] * (command == "roll"), **options)
        assert words in shown.public.text, command


async def test_an_open_cards_heading_follows_a_handover_and_an_erasure(club, gm, ann):
    await club.gather()
    await gm.slash("gm handover", user=ann.member)
    assert "run by Ann" in club.public().having("brewing").text
    await ann.click("Erase", (await ann.slash("forget")).aside)
    lobby = club.public().having("brewing").text
    assert "run by nobody" in lobby and "Ann" not in lobby


async def test_an_open_cards_heading_follows_a_rename(club, gm, ann):
    await club.fight()
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    await gm.slash("character edit", character="nanoc", name="Conan")
    assert "Attacks on Conan" in club.public().having("Attacks on").text
    await ann.click("Don't dodge", rolls=[15])
    await gm.slash("character edit", character="conan", name="Kull")
    assert "Attacks on Kull" in club.public().having("is wounded").text


async def test_an_erasure_leaves_other_peoples_headings_and_no_name_of_its_own(club, gm, ann, ben):
    await club.fight()
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    await ann.click("Don't dodge", rolls=[15])
    await ben.click("Erase", (await ben.slash("forget")).aside)
    assert "Attacks on Nanoc" in club.public().having("is wounded").text
    await gm.slash("combat end")
    lobby = (await gm.slash("combat start")).having("brewing")
    owner = club.person("Owner", manage_guild=True)
    await owner.click("Erase", (await owner.slash("forget", scope="server")).aside)
    assert "Gwen" not in next(card for card in club.public() if card.id == lobby.id).text
