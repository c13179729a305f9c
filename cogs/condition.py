"""/condition adds and removes effects by hand."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.combat import actions
from bot.handlers import suggest
from bot.rulesets.protocol import Edge
from cogs.common import TARGETS, Interaction, serve


class ConditionCommands(commands.GroupCog, group_name="condition", description="Conditions"):
    @app_commands.command(description="Give someone a Condition, or another effect")
    @app_commands.describe(
        target=TARGETS,
        name="Such as Stunned",
        severity="Default: what the name says, or mild. With none, it is only a name",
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
        severity: Literal["mild", "moderate", "severe", "none"] | None = None,
        applies: Literal["all", "attack", "defense", "instinct"] = "all",
        rounds: int | None = None,
        modifier: int | None = None,
        edge: Edge | None = None,
        per_round: int | None = None,
        cant_act: bool = False,
    ) -> None:
        add = actions.AddCondition(
            target=target,
            name=name,
            # A 0 that is typed says that it changes nothing.
            severity=severity or ("none" if 0 in (modifier, per_round) else None),
            applies=applies,
            rounds=rounds,
            modifier=modifier or 0,
            edge=edge,
            per_round=per_round or 0,
            cant_act=cant_act,
        )
        await serve(interaction, add)

    @app_commands.command(description="Remove a Condition. The GM can also lift a behavior")
    @app_commands.describe(target=TARGETS, name="Default: their only one")
    @app_commands.autocomplete(target=suggest.combatants, name=suggest.conditions)
    async def remove(self, interaction: Interaction, target: str = "", name: str = "") -> None:
        await serve(interaction, actions.RemoveCondition(target=target, name=name))
