"""Deathcup: tabletop combat for Discord. `bot.client.create_bot` is the way in."""
