"""A gaming club in SimCord: the real bot, one channel, a GM and two players.

Whatever a person does returns what it put on the screen: the messages that are new or changed.
Each action is also checked to be answered, without a crash, and within Discord's limits.
"""

import io
import re
from contextlib import asynccontextmanager
from copy import deepcopy
from unittest.mock import patch

import discord
import simcord
from PIL import Image
from simcord.results import ResponseMessage

from bot.client import create_bot
from bot.settings import Settings
from tests.dice import Script

SHEETS = {
    "froth": {
        "Nanoc": "Level 1 - HP 11; Adept Swordmaster (+1); Mundane long sword (+1) - Base DMG 3; "
        "dagger; chainmail (+1) defense; Brave (+3) instinct",
        "Mira": "Level 1; mace; Acrobat (+3)",
    },
    "dt": {
        "Nanoc": "MWP 6, Dodge 4, WLP 3; long sword; dagger; HP 11",
        "Mira": "MWP 6, Dodge 4; hand axe; HP 11",
    },
}
# Faces for these sheets against a goblin.
HIT = {"froth": (12,), "dt": (1, 2, 4)}
MISS = {"froth": (5,), "dt": (4, 5)}
DODGE = {"froth": (15,), "dt": (1, 2)}
FAMILY = "👨‍👩‍👧‍👦"
LONGEST_NAME = FAMILY * 9 + "👹"


def units(text):
    return len(text.encode("utf-16-le")) // 2


def _is_a_card(message):
    """Not a placeholder, or Discord's own word that a message was pinned."""
    return bool(message.embeds or message.content)


class Card:
    """One of the bot's messages, as it was at one moment."""

    def __init__(self, env, message):
        self.handle = ResponseMessage(env, message)
        self.id, self.content, self.pinned = message.id, message.content, message.pinned
        self.private = message.is_ephemeral
        self.headline = re.sub(r"^(<@\d+> ?)*", "", message.content or "")
        self.body = "\n".join(it.get("description") or "" for it in message.embeds)
        self.text = "\n".join(filter(None, [self.headline, self.body]))
        self.rows = len(message.components)
        self.allowed_mentions = message.allowed_mentions
        self.pings = list(message.ping_user_ids)
        self.answers_a_command = message.interaction_metadata is not None
        self.files = {a["filename"]: env.backend.cdn.get(a["url"]) for a in message.attachments}
        shown = message.embeds[0] if message.embeds else {}
        self.image, self.thumbnail = (bool(shown.get(it)) for it in ("image", "thumbnail"))
        self.controls = [c for row in deepcopy(message.components) for c in row["components"]]
        self.buttons = [c["label"] for c in self.controls if "label" in c]
        self.options = [option for c in self.controls for option in c.get("options", ())]
        self.choices = [option["label"] for option in self.options]

    def __repr__(self):
        return f"{'(private) ' * self.private}{self.text} {self.buttons} {self.choices}"

    def whole(self):
        """All that a reader's client is sent."""
        files = {name: data.decode(errors="replace") for name, data in self.files.items()}
        how = f"{self.private} {self.answers_a_command}"
        return f"{how} {self.content}\n{self.text}\n{self.controls}\n{files}"

    def check_limits(self):
        assert self.text and units(self.body) <= 4096 and units(self.content or "") <= 2000
        assert all(units(label) <= 38 for label in self.buttons)
        if not self.private:
            assert self.headline and "\n" not in self.headline and self.rows <= 2, self
        for control in self.controls:
            assert units(control["custom_id"]) <= 100
            assert units(control.get("placeholder", "")) <= 150
            assert len(control.get("options", ())) <= 25
        for option in self.options:
            assert all(units(option.get(k, "")) <= 100 for k in ("label", "value", "description"))


