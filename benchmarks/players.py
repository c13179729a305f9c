"""The people at one table, as the load driver sees them."""

import re
from types import MappingProxyType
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
    BUTTONS = ("Lose HP", "Counter", "Dodge", "All attack", "Attack")
    SIGNS = MappingProxyType({"Lose": "🩸", "Counter": "may counter", "Dodge": "←", "Attack": "⚔️"})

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
        card = await self.channel.wait_for(self._is_play_card, timeout=60)
        label = self._move(card)
        self._last = self._discord.click(self._whose(card, label), card, label)
        return self._last

    def simulate(self):
        return self._discord.slash(self.gm, self.channel, "gm simulate")

    def _is_play_card(self, message):
        """A card that has been replaced keeps its buttons until it is deleted, but isn't last."""
        if not self._move(message):
            return False
        return not any(it.asks and it.id > message.id for it in self.channel.messages)

    def _move(self, message):
        """The label to press, if this card is waiting for one."""
        return next((label for label in message.labels if label.startswith(self.BUTTONS)), None)

    def _whose(self, card, label):
        """Each character is named for its player, on the line that a button answers."""
        if label == "All attack":
            return self.gm
        sign = self.SIGNS[label.split()[0]]
        lines = [line.partition("←")[0] for line in card.text.splitlines() if sign in line]
        words = (word for line in lines for word in re.findall(r"\w+", line))
        return next(user for word in words for user in self._players if user.name == word)
