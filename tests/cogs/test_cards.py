"""Prompts as cards: their buttons, who is pinged, and what is edited in place."""

from tests.cogs.club import refused


async def test_the_lobby_offers_join_add_enemy_and_begin_when_they_fit(club, gm, ann):
    opened = await gm.slash("combat start")
    lobby = opened.having("A fight is brewing")
    assert lobby.buttons == ["Join", "Add enemy", "GM"] and "then Gwen begins it" in lobby.text
    await ann.slash("join", character="fighter")
    await gm.slash("combat add", name="goblin")
    assert club.last("GM").buttons == ["Join", "Begin", "GM"]
    assert "Add enemy" in (await gm.panel()).buttons


async def test_the_attacks_on_one_character_are_one_card_edited_as_they_resolve(club, gm, ann):
    await club.fight(enemies="goblin, ork")
    card = (await gm.slash("attack", actor="goblin", target="nanoc")).having("← Goblin")
    assert card.buttons[:3] == ["Dodge", "Full Defense", "Don't dodge"]
    await gm.slash("attack", actor="ork", target="nanoc")
    (card,) = [c for c in club.public() if "Dodge" in c.buttons]
    assert "**Nanoc** 11/11 ← Ork" in card.text and "against your worst attack" in card.text
    more = await ann.more()
    assert more.choices[:2] == ["Ork", "Goblin"]

    wound = (await ann.pick("Goblin", more, rolls=[8])).public.having("lose 4 HP")
    assert wound.buttons[:2] == ["Lose HP (4)", "Take Condition"]
    assert [it.id for it in club.public() if it.controls and not it.pinned] == [wound.id]
    await ann.click("Take Condition", wound)
    settled = (await ann.click("Don't dodge", rolls=[2])).having("Ork misses")
    assert settled.id == wound.id and "Mild" in settled.text
    assert not settled.controls and "Nanoc's turn" in club.last().headline


async def test_full_defense_dodges_everything_and_a_triumph_offers_a_counter(club, gm, ann):
    await club.fight("dt", "2 goblins")
    for goblin in ("goblin 1", "goblin 2"):
        await gm.slash("attack", actor=goblin, target="nanoc")
    counter = (await ann.click("Full Defense", rolls=[1, 2, 6, 3])).having("may counter")
    assert counter.buttons == ["Counter", "Pass", "More", "GM"]
    struck = await ann.click("Counter", counter, rolls=[1, 2, 4])
    assert "counter attack" in struck.text
    assert "Mira's turn" in club.tracker().text


async def test_a_turn_ping_is_a_new_message_for_that_player_alone(club, gm, ann, ben):
    await club.fight()
    for mover, label, name, up_next in ((gm, "Next", "Nanoc", ann), (ann, "Pass", "Mira", ben)):
        newest = club.public()[-1].id
        await club.wait(minutes=2)
        moved = await mover.click(label, await (gm.panel() if mover is gm else mover.more()))
        (card,) = [card for card in moved if card.id > newest and card.pings]
        assert card.content == f"<@{up_next.id}> ⚔️ **{name}'s turn** · 11/11 · round 1"
        assert card.pings == [up_next.id]
        allowed = card.allowed_mentions
        assert (allowed.users, allowed.everyone, allowed.roles) == ({up_next.id}, False, set())


async def test_the_turn_card_shows_the_state_and_changes_weapon_in_place(club, ann):
    await club.fight(first="players")
    card = club.last()
    assert "Nanoc's turn** · 11/11" in card.headline
    assert "Goblins ×3" in card.text and "Mira 11/11" in card.text
    assert card.buttons == ["Attack Goblin 1 · 55%", "Use", "More", "GM"]
    more = await ann.more()
    assert more.buttons[:2] == ["Full Defense", "Pass"]
    card = (await ann.pick("dagger", more)).having("wields dagger")
    assert [it.id for it in club.public() if "Nanoc's turn" in it.text and not it.pinned] == [
        card.id
    ]
    hit = (await ann.pick("Goblin 1", rolls=[12])).having("Nanoc hits Goblin 1 for 3")
    assert hit.id == card.id and not hit.controls


async def test_a_prompt_answered_by_a_command_loses_its_buttons(club, gm, ann):
    await club.fight()
    card = (await gm.slash("attack", actor="goblin 1", target="nanoc")).having("← Goblin 1")
    assert "Dodge" in card.buttons
    await ann.slash("dodge", rolls=[15])
    assert not any("Dodge" in card.buttons for card in club.public())


async def test_next_gives_open_prompts_their_defaults(club, gm):
    await club.fight(enemies="goblin")
    await gm.click("All attack")
    moved = await gm.slash("combat next", rolls=[8])
    assert "**Nanoc takes 4** → 7/11" in moved.public.text and "Nanoc's turn" in club.tracker().text


