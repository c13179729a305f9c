"""One call in a process of its own. This module imports little, so that one starts quickly.

It is no `multiprocessing` process, which would first run the host's main script a second time.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from bot.refusal import Refusal

T = TypeVar("T")


def call(work: Callable[[], T], seconds: float) -> T:
    """Return `work()`, which has to pickle. It blocks, so it is for a thread to call.

    A `Refusal` comes back as one, and work that goes on past `seconds` is killed and refused.
    """
    # A process for each call: none idles between calls, or stays broken after a crash.
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as process:
        assert process.stdin and process.stdout
        deadline = threading.Timer(seconds, process.kill)
        deadline.start()
        try:
            # Pickled straight to and from the pipes: that lets go of the GIL at every frame.
            pickle.dump(work, process.stdin)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise Refusal(
                "That took too long or too much memory. Try it in smaller parts."
            ) from None
        finally:
            deadline.cancel()
            process.kill()
            with suppress(BrokenPipeError):
                process.stdin.close()
    if error:
        raise error
    return cast(T, result)


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    answer: tuple[object, Exception | None]
    try:
        work = pickle.load(sys.stdin.buffer)
        end_with_parent()
        answer = work(), None
    except Refusal as refusal:
        answer = None, Refusal(str(refusal))
    except Exception:
        answer = None, RuntimeError(f"A worker process failed:\n{traceback.format_exc()}")
    with suppress(BrokenPipeError):
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def end_with_parent() -> None:
    """If the bot is killed, this process would otherwise work on for nobody."""

    def watch() -> None:
        # The bot sends nothing more, so this returns when its end of the pipe closes.
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    _serve()
