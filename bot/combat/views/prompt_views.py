"""A prompt's view holds what anyone may see of it, and what its card offers."""

from typing import assert_never

from msgspec import Struct

from bot.combat import card_keys, lookup, odds, prompts, sheet_lookup, waiting
from bot.combat.abilities import choosing, enemy_turn, magic
from bot.combat.bare_cups import sealing
from bot.combat.combatant import Combatant
from bot.combat.management import fights
from bot.combat.rules import attacks, cup, defense, enemy_attacks, harm, obstacles, wielding
from bot.combat.table import Table
from bot.combat.types import BareCup, Who
from bot.refusal import Choice
from bot.rulesets.death import DeathRule
from bot.rulesets.death.saves import DeathSaves, Mark
from bot.rulesets.protocol import Situation, Threat
from bot.rulesets.sheet import Severity


class PromptView(Struct, kw_only=True):
    id: str = ""
    card: str = ""
    # The character concerned.
    who: str = ""
    awaited: tuple[int, ...] = ()
    task: str = ""
    # It is the GM's, but a player may move play past it.
    may_pass: bool = False
    traits: tuple[Choice, ...] = ()
    picked: tuple[str, ...] = ()
    # Whether those picked could be kept, and aren't yet.
    can_keep: bool = False
    # The enemies whose attacks wait behind this question.
    behind: tuple[str, ...] = ()


class LobbyView(PromptView, kw_only=True):
    can_begin: bool


class FearRemainsView(PromptView):
    pass


class SurvivorView(PromptView):
    pass


class UnderTheCupView(PromptView):
    pass


class UnderBareCupView(PromptView, kw_only=True):
    """This holds only what was typed and pressed, so no card drawn from it can tell a die."""

    cup: str
    fallen: Who
    rule: DeathRule
    marks: tuple[Mark, ...]
    # Of the dice that the latest press sealed. The earlier ones are on the earlier cards.
    fingerprints: tuple[str, ...]
    has_dice: bool
    has_last_words: bool
    checked: bool
    can_add: bool


class StillDownView(PromptView, kw_only=True):
    fallen: Who
    stable: bool


class OneSideDownView(PromptView, kw_only=True):
    wipe: bool
    # Whether a player could lift a cup.
    can_check: bool


class GmTurnView(PromptView, kw_only=True):
    attackers: list[Choice]
    can_all_attack: bool
    # Under `enemy_turn:auto`: it has stopped, because nobody is playing.
    deserted: bool = False


class TurnView(PromptView, kw_only=True):
    targets: list[Choice]
    # The same without the chance to hit, for a picker that several characters share.
    shared_targets: list[Choice]
    # The target that one tap attacks, with the chance to hit as its detail.
    likely: Choice | None
    weapons: list[Choice]
    in_hand: str
    attacks_left: int
    can_defend: bool
    can_check: bool
    can_pass: bool
    can_use: bool
    can_overcome: bool
    # The names of their summons that could attack now.
    summons: tuple[str, ...] = ()


class DodgeChoiceView(PromptView, kw_only=True):
    # The attack's id, the attacker's name and the threat, the most dangerous first.
    attacks: list[tuple[str, str, Threat]]
    # By the attack's id, what it is called, and whether its damage is fixed.
    abilities: dict[str, tuple[str, bool]]
    # The portrait of whoever makes the most dangerous attack.
    portrait: str
    can_dodge: bool
    can_defend: bool


class CounterView(PromptView, kw_only=True):
    enemy: str


class WoundView(PromptView, kw_only=True):
    damage: int
    severity: Severity
    penalty: str
    # Their chance to survive, if losing the HP would put them under the cup.
    survival: int | None


class CalledCheckView(PromptView, kw_only=True):
    skill: str | None
    difficulty: int | None
    # The enemy's ability that it resists, or the obstacle that it is against.
    resists: str
    against: str


class BehaviorChoiceView(PromptView, kw_only=True):
    gm_picks: bool


class PowerOfferView(PromptView, kw_only=True):
    power: str
    text: str
    can_use: bool


class SpellOutcomeView(PromptView, kw_only=True):
    spell: str
    margin: int


