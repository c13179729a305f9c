"""Deathcup runs tabletop combat in Discord. Start from `bot.client.create_bot`."""

from bot import old_names

old_names.install()
