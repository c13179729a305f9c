"""These rules open, begin, move on and end a fight, and end a scene."""

from collections import Counter

from bot.combat import acting, card_keys, mobs, waiting
from bot.combat.abilities import enemy_turn
from bot.combat.actions import Begin, CarryOn, End, EndScene, GiveDefaults, Next, Start
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import (
    AnyEvent,
    CarriedOn,
    FightEnded,
    FightOpened,
    LeftWithTheScene,
    SceneEnded,
    StillHidden,
    Tally,
    TurnMoved,
)
from bot.combat.flow import advance, rounds
from bot.combat.lifetimes import Lifetime, reset
from bot.combat.management import enemies, gm
from bot.combat.prompts import (
    FearRemains,
    GmTurn,
    Lobby,
    OneSideDown,
    Question,
    Turn,
    Wound,
)
from bot.combat.rules import arrivals, harm, hiding, scenes, turns
from bot.combat.table import Fight, Table
from bot.refusal import Choice, Refusal, Tradeoff, Unconfirmed


def start(ctx: ActionContext, action: Start) -> None:
    table = ctx.table
    if table.fight:
        raise Refusal("A fight is already open here. See /combat status; /combat end closes it.")
    ctx = ctx.on_card(card_keys.about(Lobby))
    if not table.gms:
        gm.take_table(ctx)
    ctx.require_gm()
    if action.ruleset:
        gm.change_ruleset(ctx, action.ruleset)
    if action.leftovers is None:
        _offer_leftovers(table)
    table.fight = Fight(ruleset=table.ruleset, since=table.revision, first=action.first)
    left, table.last_fight = _still_hidden(table.last_fight), None
    for pc in table.characters:
        reset(pc, Lifetime.FIGHT)
    ctx.ask(Lobby())
    ctx.emit(FightOpened(table.ruleset))
    if action.enemies:
        enemies.add_listed(ctx, action.enemies)
    if action.leftovers:
        if not left or left[0].sheet.ruleset != table.ruleset:
            raise Refusal("Those enemies are gone. Open a fight with /combat start.")
        arrivals.require_room(table, len(left))
        table.fight.npcs += left
        for enemy in left:
            reset(enemy, *Lifetime)
        hiding.reveal(ctx, left)


def _offer_leftovers(table: Table) -> None:
    """Raise a question if enemies were still hidden when players ended the last fight."""
    last = table.last_fight
    if last and last.ended_by_players and last.ruleset == table.ruleset and _still_hidden(last):
        hidden = mobs.listed(enemy.name for enemy in _still_hidden(last))
        choices = [Choice("true", "Fight them now"), Choice("false", "Leave them out")]
        raise Tradeoff(
            f"The players ended the last fight, and never saw {hidden}.", "leftovers", choices
        )


def _still_hidden(fight: Fight | None) -> list[Combatant]:
    return [e for e in (fight.npcs if fight else ()) if e.hidden and e.standing and not e.ally]


def begin(ctx: ActionContext, action: Begin) -> None:
    fight = ctx.fight()
    if objection := cannot_begin(ctx.table):
        raise Refusal(objection)
    if not ctx.table.foes:
        if not action.confirmed:
            raise Unconfirmed(
                "Every enemy is hidden, and a fight needs one in sight. Reveal them all and "
                "begin, or /gm reveal only some.",
                "Reveal and begin",
            )
        hiding.reveal(ctx, _still_hidden(fight))
    ctx.drop(Lobby)
    # The recap counts from here, as its chart does.
    for pc in ctx.table.characters:
        pc.taken = pc.healed = 0
    rounds.new_round(ctx, fight, gm_turn=fight.first == "enemies")


def cannot_begin(table: Table) -> str | None:
    """Say why the fight can't begin, if it can't. It counts hidden enemies, so it is the GM's."""
    if table.fight is None or table.fight.phase != "lobby":
        return "The fight has already begun. /combat status shows whose turn it is."
    if not table.party:
        return "No character is seated and standing. Players press Join first."
    if not any(pc.standing for pc in table.party):
        return "No character is seated and standing. Check their vitals and heal them first."
    if not any(enemy.standing for enemy in table.enemies):
        return "There is nothing to fight yet. Press Add enemy, or use /combat add."
    return None


def can_move_on(table: Table) -> bool:
    """Return whether Next has a turn to end or a question to answer."""
    return turns.running(table) or bool(table.questions())


