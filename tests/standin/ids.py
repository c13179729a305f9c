"""Snowflakes."""

import itertools
import time

_EPOCH_MS = 1_420_070_400_000
_serial = itertools.count()


def snowflake():
    """A fresh id. It carries the real time, from which bots work out an interaction's age."""
    return (int(time.time() * 1000) - _EPOCH_MS) << 22 | next(_serial) % (1 << 22)


def guild_id(index):
    """The id of the guild added `index`th, which puts it on shard `index % shard_count`."""
    divisible_by_any_likely_count = 720_720 * 400_000
    return (divisible_by_any_likely_count + index) << 22