async def test_an_instinct_call_is_rolled_with_traits_and_a_behavior_is_picked(club, gm, ann, ben):
    await club.fight()
    await club.wait(minutes=2)
    called = await gm.slash("instinct", difficulty=15)
    card = called.having("**Nanoc** 11/11, **Mira** 11/11: roll an Instinct Check at Difficulty 15")
    assert card.buttons[0] == "Roll" and sorted(card.pings) == [ann.id, ben.id]
    await ben.pick("Acrobat", await ben.more())
    failed = (await ben.click("Roll", club.last(), rolls=[5])).having("Mira fails")
    assert "+3 Acrobat" in failed.text and "Troubled" in failed.text
    assert failed.buttons[:5] == ["Roll", "Fight", "Flight", "Freeze", "Fawn"]
    await ben.click("Fawn")

    await club.wait(minutes=2)
    worse = (await ann.slash("instinct", rolls=[1])).having("choose a reaction for **Nanoc")
    assert worse.pings == [gm.id]
    refused(await ann.click("Fight", worse), "GM")
    await gm.click("Freeze", worse)
    assert "Fawn" in club.tracker().text and "Freeze" in club.tracker().text
    await gm.slash("combat end")
    assert "Stressed ends for Nanoc" in (await gm.click("Clear fear")).public.text


async def test_what_is_not_obvious_gets_a_private_picker(club, ann):
    await club.fight(first="players")
    picker = (await ann.slash("attack", modifier=2)).aside
    assert picker.choices == ["Goblin 1", "Goblin 2", "Goblin 3"]
    assert "hits Goblin 3 for 8" in (await ann.pick("Goblin 3", picker, rolls=[12])).public.text
    assert not any(card.choices for card in ann.screen.private)


async def test_pickers_page_past_25(club, gm, ann):
    await club.fight(enemies="30 goblins")
    pages = await gm.pages((await gm.click("More attackers", await gm.panel())).aside)
    assert [len(page.choices) for page in pages] == [25, 5]
    await gm.pick("Goblin 30", pages[-1])
    assert "**Mira** 11/11 ← Goblin 30" in (await gm.pick("Mira")).public.text
    await gm.slash("combat next", rolls=[15])
    pages = await ann.pages((await ann.click("More targets", await ann.more())).aside)
    assert "hits Goblin 30" in (await ann.pick("Goblin 30", pages[-1], rolls=[12])).public.text


async def test_status_brings_back_the_tracker_and_my_own_prompts(club, gm, ann, ben):
    await club.fight()
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    assert "Waiting for Ann" in (await ben.slash("combat status")).aside.text
    again = await ann.slash("combat status")
    assert not again.public
    dodged = await ann.click("Dodge", again.having("**Nanoc** 11/11 ← Goblin 1"), rolls=[15])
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
        (
            gm,
            "condition add",
            {"target": "party", "name": "Wet", "rounds": 2},
            "Mira each gain Wet",
        ),
        (gm, "condition remove", {"target": "mira"}, "Wet ends for Mira"),
        (gm, "gm range", {"target": "goblin 1", "range": "far"}, "Goblin 1 is far"),
        (gm, "combat edit", {"target": "goblin 1", "name": "Boss"}, "is now called Boss"),
        (gm, "combat remove", {"target": "boss"}, "Boss is out of the fight"),
        (gm, "gm seat", {"target": "mira"}, "Seat order: Mira, Nanoc"),
        (gm, "hp", {"target": "mira", "amount": -3, "blow": True}, "**Mira** 11/11: lose 3 HP"),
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


async def test_an_open_card_follows_a_handover_and_an_erasure(club, gm, ann):
    await club.gather()
    await gm.slash("gm handover", user=ann.member)
    assert "then Ann begins it" in club.public().having("brewing").text
    await ann.click("Erase", (await ann.slash("forget")).aside)
    lobby = club.public().having("brewing").text
    assert "then the GM begins it" in lobby and "Ann" not in lobby


async def test_an_open_card_follows_a_rename(club, gm, ann):
    await club.fight()
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    await gm.slash("character edit", character="nanoc", name="Conan")
    assert "**Conan** 11/11 ←" in club.last("GM").text
    await ann.click("Don't dodge", rolls=[15])
    await gm.slash("character edit", character="conan", name="Kull")
    assert "**Kull** 11/11: lose" in club.last("GM").text


async def test_an_erasure_leaves_other_peoples_questions_and_no_name_of_its_own(club, gm, ann, ben):
    await club.fight()
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    await ann.click("Don't dodge", rolls=[15])
    await ben.click("Erase", (await ben.slash("forget")).aside)
    assert "**Nanoc** 11/11: lose" in club.last("GM").text and "Mira" not in club.last("GM").text
    await gm.slash("combat end")
    lobby = (await gm.slash("combat start")).having("brewing")
    assert "Gwen" in lobby.text
    owner = club.person("Owner", manage_guild=True)
    await owner.click("Erase", (await owner.slash("forget", scope="server")).aside)
    assert not [card for card in club.public() if card.id >= lobby.id and "Gwen" in card.text]
