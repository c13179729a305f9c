"""/use and /cast play abilities and spells."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.combat import actions
from bot.handlers import suggest
from bot.rulesets.protocol import Edge
from cogs.common import ACTOR, SAY, SITUATION, Interaction, serve

_TARGET = "Default: the only one that it fits"


class AbilityCommands(commands.Cog):
    @app_commands.command(description="Use an ability, a power or a potion, or Assist an ally")
    @app_commands.describe(
        ability="Default: pick from a list", target=_TARGET, actor=ACTOR, say=SAY, **SITUATION
    )
    @app_commands.autocomplete(
        ability=suggest.abilities,
        target=suggest.anyone,
        actor=suggest.actors,
        traits=suggest.traits,
    )
    async def use(
        self,
        interaction: Interaction,
        ability: str = "",
        target: str = "",
        actor: str = "",
        traits: str = "",
        modifier: int = 0,
        edge: Edge | None = None,
        say: str = "",
    ) -> None:
        use = actions.UseAbility(
            ability=ability,
            target=target,
            actor=actor,
            traits=traits,
            modifier=modifier,
            edge=edge,
            say=say,
        )
        await serve(interaction, use)

    @app_commands.command(description="Cast a spell")
    @app_commands.describe(
        spell="Default: your only spell",
        target=_TARGET,
        defile="near is +3 and wide +5, at the risk of a Mishap. Default: show the chances first",
        difficulty="The GM's. Default: 12, or 15 when defiling",
        actor=ACTOR,
        traits=SITUATION["traits"],
        modifier=SITUATION["modifier"],
        say=SAY,
    )
    @app_commands.autocomplete(
        spell=suggest.spells, target=suggest.anyone, actor=suggest.actors, traits=suggest.traits
    )
    async def cast(
        self,
        interaction: Interaction,
        spell: str = "",
        target: str = "",
        defile: Literal["no", "near", "wide"] | None = None,
        difficulty: int | None = None,
        actor: str = "",
        traits: str = "",
        modifier: int = 0,
        say: str = "",
    ) -> None:
        cast = actions.UseAbility(
            spell=True,
            ability=spell,
            target=target,
            defile=defile or "",
            difficulty=difficulty,
            actor=actor,
            traits=traits,
            modifier=modifier,
            say=say,
        )
        await serve(interaction, cast)
