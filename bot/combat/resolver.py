"""The resolver is the one way a table changes. It is pure: dice, time and sealing are handed in."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from bot import limits
from bot.combat import acting, shared_buttons, waiting
from bot.combat import actions as a
from bot.combat.abilities import enemy_turn, magic, using
from bot.combat.bare_cups import either_cup, lifting, sealing
from bot.combat.context import ActionContext, World
from bot.combat.flow import advance
from bot.combat.management import (
    characters,
    creatures,
    effects_by_hand,
    enemies,
    fights,
    gm,
    items,
    rewards,
    timer,
    traits,
    undo,
)
from bot.combat.prompts import AnyPrompt, answered_by
from bot.combat.rules import (
    attacks,
    checks,
    conditions,
    cup,
    defense,
    enemy_attacks,
    harm,
    instinct,
    narration,
    obstacles,
    plain_dice,
    turns,
    wielding,
)
from bot.combat.table import Table
from bot.combat.threads import following
from bot.combat.types import NOBODY, Caller
from bot.refusal import Choice, Refusal, Unclear

RULES: dict[type[a.Action], Callable[[ActionContext, Any], None]] = {
    a.Attack: attacks.attack,
    a.CounterAttack: attacks.counter_attack,
    a.Pass: attacks.pass_,
    a.Say: narration.say,
    a.PickTraits: traits.pick_traits,
    a.KeepTraits: traits.keep_traits,
    a.Ambush: enemy_attacks.ambush,
    a.Wield: wielding.wield,
    a.AllAttack: enemy_turn.all_attack,
    a.UseAbility: using.use,
    a.DeclinePower: using.decline,
    a.RuleSpell: magic.rule,
    a.CatchInMishap: magic.catch,
    a.Overcome: obstacles.overcome,
    a.Yield: enemies.yield_,
    a.Award: rewards.award,
    a.Give: rewards.give,
    a.ChangeItem: items.change,
    a.Advance: rewards.advance,
    a.Dodge: defense.dodge,
    a.DontDodge: defense.dont_dodge,
    a.FullDefense: defense.full_defense,
    a.AnswerWound: harm.answer_wound,
    a.ChangeHp: harm.change_hp,
    a.Rest: harm.rest,
    a.Revive: harm.revive,
    a.AddCondition: effects_by_hand.add,
    a.RemoveCondition: effects_by_hand.remove,
    a.ClearFear: conditions.clear_fear,
    a.CheckVitals: either_cup.check_vitals,
    a.LeaveLastWords: either_cup.leave_last_words,
    a.CheckAll: cup.check_all,
    a.Announce: either_cup.announce,
    a.Peek: either_cup.peek,
    a.MarkSurvivor: cup.mark_survivor,
    a.AbandonCups: either_cup.abandon,
    a.SealName: sealing.seal_name,
    a.AddMark: sealing.add_mark,
    a.SealAgain: sealing.seal_again,
    a.GiveAid: lifting.give_aid,
    a.Check: checks.check,
    a.AnswerCall: checks.answer_call,
    a.Behave: instinct.behave,
    a.RollDice: plain_dice.roll_dice,
    a.Start: fights.start,
    a.Begin: fights.begin,
    a.Next: fights.next_,
    a.GiveDefaults: fights.give_defaults,
    a.CarryOn: fights.carry_on,
    a.End: fights.end,
    a.EndScene: fights.end_scene,
    a.AddEnemy: enemies.add_enemy,
    a.EditEnemy: enemies.edit_enemy,
    a.Reveal: enemies.reveal_enemies,
    a.SetRange: enemies.set_range,
    a.CreateCharacter: characters.create,
    a.ImportCharacters: characters.import_characters,
    a.EditCharacter: characters.edit,
    a.SetPortrait: characters.set_portrait,
    a.DeleteCharacter: characters.delete,
    a.Join: characters.join,
    a.Leave: characters.leave,
    a.Remove: characters.remove,
    a.SetAuto: characters.set_auto,
    a.Claim: gm.claim,
    a.Handover: gm.handover,
    a.SetOptions: gm.set_options,
    a.FollowAgain: following.follow_again,
    a.Seat: gm.seat,
    a.Undo: undo.undo,
    a.Look: lambda ctx, action: None,
    a.Tick: timer.tick,
}


def resolve(table: Table, action: a.Action, caller: Caller, world: World) -> ActionContext:
    """Apply an action and all that follows from it, or raise a `Refusal`.

    `table` is changed in place, and is to be thrown away after a refusal. The context returned
    holds the table and what happened.
    """
    ctx = ActionContext(table, caller, world)
    apply(ctx, action)
    return conclude(ctx)


def apply(ctx: ActionContext, action: a.Action) -> None:
    """Check who is asking, and run the action's own rule. This is the first half of `resolve`."""
    if action.gm_only:
        ctx.require_gm()
    if action.prompt:
        ctx = pressing(ctx, action.prompt)
    if action.private_reply:
        ctx.reply_privately()
    if action.discreet:
        ctx.reply_discreetly()
    in_a_round = turns.running(ctx.table)
    before = creatures.sheets(ctx.table) if isinstance(action, creatures.WRITING) else None
    RULES[type(action)](ctx, action)
    if before is not None:
        # An import may come before the bestiary that it needs.
        creatures.look_up(ctx, before, strictly=not isinstance(action, a.ImportCharacters))
    # A secret step must change nothing that players can see, a clock included.
    public = [record.event for record in ctx.records if not record.secret]
    if public:
        timer.heard_from(ctx.table, ctx.caller.user)
    if in_a_round and ctx.caller != NOBODY and any(event.undoable for event in public):
        timer.note_answer(ctx.table, ctx.caller.user)


