from tests.cogs.club import fingerprint, refused


async def test_undo_shows_the_step_first_and_takes_it_back_in_public(club, gm, ann):
    await club.fight(first="players")
    before = club.tracker().text
    await ann.pick("Goblin 1", rolls=[12])
    assert "Nanoc hits Goblin 1" in (await gm.slash("undo")).aside.text
    assert "Nothing was changed" in (await gm.click("Cancel")).aside.text

    undone = await gm.undo()
    assert "Nanoc hits Goblin 1" in undone.public.having("takes back").text
    assert club.tracker().text == before
    (turn,) = [card for card in club.public() if card.choices]
    assert "Nanoc's turn" in turn.text
    assert "misses" in (await ann.pick("Goblin 1", turn, rolls=[5])).text


async def test_undo_goes_back_more_than_20_steps_across_a_restart(club, gm):
    await club.fight()
    states = []
    for step in range(22):
        states.append(club.tracker().text)
        if step % 3:
            await gm.slash("combat next")
        else:
            await gm.slash("hp", target="nanoc", amount=-1)
    await club.restart()
    for state in reversed(states):
        await gm.undo()
        assert club.tracker().text == state


async def test_an_undo_button_is_for_the_step_it_showed(club, gm):
    await club.fight()
    offer = (await gm.slash("undo")).aside
    await gm.slash("combat next")
    refused(await gm.click("Undo", offer), "no longer the last step", "/undo")


async def test_undoing_a_fall_discards_the_die(club, gm):
    await club.fight()
    await club.fell(die=17)
    undone = await gm.undo()
    assert "die is discarded" in undone.public.text and "(17)" not in undone.text
    assert not any("Check vitals" in card.buttons for card in club.public())


async def test_undoing_a_check_puts_the_same_die_back(club, gm):
    await club.fight()
    posted = fingerprint(await club.fell(die=17))
    await gm.slash("checkvitals")
    undone = await gm.undo()
    assert "same die" in undone.public.text and posted in undone.having("is down").text
    assert "d20 (17)" in (await gm.click("Check vitals")).public.text


async def test_undoing_a_secret_step_keeps_the_secret(club, gm):
    await club.fight()
    await gm.slash("combat add", name="wraith", hidden=True)
    assert "secret step is taken back" in (await gm.undo()).aside.text
    assert "Wraith" not in club.public().text


async def test_undo_never_changes_who_is_gm(club, gm, ann):
    await club.fight()
    await gm.slash("gm handover", user=ann.member)
    await ann.undo()
    refused(await gm.slash("undo"), "GM")


async def test_undo_never_reaches_across_a_move(club, gm, ann):
    await club.fight()
    await gm.slash("combat end")
    other = club.guild.create_text_channel("other")
    await gm.at(other).slash("combat start")
    await ann.at(other).slash("join")
    refused(await gm.slash("undo"), "nothing to undo")
    refused(await gm.at(other).slash("undo"), "nothing to undo")


async def test_undo_never_reaches_across_an_erasure(club, gm, ann):
    await club.fight()
    await ann.click("Erase", (await ann.slash("forget")).aside)
    refused(await gm.slash("undo"), "nothing to undo")
    assert "Nanoc" not in club.tracker().text
