"""A cog declares slash commands, and hands each as a typed request to the dispatcher."""

import bot  # noqa: F401 - first, as it keeps the cogs' released names importable
from cogs.abilities import AbilityCommands
from cogs.bestiary import BestiaryCommands
from cogs.character import CharacterCommands
from cogs.combat import CombatCommands
from cogs.condition import ConditionCommands
from cogs.cup import CupCommands
from cogs.gm import GmCommands
from cogs.listeners import Clicks
from cogs.play import PlayCommands
from cogs.privacy import PrivacyCommands
from cogs.reference import ReferenceCommands
from cogs.rolls import RollCommands
from cogs.seats import SeatCommands

COGS = (
    PlayCommands,
    AbilityCommands,
    RollCommands,
    SeatCommands,
    CombatCommands,
    ConditionCommands,
    CupCommands,
    CharacterCommands,
    BestiaryCommands,
    GmCommands,
    ReferenceCommands,
    PrivacyCommands,
    Clicks,
)
