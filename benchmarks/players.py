"""The people at one table, as the load driver sees them."""

import random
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


class FightPlayer:
    """A GM and four players who fight six enemies by pressing buttons, for as long as asked.

    Everyone has so much HP that the fight never ends. Every action is a real move in the game:
    a refusal stops the benchmark.
    """

    HERO = (
        "Level 1; HP 9999; Swordmaster (+1) attack; long sword (+1); dagger; chainmail (+1) defense"
    )
    ENEMY = "Level 1; HP 9999; short sword (+1); chainmail (+1) defense"
    BUTTONS = ("Lose HP", "Counter", "Dodge", "Don't dodge", "All attack")

    def __init__(self, discord, channel):
        self._discord, self.channel = discord, channel
        self.gm, self._players = User("GM"), [User(name) for name in ("Ann", "Ben", "Cat", "Dev")]
        self._last = None

    async def set_up(self):
        slash = self._discord.slash
        await slash(self.gm, self.channel, "combat start")
        for player in self._players:
            await slash(player, self.channel, "character create", name=player.name, stats=self.HERO)
        await slash(self.gm, self.channel, "combat add", name="Goblin", count=6, stats=self.ENEMY)
        self._last = slash(self.gm, self.channel, "combat begin")
        await self._last
        await self.channel.wait_for(lambda message: message.pinned, timeout=120)

    async def act(self):
        if self._last.reply and self._last.reply.only_for:
            raise RuntimeError(f"{self._last} was refused: {self._last.reply}")
        card = await self.channel.wait_for(self._move, timeout=60)
        # Each character is named for its player. A card about nobody is the GM's.
        heading = card.embeds[0]["description"].partition("\n")[0]
        user = next((user for user in self._players if user.name in heading), self.gm)
        move = self._move(card)
        if isinstance(move, str):
            self._last = self._discord.click(user, card, move)
        else:
            self._last = self._discord.select(user, card, move)
        return self._last

    def simulate(self):
        return self._discord.slash(self.gm, self.channel, "gm simulate")

    def _move(self, message):
        """The label to press or the target to pick, if this card is waiting for either."""
        for control in message.controls:
            if control.get("label", "").startswith(self.BUTTONS):
                return control["label"]
            if control.get("placeholder", "").startswith("Attack with"):
                return [random.choice(control["options"])["value"]]
        return None
