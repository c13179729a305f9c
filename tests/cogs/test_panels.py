"""Private pickers, the choice of how to cast, and the panel of options."""

import re

from bot.combat import options
from bot.rulesets import RULESETS
from tests.cogs.club import refused


def values(card):
    return {option["value"] for option in card.options}


async def ask_for_a_spell(club):
    await club.gm.slash("combat start", enemies="2 goblins", first="players")
    await club.ann.slash(
        "character create", name="Ilse", stats="spell Bolt (enemy, damage 1); spell Fog"
    )
    await club.gm.slash("combat begin")
    return (await club.ann.slash("use")).aside


async def test_pickers_that_follow_one_another_share_no_value(club, ann):
    first = await ask_for_a_spell(club)
    second = (await ann.pick("Bolt", first)).aside
    assert second.id == first.id and "Goblin 1" in second.choices
    assert not values(first) & values(second)


async def test_a_picker_that_was_posted_with_bare_numbers_still_works(club, ann, monkeypatch):
    with monkeypatch.context() as released:
        released.setattr("bot.render.dialogs.pick_value", lambda draft, number: number)
        old = await ask_for_a_spell(club)
    assert values(old) == {"0", "1"}
    assert "cast Fog" in (await ann.pick("Fog", old)).aside.text


async def test_each_way_to_cast_is_a_button_with_its_chances(club, ann):
    asked = (await ann.pick("Fog", await ask_for_a_spell(club))).aside
    assert asked.text.startswith("How does Ilse cast Fog?") and not asked.choices
    for label, way in zip(asked.buttons, ("Safely", "Defile", "Desecrate"), strict=True):
        assert re.fullmatch(rf"{way}: \d+% success · \d+% Mishap", label)
        assert len(re.sub(r"\d+", "100", label)) <= 38
    assert "Desecrate" in (await ann.click("Desecrate", rolls=[12])).public.text


async def test_every_pick_on_the_panel_is_made_told_and_shown(gm, ruleset):
    await gm.slash("gm claim")
    await gm.slash("gm options", ruleset=ruleset)
    panel = (await gm.slash("gm options")).aside
    offered = {option["value"]: option["label"] for option in panel.options}
    for name, (_, *others) in options.choices(ruleset).items():
        assert {f"{name}={value}" for value in others} <= set(offered)
    assert "timer=1 day" in offered and list(offered)[-1].startswith("ruleset=")
    for setting, label in offered.items():
        shown = await gm.pick(label, panel)
        (redrawn,) = shown.private
        assert redrawn.id == panel.id and label in redrawn.text.replace("**", "")
        assert setting not in values(redrawn)
        assert label in shown.public.text.replace("**", "")
        panel = redrawn


async def test_the_panel_offers_no_other_game_while_that_would_be_refused(club, gm):
    other = RULESETS["dt"].title
    await club.fight(first="players")
    assert other not in (await gm.slash("gm options")).aside.choices
    await club.fell(die=20)
    await gm.slash("combat end")
    assert other not in (await gm.slash("gm options")).aside.choices
    await gm.slash("checkvitals")
    assert other in (await gm.slash("gm options")).aside.choices


async def test_only_a_gm_has_the_panels_controls(gm, ann):
    await gm.slash("gm claim")
    seen = (await ann.slash("gm options")).aside
    assert "in seat order" in seen.text and not seen.controls
    panel = (await gm.slash("gm options")).aside
    await gm.slash("gm handover", user=ann.member)
    refused(await gm.pick("Timer: 1 day", panel), "Only this table's GM")
