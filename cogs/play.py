"""These commands cover what a character does in a fight, and what is done to them."""

from discord import app_commands
from discord.ext import commands

from bot import queries
from bot.combat import actions
from bot.handlers import suggest
from bot.rulesets.protocol import Edge
from cogs.common import ACTOR, SAY, SITUATION, TARGETS, Interaction, serve


class PlayCommands(commands.Cog):
    @app_commands.command(
        description="Attack. With an enemy as the actor, the GM attacks a character"
    )
    @app_commands.describe(
        target=TARGETS,
        weapon="Default: the one in hand",
        actor=ACTOR,
        nonlethal="Knock out rather than kill",
        say=SAY,
        **SITUATION,
    )
    @app_commands.autocomplete(
        target=suggest.targets, weapon=suggest.weapons, actor=suggest.actors, traits=suggest.traits
    )
    async def attack(
        self,
        interaction: Interaction,
        target: str = "",
        weapon: str = "",
        actor: str = "",
        traits: str = "",
        modifier: int = 0,
        edge: Edge | None = None,
        nonlethal: bool = False,
        say: str = "",
    ) -> None:
        attack = actions.Attack(
            target=target,
            weapon=weapon,
            actor=actor,
            traits=traits,
            modifier=modifier,
            edge=edge,
            nonlethal=nonlethal,
            say=say,
        )
        await serve(interaction, attack)

    @app_commands.command(description="Dodge an attack that is waiting on you")
    @app_commands.describe(
        attacker="Default: the most dangerous", actor=ACTOR, say=SAY, **SITUATION
    )
    @app_commands.autocomplete(
        attacker=suggest.enemies, actor=suggest.actors, traits=suggest.traits
    )
    async def dodge(
        self,
        interaction: Interaction,
        attacker: str = "",
        actor: str = "",
        traits: str = "",
        modifier: int = 0,
        edge: Edge | None = None,
        say: str = "",
    ) -> None:
        dodge = actions.Dodge(
            attacker=attacker, actor=actor, traits=traits, modifier=modifier, edge=edge, say=say
        )
        await serve(interaction, dodge)

    @app_commands.command(description="Give up this round's action to dodge without limit")
    @app_commands.describe(actor=ACTOR)
    @app_commands.autocomplete(actor=suggest.actors)
    async def fulldefense(self, interaction: Interaction, actor: str = "") -> None:
        await serve(interaction, actions.FullDefense(actor=actor))

    @app_commands.command(name="pass", description="Spend your turn on something else")
    @app_commands.describe(actor=ACTOR, say=SAY)
    @app_commands.autocomplete(actor=suggest.actors)
    async def pass_(self, interaction: Interaction, actor: str = "", say: str = "") -> None:
        await serve(interaction, actions.Pass(actor=actor, say=say))

    @app_commands.command(description="Add a line to the story, such as after pressing a button")
    @app_commands.describe(
        text="In your own words", actor="Default: your character; for the GM, nobody"
    )
    @app_commands.autocomplete(actor=suggest.actors)
    async def say(self, interaction: Interaction, text: str, actor: str = "") -> None:
        await serve(interaction, actions.Say(text=text, actor=actor))

    @app_commands.command(description="Remember this table's dead")
    async def graveyard(self, interaction: Interaction) -> None:
        await serve(interaction, queries.Graveyard())

    @app_commands.command(description="Lift the cup, and learn whether a fallen character lives")
    @app_commands.describe(
        target="Default: the only one fallen", actor="Who checks. The GM needs nobody", say=SAY
    )
    @app_commands.autocomplete(target=suggest.fallen, actor=suggest.actors)
    async def checkvitals(
        self, interaction: Interaction, target: str = "", actor: str = "", say: str = ""
    ) -> None:
        await serve(interaction, actions.CheckVitals(target=target, actor=actor, say=say))

    @app_commands.command(description="Heal or hurt by an exact amount")
    @app_commands.describe(
        target=TARGETS,
        amount="Positive heals, negative hurts",
        nonlethal="Knock out rather than kill",
        blow="Let armor and the wound choice apply, as for a trap",
    )
    @app_commands.autocomplete(target=suggest.combatants)
    async def hp(
        self,
        interaction: Interaction,
        target: str,
        amount: int,
        nonlethal: bool = False,
        blow: bool = False,
    ) -> None:
        await serve(
            interaction,
            actions.ChangeHp(target=target, amount=amount, nonlethal=nonlethal, blow=blow),
        )
