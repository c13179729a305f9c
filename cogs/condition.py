"""/condition"""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.combat import actions
from bot.handlers import suggest
from bot.rulesets.sheet import Severity
from cogs.common import TARGETS, Interaction, serve


class ConditionCommands(commands.GroupCog, group_name="condition", description="Conditions"):
    @app_commands.command(description="Give someone a Condition")
    @app_commands.describe(
        target=TARGETS,
        name="Such as Stunned",
        severity="Default: what the name says, or mild",
        applies="Which rolls it affects. Default: all",
        rounds="How many of their turns it lasts. Default: until removed",
    )
    @app_commands.autocomplete(target=suggest.targets)
    async def add(
        self,
        interaction: Interaction,
        target: str,
        name: str,
        severity: Severity | None = None,
        applies: Literal["all", "attack", "defense", "instinct"] = "all",
        rounds: int | None = None,
    ) -> None:
        add = actions.AddCondition(
            target=target, name=name, severity=severity, applies=applies, rounds=rounds
        )
        await serve(interaction, add)

    @app_commands.command(description="Remove a Condition. The GM can also lift a behavior")
    @app_commands.describe(target=TARGETS, name="Default: their only one")
    @app_commands.autocomplete(target=suggest.combatants, name=suggest.conditions)
    async def remove(self, interaction: Interaction, target: str = "", name: str = "") -> None:
        await serve(interaction, actions.RemoveCondition(target=target, name=name))