class Shown(list):
    """The cards that one action posted or changed, and the form that it opened."""

    result = None

    @property
    def text(self):
        return "\n".join(card.text for card in self)

    @property
    def public(self):
        return Shown(card for card in self if not card.private)

    @property
    def private(self):
        return Shown(card for card in self if card.private)

    @property
    def aside(self):
        """The only card there is, which only the person who acted can see."""
        assert len(self) == 1 and self[0].private, self
        return self[0]

    @property
    def form(self):
        boxes = [label["component"] for label in self.result.modal["components"]]
        picked = {
            box["custom_id"]: [option["value"] for option in box["options"] if option["default"]]
            for box in boxes
            if "options" in box
        }
        return {box["custom_id"]: box.get("value", "") for box in boxes} | picked

    def having(self, words):
        """The newest card that says so."""
        found = [card for card in self if words in card.text]
        assert found, f"no card says {words!r}: {self}"
        return found[-1]


class Person:
    def __init__(self, club, member, channel):
        self.club, self.member, self.channel, self.id = club, member, channel, member.id

    def at(self, channel):
        return Person(self.club, self.member, channel)

    @property
    def screen(self):
        return Shown(
            Card(self.club.env, message)
            for message in self.club.messages(self.channel)
            if message.visible_to(self.id)
        )

    async def slash(self, command, /, *, rolls=(), **options):
        return await self._do(self.member.slash(self.channel, command, **options), rolls)

    async def click(self, label, on=None, *, rolls=()):
        """Press the newest button whose label starts so."""
        for card in [on] if on else reversed(self.screen):
            for control in card.controls:
                if control.get("label", "").startswith(label):
                    click = self.member.click(card.handle, custom_id=control["custom_id"])
                    return await self._do(click, rolls)
        raise AssertionError(f"no {label!r} button: {on or self.screen}")

    async def pick(self, *labels, on=None, rolls=()):
        """Choose these in the newest menu that has them all. A card may be given last."""
        if isinstance(labels[-1], Card):
            *labels, on = labels
        for card in [on] if on else reversed(self.screen):
            for control in card.controls:
                offered = {o["label"]: o["value"] for o in reversed(control.get("options", ()))}
                if set(labels) <= set(offered):
                    values, id_ = [offered[label] for label in labels], control["custom_id"]
                    pick = self.member.select(card.handle, values, custom_id=id_)
                    return await self._do(pick, rolls)
        raise AssertionError(f"no {labels} to pick: {on or self.screen}")

    async def submit(self, opened, **typed):
        return await self._do(self.member.submit_modal(opened.result, opened.form | typed), ())

    async def suggestions(self, command, option, typed="", /, **filled):
        """What autocomplete shows, and the value behind each."""
        choices = await self.member.autocomplete(self.channel, command, option, typed, **filled)
        assert len(choices) <= 25
        assert all(units(c["name"]) <= 100 and units(c["value"]) <= 100 for c in choices)
        return {choice["name"]: choice["value"] for choice in choices}

    async def pages(self, first):
        """Every page of a private card."""
        pages = [first]
        while "Next page" in pages[-1].buttons:
            pages.append((await self.click("Next page", pages[-1])).aside)
        return Shown(pages)

    async def more(self):
        """Open the private panel behind the newest More."""
        return (await self.click("More", self.club.last("More", self.channel))).aside

    async def panel(self):
        """Open the GM's private panel."""
        return (await self.click("GM", self.club.last("GM", self.channel))).aside

    async def undo(self):
        return await self.click("Undo", (await self.slash("undo")).aside)

    async def _do(self, action, rolls):
        self.club.dice.add(*rolls)
        shown = await self.club.watch(action, self.channel)
        self.club.dice.assert_spent()
        assert shown.result.acknowledged
        return shown


