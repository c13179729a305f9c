"""Prompts as anyone may see them, with what their cards need to offer."""

from typing import assert_never

from msgspec import Struct

from bot.combat import card_keys, lookup, prompts
from bot.combat.abilities import choosing, enemy_turn, magic
from bot.combat.rules import attacks, cup, defense, harm
from bot.combat.table import Combatant, Table
from bot.refusal import Choice
from bot.rulesets.protocol import Situation, Threat
from bot.rulesets.sheet import Severity


class PromptView(Struct, kw_only=True):
    id: str = ""
    card: str = ""
    # The character concerned.
    who: str = ""
    awaited: tuple[int, ...] = ()
    # It is the GM's, but a player may move play past it.
    may_pass: bool = False
    traits: tuple[Choice, ...] = ()
    picked: tuple[str, ...] = ()
    # Whether those picked could be kept, and aren't yet.
    can_keep: bool = False
    # The attackers who wait behind this question, and how many other prompts do.
    behind: tuple[tuple[str, ...], int] = ((), 0)


class LobbyView(PromptView):
    pass


class FearRemainsView(PromptView):
    pass


class SurvivorView(PromptView):
    pass


class UnderTheCupView(PromptView):
    pass


class OneSideDownView(PromptView, kw_only=True):
    wipe: bool


class GmTurnView(PromptView, kw_only=True):
    attackers: list[Choice]
    # Under `enemy_turn:auto`: it has stopped, because nobody is playing.
    deserted: bool = False


class TurnView(PromptView, kw_only=True):
    targets: list[Choice]
    weapons: list[Choice]
    in_hand: str
    attacks_left: int
    can_defend: bool
    can_check: bool
    can_pass: bool
    abilities: list[Choice]
    can_overcome: bool


class DodgeChoiceView(PromptView, kw_only=True):
    # The attack's id, the attacker's name and the threat, the most dangerous first.
    attacks: list[tuple[str, str, Threat]]
    # By the attack's id, what it is called, and whether its damage is fixed.
    abilities: dict[str, tuple[str, bool]]
    # Of whoever makes the most dangerous one.
    portrait: str
    can_dodge: bool
    can_defend: bool


class CounterView(PromptView, kw_only=True):
    enemy: str


class WoundView(PromptView, kw_only=True):
    damage: int
    severity: Severity
    penalty: str
    # If losing the HP would put them under the cup.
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


class SpellOutcomeView(PromptView, kw_only=True):
    spell: str
    margin: int


class MishapCaughtView(PromptView, kw_only=True):
    questions: list[str]
    candidates: list[Choice]


AnyPromptView = (
    (PowerOfferView | SpellOutcomeView | MishapCaughtView)
    | (LobbyView | GmTurnView | OneSideDownView | FearRemainsView | UnderTheCupView | SurvivorView)
    | (WoundView | CounterView | BehaviorChoiceView | CalledCheckView | DodgeChoiceView | TurnView)
)


def open_prompts(table: Table) -> list[AnyPromptView]:
    """One for each card that has buttons, in the order in which the cards are posted."""
    others = [p for p in table.prompts if isinstance(p, prompts.Turn) or not _is_question(p)]
    # The fallen come before whoever is up next.
    others.sort(key=lambda p: isinstance(p, prompts.Turn | prompts.GmTurn | prompts.OneSideDown))
    return [_view(table, prompt) for prompt in [*others, *table.questions()]]


def _view(table: Table, prompt: prompts.AnyPrompt) -> AnyPromptView:
    shown = _particulars(table, prompt)
    shown.id, shown.who, shown.card = prompt.id, prompt.who, card_keys.of(prompt, table)
    shown.awaited = tuple(table.awaited(prompt))
    shown.may_pass = enemy_turn.players_may_pass(table, prompt)
    if isinstance(prompt, prompts.Question):
        if prompt.takes_traits:
            _offer_traits(shown, table[prompt.who], prompt)
        if not isinstance(prompt, prompts.Turn):
            shown.behind = _behind(table, prompt)
    return shown


