"""The stand-in itself: the servers and channels that it holds, and what a user can do in them."""

import itertools
from collections import Counter, OrderedDict, deque

from aiohttp import web

from tests.standin import inputs
from tests.standin.channel import Channel
from tests.standin.faults import Faults
from tests.standin.gateway import Gateway
from tests.standin.ids import guild_id, snowflake
from tests.standin.interaction import Interaction, Kind
from tests.standin.limits import Limits
from tests.standin.message import Attachment
from tests.standin.people import Guild
from tests.standin.transport import API, create_app

_LIVE_TOKENS = 20_000  # with a bounded history; enough for the cards that are still open


class StandIn:
    """Discord on a loopback port, for the length of an `async with`.

    `shards` is what /gateway/bot advises. `history` is how many messages a channel keeps; set it
    under load, so that memory stays flat. Pinned messages and prompts are never forgotten.
    With `limits`, it answers 429 past Discord's rate limits.

    A user's acts are sent without being awaited, so several made in a row arrive together:
    `await asyncio.gather(discord.click(ann, card, "Hit"), discord.click(bob, card, "Hit"))`.
    """

    def __init__(self, *, shards=1, history=None, limits=False):
        self.token = "stand-in-token"
        self.shards = shards
        self.url = None
        self.guilds = []
        self.channels = {}
        self.commands = []  # as the bot last synced them
        self.interactions = OrderedDict()  # by token
        self.attachments = {}
        self.requests = Counter()  # by the name of the route's handler
        self.rejected = deque(maxlen=1000)  # requests that broke a rule; not the injected faults
        self.faults = Faults()
        self.limits = Limits(limits)
        self.gateway = Gateway(self.token, self.guilds)
        self._history = history
        self._guild_ids = map(guild_id, itertools.count())
        self._runner = web.AppRunner(create_app(self), access_log=None, shutdown_timeout=0.1)

    async def __aenter__(self):
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        host, port = self._runner.addresses[0]
        self.url = f"http://{host}:{port}"
        self.gateway.url = f"ws://{host}:{port}/gateway"
        return self

    async def __aexit__(self, *exception):
        self.gateway.close()
        await self._runner.cleanup()

    @property
    def api_url(self):
        return self.url + API

    def add_guild(self, id=None):
        """Add the bot to a new server. Unless given ids, servers go to each shard in turn."""
        guild = Guild(id or next(self._guild_ids))
        self.guilds.append(guild)
        self.gateway.dispatch(guild, "GUILD_CREATE", guild.payload())
        return guild

    def remove_guild(self, guild):
        """Remove the bot from a server."""
        self.guilds.remove(guild)
        for channel in guild.channels:
            channel.bot_permissions = 0
        self.gateway.dispatch(guild, "GUILD_DELETE", {"id": str(guild.id)})

    def outage(self, guild):
        """A server goes dark, with the bot still in it."""
        self.gateway.dispatch(guild, "GUILD_DELETE", {"id": str(guild.id), "unavailable": True})

    def add_channel(self, guild=None, id=None):
        """A new channel, by default in a server of its own."""
        guild = guild or self.add_guild()
        channel = Channel(id or snowflake(), guild, self._history)
        guild.channels.append(channel)
        self.channels[channel.id] = channel
        self.gateway.dispatch(guild, "CHANNEL_CREATE", channel.payload())
        return channel

    def upload(self, filename, data):
        """A file that the bot can download, to give as a command's option."""
        id = snowflake()
        self.attachments[id] = Attachment(id, filename, f"{self.url}/attachments/{id}", data)
        return self.attachments[id]

    def slash(self, user, channel, command, /, **options):
        data = inputs.command_data(self.commands, command, options)
        return self._begin(Kind.COMMAND, user, channel, data)

    def autocomplete(self, user, channel, command, focused, /, **options):
        data = inputs.command_data(self.commands, command, {focused: ""} | options, focused)
        return self._begin(Kind.AUTOCOMPLETE, user, channel, data)

    def click(self, user, message, label):
        data = inputs.button_data(message, label)
        return self._begin(Kind.COMPONENT, user, message.channel, data, message)

    def select(self, user, message, values, placeholder=None):
        """Pick options by value or label, from the first select or the one with `placeholder`."""
        data = inputs.select_data(message, values, placeholder)
        return self._begin(Kind.COMPONENT, user, message.channel, data, message)

    def submit(self, opener, values):
        """Fill in the modal that answered the interaction `opener`, by its fields' labels."""
        data = inputs.modal_data(opener.reply, values)
        return self._begin(Kind.MODAL_SUBMIT, opener.user, opener.channel, data, opener.source)

    def deliver(self, interaction):
        """Send an interaction to the bot. A test calls this to have one arrive twice."""
        guild = interaction.channel.guild
        self.gateway.dispatch(guild, "INTERACTION_CREATE", interaction.payload())
        return interaction

    def _begin(self, kind, user, channel, data, source=None):
        if source and source.only_for not in (None, user):
            raise LookupError(f"{user.name} can't see {source}")
        interaction = Interaction(kind, user, channel, data, source)
        self.interactions[interaction.token] = interaction
        if self._history is not None and len(self.interactions) > _LIVE_TOKENS:
            self.interactions.popitem(last=False)
        return self.deliver(interaction)