class MishapCaughtView(PromptView, kw_only=True):
    # Each question, those who could be its answer, and whether it takes only one of them.
    questions: list[tuple[str, list[Choice], bool]]


BareCupView = UnderBareCupView | StillDownView
AnyPromptView = (
    (PowerOfferView | SpellOutcomeView | MishapCaughtView | UnderBareCupView | StillDownView)
    | (LobbyView | GmTurnView | OneSideDownView | FearRemainsView | UnderTheCupView | SurvivorView)
    | (WoundView | CounterView | BehaviorChoiceView | CalledCheckView | DodgeChoiceView | TurnView)
)


def open_prompts(table: Table) -> list[AnyPromptView]:
    return [of(table, prompt) for prompt in waiting.answerable(table)]


def of(table: Table, prompt: prompts.AnyPrompt) -> AnyPromptView:
    shown = _particulars(table, prompt)
    shown.id, shown.who, shown.card = prompt.id, prompt.who, card_keys.of(prompt, table)
    shown.awaited, shown.task = tuple(table.awaited(prompt)), prompt.task
    shown.may_pass = enemy_turn.players_may_pass(table, prompt)
    if not isinstance(prompt, prompts.Question):
        return shown
    pc = table[prompt.who]
    if prompt.takes_traits:
        _offer_traits(shown, pc, prompt)
    comes_first = prompt.urgency > prompts.DodgeChoice.urgency
    if comes_first and (waits := table.prompt(prompts.DodgeChoice, pc)):
        attackers = dict.fromkeys(attack.attacker for attack in waits.attacks)
        shown.behind = tuple(table[attacker].name for attacker in attackers)
    return shown


def _offer_traits(shown: PromptView, pc: Combatant, question: prompts.Question) -> None:
    offered = dict.fromkeys(sheet_lookup.situational(pc))
    shown.traits = tuple(
        Choice(sheet_lookup.token(t), t.name, f"{t.bonus:+}" if t.bonus else "Helps")
        for t in offered
    )
    shown.picked = tuple(map(sheet_lookup.token, question.traits))
    use = question.keeps_traits
    shown.can_keep = bool(use and question.traits) and pc.kept_traits.get(use) != question.traits


def _particulars(table: Table, prompt: prompts.AnyPrompt) -> AnyPromptView:
    match prompt:
        case prompts.GmTurn():
            return GmTurnView(
                attackers=[*map(lookup.choice, enemy_attacks.attackers(table))],
                can_all_attack=not enemy_turn.cannot_all_attack(table),
                deserted=table.enemies_act_alone and enemy_turn.waits_for_people(table),
            )
        case prompts.Turn():
            return _turn(table, table[prompt.who], prompt)
        case prompts.DodgeChoice():
            return _dodge_choice(table, table[prompt.who], prompt)
        case prompts.Wound():
            return _wound(table, table[prompt.who], prompt)
        case prompts.Counter():
            return CounterView(enemy=table[prompt.enemy].name)
        case prompts.CalledCheck():
            return CalledCheckView(
                skill=prompt.skill,
                difficulty=None if prompt.secret else prompt.difficulty,
                resists=(prompt.resists.effect or prompt.resists).name if prompt.resists else "",
                against=table[prompt.against].name if prompt.against else "",
            )
        case prompts.BehaviorChoice():
            return BehaviorChoiceView(gm_picks=prompt.gm_picks)
        case prompts.OneSideDown():
            own = cup.nobody_else_can(table) and any(not it.checked for it in table.cups)
            return OneSideDownView(
                wipe=not any(pc.standing for pc in table.party),
                can_check=own or any(cup.can_check(table, pc) for pc in table.party),
            )
        case prompts.PowerOffer():
            pc = table[prompt.who]
            powers = [it for it in table.rules.abilities(pc.sheet) if it.name == prompt.power]
            return PowerOfferView(
                power=prompt.power,
                text="".join(power.text for power in powers),
                can_use=any(not choosing.cannot_use(table, pc, power) for power in powers),
            )
        case prompts.SpellOutcome():
            return SpellOutcomeView(spell=prompt.spell, margin=prompt.margin)
        case prompts.MishapCaught():
            return _mishap(table, table[prompt.who], prompt)
        case prompts.Lobby():
            # With none in sight, Begin would tell of hidden enemies.
            return LobbyView(can_begin=bool(table.foes) and not fights.cannot_begin(table))
        case prompts.FearRemains():
            return FearRemainsView()
        case prompts.UnderTheCup():
            return UnderTheCupView()
        case prompts.Survivor():
            return SurvivorView()
        case prompts.UnderBareCup():
            return _bare_cup(prompt.cup)
        case prompts.StillDown(cup=BareCup(who=who, rule=rule)):
            stable = isinstance(rule, DeathSaves) and rule.start.state == "stable"
            return StillDownView(fallen=who, stable=stable)
    assert_never(prompt)


