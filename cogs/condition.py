"""/condition"""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.combat import actions
from bot.handlers import suggest
from bot.rulesets.protocol import Edge
from bot.rulesets.sheet import Severity
from cogs.common import TARGETS, Interaction, serve


class ConditionCommands(commands.GroupCog, group_name="condition", description="Conditions"):
    @app_commands.command(description="Give someone a Condition, or another effect")
    @app_commands.describe(
        target=TARGETS,
        name="Such as Stunned",
        severity="Default: what the name says, or mild",
        applies="Which rolls it affects. Default: all",
        rounds="How many of their turns it lasts. Default: until removed",
        modifier="A bonus or penalty on those rolls, in place of a severity",
        edge="Helped or hindered on those rolls, in place of a severity",
        per_round="HP at the end of each of their turns. Negative hurts",
        cant_act="They lose their turns and counters, but may still dodge",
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
        modifier: int = 0,
        edge: Edge | None = None,
        per_round: int = 0,
        cant_act: bool = False,
    ) -> None:
        add = actions.AddCondition(
            target=target,
            name=name,
            severity=severity,
            applies=applies,
            rounds=rounds,
            modifier=modifier,
            edge=edge,
            per_round=per_round,
            cant_act=cant_act,
        )
        await serve(interaction, add)

    @app_commands.command(description="Remove a Condition. The GM can also lift a behavior")
    @app_commands.describe(target=TARGETS, name="Default: their only one")
    @app_commands.autocomplete(target=suggest.combatants, name=suggest.conditions)
    async def remove(self, interaction: Interaction, target: str = "", name: str = "") -> None:
        await serve(interaction, actions.RemoveCondition(target=target, name=name))
