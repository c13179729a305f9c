"""Deathcup: tabletop combat for Discord. `bot.client.create_bot` is the way in."""

from bot import old_names

old_names.install()
