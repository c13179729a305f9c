"""The GM moves a whole party between a channel and its threads."""

from collections.abc import Collection, Mapping
from typing import Literal

from bot import limits, names
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import LeftOut
from bot.combat.management import characters
from bot.combat.prompts import Question
from bot.combat.table import Table
from bot.refusal import Refusal

Reason = Literal["down", "fighting", "asked", "other game", "name taken", "no room"]

# Each is plain text, for a card or a refusal.
REASONS = {
    "down": "{who} is down, and can't be moved.",
    "fighting": "{who} is in a fight.",
    "asked": "{who} has a question to answer first.",
    "other game": "{who} is a character of another game.",
    "name taken": "{who} has a namesake at that table.",
    "no room": "{who} finds no room at that table.",
}


def is_fighting(table: Table) -> bool:
    """Return whether a fight has begun. A lobby holds nobody back."""
    return table.fight is not None and table.fight.phase != "lobby"


def cannot_move(pc: Combatant, source: Table, destination: Table) -> Reason | None:
    """Return why a seated character has to stay where they are, if they do."""
    if not pc.standing:
        return "down"
    if is_fighting(source):
        return "fighting"
    if source.prompt(Question, pc):
        return "asked"
    if pc.sheet.ruleset != destination.ruleset:
        return "other game"
    if names.spelling(pc.name) in {names.spelling(c.name) for c in destination.in_sight}:
        return "name taken"
    seated = sum(c.seated for c in destination.in_sight)
    if seated >= limits.COMBATANTS or len(destination.characters) >= limits.CHARACTERS_A_TABLE:
        return "no room"
    return None


def living(table: Table) -> list[Combatant]:
    return [pc for pc in table.characters if table.plays(pc) and pc.status != "dead"]


def movers(source: Table, destination: Table) -> list[Combatant]:
    return [pc for pc in living(source) if not cannot_move(pc, source, destination)]


def sources(neighbors: Mapping[int, Table], gms: Collection[int]) -> dict[int, Table]:
    """Return those of a campaign's tables from which one of these GMs could fetch a party."""
    return {
        channel: table
        for channel, table in neighbors.items()
        if living(table) and any(user in table.gms for user in gms)
    }


def can_bring(here: Table, neighbors: Mapping[int, Table], gms: Collection[int]) -> bool:
    return any(movers(table, here) for table in sources(neighbors, gms).values())


def can_send_back(table: Table) -> bool:
    thread = table.thread
    has_lead = thread is not None and not thread.independent and thread.shares_gm
    return has_lead and not table.fight and any(pc.standing for pc in living(table))


def move(source: ActionContext, destination: ActionContext) -> LeftOut:
    """Move all who can go, in seat order, and return who stayed. Refuse if nobody can go."""
    if not (source.is_gm and destination.is_gm):
        raise Refusal("Only a GM of both tables can move the party. Players use /join.")
    party, stayed = living(source.table), []
    for pc in party:
        if reason := cannot_move(pc, source.table, destination.table):
            stayed.append(REASONS[reason].format(who=pc.name))
        else:
            characters.move(source, destination, pc, from_lobby=True)
    if not party:
        raise Refusal("The party has already left that table. /character list shows where to.")
    if len(stayed) == len(party):
        raise Refusal(f"Nobody can come just now. {' '.join(stayed)}")
    return LeftOut(tuple(stayed))
