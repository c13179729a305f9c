"""The costliest request of each kind that the limits allow, and the data that makes it so."""

import asyncio
import itertools
import string
from functools import cache, partial

from bot import limits, transfer
from bot.rulesets import RULESETS
from bot.rulesets.catalog import Entry
from tests.standin import User

AT_ONCE = 5
# The size of the party, and each enemy's attacks on all of it.
MELEES = {"6 against 54": (6, 3), "30 against 30": (30, 1), "too many": (20, limits.ATTACKS)}
SEATED = limits.COMBATANTS // 2
# Out of order, so that normalizing has to sort them.
ACCENTS = "\u0301\u0316"
# Each word may be a plural in several ways, and each of those is looked up.
PLURALS = "ies " * 60
_PARTS = [
    (limits.WEAPONS, '"{}" damage 3 ranged (gives Bleeding, 1 damage a round, 3 rounds)'),
    (limits.TRAITS, '"{}" (+1) all'),
    (limits.ITEMS, 'item "{}" x2'),
    (limits.ABILITIES, '"{}" (all allies, heal 2d6+1, +3 defense, +1 attack, 2 rounds, 2 uses)'),
]
# No option makes these cost more than the table does. The last ends its fight.
_BARE = (
    *("use", "cast", "check", "dodge", "fulldefense", "pass", "checkvitals", "auto", "join"),
    *("leave", "condition remove", "character build", "character ability", "character advance"),
    *("character wield", "character delete", "gm peek", "gm reveal", "gm range", "gm seat"),
    *("gm revive", "gm rescue", "gm checkup", "forget", "combat begin", "combat end"),
)


def long_name(start):
    return f"{start}{' ab' * limits.NAME}"[: limits.NAME - 1] + "c"


@cache
def fullest(*, enemy):
    """A sheet with all the parts that it can have, each under as long a name as it can have."""
    starts = map("".join, itertools.product("xyzq", string.ascii_lowercase))
    sheet = RULESETS["froth"].read("HP 9999", enemy=enemy).sheet
    sheet = type(sheet)(max_hp=sheet.max_hp, weapons=sheet.weapons[:1])
    for count, part in _PARTS:
        parts = [part.format(long_name(next(starts))) for _ in range(count - ("ranged" in part))]
        sheet = RULESETS["froth"].amend(sheet, "; ".join(parts), enemy=enemy).sheet
    return sheet


def exported(kind, numbers, *, enemy):
    entries = [Entry(long_name(f"{kind} {n}"), fullest(enemy=enemy)) for n in numbers]
    return transfer.export_files(entries, enemy=enemy)


