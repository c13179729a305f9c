"""Mentions, server emoji and mobs, as they are typed into commands."""

from types import SimpleNamespace

from bot.combat.actions import Say
from bot.combat.table import Table
from bot.handlers import mentions

EMOJI = "<a:big_axe:123456789012345678>"


async def test_mentions_in_a_line_become_names(club):
    await club.fight()
    shown = await club.ann.slash("say", text=f"<@!{club.ben.id}> <@77> <@&77> <#77> {EMOJI} *x*")
    assert rf"\@Ben \@someone \@role \#channel {EMOJI} \*x\*" in shown.text
    assert not any(card.pings for card in shown)


async def test_labels_and_names_hold_words(club):
    await club.fight()
    rolled = await club.ann.slash("roll", dice=f"d6 for <@{club.ben.id}> {EMOJI}", rolls=[3])
    assert "for @Ben :big_axe:" in rolled.text.replace("\\", "")
    await club.gm.slash("combat edit", target="Goblin 1", name=f"Bane of <@{club.ann.id}>")
    assert "Bane of @someone" in await club.gm.suggestions("hp", "target")


async def test_discord_names_those_whom_the_table_does_not_know():
    async def look():
        return SimpleNamespace(table=Table(ruleset="froth"))

    resolved = {
        "users": {"1": {"username": "cat"}, "2": {"username": "dan", "global_name": "Dan"}},
        "members": {"1": {"nick": "Kit"}},
        "roles": {"3": {"name": "Heroes"}},
        "channels": {"4": {"name": "inn"}},
    }
    ctx = SimpleNamespace(look=look, interaction=SimpleNamespace(data={"resolved": resolved}))
    said = await mentions.in_words(ctx, Say(text="<@1> <@2> <@&3> <#4>", actor="<@1>"))
    assert said == Say(text="@Kit @Dan @Heroes #inn", actor="<@1>")


async def test_autocomplete_offers_mobs_and_keeps_a_range(club):
    await club.fight()
    await club.gm.slash("combat add", name="Wolf", count=2, hidden=True)
    offered = await club.ann.suggestions("attack", "target")
    assert "Goblins" in offered and "Wolves" not in offered
    assert "Wolves" in await club.gm.suggestions("gm reveal", "target")
    for typed in ("goblin 2-3", "Goblins 1, 3", "Mira, goblins 1-2"):
        assert next(iter(await club.gm.suggestions("hp", "target", typed))) == typed


async def test_a_player_with_one_attack_picks_from_the_mob(club):
    await club.fight(enemies="3 goblins, ork", first="players")
    asked = await club.ann.slash("attack", target="goblin 2-3")
    assert asked.aside.choices == ["Goblin 2", "Goblin 3"]


async def test_the_log_spells_emoji_and_forgets_a_mention(club):
    await club.fight()
    await club.ann.slash("say", text=f"Ben Nevis, <@{club.ben.id}>! {EMOJI}")
    await club.ben.click("Erase", (await club.ben.slash("forget")).aside)
    files = (await club.ann.slash("combat log")).aside.files
    for name in ("fight.md", "fight.html"):
        assert "Ben Nevis, Someone! :big_axe:" in files[name].decode().replace("\\", "")
