"""A loopback stand-in for Discord, against which a real bot process runs.

    async with StandIn() as discord, BotProcess(discord) as bot:
        channel, ann = discord.add_channel(), User("Ann")
        card = await discord.slash(ann, channel, "combat start")
        await discord.click(ann, card, "Join")
        await bot.kill()

It exists for what an in-process simulator can't show: races, deadlines, load and kills.
"""

from tests.standin.channel import Channel
from tests.standin.interaction import Interaction, NoAnswer
from tests.standin.message import Attachment, Message
from tests.standin.people import Guild, Permission, User
from tests.standin.process import BotExited, BotProcess
from tests.standin.server import StandIn

__all__ = [
    "Attachment",
    "BotExited",
    "BotProcess",
    "Channel",
    "Guild",
    "Interaction",
    "Message",
    "NoAnswer",
    "Permission",
    "StandIn",
    "User",
]
