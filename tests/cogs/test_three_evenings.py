"""One campaign over a channel and two threads, with a restart and a restore between evenings."""

import hashlib

from bot.hosting.restoring import restore
from bot.store.backup import backup
from tests.cogs.club import HIT, fingerprint, refused
from tests.cogs.test_items import by_form, sheet


async def on_the_last_card(person, label, rolls=()):
    """Press a button on the last public message, and return the public text that this brings."""
    shown = await person.click(label, person.club.last(channel=person.channel), rolls=rolls)
    assert not shown.private
    return shown.public.text


async def award(gm, xp):
    await gm.click("Award XP", gm.club.last(channel=gm.channel))
    await gm.pick(f"{xp} XP")


async def in_the_channel(club):
    """A hired ally wins the fight, and the loot is shared."""
    gm, ann, ben = club.gm, club.ann, club.ben
    await club.gather("dt", "goblin")
    await gm.slash("gm options", less_deadly="on")
    await gm.slash("combat add", name="bear", side="party")
    await on_the_last_card(gm, "Begin")
    assert "Goblin is defeated" in await on_the_last_card(gm, "All attack")
    assert "Bear standing" in await on_the_last_card(gm, "End fight")
    await award(gm, 1)
    await gm.slash("gm give", target="Mira", item="Howl (summon 2 wolves, 1 a scene)")
    await by_form(ann, name="gold", amount="100")
    asked = await by_form(ann, "give", name="gold", amount="40")
    assert "Nanoc has 60 left, and Mira has 40" in asked.public.text
    await ben.slash("auto", stand_in=club.cat.member)


async def in_the_crypt(club, crypt):
    """Cat stands in for Ben and summons wolves. The evening ends with Nanoc under the cup."""
    gm, ann, cat = (it.at(crypt) for it in (club.gm, club.ann, club.cat))
    refused(await ann.slash("gm claim"), "has a GM")
    await gm.slash("combat start", enemies="ogre", first="players")
    await on_the_last_card(gm, "Bring the party")
    await on_the_last_card(gm, "Begin")
    assert "Bear" not in club.tracker(crypt).text
    await on_the_last_card(ann, "Attack", HIT["dt"])
    await cat.click("Use")
    assert "Mira summons **Wolves 1-2**" in (await cat.pick("Howl")).public.text
    fall = await gm.slash("hp", target="Nanoc", amount=-11, rolls=[4])
    await ann.submit(await ann.click("Last words"), words="The gold is Mira's.")
    return fingerprint(fall)


async def in_the_crypt_again(club, crypt, sealed):
    """The same die is still under the cup. Nanoc is dead, and Mira takes his gold."""
    gm, cat = club.gm.at(crypt), club.cat.at(crypt)
    assert "Wol" in club.tracker(crypt).text.partition("__Allies__")[2]
    await gm.slash("combat edit", target="ogre", state="fled")
    await on_the_last_card(gm, "End fight")
    verdict = await on_the_last_card(cat, "Check vitals")
    assert "Nanoc is dead" in verdict and "The gold is Mira's." in verdict
    proof = (await cat.click("Verify")).aside.text.split("`")[1]
    assert hashlib.sha256(proof.encode()).hexdigest() == sealed
    taken = await by_form(cat, character="Nanoc", name="gold", amount="all")
    assert "Mira has 100" in taken.public.text


async def in_the_tower(club, tower):
    """Ben is back, and XP from the channel reaches Mira in a second thread."""
    gm, ben = club.gm.at(tower), club.ben.at(tower)
    await gm.slash("combat start", enemies="goblin", first="players")
    await on_the_last_card(gm, "Bring the party")
    await on_the_last_card(gm, "Begin")
    assert "Allies" not in club.tracker(tower).text
    offer = (await ben.click("Attack", club.last(channel=tower))).aside
    await ben.click("Take back Mira", offer)
    refused(await club.cat.at(tower).click("Attack"), "isn't yours")
    assert "Goblin is defeated" in await on_the_last_card(ben, "Attack", (1, 2, 6))
    await on_the_last_card(gm, "End fight")
    await club.gm.slash("gm award", xp=2)
    await gm.click("Send the party back")


async def test_three_evenings(club, tmp_path):
    club.cat, crypt, tower = club.person("Cat"), club.thread(), club.thread()
    await in_the_channel(club)

    await club.restart()
    sealed = await in_the_crypt(club, crypt)

    saved = backup(club.settings.database, tmp_path / "saved.db")
    await club.ben.click("Erase", (await club.ben.slash("forget")).aside)
    await club.env.bot.close_database()
    restore(club.settings, saved)
    await club.restart()

    await in_the_crypt_again(club, crypt, sealed)
    await in_the_tower(club, tower)
    mira = (await sheet(club.ben)).text
    assert "gold x100" in mira and "**XP:** 3" in mira
    assert "Nanoc" in (await club.ann.slash("graveyard")).aside.text
