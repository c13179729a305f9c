from tests.cogs.club import refused


async def test_an_enemys_check_shows_players_its_outcome_and_no_number(club):
    gm, ann = club.gm, club.ann
    await club.fight(first="players")
    await gm.slash("combat add", name="Spy", stats="Level 7; Hiding (+3); Occult (+41) all")
    assert {"Nanoc", "Spy"} <= set(await gm.suggestions("check", "target"))
    assert "Hiding" in await gm.suggestions("check", "skill", target="Spy")
    assert "Spy" not in await ann.suggestions("check", "target")
    assert "Occult" not in await ann.suggestions("check", "skill", target="Spy")

    shown = await gm.slash("check", skill="Hiding", target="spy", difficulty=4321, rolls=[9])
    assert "= 60 vs 4321" in shown.private.text
    told = shown.public.having("Spy, Hiding: failure")
    assert not told.answers_a_command
    log = (await ann.slash("combat log")).aside.whole()
    assert not any(it in told.whole() + log for it in ("Occult", "vs 4321"))

    shown = await gm.slash("instinct", target="goblins", difficulty=18, rolls=[5, 6, 7])
    assert shown.public.text.count("Instinct Check") == 1


async def test_a_hidden_enemys_check_posts_nothing(club):
    await club.fight(first="players")
    await club.gm.slash("combat add", name="Spy", stats="Level 2", hidden=True)
    shown = await club.gm.slash("instinct", target="Spy", difficulty=18, rolls=[5])
    assert "Spy gains Troubled" in shown.aside.text


async def test_double_trouble_refuses_it(club):
    await club.fight("dt", first="players")
    assert list(await club.gm.suggestions("check", "target")) == ["Nanoc", "Mira"]
    refused(
        await club.gm.slash("check", skill="Stealth", target="goblin 1"), "only characters roll"
    )
