"""What any release stored, posted or exported still works. The keys here seal nothing real."""

import hashlib
import json
import shutil

import msgspec
import pytest
from sqlalchemy import delete

from bot import transfer
from bot.combat import actions, events
from bot.combat.types import Caller
from bot.combat.views.table_view import view, viewer
from bot.delivery.layout import PostedMessages
from bot.render.dialogs import Draft
from bot.render.log import log
from bot.render.prompts import by_card
from bot.request import RawRequest
from bot.service import erasure, startup
from bot.service.tables import Origin, Tables
from bot.settings import Settings
from bot.store.database import Database
from bot.store.schema import boards
from bot.store.store import Place, Store
from tests.cogs.club import DODGE
from tests.dice import Script
from tests.releases.formats import KEPT, RELEASED, changes, head, shape, without_names
from tests.service.playing import dump

DATABASES = sorted(file.parent for file in KEPT.glob("*/*/deathcup.db"))
KEEP = "python -m tests.releases.keep"


def test_stored_json_changes_only_with_a_new_revision():
    pinned = json.loads((KEPT / head() / "shape.json").read_text())
    now = shape()
    if without_names(now) != without_names(pinned):
        advice = f"Revision {head()} is unreleased, so it needs no new one. Run: {KEEP}"
        if head() in RELEASED:
            advice = f"Revision {head()} is released. Add a new one, and then run: {KEEP}"
        pytest.fail(
            "\n".join(["Stored JSON has changed:", *changes(pinned, now), advice]), pytrace=False
        )
    assert KEPT / head() / "froth" in DATABASES


def test_a_change_of_shape_is_listed_by_its_fields():
    old = {"types": {"Wound": {"properties": {"damage": {"default": 0}, "who": {}}}}}
    new = {"types": {"Wound": {"properties": {"damage": {"default": 1}, "drain": {}}}}}
    assert list(changes(old, new)) == [
        "changed Wound.damage.default from 0 to 1",
        "added Wound.drain",
        "removed Wound.who",
    ]


class Campaign:
    def __init__(self, database, tables, facts):
        self.database = database
        self.tables, self.facts, self.channel = tables, facts, facts["channel"]

    async def act(self, who, action):
        call = Origin(Place(self.facts["guild"], self.channel), Caller(self.facts[who]), now=0)
        (outcome,) = await self.tables.act(call, action)
        return [entry.event for entry in outcome.records]

    async def click(self, who, button):
        return await self.act(who, RawRequest.from_id(self.facts[button]).request())

    async def table(self):
        return await self.tables.cache.table(self.channel)


@pytest.fixture(params=DATABASES, ids=lambda kept: f"{kept.parent.name}-{kept.name}")
async def campaign(request, tmp_path):
    folder = shutil.copytree(request.param, tmp_path / "data")
    facts = json.loads((folder / "facts.json").read_text())
    settings = Settings.model_construct(deathcup_data_dir=folder)
    database = Database(settings.database)
    seal, _ = await startup.prepare(settings, database)
    tables = Tables(Store(database), Script(*DODGE[facts["ruleset"]]), seal)
    yield Campaign(database, tables, facts)
    await database.close()


async def test_it_opens_whole(campaign):
    table, facts = await campaign.table(), campaign.facts
    nanoc, mira = table.party
    assert (table.ruleset, table.fight.round, table.timer) == (facts["ruleset"], 2, 86_400)
    assert (nanoc.status, nanoc.hp, nanoc.cup.bonus) == ("uncertain", -2, 1)
    assert [(c.name, c.rounds) for c in mira.conditions] == [("Dazed", 3)]
    assert [enemy.hidden for enemy in table.enemies] == [False, False, False, True]
    assert [e.name for e in await campaign.tables.bestiary.entries(facts["gm"])] == ["Lurker"]

    board = msgspec.json.decode(
        await campaign.tables.store.posted(campaign.channel), type=PostedMessages
    )
    assert board.tracker and set(board.posts) == set(by_card(view(table), staying=board.posts))
    asked = {id_ for post in board.posts.values() for id_ in post.prompts}
    assert asked == {ask.id for ask in view(table).prompts}
    steps, gm = await campaign.tables.cache.history(campaign.channel), viewer(table, facts["gm"])
    files = {file.name: file.data for file in log(view(table, gm), gm, 0, steps).files}
    story = files["fight.md"].decode()
    assert "Nanoc hits Goblin 1" in story and facts["fingerprint"] in story


async def test_its_buttons_play_on_and_its_die_is_the_same(campaign):
    (dodged,) = await campaign.click("ben", "dodge")
    assert dodged.roll.grade.succeeded
    (lifted,) = await campaign.click("gm", "check vitals")
    assert (lifted.die, lifted.alive) == (campaign.facts["die"], True)
    assert hashlib.sha256(lifted.proof.encode()).hexdigest() == campaign.facts["fingerprint"]


async def test_its_picker_still_answers(campaign):
    pick = RawRequest.from_id(campaign.facts["picker"]).request(choice="1")
    stored = await campaign.tables.store.draft(pick.draft, campaign.facts["gm"])
    draft = msgspec.json.decode(stored, type=Draft)
    await campaign.act("gm", draft.form.request(range=draft.choices[pick.choice].value))
    assert (await campaign.table()).enemies[2].range == "far"


async def test_its_steps_can_be_undone(campaign):
    for _ in range(2):
        (undone,) = await campaign.act(
            "gm", actions.Undo(revision=(await campaign.table()).undo[-1])
        )
    assert any(isinstance(event, events.Fell) for event in undone.events)
    assert (await campaign.table()).party[0].hp == 11


async def test_its_people_can_be_erased_from_a_dm(campaign):
    ben = campaign.facts["ben"]
    assert "Mira" in await dump(campaign.database)
    origin = Origin(Place(0, 1), Caller(ben), now=0)
    (outcome,) = [it async for it in erasure.forget_user(campaign.tables, origin)]
    assert [pc.name for pc in outcome.view.party] == ["Nanoc"]
    # The text of its cards is for delivery to blank.
    await campaign.database.execute(delete(boards))
    stored = await dump(campaign.database)
    assert "Mira" not in stored and str(ben) not in stored


async def test_its_export_imports(campaign):
    (entry,) = transfer.read_file(campaign.facts["export"].encode(), "froth", enemy=False)
    assert (entry.name, entry.sheet) == ("Nanoc", (await campaign.table()).party[0].sheet)


async def test_its_characters_take_loot_use_it_and_advance(campaign):
    await campaign.click("ben", "dodge")
    await campaign.click("gm", "check vitals")
    await campaign.act("gm", actions.Give(target="Mira", item="Elixir (heal 7, 2 uses, free)"))
    await campaign.act("ben", actions.UseAbility(ability="elixir", target="Nanoc"))
    await campaign.act("gm", actions.Award(xp=1))
    choice = {"froth": "New: Lore", "dt": "Knowledge to 2"}[campaign.facts["ruleset"]]
    await campaign.act("ben", actions.Advance(choice=choice))
    nanoc, mira = (await campaign.table()).party
    assert nanoc.standing and (nanoc.sheet.xp, mira.sheet.xp, mira.spent) == (1, 0, {"elixir": 1})
