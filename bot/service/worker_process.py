"""`call` runs one function in a new process. It imports little, so that it starts quickly.

The standard library's pool would run the host's main script again in each worker, and would hold
the GIL while it pickles a whole bestiary, which takes a quarter of a second. loky's pool does
neither, but keeps two helper processes for as long as the bot runs.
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
    """Return `work()`, which has to pickle. This blocks, so call it from a thread.

    A `Refusal` comes back as one, and work that goes on past `seconds` is killed and refused.
    """
    # Each call has a new process, so none idles between calls, or stays broken after a crash.
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as process:
        assert process.stdin and process.stdout
        deadline = threading.Timer(seconds, process.kill)
        deadline.start()
        try:
            # Pickling straight to and from the pipes lets go of the GIL at every frame.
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
    """Start a thread that ends this process when the bot's process ends, even by a kill."""

    def watch() -> None:
        # The bot sends nothing more, so this returns when its end of the pipe closes.
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    _serve()
