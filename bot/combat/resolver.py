"""The one way a table changes. It is pure: dice, time and sealing are handed in."""

from collections.abc import Callable
from typing import Any

from bot import limits
from bot.combat import actions as a
from bot.combat import (
    attacks,
    cards,
    characters,
    checks,
    clocks,
    conditions,
    cup,
    enemies,
    fights,
    gm,
    hands,
    harm,
    settling,
    undo,
    volleys,
)
from bot.combat.prompts import Lobby
from bot.combat.scene import Scene, World
from bot.combat.table import Table
from bot.combat.terms import Caller
from bot.refusal import Refusal

RULES: dict[type[a.Action], Callable[[Scene, Any], None]] = {
    a.Attack: attacks.attack,
    a.CounterAttack: attacks.counter_attack,
    a.Pass: attacks.pass_,
    a.PickTraits: attacks.pick_traits,
    a.Wield: hands.wield,
    a.AllAttack: volleys.all_attack,
    a.Dodge: volleys.dodge,
    a.DontDodge: volleys.dont_dodge,
    a.FullDefense: volleys.full_defense,
    a.AnswerWound: harm.answer_wound,
    a.ChangeHp: harm.change_hp,
    a.Rest: harm.rest,
    a.Revive: harm.revive,
    a.AddCondition: conditions.add,
    a.RemoveCondition: conditions.remove,
    a.ClearFear: conditions.clear_fear,
    a.CheckVitals: cup.check_vitals,
    a.CheckAll: cup.check_all,
    a.Announce: cup.announce,
    a.Peek: cup.peek,
    a.MarkSurvivor: cup.mark_survivor,
    a.AbandonCups: cup.abandon,
    a.Check: checks.check,
    a.AnswerCall: checks.answer_call,
    a.Behave: checks.behave,
    a.RollDice: checks.roll_dice,
    a.Start: fights.start,
    a.Begin: fights.begin,
    a.Next: fights.next_,
    a.GiveDefaults: fights.give_defaults,
    a.End: fights.end,
    a.EndScene: fights.end_scene,
    a.AddEnemy: enemies.add_enemy,
    a.EditEnemy: enemies.edit_enemy,
    a.Reveal: enemies.reveal_enemies,
    a.SetRange: enemies.set_range,
    a.CreateCharacter: characters.create,
    a.ImportCharacters: characters.import_characters,
    a.EditCharacter: characters.edit,
    a.DeleteCharacter: characters.delete,
    a.Join: characters.join,
    a.Leave: characters.leave,
    a.Remove: characters.remove,
    a.SetAuto: characters.set_auto,
    a.Claim: gm.claim,
    a.Handover: gm.handover,
    a.SetOptions: gm.set_options,
    a.Seat: gm.seat,
    a.Undo: undo.undo,
    a.Look: lambda scene, action: None,
    a.Tick: clocks.tick,
}


def resolve(table: Table, action: a.Action, caller: Caller, world: World) -> Scene:
    """Apply an action and all that follows from it, or raise a `Refusal`.

    `table` is changed in place, and is to be thrown away after a refusal. The scene returned
    holds the new table and what happened.
    """
    scene = Scene(table, caller, world)
    apply(scene, action)
    return conclude(scene)


def apply(scene: Scene, action: a.Action) -> None:
    table = scene.table
    if action.gm_only:
        scene.require_gm()
    if action.prompt:
        scene.prompt = next((p for p in table.prompts if p.id == action.prompt), None)
        if scene.prompt is None:
            raise Refusal(
                "That has already been answered, or the game has moved on. "
                "/combat status shows what is waiting."
            )
        scene.card = cards.of(scene.prompt, table)
    elif isinstance(action, a.AddEnemy) and table.prompt(Lobby):
        scene.card = cards.about(Lobby)
    scene.veiled = action.veiled
    RULES[type(action)](scene, action)
    if scene.entries:
        clocks.heard_from(table, scene.caller.user)


def conclude(scene: Scene) -> Scene:
    """Let the consequences play out, and count the step."""
    table = scene.table
    settling.settle(scene)
    table.meet(scene.caller.user, scene.caller.name)
    table.revision += 1
    if any(entry.event.undoable for entry in scene.entries):
        table.undo = [*table.undo, table.revision][-limits.UNDO_STEPS :]
        table.clocks.pop(scene.caller.user, None)
    clocks.wind(scene)
    return scene
