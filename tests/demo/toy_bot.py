"""The demo's page with a bot that does on demand what Deathcup's cards do only now and then."""

import asyncio

import discord
import simcord
from discord.ext import commands

from bot.hosting.preview import like_discord
from bot.hosting.serving import stop_signal

TALL = "\n".join(["A line"] * 15)


class Controls(discord.ui.View):
    def __init__(self):
        super().__init__(timeout=None)
        self.picks = 0

    @discord.ui.button(label="Move down")
    async def move_down(self, interaction, _):
        private = interaction.message.flags.ephemeral
        await interaction.response.defer()
        await interaction.followup.send(TALL, view=Controls(), ephemeral=private)
        await interaction.delete_original_response()

    @discord.ui.button(label="Delete")
    async def delete(self, interaction, _):
        await interaction.response.defer()
        await interaction.delete_original_response()

    @discord.ui.button(label="Aside")
    async def aside(self, interaction, _):
        await interaction.response.send_message(TALL, view=Controls(), ephemeral=True)

    @discord.ui.button(label="Grow")
    async def grow(self, interaction, _):
        embed = discord.Embed(description=f"{TALL}\n**The outcome**\n-# The working\nThe end")
        await interaction.response.edit_message(embed=embed)

    @discord.ui.select(placeholder="Pick", options=[discord.SelectOption(label="Same")])
    async def pick(self, interaction, _):
        self.picks += 1
        await interaction.response.edit_message(content=f"Picks: {self.picks}")


async def main():
    bot, stop = commands.Bot("!", intents=discord.Intents.default()), stop_signal()
    async with simcord.run(bot) as env:
        guild = env.create_guild()
        channel = guild.create_text_channel("toys")
        people = [guild.add_member(env.create_user(name)) for name in ("Ann", "Ben")]
        await env.settle()
        # More than the page holds at a time.
        for number in range(80):
            await bot.get_channel(channel.id).send(f"Message {number}")
        await bot.get_channel(channel.id).send("Controls", view=Controls())
        async with like_discord(env, channel, people) as preview:
            print(preview.url, flush=True)
            await stop.wait()


if __name__ == "__main__":
    asyncio.run(main())