def _bare_cup(bare: BareCup) -> UnderBareCupView:
    latest = bare.dice
    if bare.marks:
        latest = bare.dice[-1:] if bare.marks[-1] == "save" else ()
    return UnderBareCupView(
        cup=bare.id,
        fallen=bare.who,
        rule=bare.rule,
        marks=bare.marks,
        fingerprints=() if bare.checked else tuple(die.fingerprint for die in latest),
        has_dice=bool(bare.dice),
        has_last_words=bool(bare.last_words),
        checked=bare.checked,
        can_add=not sealing.cannot_add(bare),
    )


def _dodge_choice(table: Table, pc: Combatant, incoming: prompts.DodgeChoice) -> DodgeChoiceView:
    faced = [(it.id, table[it.attacker], threat) for it, threat in defense.threats(table, incoming)]
    return DodgeChoiceView(
        portrait=faced[0][1].portrait if faced else "",
        attacks=[(id_, attacker.name, threat) for id_, attacker, threat in faced],
        abilities={
            attack.id: (name, attack.ability is not None)
            for attack in incoming.attacks
            if (name := defense.public_name(table, attack))
        },
        can_dodge=table.has_free_dodge(pc),
        can_defend=table.can_defend(pc),
    )


def _turn(table: Table, pc: Combatant, turn: prompts.Turn) -> TurnView:
    weapon, situation = pc.next_weapon, Situation(turn.traits)
    allowed = attacks.targets_allowed(table, pc, weapon)
    chances = {it.id: odds.of_attack(table, pc, weapon, it, situation).success for it in allowed}
    likely = None
    if target := attacks.likely_target(pc, allowed):
        likely = Choice(target.id, target.name, f"{chances[target.id]:.0%}")
    obstacle = any(foe.sheet.obstacle for foe in table.foes)
    return TurnView(
        targets=[attacks.aim(it, weapon, chances[it.id]) for it in allowed],
        shared_targets=[attacks.aim(it, weapon) for it in allowed],
        likely=likely,
        weapons=sheet_lookup.choices(wielding.on_offer(table, pc)),
        in_hand=weapon.name,
        attacks_left=pc.attacks_left,
        can_defend=table.can_defend(pc) and not (pc.full_defense or table.only_obstacles),
        can_check=cup.can_check(table, pc),
        can_pass=not attacks.must_attack(table, pc),
        can_use=choosing.can_use_any(table, pc),
        can_overcome=obstacle and not obstacles.cannot_overcome(table, pc),
        summons=tuple(ally.name for ally in enemy_attacks.attackers(table, pc)),
    )


def _mishap(table: Table, caster: Combatant, mishap: prompts.MishapCaught) -> MishapCaughtView:
    return MishapCaughtView(
        questions=[
            (
                it.name,
                [*map(lookup.choice, magic.catchable(table, caster, it))],
                magic.is_for_one(it),
            )
            for it in mishap.others
        ]
    )


def _wound(table: Table, pc: Combatant, wound: prompts.Wound) -> WoundView:
    severity = harm.offer(table, wound) or "mild"
    left = pc.hp - wound.damage
    deadly = left <= 0 and not wound.nonlethal
    return WoundView(
        damage=wound.damage,
        severity=severity,
        penalty=table.rules.penalty(severity),
        survival=cup.survival_chance(left, cup.bonus(table, pc)) if deadly else None,
    )