class Hoard:
    """One member, with a full bestiary, a full table and a long fight."""

    def __init__(self, discord):
        self.discord, self.gm = discord, User("Hoarder")
        self.guild = discord.add_guild()
        self.full, self.long, self.empty = (discord.add_channel(self.guild) for _ in range(3))

    def at(self, channel, command, /, **options):
        return self.discord.slash(self.gm, channel, command, **options)

    def upload(self, command, data, channel=None, user=None):
        file = self.discord.upload("import.txt", data)
        return self.discord.slash(user or self.gm, channel or self.empty, command, file=file)

    async def _done(self, interaction, words=""):
        reply = await interaction.answer(timeout=300)
        if words not in reply.text:
            raise RuntimeError(f"{interaction} was answered: {reply}")

    async def fill_bestiary(self):
        for file in exported("Rat", range(limits.BESTIARY - 1), enemy=True):
            await self._done(self.upload("bestiary import", file), "Imported")
        await self._done(self.at(self.empty, "gm claim"))

    async def fill_table(self):
        await self._done(self.at(self.full, "gm claim"))
        await self._done(self.at(self.full, "gm options", dice="3d6"))
        each, imports = limits.CHARACTERS_A_PLAYER, []
        for first in range(0, limits.CHARACTERS_A_TABLE, each):
            player = User(f"Player {first}") if first else self.gm
            (file,) = exported("Hero", range(first, first + each), enemy=False)
            imports.append(self.upload("character import", file, self.full, player))
            await self._done(imports[-1], "Imported")
        for n in range(SEATED):
            await self._done(self.at(self.full, "join", character=f"Hero {n} ab"))
        await self._done(self.at(self.full, "combat start", first="players"))
        count = limits.COMBATANTS - SEATED
        await self._done(self.at(self.full, "combat add", name="Rat 1 ab", count=count))
        await self._done(self.at(self.full, "combat begin"))

    async def fill_melees(self):
        """Fights of 60 in which All attack makes as many attacks as can wait, or far more."""
        self.melees = {}
        for name, (party, attacks) in MELEES.items():
            channel = self.melees[name] = self.discord.add_channel(self.guild)
            await self._done(self.at(channel, "combat start"))
            await self._done(self.at(channel, "gm options", wound_choice="never"))
            for n in range(party):
                create = {"name": long_name(f"Hero {n}"), "stats": "HP 9999"}
                await self.discord.slash(User(f"P{n}"), channel, "character create", **create)
            stats = f"HP 999; Breath Base DMG 1 ranged (all enemies); {attacks} attacks"
            enemy = {"name": long_name("Rat")[:60], "count": limits.COMBATANTS - party}
            await self._done(self.at(channel, "combat add", stats=stats, **enemy))
            await self._done(self.at(channel, "combat begin"))
            await channel.wait_for(lambda message: "GM" in message.labels)

    async def fill_history(self):
        await self._done(self.at(self.long, "combat start"))
        for _ in range(limits.HISTORY_STEPS // 2):
            rolls = [self.at(self.long, "roll", dice="100d9999") for _ in range(2)]
            await asyncio.gather(*rolls)
        # /combat status then has to look further back for a public step.
        for _ in range(20):
            await self.at(self.long, "roll", dice="d20", secret=True)


def _slash(where, command, /, **options):
    return lambda hoard: hoard.at(getattr(hoard, where), command, **options)


def _typing(command, option, typed=""):
    def send(hoard):
        return hoard.discord.autocomplete(hoard.gm, hoard.full, command, option, **{option: typed})

    return send


def _file(command, make, where="empty"):
    make = cache(make)
    make()
    return lambda hoard: hoard.upload(command, make(), getattr(hoard, where))


class _Confirmed:
    """A request, and then the press of the button that its answer asks for."""

    def __init__(self, send, hoard):
        self._asked, self._hoard = send(hoard), hoard

    async def answer(self, timeout):
        question = await self._asked.answer(timeout)
        press = self._hoard.discord.click(self._hoard.gm, question, question.labels[0])
        return await press.answer(timeout)


def _all_attack(melee, hoard):
    """Past the limit there is no such button, and the GM's turn is played by itself."""
    channel = hoard.melees[melee]
    for card in reversed(channel.public):
        if "All attack" in card.labels:
            return hoard.discord.click(hoard.gm, card, "All attack")
    return hoard.at(channel, "gm options", enemy_turn="auto")


def _next(melee, hoard):
    return hoard.at(hoard.melees[melee], "combat next")


def cases():
    """By the step of `Hoard` that they need first, each case's name and how to send it."""
    heroes = ", ".join(f"Hero {n} ab" for n in range(SEATED))
    line = "; ".join(f"{long_name(a + b)[:30]} +1" for a in "xyz" for b in "abcdefghij")
    rows = "".join(f"Rat {n}: {line}\n" for n in range(limits.BESTIARY + 1)).encode()
    stacked = f"Rat{ACCENTS * (limits.IMPORT_BYTES // 4 - 9)}: HP 3".encode()
    plain = {
        "create, stacked accents": _slash("empty", "character create", name="a" + ACCENTS * 2999),
        "roll, 100 dice": _slash("empty", "roll", dice="100d9999"),
        "roll, stacked accents": _slash("empty", "roll", dice="d20 " + ACCENTS * 2990),
        "import, stacked accents": _file("bestiary import", lambda: stacked),
        "import, 501 stat lines": _file("bestiary import", lambda: rows),
    }
    bestiary = {
        "bestiary import": _file(
            "bestiary import", lambda: exported("Rat", range(60), enemy=True)[0]
        ),
        "bestiary export json": _slash("empty", "bestiary export"),
        "bestiary export csv": _slash("empty", "bestiary export", format="csv"),
        "bestiary list": _slash("empty", "bestiary list"),
        "bestiary show": _slash("empty", "bestiary show", name="Rat 7 ab"),
        "bestiary save": _slash("empty", "bestiary save", name="New", stats=line),
        "bestiary save, a list": _slash("empty", "bestiary save", name="Mob", enemies=PLURALS),
        "bestiary delete": _slash("empty", "bestiary delete", name="Rat"),
        "combat start, a list": _slash("empty", "combat start", enemies=PLURALS),
        "gm simulate, a list": _slash("empty", "gm simulate", enemies=PLURALS),
        "typing an enemy": _typing("combat add", "name", "rat ab ab"),
    }
    table = {
        name: _slash("full", name)
        for name in (
            *("gm screen", "gm simulate", "gm options", "character list", "character export"),
            *("combat status", "help", "rules", "undo", "gm rest", "gm award", "gm scene"),
        )
    } | {
        "character show": _slash("full", "character show", character="Hero 1 ab"),
        "character edit": _slash("full", "character edit", character="Hero 1 ab", add="Level 2"),
        "character import": _file(
            "character import", lambda: exported("Hero", range(50), enemy=False)[0], "full"
        ),
        "combat edit": _slash(
            "full", "combat edit", target=long_name("Rat 1") + " 1", add="Level 2"
        ),
        "odds": _slash("full", "odds", actor="Hero 1 ab", roll="instinct", difficulty=15),
        "gm give, to all": _slash("full", "gm give", target="party", item="2 attacks"),
        "hp, a list": _slash("full", "hp", target=heroes, amount=-1),
        "attack": _slash("full", "attack", target="enemies", actor="Hero 2 ab"),
        "condition add": _slash("full", "condition add", target="party", name="Mild Limp"),
        "combat next": _slash("full", "combat next"),
        "instinct, for all": _slash("full", "instinct", difficulty=15),
        "typing a target": _typing("attack", "target", heroes + ", rat"),
        "typing an ability": _typing("use", "ability", "zz ab"),
    }
    for sends, name in (
        (bestiary, "bestiary import"),
        (table, "character import"),
        (table, "undo"),
    ):
        sends[f"{name}, confirmed"] = partial(_Confirmed, sends[name])
    table |= {f"bare {name}": _slash("full", name) for name in _BARE}
    history = {
        f"{name}, long fight": _slash("long", name)
        for name in ("combat log", "dicestats", "combat status", "gm screen")
    }
    melees = {
        f"{step}, {melee}": partial(send, melee)
        for melee in MELEES
        for step, send in (("all attack", _all_attack), ("next", _next))
    }
    return {
        None: plain,
        "fill_melees": melees,
        "fill_bestiary": bestiary,
        "fill_table": table,
        "fill_history": history,
    }
