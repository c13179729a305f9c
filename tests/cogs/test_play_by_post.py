"""Free turn order, the timer and standing answers."""


async def test_in_free_order_one_card_gives_everyone_their_turn(club, gm, ann, ben):
    await club.fight()
    await gm.slash("gm options", turn_order="free")
    await club.wait(minutes=2)
    turns = (await gm.click("Next", await gm.panel())).having("the party's turn")
    assert sorted(turns.pings) == [ann.id, ben.id]
    assert "**Nanoc** 11/11" in turns.text and "**Mira** 11/11" in turns.text
    assert "Mira passes" in (await ben.click("Pass", await ben.more())).public.text
    assert "Round 2" in (await ann.click("Pass", await ann.more())).public.text


async def test_there_is_no_timer_unless_one_is_set(club):
    await club.fight(first="players")
    assert not await club.wait(minutes=3 * 24 * 60)


async def test_the_timer_nudges_at_half_time_and_then_answers_across_restarts(club, gm, ann, ben):
    await club.fight(first="players")
    await gm.slash("gm options", timer="1h")
    assert not await club.wait(minutes=29)
    await club.restart()
    nudge = (await club.wait(minutes=2)).having("the table is waiting")
    assert nudge.pings == [ann.id] and "I'll answer and pass for you <t:" in nudge.text
    await club.restart()
    assert not await club.wait(minutes=25)
    late = await club.wait(minutes=6)
    assert "Nanoc passes" in late.text and "Time is up for Ann" in late.text
    assert [card.pings for card in late if card.choices] == [[ben.id]]


async def test_a_silent_player_costs_one_deadline_a_round(club, gm):
    await club.fight(enemies="goblin")
    await gm.slash("gm options", timer="10m")
    await gm.slash("attack", target="nanoc")
    club.dice.add(8)
    late = await club.wait(minutes=11)
    assert "**Nanoc takes 4** → 7/11" in late.text and "Nanoc passes" in late.text
    assert "Mira's turn" in club.tracker().text


async def test_a_fight_that_everyone_has_left_stops(club, gm):
    await club.fight(first="players")
    await gm.slash("gm options", timer="10m")
    await club.wait(minutes=60)
    assert "Round 2 · the GM's turn" in club.tracker().text
    assert not await club.wait(minutes=3 * 24 * 60)


async def test_standing_answers_need_no_prompt(club, gm, ann):
    await club.fight()
    await ann.slash("auto", dodge="always", wound="hp")
    assert "Dodge: always" in (await ann.slash("auto")).aside.text
    attacked = await gm.slash("attack", actor="goblin 1", target="nanoc", rolls=[8])
    assert "**Nanoc takes 4** → 7/11" in attacked.public.text
    assert not any(ann.id in card.pings for card in attacked)


async def test_a_character_who_is_away_is_passed_by(club, gm, ben):
    await club.fight(enemies="2 goblins")
    await gm.slash("auto", target="nanoc", away=True)
    assert "away" in club.tracker().text
    await gm.click("All attack")
    assert "**Mira** 11/11 ← 2 Goblins" in club.last().text and "Nanoc" not in club.last().text
    await ben.click("Dodge", rolls=[15, 2])
    assert "Mira's turn" in club.tracker().text
