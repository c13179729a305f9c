"""Bare cups that differ only in their dice must cause the same requests to Discord."""

import hashlib
import re

import pytest

from tests.cogs.club import open_club
from tests.cogs.test_secrecy import all_a_player_can_find, without_chance
from tests.lengths import long

# By the third save one is dead, one stable and one dying. Their later saves count for nothing.
SERIES = {
    "dead": (1, 9, 20, 20, 1, 15, 20),
    "stable": (10, 19, 12, 20, 1, 1, 20),
    "dying": (10, 9, 19, 2, 10, 20, 3),
}


async def sent(folder, play, dice):
    """Return every request of the bot's, in order, with each file's digest and what Ben finds."""
    async with open_club(folder) as club:
        await club.gm.slash("gm claim")
        start = len(club.env.http_requests)
        pictures = [hashlib.sha256(it).hexdigest()[:9] async for it in play(club, dice)]
        # The name is Ben's, so nothing that he tries lifts the cup.
        found = await all_a_player_can_find(club, club.ben)
        requests = [
            f"{it.method} {len(it.path.split('/'))} {it.json}"
            for it in club.env.http_requests[start:]
        ]
        # Undo's button holds a checksum of the step, which has random ids in it.
        said = re.sub(r"check=\d+", "", "\n".join([*pictures, *found, *requests]))
        return without_chance(said).splitlines()


@pytest.mark.parametrize("saves", [4, long(7)])
async def test_a_series_never_tells(tmp_path, saves):
    async def play(club, faces):
        await club.ben.slash("cup seal", name="Ilse", rule="5e")
        for face in faces[:saves]:
            await club.ben.click("Next save", rolls=[face])
            yield club.last().files["cup.jpg"]
        await club.gm.click("Hit")
        await club.gm.undo()
        yield club.last().files["cup.jpg"]

    dead, stable, dying = [await sent(tmp_path / it, play, SERIES[it]) for it in SERIES]
    assert any(f"save {saves} is sealed" in line for line in dead)
    assert dead == stable == dying


@pytest.mark.long
async def test_nor_does_one_roll_in_a_fights_log_or_when_only_the_gm_has_read_it(tmp_path):
    async def play(club, faces):
        await club.gm.slash("gm options", vitals="gm")
        await club.fight()
        await club.ben.slash("cup seal", name="Ilse", rule="2d6: 2-5 dead; 6+ ok", rolls=faces)
        yield club.public().having("is down").files["cup.jpg"]
        await club.ann.slash("checkvitals")

    dead, alive = [await sent(tmp_path / str(it), play, it) for it in ((1, 1), (6, 6))]
    assert any("waits for the GM" in line for line in dead)
    assert dead == alive
