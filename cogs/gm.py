"""/gm holds the GM's tools."""

from collections.abc import Callable
from functools import partial
from inspect import Parameter, Signature, signature
from typing import Any, Literal, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot import queries
from bot.combat import actions, options
from bot.handlers import gm, suggest
from cogs.common import RULESET_CHOICES, TARGETS, Interaction, choices_of, serve

F = TypeVar("F", bound=Callable[..., Any])


def _taking_every_option(command: F) -> F:
    """Give a command one optional parameter for each table option, of any game."""
    leading = list(signature(command).parameters.values())[:2]
    parameters = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=str | None)
        for name in ("ruleset", *options.CHOICES, "timer")
    ]
    vars(command)["__signature__"] = Signature([*leading, *parameters])
    choices = {name: choices_of(values) for name, values in options.CHOICES.items()}
    described = app_commands.describe(
        ruleset="The game this table plays",
        timer="How long a prompt waits: 10m, 2h, 1d, or off",
        **{name: options.describe(name)[:100] for name in options.CHOICES},
    )
    return described(app_commands.choices(ruleset=RULESET_CHOICES, **choices)(command))


class GmCommands(commands.GroupCog, group_name="gm", description="The GM's tools"):
    @app_commands.command(description="Become this table's GM")
    async def claim(self, interaction: Interaction) -> None:
        await serve(interaction, actions.Claim())

    @app_commands.command(description="Hand the table to another GM, or add a co-GM")
    @app_commands.describe(user="The new GM", co_gm="Stay on as GM beside them")
    async def handover(
        self, interaction: Interaction, user: discord.User, co_gm: bool = False
    ) -> None:
        await serve(interaction, partial(gm.handover_to, user, co_gm))

    @app_commands.command(description="Look under the cup. Only you see it")
    @app_commands.describe(target="Default: the only one fallen")
    @app_commands.autocomplete(target=suggest.fallen)
    async def peek(self, interaction: Interaction, target: str = "") -> None:
        await serve(interaction, actions.Peek(target=target))

    @app_commands.command(description="Every exact number at the table. Only you see it")
    async def screen(self, interaction: Interaction) -> None:
        await serve(interaction, queries.Screen())

    @app_commands.command(name="options", description="Show this table's options, or set them")
    @_taking_every_option
    async def set_options(self, interaction: Interaction, /, **typed: str | None) -> None:
        given = {name: value for name, value in typed.items() if value is not None}
        await serve(
            interaction, actions.SetOptions(options=given) if given else queries.ShowOptions()
        )

    @app_commands.command(description="The GMs' role, and new tables' options. Needs Manage Server")
    @app_commands.describe(role="Nobody without it becomes a table's GM. @everyone lifts that")
    async def server(self, interaction: Interaction, role: discord.Role | None = None) -> None:
        await serve(interaction, queries.SetServer(role=role.id if role else None))

    @app_commands.command(description="Reveal hidden enemies")
    @app_commands.describe(target="A name, several with commas between, or enemies for all")
    @app_commands.autocomplete(target=suggest.hidden)
    async def reveal(self, interaction: Interaction, target: str = "") -> None:
        await serve(interaction, actions.Reveal(target=target))

    @app_commands.command(name="range", description="Mark an enemy near or far")
    @app_commands.describe(target=TARGETS, range="none takes the mark off")
    @app_commands.autocomplete(target=suggest.enemies)
    async def set_range(
        self,
        interaction: Interaction,
        target: str = "",
        range: Literal["near", "far", "none"] | None = None,
    ) -> None:
        await serve(interaction, actions.SetRange(target=target, range=range))

    @app_commands.command(description="Change the seat order")
    @app_commands.describe(
        target="A character, or several in their new order", position="Default: 1"
    )
    @app_commands.autocomplete(target=suggest.party)
    async def seat(self, interaction: Interaction, target: str = "", position: int = 1) -> None:
        await serve(interaction, actions.Seat(target=target, position=position))

    @app_commands.command(
        description="Rest, ending the scene: 1 HP an hour, or 2 when resting properly"
    )
    @app_commands.describe(
        hours="Default: 8", properly="With a bed and a meal", target="Default: the party"
    )
    @app_commands.autocomplete(target=suggest.party)
    async def rest(
        self, interaction: Interaction, hours: int = 8, properly: bool = False, target: str = ""
    ) -> None:
        await serve(interaction, actions.Rest(hours=hours, properly=properly, target=target))

    @app_commands.command(description="Give XP. Whoever can then advance gets a button for it")
    @app_commands.describe(xp="Default: 1", target="Default: the party")
    @app_commands.autocomplete(target=suggest.party)
    async def award(self, interaction: Interaction, xp: int = 1, target: str = "") -> None:
        await serve(interaction, actions.Award(xp=xp, target=target))

    @app_commands.command(description="Give loot: add a part to a character's sheet")
    @app_commands.describe(
        target=TARGETS, item="Such as Healing potion (heal 5), or Masterwork sword"
    )
    @app_commands.autocomplete(target=suggest.party)
    async def give(self, interaction: Interaction, target: str, item: str) -> None:
        await serve(interaction, actions.Give(target=target, item=item))

    @app_commands.command(description="End the scene: armor refills and behaviors end")
    async def scene(self, interaction: Interaction) -> None:
        await serve(interaction, actions.EndScene())

    @app_commands.command(description="Bring a dead character back")
    @app_commands.describe(target="Default: the only one dead", hp="Default: 1")
    @app_commands.autocomplete(target=suggest.dead)
    async def revive(self, interaction: Interaction, target: str = "", hp: int = 1) -> None:
        await serve(interaction, actions.Revive(target=target, hp=hp))

    @app_commands.command(
        name="simulate", description="Play an encounter 1,000 times, to see how deadly it is"
    )
    @app_commands.describe(enemies="Such as: 3 goblins, ork. Default: the present enemies")
    async def test_encounter(self, interaction: Interaction, enemies: str = "") -> None:
        await serve(interaction, queries.Simulate(enemies=enemies))

    @app_commands.command(description="Try posting, editing, pinning and attaching here")
    async def checkup(self, interaction: Interaction) -> None:
        await serve(interaction, queries.Checkup())

    @app_commands.command(
        description="Bring here the characters of a deleted channel. Needs Manage Channels"
    )
    async def rescue(self, interaction: Interaction) -> None:
        await serve(interaction, queries.Rescue())
