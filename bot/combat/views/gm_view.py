"""The GM's private panel shows what they can do just now. It tells of hidden enemies."""

from msgspec import Struct

from bot.combat import waiting
from bot.combat.abilities import choosing, enemy_turn
from bot.combat.management import fights
from bot.combat.prompts import GmTurn
from bot.combat.rules import enemy_attacks
from bot.combat.table import Table


class GmTools(Struct, kw_only=True):
    # Whom the table waits for, as a sentence of plain text.
    waiting: str
    # Why there is no All attack, if that is for the number of attacks.
    too_many: str
    moment: str
    hidden: list[str]
    can_begin: bool
    can_move_on: bool
    can_use: bool
    can_ambush: bool
    can_yield: bool
    can_check: bool
    can_undo: bool


def tools(table: Table) -> GmTools:
    turn, fight = table.prompt(GmTurn), table.fight
    return GmTools(
        waiting=waiting.sentence(table),
        too_many=(enemy_turn.too_many_attacks(table) or "") if turn else "",
        moment=fight.moment if fight else "",
        hidden=[enemy.name for enemy in table.npcs if enemy.hidden],
        can_begin=not fights.cannot_begin(table),
        can_move_on=fights.can_move_on(table),
        can_use=turn is not None and bool(choosing.able_enemies(table)),
        can_ambush=bool(enemy_attacks.ambushers(table) and any(pc.standing for pc in table.party)),
        can_yield=any(not foe.sheet.obstacle for foe in table.foes),
        can_check=any(not cup.checked for cup in table.cups)
        or any(not it.cup.checked for it in table.bare_cups),
        can_undo=bool(table.undo),
    )
