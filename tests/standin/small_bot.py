"""A bot that tries each way of answering, right and wrong, for the stand-in's own tests."""

import asyncio
import io

import discord
from discord import app_commands, ui

from benchmarks.loopback import serve

commands = app_commands.Group(name="try", description="Try a way of answering")


class Name(ui.Modal, title="Name"):
    name = ui.Label(text="Your name", component=ui.TextInput())

    async def on_submit(self, interaction):
        await interaction.response.edit_message(content=f"Hello, {self.name.component.value}")


class Card(ui.View):
    @ui.button(label="Now")
    async def now(self, interaction, button):
        await interaction.response.edit_message(content="Clicked", view=None)

    @ui.button(label="Later")
    async def later(self, interaction, button):
        await interaction.response.defer()
        await interaction.edit_original_response(content="Clicked later")

    @ui.button(label="Ask")
    async def ask(self, interaction, button):
        await interaction.response.send_modal(Name())

    @ui.select(options=[discord.SelectOption(label="Axe", value="axe")])
    async def pick(self, interaction, select):
        await interaction.response.send_message(select.values[0], ephemeral=True)


@commands.command()
async def say(interaction, text: str, private: bool = False):
    await interaction.response.send_message(text, ephemeral=private)


@say.autocomplete("text")
async def suggest(interaction, typed):
    return [app_commands.Choice(name=typed.upper(), value=typed)]


@commands.command()
async def card(interaction):
    await interaction.response.send_message(embed=discord.Embed(title="A card"), view=Card())


@commands.command()
async def leak(interaction):
    await interaction.response.defer()
    await asyncio.sleep(0.05)
    await interaction.followup.send("first", ephemeral=True)
    await interaction.followup.send("second", ephemeral=True)


@commands.command()
async def retract(interaction):
    await interaction.response.defer(ephemeral=True)
    await interaction.delete_original_response()
    await interaction.followup.send("instead")


@commands.command()
async def echo(interaction, file: discord.Attachment):
    copy = discord.File(io.BytesIO(await file.read()), "copy.txt")
    await interaction.response.send_message(file=copy)


@commands.command()
async def whois(interaction, member: discord.Member):
    await interaction.response.send_message(
        f"{member.display_name} {interaction.permissions.manage_guild} "
        f"{interaction.app_permissions.pin_messages} {interaction.guild.shard_id}"
    )


@commands.command()
async def track(interaction):
    await interaction.response.defer(ephemeral=True)
    try:
        channel = await interaction.client.fetch_channel(interaction.channel_id)
        await (await channel.send("scrap")).delete()
        tracker = await channel.send("Round 1")
        await tracker.pin()
        await tracker.edit(content="Round 2")
        outcome = f"{len([pin async for pin in channel.pins()])} pinned"
    except discord.HTTPException as error:
        outcome = f"{error.status} {error.code}"
    await interaction.edit_original_response(content=outcome)


if __name__ == "__main__":
    serve(commands)