def next_(ctx: ActionContext, action: Next) -> None:
    """Give every open prompt its default answer, and end the turn."""
    table, fight = ctx.table, ctx.table.fight
    if fight and action.moment not in ("", fight.moment):
        raise Refusal("The turn moved on just now, so I left it there. Use /combat next again.")
    if not can_move_on(table):
        ctx.begun_fight()
        raise Refusal("One side is down. Press End fight, or add an enemy to go on.")
    whose = fight.turn[0] if fight and fight.turn else ""
    ctx.on_card(card_keys.turn(table, whose)).emit(TurnMoved())
    advance.answer_questions(ctx, hurried=True)
    while turns.running(table) and (turn := table.prompt(Turn)):
        advance.answer(ctx, turn, by_default=True)
        advance.answer_questions(ctx, hurried=True)
    if fight and fight.phase == "gm" and turns.running(table):
        rounds.end_gm_turn(ctx, fight)


def give_defaults(ctx: ActionContext, action: GiveDefaults) -> None:
    advance.answer_questions(ctx, hurried=True)


def carry_on(ctx: ActionContext, action: CarryOn) -> None:
    table = ctx.table
    prompt = next((p for p in table.prompts if p.id == action.waiting), None)
    if not (prompt and enemy_turn.players_may_pass(table, prompt)):
        raise Refusal(f"That no longer waits for the GM. {waiting.sentence(table)}")
    if not (ctx.is_gm or any(map(table.plays, acting.owned_or_played(ctx)))):
        raise Refusal("Only this table's players can do that. /join takes a seat.")
    if isinstance(prompt, OneSideDown):
        return end(ctx, End())
    ctx.on_card(prompt).emit(CarriedOn(ctx.caller.user))
    advance.answer(ctx, prompt, by_default=True)
    return None


def end(ctx: ActionContext, action: End) -> None:
    table, fight = ctx.table, ctx.fight()
    ctx = ctx.on_card(card_keys.about(OneSideDown))
    while wound := table.prompt(Wound):
        harm.settle_wound(ctx, wound)
    ctx.drop((Question, Lobby, GmTurn, OneSideDown))
    party = tuple(_tally(pc) for pc in table.characters if table.plays(pc) or pc.dealt or pc.taken)
    seen = [enemy for enemy in table.enemies if not enemy.hidden]
    allies = [npc for npc in table.npcs if npc.ally and not npc.hidden]
    fates = Counter(enemy.status for enemy in seen if not enemy.sheet.obstacle)
    obstacles = Counter(enemy.standing for enemy in seen if enemy.sheet.obstacle)
    ctx.emit(
        FightEnded(
            fight.round,
            party,
            fates["defeated"],
            fates["standing"],
            fates["surrendered"],
            fates["fled"],
            overcome=obstacles[False],
            in_the_way=obstacles[True],
            turned=sum(npc.turned for npc in allies),
            allies=tuple((npc.who, npc.status) for npc in allies if not npc.turned),
        )
    )
    fight.ended_by_players = not ctx.is_gm
    _tell_of_the_hidden(ctx, fight)
    table.fight, table.last_fight = None, fight
    fight.turn = []
    for pc in table.characters:
        reset(pc, Lifetime.ROUND, Lifetime.GM_TURN)
    scenes.end(ctx)


def _tell_of_the_hidden(ctx: ActionContext, fight: Fight) -> None:
    """Tell the GM of everyone who is still hidden as a fight ends, and so is not in its recap."""
    unseen = tuple(enemy.name for enemy in _still_hidden(fight))
    told: list[AnyEvent] = [StillHidden(unseen)] if unseen else []
    told += [LeftWithTheScene(it.who) for it in fight.npcs if it.hidden and it.standing and it.ally]
    for event in told:
        if ctx.is_gm:
            ctx.tell_caller(event)
        else:
            # The GM is not at the buttons, so it waits on their screen.
            ctx.emit(event, secret=True)


def _tally(pc: Combatant) -> Tally:
    course = pc.sheet.max_hp, (*pc.hp_by_round, pc.hp), pc.fell_in, pc.conditions
    return Tally(pc.who, pc.dealt, pc.taken, pc.fell, pc.status, *course, pc.healed)


def end_scene(ctx: ActionContext, action: EndScene) -> None:
    ctx = ctx.on_card(card_keys.about(FearRemains))
    ctx.emit(SceneEnded())
    scenes.end(ctx)
