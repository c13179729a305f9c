"""Whose turn it is, and how it moves.

There is no index into the seats. Each character knows whether their turn is done, and the next
turn is the first seat's that isn't. So nobody's coming or going can skip or repeat a turn.
"""

from bot import names
from bot.combat import card_keys
from bot.combat.context import ActionContext
from bot.combat.events import RoundBegan
from bot.combat.prompts import BehaviorChoice, GmTurn, OneSideDown, Turn
from bot.combat.rules import conditions
from bot.combat.table import Combatant, Fight, Table


def one_side_down(table: Table) -> bool:
    """One side is all down. A hidden enemy keeps its side up."""
    return not (
        any(enemy.standing for enemy in table.enemies)
        and any(pc.standing and table.plays(pc) for pc in table.characters)
    )


def running(table: Table) -> bool:
    """Whether turns are being taken."""
    return table.fight is not None and table.fight.phase != "lobby" and not one_side_down(table)


def obstacle(table: Table, pc: Combatant) -> str | None:
    """Why this character can't use their action now, if they can't."""
    if table.fight is None or not running(table):
        return "One side is down, so the turns have stopped. The GM can end the fight."
    if pc.id not in table.fight.turn:
        current = names.listed([table[who] for who in table.fight.turn]) or "the GM"
        step = "End being away with /auto." if pc.auto.away else "You will be pinged when it comes."
        return f"It is {current}'s turn, not {pc.name}'s. {step}"
    if question := table.question(pc):
        if isinstance(question, BehaviorChoice) and question.gm_picks:
            return f"The GM is choosing how {pc.name} reacts. Wait for that."
        return f"{pc.name} has a prompt to answer first. /combat status shows it again."
    if pc.behavior in ("flight", "freeze"):
        return f"{pc.name} loses this turn to {pc.behavior.capitalize()}. Wait for the next."
    if not pc.can_act:
        return f"{pc.name} has used this round's action. Wait for the next round."
    return None


def whole_action_obstacle(table: Table, pc: Combatant) -> str | None:
    begun = None if pc.untouched else f"{pc.name} has begun to attack. Attack again, or /pass."
    return obstacle(table, pc) or begun


def advance(ctx: ActionContext) -> bool:
    """Make one move that needs nobody's say, and return whether there was one."""
    table, fight = ctx.table, ctx.table.fight
    if fight is None or fight.phase == "lobby":
        return False
    if one_side_down(table):
        ctx.drop((Turn, GmTurn))
        if not table.prompt(OneSideDown):
            ctx.ask(OneSideDown())
        return False
    if side_down := table.prompt(OneSideDown):
        ctx.close(side_down)
    return _advance_gm(ctx, fight) if fight.phase == "gm" else _advance_players(ctx, fight)


def _advance_gm(ctx: ActionContext, fight: Fight) -> bool:
    foes = ctx.table.foes
    if foes and not any(foe.attacks_left for foe in foes) and not ctx.table.questions():
        end_gm_turn(ctx, fight)
        return True
    if not ctx.table.prompt(GmTurn):
        ctx.ask(GmTurn())
    return False


def _advance_players(ctx: ActionContext, fight: Fight) -> bool:
    table, party = ctx.table, ctx.table.party
    current = [pc for pc in party if pc.id in fight.turn]
    upcoming = [pc for pc in party if not pc.turn_done and pc.id not in fight.turn]
    free = table.options.get("turn_order") == "free"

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
        for pc in current:
            end_turn(ctx, pc)
        fight.turn = []
    if not upcoming:
        new_round(ctx, fight)
        return True
    for pc in upcoming if free else upcoming[:1]:
        fight.turn.append(pc.id)
        conditions.start_ticking(pc)
    fight.moment = ctx.world.new_id()
    return True


def end_turn(ctx: ActionContext, pc: Combatant) -> None:
    ctx.card = card_keys.turn(ctx.table, pc.id)
    if pc.standing and pc.untouched and pc.behavior in ("flight", "freeze"):
        ctx.note("flees" if pc.behavior == "flight" else "frozen", pc)
    pc.acted = pc.turn_done = True
    conditions.tick(ctx, pc)


def new_round(ctx: ActionContext, fight: Fight, *, gm_turn: bool = True) -> None:
    fight.round += 1
    fight.phase, fight.turn, fight.moment = "gm" if gm_turn else "players", [], ctx.world.new_id()
    ctx.table.silent = []
    # The benched too, or stepping out for a moment would buy a second action.
    for combatant in ctx.table.characters + fight.enemies:
        refresh(combatant)
    if gm_turn:
        for enemy in fight.enemies:
            conditions.start_ticking(enemy)
    ctx.card = card_keys.turn(ctx.table)
    ctx.emit(RoundBegan(fight.round))


def refresh(combatant: Combatant) -> None:
    combatant.attacks_made = 0
    combatant.acted = combatant.turn_done = combatant.dodged = False


def end_gm_turn(ctx: ActionContext, fight: Fight) -> None:
    ctx.drop(GmTurn)
    ctx.card = card_keys.turn(ctx.table)
    for enemy in fight.enemies:
        conditions.tick(ctx, enemy)
    for pc in ctx.table.characters:
        pc.full_defense = False
    fight.phase, fight.moment = "players", ctx.world.new_id()
