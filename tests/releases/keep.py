"""Keep a database made by this release: `python -m tests.releases.keep`.

It goes in a folder named for the newest revision. A folder that has been released is never changed.
"""

import asyncio
import json
import shutil
import tempfile
from pathlib import Path

from bot.store.backup import backup
from tests.cogs.club import DODGE, HIT, fingerprint, open_club
from tests.releases.formats import KEPT, RELEASED, head, shape

DIE = 17


async def play(club, ruleset):
    """Into round 2: Nanoc under the cup, an attack waiting on Mira, and a picker open."""
    gm, ann, ben = club.gm, club.ann, club.ben
    await gm.slash("gm claim")
    await gm.slash("gm options", ruleset=ruleset, timer="1d", less_deadly="on")
    await gm.slash("bestiary save", name="Lurker", stats="HP 9")
    await club.fight(ruleset)
    await gm.slash("combat add", name="Lurker", hidden=True)
    await gm.slash("attack", actor="goblin 1", target="nanoc")
    await ann.click("Dodge", rolls=DODGE[ruleset])
    await gm.slash("combat next")
    await ann.slash("attack", target="goblin 1", rolls=HIT[ruleset])
    await ben.slash("pass")
    await gm.slash("condition add", target="mira", name="Dazed", rounds=3)
    await ben.slash("roll", dice="d20", secret=True, rolls=[4])
    fall = await club.fell(die=DIE, hp=-2)
    attacks = await gm.slash("attack", actor="goblin 2", target="mira")
    picker = await gm.slash("gm range", target="goblin 3")
    export = (await ann.slash("character export")).aside.files["characters.json"]
    return {
        "ruleset": ruleset,
        "guild": club.guild.id,
        "channel": club.channel.id,
        "gm": gm.id,
        "ben": ben.id,
        "die": DIE,
        "fingerprint": fingerprint(fall.having("is down")),
        "check vitals": fall.having("is down").controls[0]["custom_id"],
        "dodge": attacks.having("**Mira** 11/11 ←").controls[0]["custom_id"],
        "picker": picker.aside.controls[0]["custom_id"],
        "export": export.decode(),
    }


async def main():
    assert head() not in RELEASED, "Add a revision first."
    kept = KEPT / head()
    shutil.rmtree(kept, ignore_errors=True)
    kept.mkdir()
    (kept / "shape.json").write_text(json.dumps(shape(), indent=1, sort_keys=True) + "\n")
    for ruleset in HIT:
        (kept / ruleset).mkdir()
        with tempfile.TemporaryDirectory() as folder:
            async with open_club(Path(folder)) as club:
                facts = await play(club, ruleset)
            backup(club.settings.database, kept / ruleset / "deathcup.db")
            shutil.copyfile(Path(folder, "seal.key"), kept / ruleset / "seal.key")
        (kept / ruleset / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    asyncio.run(main())