def _is_question(prompt: prompts.Prompt) -> bool:
    return isinstance(prompt, prompts.Question)


def _behind(table: Table, first: prompts.Question) -> tuple[tuple[str, ...], int]:
    theirs = [p for p in table.prompts if p.who == first.who and p is not first]
    attacks = [a for p in theirs if isinstance(p, prompts.DodgeChoice) for a in p.attacks]
    others = [
        p
        for p in theirs
        if _is_question(p) and not isinstance(p, prompts.DodgeChoice | prompts.Turn)
    ]
    return tuple(table[attack.attacker].name for attack in attacks), len(others)


def _offer_traits(shown: PromptView, pc: Combatant, question: prompts.Question) -> None:
    offered = dict.fromkeys(lookup.situational(pc))
    shown.traits = tuple(
        Choice(lookup.token(t), t.name, f"{t.bonus:+}" if t.bonus else "Helps") for t in offered
    )
    shown.picked = tuple(map(lookup.token, question.traits))
    use = question.keeps_traits
    shown.can_keep = bool(use and question.traits) and pc.kept_traits.get(use) != question.traits


def _particulars(table: Table, prompt: prompts.AnyPrompt) -> AnyPromptView:
    match prompt:
        case prompts.GmTurn():
            return GmTurnView(
                attackers=[lookup.choice(e) for e in table.foes if e.attacks_left],
                deserted=table.enemies_act_alone and enemy_turn.waits_for_people(table),
            )
        case prompts.Turn():
            return _turn(table, table[prompt.who], prompt)
        case prompts.DodgeChoice():
            pc = table[prompt.who]
            waiting = defense.by_danger(table, prompt)
            return DodgeChoiceView(
                portrait=table[waiting[0].attacker].portrait if waiting else "",
                attacks=[
                    (attack.id, table[attack.attacker].name, defense.threat(table, attack))
                    for attack in waiting
                ],
                abilities={
                    attack.id: (name, attack.ability is not None)
                    for attack in prompt.attacks
                    if (name := defense.public_name(table, attack))
                },
                can_dodge=table.has_free_dodge(pc),
                can_defend=table.can_defend(pc),
            )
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
            return OneSideDownView(wipe=not any(pc.standing for pc in table.party))
        case prompts.PowerOffer():
            powers = table.rules.abilities(table[prompt.who].sheet)
            text = "".join(power.text for power in powers if power.name == prompt.power)
            return PowerOfferView(power=prompt.power, text=text)
        case prompts.SpellOutcome():
            return SpellOutcomeView(spell=prompt.spell, margin=prompt.margin)
        case prompts.MishapCaught():
            return MishapCaughtView(
                questions=[ability.name for ability in prompt.others],
                candidates=[*map(lookup.choice, magic.catchable(table, table[prompt.who]))],
            )
        case prompts.Lobby():
            return LobbyView()
        case prompts.FearRemains():
            return FearRemainsView()
        case prompts.UnderTheCup():
            return UnderTheCupView()
        case prompts.Survivor():
            return SurvivorView()
    assert_never(prompt)


def _turn(table: Table, pc: Combatant, turn: prompts.Turn) -> TurnView:
    whole = pc.untouched and pc.composed
    return TurnView(
        targets=attacks.aims(table, pc, pc.next_weapon, Situation(turn.traits)),
        weapons=lookup.choices(
            pc.sheet.weapons + (table.rules.unarmed,) * pc.sheet.trained_unarmed
        ),
        in_hand=pc.next_weapon.name,
        attacks_left=pc.attacks_left,
        can_defend=whole,
        can_check=whole and any(not sealed.checked for sealed in table.cups),
        can_pass=not attacks.must_attack(table, pc),
        abilities=choosing.on_offer(table, pc) if pc.composed else [],
        can_overcome=whole and any(foe.sheet.obstacle for foe in table.foes),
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
