"""Record a channel and its threads as a release left them: `python make_threads.py REVISION`.

Run it from a checkout of that release (5658607 for 0001, 600b749 for 0002), with that checkout as
PYTHONPATH. The key that it records seals nothing real.
"""

import asyncio
import base64
import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from simcord import ChannelHandle

from tests.cogs.club import Club, open_club

STATS = "Level 1 - HP 11; mace"


async def record(folder):
    async with open_club(folder) as first:
        # Ids follow the clock, so this club's are apart from those of any club that is just opened.
        await first.wait(minutes=1)
        club = Club(first.env, first.settings, first.dice)
        gm, ann, ben = club.gm, club.ann, club.ben
        made = [club.env.backend.create_thread(club.channel.id, "thread", gm.id) for _ in range(3)]
        bens, vacant, sealed = (ChannelHandle(club.env, club.guild, it) for it in made)
        await club.env.settle()
        await gm.slash("gm claim")
        await gm.slash("gm options", less_deadly="on", timer="1d")

        await ben.at(bens).slash("combat start", enemies="goblin")
        await ben.at(bens).slash("gm options", turn_order="free")
        await ann.at(bens).slash("character create", name="Kull", stats=STATS)
        await ben.at(bens).slash("hp", target="Kull", amount=-11, rolls=[17])

        await ann.at(vacant).slash("character create", name="Nanoc", stats=STATS)

        await ben.at(sealed).slash("character create", name="Mira", stats=STATS)
        await ben.at(sealed).slash("hp", target="Mira", amount=-11, rolls=[3])
    with closing(sqlite3.connect(folder / "deathcup.db")) as database:
        database.execute("VACUUM INTO ?", [str(folder / "copy")])
    files = {"deathcup.db": folder / "copy", "seal.key": folder / "seal.key"}
    return {
        "guild": club.guild.id,
        "people": [person.id for person in (gm, ann, ben)],
        "threads": [it.id for it in made],
        "files": {name: base64.b64encode(it.read_bytes()).decode() for name, it in files.items()},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        recorded = json.dumps(asyncio.run(record(Path(folder))))
    Path(__file__).with_name(f"{sys.argv[1]}.json.gz").write_bytes(gzip.compress(recorded.encode()))
