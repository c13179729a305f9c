"""The people at one table, as the load driver sees them."""

from typing import Protocol

from tests.standin import Channel, Interaction, StandIn, User


class Player(Protocol):
    def __init__(self, discord: StandIn, channel: Channel) -> None: ...

    async def set_up(self) -> None:
        """Get the table ready to play. This isn't timed."""

    async def act(self) -> Interaction:
        """Send the next action and return it unawaited. The driver waits for its answer."""


class ReferencePlayer:
    """Plays the floor and the baseline, which have one command."""

    def __init__(self, discord, channel):
        self._discord, self._channel, self._user = discord, channel, User("Ann")

    async def set_up(self):
        pass

    async def act(self):
        return self._discord.slash(self._user, self._channel, "act")
