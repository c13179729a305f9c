"""Where costly work runs, and what comes back."""

import asyncio
import gc
import os
import threading
import time
from functools import partial

import msgspec
import pytest

from benchmarks.worst_cases import fullest
from bot import limits, names, transfer
from bot.refusal import Refusal
from bot.service import worker_process, workers

LONG = workers.IN_A_THREAD + 1


async def test_work_runs_where_its_cost_says():
    assert await workers.in_thread(1, threading.get_ident, 0) == threading.get_ident()
    assert await workers.run(1, 0, threading.get_ident) != threading.get_ident()
    assert await workers.run(1, workers.IN_A_THREAD, os.getpid) == os.getpid()
    assert await workers.run(1, LONG, os.getpid) != os.getpid()


async def test_one_owners_queue_holds_up_nobody_else():
    gate = threading.Event()
    queue = [asyncio.create_task(workers.in_thread(1, partial(gate.wait, 60))) for _ in range(5)]
    await asyncio.sleep(0)
    assert await workers.in_thread(2, gate.is_set) is False
    gate.set()
    assert all(await asyncio.gather(*queue))


async def test_a_process_hands_back_sheets_refusals_and_bugs():
    def read(data):
        return partial(transfer.read_file, data, "froth", enemy=True)

    assert await workers.run(1, LONG, read(b"Rat: HP 3")) == read(b"Rat: HP 3")()
    stacked = "Rat" + "\u0301\u0316" * (limits.IMPORT_BYTES // 4 - 9) + ": HP 3"
    with pytest.raises(Refusal, match="Nothing was imported"):
        await workers.run(1, LONG, read(stacked.encode()))
    with pytest.raises(RuntimeError, match="ValueError"):
        await workers.run(1, LONG, partial(int, "x"))


def test_a_process_that_overruns_is_ended():
    with pytest.raises(Refusal, match="too long"):
        worker_process.call(partial(time.sleep, 600), 0.1)


def test_no_long_run_of_accents_is_normalized_whole(monkeypatch):
    lengths = []

    class Spy:
        category = staticmethod(names.unicodedata.category)

        @staticmethod
        def normalize(form, text):
            lengths.append(len(text))
            return text

    monkeypatch.setattr(names, "unicodedata", Spy)
    stacked = "a" + "\u0301\u0316" * 5_000
    assert names.one_line(stacked) == stacked
    assert max(lengths) <= 4 * limits.NAME


def test_a_full_sheet_gives_the_garbage_collector_little_to_walk():
    sheet = fullest(enemy=True)
    stored = msgspec.json.encode([sheet] * 100)
    gc.collect()
    before = len(gc.get_objects())
    sheets = msgspec.json.decode(stored, type=list[type(sheet)])
    gc.collect()
    assert len(gc.get_objects()) - before < 5 * len(sheets)
