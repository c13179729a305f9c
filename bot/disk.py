"""What is flushed to the disk outlasts a power cut."""

import os
from contextlib import suppress
from pathlib import Path


def flush_folder(folder: Path) -> None:
    """Write a folder's list of names to the disk, which flushing a file in it does not do."""
    with suppress(OSError):  # Windows can't open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
