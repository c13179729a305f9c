"""One call in a process of its own. This module imports little, so that one starts quickly."""

import multiprocessing
import os
import pickle
import socket
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from bot.refusal import Refusal

T = TypeVar("T")


def call(work: Callable[[], T], seconds: float) -> T:
    """Return `work()`, which has to pickle. It blocks, so it is for a thread to call.

    A `Refusal` comes back as one, and work that goes on past `seconds` is killed and refused.
    """
    ours, theirs = socket.socketpair()
    ours.settimeout(seconds)
    # A process for each call: none idles between calls, or stays broken after a crash.
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=[theirs])
    with ours:
        with theirs:
            process.start()
        try:
            _send(ours, work)
            result, error = _receive(ours)
        except TimeoutError:
            raise Refusal("That took too long, so I stopped. Try it in smaller parts.") from None
        finally:
            process.kill()
            process.join()
    if error:
        raise error
    return cast(T, result)


# Pickled straight to and from the socket: that lets go of the GIL at every frame.
def _send(end: socket.socket, value: object) -> None:
    with end.makefile("wb") as stream:
        pickle.dump(value, stream)


def _receive(end: socket.socket) -> Any:
    with end.makefile("rb") as stream:
        return pickle.load(stream)


def _serve(end: socket.socket) -> None:
    end_with_parent()
    if hasattr(os, "nice"):
        os.nice(10)
    end.setblocking(True)
    answer: tuple[object, Exception | None]
    try:
        answer = _receive(end)(), None
    except Refusal as refusal:
        answer = None, Refusal(str(refusal))
    except Exception:
        answer = None, RuntimeError(f"A worker process failed:\n{traceback.format_exc()}")
    with suppress(ConnectionError):
        _send(end, answer)


def end_with_parent() -> None:
    """If the bot is killed, this process would otherwise work on for nobody."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
