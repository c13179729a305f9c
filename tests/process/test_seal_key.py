"""A sealed die stays secret, stays the same, and is given up only on the host's word."""

from base64 import b64encode

import msgspec

from bot.combat import events
from bot.seal import KEY_FILE, Seal
from tests.process.forked import Forked
from tests.process.group import Group, done, is_refusal
from tests.process.host import assert_one_line
from tests.standin import StandIn


async def test_the_die_is_in_neither_the_files_nor_the_log():
    async with StandIn() as discord, Forked(discord) as bot:
        group = await Group(discord).sit()
        await bot.logged("Ready")
        log, fingerprint = bot.log, await group.fell()
        await done(group.as_gm("gm peek"))
        files = {file.name: file.read_bytes() for file in bot.data_dir.iterdir()}
        key = files.pop(KEY_FILE).strip()
        # Its plain fields, in the state and the history, are the same whatever the die shows.
        (cup,) = (await bot.table(group.channel)).cups
        assert msgspec.to_builtins(cup).keys() == {"sealed", "fingerprint", "damage"}
        assert not await bot.events(group.channel, events.Peeked)
        (fell,) = await bot.events(group.channel, events.Fell)
        assert (fell.hp, fell.chance) == (0, 50)

        proof = await group.lift(fingerprint)
        assert Seal(key.decode()).open(cup.sealed)[1] == proof
        salt, stored = bytes.fromhex(proof.partition(":")[2]), b"".join(files.values())
        assert fingerprint.encode() in stored
        for secret in (salt, salt.hex().encode(), b64encode(salt)[:20], key, b'"dice":[[20'):
            assert secret not in stored
        assert bot.log == log


async def test_a_lost_key_stops_the_start_until_the_host_gives_the_cups_up():
    async with StandIn() as discord, Forked(discord) as bot:
        group = await Group(discord).sit()
        fingerprint = await group.fell()
        await bot.terminate()
        (bot.data_dir / KEY_FILE).unlink()

        way_out = "DEATHCUP_ABANDON_LOST_CUPS=1"
        assert_one_line(await bot.command(), "key is missing", way_out)
        assert not (bot.data_dir / KEY_FILE).exists()
        wrong = await bot.command(DEATHCUP_SEAL_KEY="some other key, long enough")
        assert_one_line(wrong, "different seal key", way_out)
        assert [cup.fingerprint for cup in (await bot.table(group.channel)).cups] == [fingerprint]

        bot.settings["DEATHCUP_ABANDON_LOST_CUPS"] = 1
        await bot.start()
        assert fingerprint in (await group.told("A cup is abandoned")).text
        (nanoc,) = (await bot.table(group.channel)).party
        assert (nanoc.status, nanoc.cup) == ("unconscious", None)
        assert is_refusal(await group.as_gm("checkvitals"))
        assert is_refusal(await group.as_gm("undo"))
        assert len(await bot.events(group.channel, events.Fell)) == 1
        assert not await bot.events(group.channel, events.CupLifted)
        await done(group.as_gm("hp", target="Nanoc", amount=5))
