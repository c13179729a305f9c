"""A character casts a spell, a Mishap may follow, and the GM has a say in both."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from bot import limits
from bot.combat import lookup, odds
from bot.combat.abilities import summoning
from bot.combat.actions import CatchInMishap, RuleSpell, UseAbility
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import LeftToTheGm, MishapEnded, MishapStruck, SpellCast, Unaffected
from bot.combat.prompts import MishapCaught, SpellOutcome
from bot.combat.rules import effects, harm, hiding, triggers
from bot.combat.table import Table
from bot.dice import Dice
from bot.refusal import Choice, Refusal, Tradeoff, Unclear
from bot.rulesets.protocol import Magic, Roll, Situation
from bot.rulesets.sheet import Ability, Amount
from bot.rulesets.statlines import clauses

_EFFECTS = [
    *("Mild", "Moderate", "Severe", "can't act, 1 round", "hindered, 3 rounds"),
    *("2 damage a round, 3 rounds", "helped, 3 rounds", "+3 attack, 3 rounds"),
    *("+3 defense, 3 rounds", "2 healing a round, 3 rounds"),
]
_OUTCOMES = [Choice("damage", "Damage"), Choice("heal", "Heal")]


class Casting(NamedTuple):
    """A casting holds a spell and all that is needed to roll it."""

    magic: Magic
    spell: Ability
    way: str
    difficulty: int
    situation: Situation

    def roll(self, table: Table, caster: Combatant, dice: Dice) -> Roll:
        asked = (self.spell.roll, self.way, self.difficulty, self.situation)
        return self.magic.cast(caster, *asked, table.settings, dice)


def prepare(
    ctx: ActionContext, caster: Combatant, spell: Ability, action: UseAbility, situation: Situation
) -> Casting | None:
    """Return the terms of a spell's roll, asking for the way if need be.

    Return None if there is no roll to cast it: it is no spell, the game has no magic, or an NPC
    uses it.
    """
    table, magic = ctx.table, ctx.table.rules.magic
    if not spell.spell or caster.is_npc or magic is None:
        return None
    if action.difficulty is not None:
        limits.within("The Difficulty", action.difficulty)

    def casting(way: str) -> Casting:
        usual = magic.ways[way].difficulty
        return Casting(
            magic, spell, way, usual if action.difficulty is None else action.difficulty, situation
        )

    if action.defile in magic.ways:
        usual = magic.ways[action.defile].difficulty
        if casting(action.defile).difficulty < usual and not ctx.is_gm:
            raise Refusal(
                f"Only the GM sets a Difficulty under {usual}. Leave it out, or ask them."
            )
        return casting(action.defile)
    choices = []
    for name, way in magic.ways.items():
        chances = odds.of(partial(casting(name).roll, table, caster))
        said = f"{chances.success:.0%} success · {chances.mishap:.0%} Mishap"
        choices.append(Choice(name, way.label, said))
    question = f"How does {caster.name} cast {spell.name}? The riskier ways make it stronger."
    raise Tradeoff(question, "defile", choices)


def cast(
    ctx: ActionContext,
    caster: Combatant,
    casting: Casting,
    targets: list[Combatant],
    cure: str,
    *,
    extra: bool,
) -> None:
    """Roll a spell that is paid for, and apply its result and any Mishap, or ask the GM to."""
    magic, spell = casting.magic, casting.spell
    roll = casting.roll(ctx.table, caster, ctx.dice)
    aimed, way = tuple(target.who for target in targets), magic.ways[casting.way]
    shown_way = way.label if way.bonus else ""
    ctx.emit(SpellCast(caster.who, spell.name, aimed, shown_way, roll, extra), user=caster.player)
    triggers.after_roll(ctx, caster, "all", roll)
    mishap = None
    if roll.mishap:
        total = magic.mishap_total(roll, ctx.dice)
        mishap = magic.mishap(total)
        ctx.emit(MishapStruck(caster.who, total, roll.margin, mishap.text), user=caster.player)

    garbled = mishap is not None and mishap.garbles
    if roll.grade.succeeded and not (spell.is_story or garbled):
        summoning.summon(ctx, caster, spell)
        result = effects.rolled(ctx, caster, spell)
        for target in targets:
            effects.apply(ctx, caster, result, target, cure)
    if mishap and mishap.caster and caster.standing:
        effects.apply(ctx, caster, mishap.caster, caster)
    if mishap and mishap.others:
        ctx.ask(MishapCaught(who=caster.id, others=mishap.others))
    # Last, since a fall closes the caster's questions.
    if roll.grade.succeeded and (spell.is_story or garbled):
        target_id = targets[0].id if len(targets) == 1 and not garbled else ""
        ctx.ask(SpellOutcome(who=caster.id, spell=spell.name, margin=roll.margin, target=target_id))


def rule(ctx: ActionContext, action: RuleSpell) -> None:
    """Apply what the GM says a successful spell does, asking for whatever they left out."""
    prompt = ctx.answering(SpellOutcome)
    if action.outcome == "story":
        return leave_to_story(ctx, prompt)
    if action.outcome is None:
        raise Unclear(f"What does {prompt.spell} do?", "outcome", _OUTCOMES)
    amount = (
        prompt.margin if action.amount is None else limits.within("The amount", action.amount, 1)
    )
    if action.outcome != "condition":
        spell = replace(Ability(prompt.spell), **{action.outcome: Amount(amount)})
    elif action.effect in _EFFECTS:
        spell = clauses.read(prompt.spell, action.effect)
    else:
        choices = (Choice(text, text[0].upper() + text[1:]) for text in _EFFECTS)
        raise Unclear(f"What does {prompt.spell} leave on them?", "effect", choices)

    targets = _ruled_targets(ctx, prompt, spell, action.target)
    if hidden := [target for target in targets if target.hidden]:
        hiding.reveal(ctx, hidden)
    ctx.close(prompt)
    told = len(ctx.records)
    for target in targets:
        effects.apply(ctx, ctx.table[prompt.who], spell, target)
    if all(isinstance(record.event, Unaffected) for record in ctx.records[told:]):
        raise Refusal("They can't take that Condition. Pick another effect, or Story.")
    return None


def _ruled_targets(
    ctx: ActionContext, prompt: SpellOutcome, spell: Ability, text: str
) -> list[Combatant]:
    table, aimed = ctx.table, ctx.table.get(prompt.target)

    def fits(combatant: Combatant) -> bool:
        if spell.effect and not effects.as_taken(combatant, spell.effect):
            return False
        return combatant.standing or (combatant.status == "unconscious" and bool(spell.heal))

    if not text and aimed and fits(aimed) and aimed.is_enemy == spell.harmful:
        return [aimed]
    if not text:
        sides = [("enemies", "All enemies", table.foes), ("party", "The whole party", table.party)]
        choices = [
            choice
            for group, label, side in (sides if spell.harmful else sides[::-1])
            for choice in (*map(lookup.choice, filter(fits, side)), Choice(group, label))
            if any(map(fits, side))
        ]
        choices += map(lookup.choice, filter(fits, table.allies))
        if not choices:
            raise Refusal("There is nobody for that. Press Story.")
        raise Unclear(f"Whom does {prompt.spell} reach?", "target", choices)
    targets = lookup.several(ctx, text, fits, "enemies" if spell.harmful else "party")
    for target in targets:
        (harm.require_healable if spell.heal else harm.require_living)(target)
    return targets


def leave_to_story(ctx: ActionContext, prompt: SpellOutcome) -> None:
    ctx.close(prompt)
    ctx.emit(LeftToTheGm(prompt.spell))


def catchable(table: Table, caster: Combatant, ability: Ability | None = None) -> list[Combatant]:
    """Return those whom one of a Mishap's questions could catch."""
    others = [] if ability and is_for_one(ability) else table.side_against(caster)
    return [c for c in table.side_of(caster) + others if c is not caster]


def is_for_one(ability: Ability) -> bool:
    """Return whether a Mishap's question is for a single ally."""
    return ability.targets == "ally"


def catch(ctx: ActionContext, action: CatchInMishap) -> None:
    """Apply a Mishap to those whom the GM says it catches. With no target, end the Mishap."""
    prompt = ctx.answering(MishapCaught)
    caster = ctx.table[prompt.who]
    if not action.target:
        ctx.close(prompt)
        return ctx.emit(MishapEnded(caster.who))
    if action.question not in range(len(prompt.others)):
        raise Refusal("That is answered already. /combat status shows what is waiting.")
    ability = replace(prompt.others[action.question], name="Mishap")
    targets = lookup.each(action.target, catchable(ctx.table, caster, ability), "one standing")
    if len(targets) > 1 and is_for_one(ability):
        raise Refusal("That catches one ally. Pick only one.")
    prompt.others = prompt.others[: action.question] + prompt.others[action.question + 1 :]
    ctx.renew(prompt)
    for target in targets:
        effects.apply(ctx, caster, ability, target)
    if not prompt.others:
        ctx.close(prompt)
    return None if prompt.others and ctx.records else ctx.emit(MishapEnded(caster.who))