class Club:
    def __init__(self, env, settings, dice):
        self.env, self.settings, self.dice = env, settings, dice
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.gm, self.ann, self.ben = map(self.person, ("Gwen", "Ann", "Ben"))

    def person(self, name, **permissions):
        roles = [self.guild.create_role(name, permissions=discord.Permissions(**permissions))]
        return Person(
            self, self.guild.add_member(self.env.create_user(name), roles=roles), self.channel
        )

    def thread(self, parent=None, *, private=False):
        """A new thread in the channel, or a new post if `parent` is a forum."""
        kind = discord.ChannelType.private_thread if private else discord.ChannelType.public_thread
        parent = parent or self.channel
        made = self.env.backend.create_thread(parent.id, "thread", self.gm.id, type=kind.value)
        for user in (self.ann.id, self.ben.id, self.env.bot.user.id) if private else ():
            self.env.backend.add_thread_member(made.id, user)
        return simcord.ChannelHandle(self.env, self.guild, made)

    def messages(self, channel):
        held = self.env.backend.messages.get(channel.id, {})
        return [message for _, message in sorted(held.items()) if _is_a_card(message)]

    def public(self, channel=None):
        return Shown(Card(self.env, m) for m in self.messages(channel or self.channel)).public

    def last(self, button=None, channel=None):
        """The bot's last public message, or the last that has this very button."""
        return [card for card in self.public(channel) if button in (None, *card.buttons)][-1]

    def tracker(self, channel=None):
        (pinned,) = [card for card in self.public(channel) if card.pinned]
        return pinned

    def commands(self):
        """Every command as Discord holds it, by its full name."""
        found = {}
        for command in (c.to_dict(self.env.bot.tree) for c in self.env.bot.tree.get_commands()):
            parts = [option for option in command["options"] if option["type"] == 1]
            found |= {f"{command['name']} {part['name']}": part for part in parts}
            found |= {} if parts else {command["name"]: command}
        return dict(sorted(found.items()))

    async def watch(self, action, channel=None):
        channel = channel or self.channel
        before = {m.id: (m.content, m.embeds, m.components) for m in self.messages(channel)}
        result = await action
        self.env.raise_errors()
        shown = Shown(
            Card(self.env, m)
            for m in self.messages(channel)
            if before.get(m.id) != (m.content, m.embeds, m.components)
        )
        shown.result = result
        for card in shown:
            card.check_limits()
        return shown

    async def wait(self, minutes):
        return await self.watch(self.env.advance_time(60 * minutes))

    async def restart(self):
        await self.env.bot.close_database()
        await self.env.restart_bot(create_bot(self.settings, self.dice))

    async def gather(self, ruleset="froth", enemies="3 goblins", **start):
        """A fight that has not begun, with Ann's Nanoc and Ben's Mira seated."""
        await self.gm.slash("combat start", ruleset=ruleset, enemies=enemies, **start)
        for player, (name, stats) in zip(
            (self.ann, self.ben), SHEETS[ruleset].items(), strict=True
        ):
            await player.slash("character create", name=name, stats=stats)

    async def fight(self, ruleset="froth", enemies="3 goblins", **start):
        await self.gather(ruleset, enemies, **start)
        return await self.gm.slash("combat begin")

    async def fell(self, name="Nanoc", *, die, hp=0):
        return await self.gm.slash("hp", target=name, amount=hp - 11, rolls=[die])


@asynccontextmanager
async def open_club(folder, dice=None):
    # Constructed, so that neither the environment nor a .env file is read.
    settings = Settings.model_construct(deathcup_data_dir=folder, shard_count=1)
    dice = dice or Script()
    # Not simcord.run, which must end in the task that began it. A fixture's halves are two tasks.
    env = simcord.Env(create_bot(settings, dice), settle_timeout=120)
    # These people play far faster than Discord would allow, and SimCord has no limits.
    with patch("bot.delivery.sending.budget.PER_SECOND", 1_000_000):
        await env.start()
        try:
            yield Club(env, settings, dice)
        finally:
            await env.shutdown()
            await env.bot.close_database()


def picture(color="red", size=(300, 200)):
    """An upload, for a command's file option."""
    data = io.BytesIO()
    Image.new("RGB", size, color).save(data, "PNG")
    return "face.png", data.getvalue()


def refused(shown, *words):
    """Nothing happened but one private message, which says all of `words`."""
    said = shown.aside.text.replace("\\", "")
    assert all(word in said for word in words), said


def fingerprint(shown):
    return re.search(r"\b[0-9a-f]{64}\b", shown.text)[0]
