"""A GM and a player at a table of their own, and the moves that several tests make."""

import hashlib
import re

from bot.delivery.discord_format import COLORS
from bot.render.card import Tone
from tests.standin import User

FULL_HP = 500


class Group:
    """Ann plays Nanoc, who is too tough to fall by chance, and is never asked about a wound."""

    def __init__(self, discord, channel=None):
        self.discord = discord
        self.channel = channel or discord.add_channel()
        self.gm, self.ann = User("Gil"), User("Ann")

    def as_gm(self, command, **options):
        return self.discord.slash(self.gm, self.channel, command, **options)

    def as_ann(self, command, **options):
        return self.discord.slash(self.ann, self.channel, command, **options)

    def card(self, label):
        return self.channel.wait_for(lambda m: label in m.labels and not m.only_for)

    def told(self, text):
        return self.channel.wait_for(lambda m: text in m.text and not m.only_for)

    async def sit(self):
        await done(self.as_gm("gm claim"))
        await done(self.as_gm("gm options", wound_choice="never"))
        await done(self.as_ann("character create", name="Nanoc", stats=f"Level 1; HP {FULL_HP}"))
        await self.told("takes a seat")
        return self

    async def fight(self, first="enemies"):
        await done(self.as_gm("combat start", first=first))
        await done(self.as_gm("combat add", name="Ogre", stats="Level 1; HP 9000"))
        await done(self.as_gm("combat begin"))
        return self

    def hurt(self, amount=1):
        return self.as_gm("hp", target="Nanoc", amount=-amount)

    async def fell(self):
        """Seal a die, and return its fingerprint."""
        await done(self.hurt(FULL_HP))
        return re.search(r"[0-9a-f]{64}", (await self.card("Last words")).text)[0]

    async def lift(self, fingerprint, target="Nanoc"):
        """Lift the cup, check the proof as a player would, and return it."""
        await done(self.as_gm("checkvitals", target=target))

        def is_the_verdict(message):
            ids = " ".join(control["custom_id"] for control in message.controls)
            return "lifts the cup" in message.text and fingerprint[:32] in ids

        verdict = await self.channel.wait_for(is_the_verdict)
        shown = await self.discord.click(self.ann, verdict, "Verify")
        (proof,) = set(proofs(shown.text))
        assert digest(proof) == fingerprint
        return proof

    def turn(self):
        """Wait for a card that offers a character their turn."""
        return self.channel.wait_for(is_a_turn)

    def attack(self, card):
        """Ann presses the first button of her turn, which ends it."""
        return self.discord.click(self.ann, card, card.labels[0])


def is_a_turn(message):
    return not message.only_for and any(label.startswith("Attack ") for label in message.labels)


def proofs(text):
    return re.findall(r"\b\d+:[0-9a-f]{32}\b", text)


def digest(proof):
    return hashlib.sha256(proof.encode()).hexdigest()


def is_refusal(message):
    red = bool(message.embeds) and message.embeds[0]["color"] == COLORS[Tone.HARM]
    return red and message.only_for is not None


async def done(interaction):
    reply = await interaction
    assert not is_refusal(reply), reply
    return reply


async def taken_in(discord, channel):
    """Return once the bot has begun on all that was sent so far: /help writes nothing."""
    await discord.slash(User("Bystander"), channel, "help")
