"""These rules begin and end turns and rounds.

There is no index into the seats. Each character knows whether their turn is done, and the next
turn is the first seat's that isn't. So nobody's coming or going can skip or repeat a turn.
"""

from msgspec.structs import replace

from bot import limits
from bot.combat import card_keys
from bot.combat.abilities import enemy_turn
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import RoundBegan, TurnLost
from bot.combat.lifetimes import Lifetime, reset
from bot.combat.prompts import GmTurn, OneSideDown, Turn
from bot.combat.rules import conditions, effects, turns, uses
from bot.combat.table import Fight, Table


def _turn_begins(ctx: ActionContext, combatant: Combatant) -> None:
    """Do all that happens to a combatant as their turn begins."""
    conditions.start_ticking(combatant)
    uses.turn_begins(combatant)


def _turn_ends(ctx: ActionContext, combatant: Combatant) -> None:
    """Do all that happens to a combatant as their turn ends."""
    if combatant.standing and combatant.untouched and (held_by := combatant.held_by):
        ctx.emit(TurnLost(combatant.who, held_by.name), secret=combatant.hidden)
    effects.each_round(ctx, combatant)
    conditions.tick(ctx, combatant)
    uses.turn_ends(combatant)


def next_move(ctx: ActionContext) -> bool:
    """Make one move that needs nobody's say, and return whether there was one."""
    table, fight = ctx.table, ctx.table.fight
    if fight is None or fight.phase == "lobby":
        return False
    if turns.one_side_down(table):
        ctx.drop((Turn, GmTurn))
        if not table.prompt(OneSideDown):
            ctx.ask(OneSideDown())
        return False
    if side_down := table.prompt(OneSideDown):
        ctx.close(side_down)
    return _advance_gm(ctx, fight) if fight.phase == "gm" else _advance_players(ctx, fight)


def _advance_gm(ctx: ActionContext, fight: Fight) -> bool:
    idle = not (ctx.table.yet_to_act() or ctx.table.questions())
    if idle and not _waits_for_the_gm(ctx):
        end_gm_turn(ctx, fight)
        return True
    if not ctx.table.prompt(GmTurn):
        ctx.ask(GmTurn())
    return False


def _waits_for_the_gm(ctx: ActionContext) -> bool:
    """Return whether a GM's turn in which no enemy could act stays open all the same.

    It does once a whole round has passed with nobody asked anything, or rounds would pass for ever.
    """
    if not all(npc.untouched for npc in ctx.table.led_by(None) if not npc.hidden):
        return False
    rounds = sum(isinstance(record.event, RoundBegan) for record in ctx.records)
    return rounds > 1 or ctx.table.prompt(GmTurn) is not None


def _advance_players(ctx: ActionContext, fight: Fight) -> bool:
    table, party = ctx.table, ctx.table.party
    current = [pc for pc in party if pc.id in fight.turn]
    upcoming = [pc for pc in party if not pc.turn_done and pc.id not in fight.turn]
    free = turns.in_any_order(table)

    changed = False
    for pc in current:
        prompt = table.prompt(Turn, pc)
        if pc.can_act and not prompt:
            ctx.ask(Turn(who=pc.id))
            changed = True
        elif prompt and not pc.can_act:
            ctx.close(prompt)
    if not (free and upcoming) and (any(pc.can_act for pc in current) or table.questions()):
        return changed

    if not free or not upcoming:
        # A move of its own, because it may leave no enemy standing.
        if any(enemy_turn.play_summons(ctx, pc) for pc in current):
            return True
        for pc in current:
            end_turn(ctx, pc)
        fight.turn = []
    if not upcoming:
        new_round(ctx, fight)
        return True
    for pc in upcoming if free else upcoming[:1]:
        fight.turn.append(pc.id)
        for combatant in (pc, *table.led_by(pc)):
            _turn_begins(ctx, combatant)
        _restart_clock(table, pc)
    fight.moment = ctx.world.new_id()
    return True


def _restart_clock(table: Table, pc: Combatant) -> None:
    """Give the whole timer for their turn to a player who has answered anything this round."""
    if pc.player in table.answered:
        table.answered.remove(pc.player)
        table.silent = [user for user in table.silent if user != pc.player]
        table.clocks.pop(pc.player, None)


def end_turn(ctx: ActionContext, pc: Combatant) -> None:
    ctx = ctx.on_card(card_keys.turn(ctx.table, pc.id))
    if pc.standing and pc.untouched and pc.behavior in ("flight", "freeze"):
        ctx.note("flees" if pc.behavior == "flight" else "frozen", pc)
    _turn_ends(ctx, pc)
    pc.acted = pc.turn_done = True
    _end_npc_turns(ctx, pc)


def _end_npc_turns(ctx: ActionContext, pc: Combatant | None) -> None:
    """End the turns of a character's summons, or of the GM's NPCs. Each ends once a round."""
    for npc in ctx.table.led_by(pc):
        if not npc.turn_done:
            _turn_ends(replace(ctx, automatic=True), npc)
            npc.turn_done = True


def new_round(ctx: ActionContext, fight: Fight, *, gm_turn: bool = True) -> None:
    fight.round += 1
    fight.phase, fight.turn, fight.moment = "gm" if gm_turn else "players", [], ctx.world.new_id()
    fight.unattended = fight.round > 1 and not ctx.table.attended
    reset(ctx.table, Lifetime.ROUND)
    # The benched too, or stepping out for a moment would buy a second action.
    for combatant in ctx.table.characters + fight.npcs:
        reset(combatant, Lifetime.ROUND)
    for pc in ctx.table.characters:
        if pc.hp_by_round or ctx.table.plays(pc):
            pc.hp_by_round = (*pc.hp_by_round, pc.hp)[-limits.ROUNDS_CHARTED :]
    ctx = ctx.on_card(card_keys.turn(ctx.table))
    ctx.emit(RoundBegan(fight.round))
    if gm_turn:
        for npc in ctx.table.led_by(None):
            _turn_begins(ctx, npc)


def end_gm_turn(ctx: ActionContext, fight: Fight) -> None:
    ctx.drop(GmTurn)
    ctx = ctx.on_card(card_keys.turn(ctx.table))
    _end_npc_turns(ctx, None)
    for pc in ctx.table.characters:
        conditions.gm_turn_ends(ctx, pc)
        reset(pc, Lifetime.GM_TURN)
    fight.phase, fight.moment = "players", ctx.world.new_id()
