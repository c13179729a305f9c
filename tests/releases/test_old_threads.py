"""The threads that a release stored open and play on: see threads/make_threads.py."""

import base64
import gzip
import itertools
import json
from pathlib import Path
from unittest.mock import patch

import pytest

from bot.client import create_bot
from tests.cogs.club import Club, open_club, refused
from tests.cogs.conftest import brisk_simcord, no_invalid_message, patient_bot  # noqa: F401
from tests.cogs.test_threads import options, xp
from tests.releases.keep import RELEASED


@pytest.fixture(params=sorted(RELEASED))
async def club(request, tmp_path):
    kept = Path(__file__).parent / f"threads/{request.param}.json.gz"
    left = json.loads(gzip.decompress(kept.read_bytes()))
    async with open_club(tmp_path) as opened:
        env = opened.env
        await opened.wait(minutes=10)
        with patch.object(env.backend, "snowflake", itertools.count(left["guild"]).__next__):
            club = Club(env, opened.settings, opened.dice)
        with patch.object(env.backend, "snowflake", itertools.count(left["threads"][0]).__next__):
            club.bens, club.vacant, club.sealed = made = [club.thread() for _ in range(3)]
        assert [it.id for it in made] == left["threads"]
        assert [club.gm.id, club.ann.id, club.ben.id] == left["people"]
        await env.settle()
        await env.bot.close_database()
        for file in tmp_path.glob("deathcup.db*"):
            file.unlink()
        for name, data in left["files"].items():
            (tmp_path / name).write_bytes(base64.b64decode(data))
        await env.restart_bot(create_bot(club.settings, club.dice))
        yield club


async def test_a_thread_with_a_gm_keeps_all_that_it_has(club):
    gm, ben = club.gm.at(club.bens), club.ben.at(club.bens)
    shown = await options(ben)
    assert (shown["turn_order"], shown["less_deadly"], shown["timer"]) == ("free", "off", "off")
    refused(await gm.slash("gm peek"), "Only this table's GM")
    assert "17" in (await ben.slash("checkvitals")).public.text
    await club.ann.at(club.vacant).slash("combat status")
    await club.gm.slash("gm award", xp=2)
    assert await xp(club, club.bens) == {"Kull": 0}


async def test_a_thread_without_a_gm_follows_its_channel(club):
    gm, ann = club.gm.at(club.vacant), club.ann.at(club.vacant)
    refused(await ann.slash("gm claim"), "has a GM")
    assert (await options(ann))["less_deadly"] == "on"
    await gm.slash("combat start", enemies="goblin")
    assert "Round 1" in (await gm.click("Begin")).public.text
    assert "1 character in threads" in (await club.gm.slash("gm award", xp=2)).public.text
    assert await xp(club, club.vacant) == {"Nanoc": 2}


async def test_a_sealed_die_in_a_thread_without_a_gm_stays_from_everyone(club):
    gm, ann = club.gm.at(club.sealed), club.ann.at(club.sealed)
    refused(await gm.slash("gm peek"), "has none")
    refused(await ann.slash("gm claim"), "Manage Channels")
    await ann.slash("join", character="Nanoc")
    assert "Mira is dead" in (await ann.slash("checkvitals")).public.text
    refused(await ann.slash("gm claim"), "has a GM")
    assert "Mira" in (await club.gm.slash("graveyard")).aside.text
