"""Record a channel in the middle of a fight, as the release with revision 0002 left it.

Run it from a checkout of that release (600b749), with that checkout as PYTHONPATH. The key that it
records seals nothing real.
"""

import asyncio
import base64
import gzip
import json
import tempfile
from pathlib import Path

from bot.store.backup import backup
from tests.cogs.club import Club, open_club

FIELDS = ("id", "content", "embeds", "components", "pinned", "ping_user_ids")


async def record(folder):
    async with open_club(folder) as first:
        # Ids follow the clock, so this club's are apart from those of any club that is just opened.
        await first.wait(minutes=1)
        club = Club(first.env, first.settings, first.dice)
        gm, cy = club.gm, club.person("Cy")
        await club.gather(enemies="3 goblins")
        await cy.slash("character create", name="Kull", stats="Level 1 - HP 11; mace")
        await gm.slash("combat begin")
        await club.fell("Kull", die=17)
        await club.wait(minutes=2)
        await gm.slash("attack", actor="goblin 1", target="nanoc")
        await gm.slash("attack", actor="goblin 2", target="mira")
        public = [it for it in club.messages(club.channel) if not it.is_ephemeral]
        messages = [{field: getattr(it, field) for field in FIELDS} for it in public]
    backup(club.settings.database, folder / "copy")
    files = {"deathcup.db": folder / "copy", "seal.key": folder / "seal.key"}
    return {
        "guild": club.guild.id,
        "people": [person.id for person in (gm, club.ann, club.ben, cy)],
        "messages": messages,
        "files": {name: base64.b64encode(it.read_bytes()).decode() for name, it in files.items()},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        recorded = json.dumps(asyncio.run(record(Path(folder))))
    Path(__file__).with_name("channel.json.gz").write_bytes(gzip.compress(recorded.encode()))
