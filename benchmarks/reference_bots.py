"""The two bots that Deathcup is measured beside: `python -m benchmarks.reference_bots NAME`.

floor       answers /act with a card and does nothing else: the cost of discord.py and the stand-in
baseline    the floor plus one ORM transaction an action, written the ordinary way
"""

import argparse
import os
from pathlib import Path

import discord
from discord import app_commands

from benchmarks.loopback import serve


async def answer_with_card(interaction):
    card = discord.Embed(title="Ann attacks the ogre", description="d20 (14) + 3 = **17**: a hit.")
    card.add_field(name="Damage", value="1d8 (5) + 1 = **6**")
    card.add_field(name="Next", value="The ogre")
    await interaction.response.send_message(embed=card)


def floor():
    @app_commands.command()
    async def act(interaction):
        await answer_with_card(interaction)

    serve(act)


def baseline():
    # Imported here, so that the floor's memory doesn't include SQLAlchemy.
    from benchmarks.baseline_store import Store

    store = Store(Path(os.environ.get("DEATHCUP_DATA_DIR", "data"), "baseline.sqlite3"))

    @app_commands.command()
    async def act(interaction):
        await store.record_action(interaction.channel_id)
        await answer_with_card(interaction)

    serve(act, store=store)


if __name__ == "__main__":
    bots = {"floor": floor, "baseline": baseline}
    parser = argparse.ArgumentParser()
    parser.add_argument("name", choices=bots)
    bots[parser.parse_args().name]()