def pressing(ctx: ActionContext, prompt_id: str) -> ActionContext:
    """Return the context for a prompt's button. Refuse if it is closed, or not the caller's."""
    table, user = ctx.table, ctx.caller.user
    named = shared_buttons.named(prompt_id, table.prompts)
    if not named:
        raise Refusal(
            "That has already been answered, or the game has moved on. "
            + waiting.sentence(table, user)
        )
    prompt = _callers_own(ctx, named) if shared_buttons.is_shared(prompt_id) else named[0]
    whose = answered_by(prompt)
    if whose == "the GM":
        ctx.require_gm()
    elif whose == "its player" and table[prompt.who].player != user and not ctx.is_gm:
        acting.offer_back(ctx, [table[prompt.who]])
        raise Refusal(
            f"That button is for {table[prompt.who].name}, who isn't yours to play. "
            + waiting.sentence(table, user)
        )
    return replace(ctx, prompt=prompt).on_card(prompt)


def _callers_own(ctx: ActionContext, named: list[AnyPrompt]) -> AnyPrompt:
    """Return the prompt that a shared button answers for the caller. A GM with none is asked."""
    table, user = ctx.table, ctx.caller.user
    for prompt in named:
        if user in table.awaited(prompt):
            return prompt
    if ctx.is_gm:
        raise Unclear("For whom?", "prompt", (Choice(p.id, table[p.who].name) for p in named))
    acting.offer_back(ctx, (table[prompt.who] for prompt in named if prompt.who))
    raise Refusal(f"That button is for someone else just now. {waiting.sentence(table, user)}")


def conclude(ctx: ActionContext) -> ActionContext:
    """Play on until a person is needed, and count the step. This is the end of `resolve`."""
    table = ctx.table
    advance.play_on(ctx)
    table.meet(ctx.caller.user, ctx.caller.name)
    table.revision += 1
    if any(record.event.undoable for record in ctx.records):
        table.undo = [*table.undo, table.revision][-limits.UNDO_STEPS :]
    if any(record.event.undoable and not record.secret for record in ctx.records):
        table.clocks.pop(ctx.caller.user, None)
    timer.update_clocks(ctx)
    return ctx
