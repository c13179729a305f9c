"""The bot touches a heartbeat file while it is connected, and `deathcup health` reads its age."""

import time
from pathlib import Path

from bot.settings import CannotStart, Settings

BEAT_SECONDS = 20


def file(settings: Settings) -> Path:
    shards = "-".join(map(str, settings.shard_ids or ())) or "all"
    return settings.deathcup_data_dir / f"heartbeat-{shards}"


def check(settings: Settings) -> None:
    beat = file(settings)
    if not beat.exists() or time.time() - beat.stat().st_mtime > 3 * BEAT_SECONDS:
        raise CannotStart("Deathcup is not running, or not connected to Discord. See its log.")
