"""/combat opens, runs and ends a fight."""

from discord import app_commands
from discord.ext import commands

from bot import queries
from bot.combat import actions
from bot.combat.types import Allegiance, Side, Stance
from bot.handlers import fight, suggest
from bot.rulesets.protocol import Range
from cogs.common import EDIT, RULESET_CHOICES, STATS, TARGETS, Interaction, serve


class CombatCommands(commands.GroupCog, group_name="combat", description="Run a fight"):
    @app_commands.command(description="Open a fight. At a table with no GM, you become the GM")
    @app_commands.describe(
        ruleset="froth, or dt for Double Trouble. Default: this table's",
        first="Who opens. Default: enemies",
        enemies="Such as: 3 goblins, ork",
    )
    @app_commands.choices(ruleset=RULESET_CHOICES)
    async def start(
        self,
        interaction: Interaction,
        ruleset: str | None = None,
        first: Side = "enemies",
        enemies: str = "",
    ) -> None:
        await serve(interaction, actions.Start(ruleset=ruleset, first=first, enemies=enemies))

    @app_commands.command(description="GM: add enemies or allies, from a bestiary or a stat line")
    @app_commands.describe(
        name="From your bestiary or built in; with stats, any name",
        count="How many. Default: 1",
        stats=STATS,
        hidden="Unseen until it attacks or is revealed",
        range="Near or far",
        side="party makes it an ally. Default: enemies",
    )
    @app_commands.autocomplete(name=suggest.known_enemies)
    async def add(
        self,
        interaction: Interaction,
        name: str,
        count: int = 1,
        stats: str = "",
        hidden: bool = False,
        range: Range | None = None,
        side: Allegiance = "enemies",
    ) -> None:
        await serve(
            interaction,
            actions.AddEnemy(
                name=name, count=count, stats=stats, hidden=hidden, range=range, side=side
            ),
        )

    @app_commands.command(
        description="GM: change an enemy or an ally. With only a target, opens a form"
    )
    @app_commands.describe(
        target="Default: the only enemy",
        name="A new name",
        hidden="Hide or reveal it",
        state="One that has surrendered or fled no longer attacks or keeps the fight going",
        side="Have it change sides",
        **EDIT,
    )
    @app_commands.autocomplete(target=suggest.enemies, remove=suggest.enemy_parts)
    async def edit(
        self,
        interaction: Interaction,
        target: str = "",
        name: str = "",
        stats: str = "",
        hidden: bool | None = None,
        add: str = "",
        remove: str = "",
        state: Stance | None = None,
        side: Allegiance | None = None,
    ) -> None:
        edit = actions.EditEnemy(
            target=target,
            name=name,
            stats=stats,
            hidden=hidden,
            add=add,
            remove=remove,
            state=state,
            side=side,
        )
        given = name or state or side or edit.changes_sheet or hidden is not None
        await serve(interaction, edit if given else queries.EditEnemyForm(target=target))

    @app_commands.command(description="GM: take an enemy out of the fight, or bench a character")
    @app_commands.describe(target=TARGETS)
    @app_commands.autocomplete(target=suggest.combatants)
    async def remove(self, interaction: Interaction, target: str) -> None:
        await serve(interaction, actions.Remove(target=target))

    @app_commands.command(description="GM: begin the first round")
    async def begin(self, interaction: Interaction) -> None:
        await serve(interaction, actions.Begin())

    @app_commands.command(description="GM: move on, giving open prompts their default answers")
    async def next(self, interaction: Interaction) -> None:
        await serve(interaction, fight.next_from_this_turn)

    @app_commands.command(description="GM: end the fight, with a recap")
    async def end(self, interaction: Interaction) -> None:
        await serve(interaction, actions.End())

    @app_commands.command(description="Show the tracker and your open prompts again")
    async def status(self, interaction: Interaction) -> None:
        await serve(interaction, queries.ShowStatus())

    @app_commands.command(description="Get the fight as files: a story to read, and JSON")
    async def log(self, interaction: Interaction) -> None:
        await serve(interaction, queries.Log())
