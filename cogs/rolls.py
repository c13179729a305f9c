"""These commands make the rolls that are no attack, in or out of a fight."""

from discord import app_commands
from discord.ext import commands

from bot.combat import actions
from bot.handlers import suggest
from bot.rulesets.protocol import Edge
from cogs.common import SITUATION, Interaction, serve

_CHECK = {
    "target": "Who rolls; in froth, also an enemy. Default: your character; from the GM, the party",
    "secret": "GM: hide the Difficulty, or an enemy's roll. Player: show only the GM",
    **SITUATION,
}


class RollCommands(commands.Cog):
    @app_commands.command(description="Roll an Instinct Check. From the GM, call for one")
    @app_commands.describe(difficulty="Default: the GM's open call, or the scene's last", **_CHECK)
    @app_commands.autocomplete(target=suggest.rollers, traits=suggest.rollers_traits)
    async def instinct(
        self,
        interaction: Interaction,
        difficulty: int | None = None,
        target: str = "",
        traits: str = "",
        modifier: int = 0,
        edge: Edge | None = None,
        secret: bool = False,
    ) -> None:
        check = actions.Check(
            instinct=True,
            difficulty=difficulty,
            target=target,
            traits=traits,
            modifier=modifier,
            edge=edge,
            secret=secret,
        )
        await serve(interaction, check)

    @app_commands.command(
        description="Make any other roll by this table's rules. From the GM, call for one"
    )
    @app_commands.describe(
        skill="The skill or trait to roll",
        difficulty="How hard it is",
        against="An obstacle, whose HP a success takes off",
        **_CHECK,
    )
    @app_commands.autocomplete(
        skill=suggest.skills,
        against=suggest.enemies,
        target=suggest.rollers,
        traits=suggest.rollers_traits,
    )
    async def check(
        self,
        interaction: Interaction,
        skill: str = "",
        difficulty: int | None = None,
        target: str = "",
        traits: str = "",
        modifier: int = 0,
        edge: Edge | None = None,
        secret: bool = False,
        against: str = "",
    ) -> None:
        check = actions.Check(
            skill=skill,
            difficulty=difficulty,
            target=target,
            traits=traits,
            modifier=modifier,
            edge=edge,
            secret=secret,
            against=against,
        )
        await serve(interaction, check)

    @app_commands.command(description="Roll plain dice")
    @app_commands.describe(
        dice="Such as 2d6+1, 4d6kh3, d20+5 adv or d20+3 stealth",
        secret="Only you and the GM can see it",
    )
    async def roll(self, interaction: Interaction, dice: str, secret: bool = False) -> None:
        await serve(interaction, actions.RollDice(dice=dice, secret=secret))
