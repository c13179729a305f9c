"""Prompts as anyone may see them, with what their cards need to offer."""

from msgspec import Struct

from bot.combat import attacks, cards, cast, cup, harm, prompts, volleys
from bot.combat.table import Combatant, Table
from bot.refusal import Choice
from bot.rulesets.protocol import Situation, Threat
from bot.rulesets.sheet import Severity


class Ask(Struct, kw_only=True):
    id: str = ""
    card: str = ""
    # The character concerned.
    who: str = ""
    awaited: tuple[int, ...] = ()
    traits: tuple[Choice, ...] = ()
    picked: tuple[str, ...] = ()
    # The attackers who wait behind this question, and how many other prompts do.
    behind: tuple[tuple[str, ...], int] = ((), 0)


class LobbyAsk(Ask):
    pass


class FearAsk(Ask):
    pass


class SurvivorAsk(Ask):
    pass


class VigilAsk(Ask):
    pass


class StandstillAsk(Ask, kw_only=True):
    wipe: bool


class GmTurnAsk(Ask, kw_only=True):
    attackers: list[Choice]


class TurnAsk(Ask, kw_only=True):
    targets: list[Choice]
    weapons: list[Choice]
    in_hand: str
    attacks_left: int
    can_defend: bool
    can_check: bool
    can_pass: bool


class VolleyAsk(Ask, kw_only=True):
    # The attack's id, the attacker's name and the threat, the most dangerous first.
    attacks: list[tuple[str, str, Threat]]
    can_dodge: bool
    can_defend: bool


class CounterAsk(Ask, kw_only=True):
    enemy: str


class WoundAsk(Ask, kw_only=True):
    damage: int
    severity: Severity
    penalty: str
    # If losing the HP would put them under the cup.
    survival: int | None


class CallAsk(Ask, kw_only=True):
    skill: str | None
    difficulty: int | None


class BehaviorAsk(Ask, kw_only=True):
    gm_picks: bool


def asks(table: Table) -> list[Ask]:
    """One for each card that has buttons."""
    questions = table.questions()
    others = [p for p in table.prompts if isinstance(p, prompts.Turn) or not _is_question(p)]
    # The fallen come before whoever is up next.
    others.sort(key=lambda p: isinstance(p, prompts.Turn | prompts.GmTurn | prompts.Standstill))
    shown = []
    for prompt in (*others, *questions):
        ask = _project(table, prompt)
        ask.id, ask.who, ask.card = prompt.id, prompt.who, cards.of(prompt, table)
        ask.awaited = tuple(table.awaited(prompt))
        if isinstance(prompt, prompts.Turn | prompts.Volley | prompts.Counter | prompts.Call):
            _offer_traits(ask, table[prompt.who], prompt)
        if isinstance(prompt, prompts.Question) and not isinstance(prompt, prompts.Turn):
            ask.behind = _behind(table, prompt)
        shown.append(ask)
    return shown


def _is_question(prompt: prompts.Prompt) -> bool:
    return isinstance(prompt, prompts.Question)


def _behind(table: Table, first: prompts.Question) -> tuple[tuple[str, ...], int]:
    theirs = [p for p in table.prompts if p.who == first.who and p is not first]
    attacks = [a for p in theirs if isinstance(p, prompts.Volley) for a in p.attacks]
    others = [
        p for p in theirs if _is_question(p) and not isinstance(p, prompts.Volley | prompts.Turn)
    ]
    return tuple(table[attack.attacker].name for attack in attacks), len(others)


def _offer_traits(ask: Ask, pc: Combatant, question: prompts.Question) -> None:
    offered = dict.fromkeys(cast.situational(pc))
    ask.traits = tuple(Choice(cast.token(t), t.name, f"{t.bonus:+}") for t in offered)
    ask.picked = tuple(map(cast.token, question.traits))


def _project(table: Table, prompt: prompts.Prompt) -> Ask:
    match prompt:
        case prompts.GmTurn():
            return GmTurnAsk(attackers=[cast.choice(e) for e in table.foes if e.attacks_left])
        case prompts.Turn():
            return _turn(table, table[prompt.who], prompt)
        case prompts.Volley():
            pc = table[prompt.who]
            return VolleyAsk(
                attacks=[
                    (attack.id, table[attack.attacker].name, volleys.threat(table, attack))
                    for attack in volleys.by_danger(table, prompt)
                ],
                can_dodge=table.has_free_dodge(pc),
                can_defend=table.can_defend(pc),
            )
        case prompts.Wound():
            return _wound(table, table[prompt.who], prompt)
        case prompts.Counter():
            return CounterAsk(enemy=table[prompt.enemy].name)
        case prompts.Call():
            return CallAsk(
                skill=prompt.skill, difficulty=None if prompt.secret else prompt.difficulty
            )
        case prompts.BehaviorChoice():
            return BehaviorAsk(gm_picks=prompt.gm_picks)
        case prompts.Standstill():
            return StandstillAsk(wipe=not any(pc.standing for pc in table.party))
    plain: dict[type[prompts.Prompt], type[Ask]] = {
        prompts.Lobby: LobbyAsk,
        prompts.Fear: FearAsk,
        prompts.Vigil: VigilAsk,
        prompts.Survivor: SurvivorAsk,
    }
    return plain[type(prompt)]()


def _turn(table: Table, pc: Combatant, turn: prompts.Turn) -> TurnAsk:
    whole = pc.untouched and pc.composed
    return TurnAsk(
        targets=attacks.aims(table, pc, pc.next_weapon, Situation(turn.traits)),
        weapons=cast.on_offer(pc.sheet.weapons),
        in_hand=pc.next_weapon.name,
        attacks_left=pc.attacks_left,
        can_defend=whole,
        can_check=whole and any(not sealed.checked for sealed in table.cups),
        can_pass=not attacks.must_attack(table, pc),
    )


def _wound(table: Table, pc: Combatant, wound: prompts.Wound) -> WoundAsk:
    severity = harm.offer(table, wound) or "mild"
    left = pc.hp - wound.damage
    deadly = left <= 0 and not wound.nonlethal
    return WoundAsk(
        damage=wound.damage,
        severity=severity,
        penalty=table.rules.penalty(severity),
        survival=cup.survival_chance(left, cup.bonus(table, pc)) if deadly else None,
    )
