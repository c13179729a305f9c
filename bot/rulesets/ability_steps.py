"""An ability can be made by pickers, one decision at a time."""

from collections.abc import Generator

from bot import limits
from bot.refusal import Choice
from bot.rulesets import Rules, catalog
from bot.rulesets.creation import Decision, Procedure, choices
from bot.rulesets.sheet import SEVERITIES
from bot.rulesets.statlines import clauses
from bot.rulesets.statlines.counts import plural_of

_NUMBERS = ["1", "2", "3", "4", "5", "6", "8", "10", "12", "15"]
_DICE = ["1d4", "1d6", "1d6+1", "2d6", "3d6"]
_ROLLS = [
    Choice("", "All rolls"),
    Choice(" attack", "Attacks"),
    Choice(" defense", "Defense"),
    Choice(" instinct", "Instinct Checks"),
]
_RESULTS = [
    Choice("heal", "Heals", "HP come back at once"),
    Choice("damage", "Deals damage", "At once. Armor counts"),
    Choice("cures", "Cures", "Takes off a harmful effect"),
    Choice("bonus", "Gives a bonus", "Such as +3 to defense"),
    Choice("penalty", "Gives a penalty", "Such as -1 to attacks"),
    Choice("severity", "Gives a Condition", "Mild, Moderate or Severe"),
    Choice("damage a round", "Hurts each round", "Poison, bleeding, fire"),
    Choice("healing a round", "Heals each round", "Regeneration"),
    Choice("can't act", "Stops them acting", "A web, sleep, paralysis"),
]
_SUMMON = Choice("summon", "Summons creatures", "They fight until the scene ends")
_OPPOSITES = {"heal": "damage", "damage a round": "healing a round"}
_TARGETS = [
    Choice("self", "Only its user"),
    Choice("ally", "One ally", "Or its user"),
    Choice("all allies", "All allies"),
    Choice("enemy", "One enemy"),
    Choice("all enemies", "All enemies"),
    Choice("everyone", "Everyone", "Friend and foe"),
]
_LENGTHS = [
    *choices(["1 round", "2 rounds", "3 rounds", "5 rounds"]),
    Choice("until rest", "Until they rest"),
]
_COSTS = [
    Choice("", "As often as you like"),
    *choices(["1 use", "2 uses", "3 uses", "5 uses"]),
    Choice("1 a scene", "Once a scene"),
    Choice("2 a scene", "Twice a scene"),
    Choice("recharge 1", "Every other turn"),
    Choice("recharge 2", "Every third turn"),
]
_MOST_RESULTS = 3


def steps(rules: Rules, skills: list[str], *, enemy: bool) -> Procedure:
    """Ask for an ability's clauses, and return its part with `{}` where the name goes.

    `skills` are those that it may call for: its user's own, or for an enemy's, the target's.
    """
    results: dict[str, str] = {}
    while len(results) < _MOST_RESULTS:
        barred = {
            *results,
            *(b for pair in _OPPOSITES.items() if {*pair} & {*results} for b in pair),
        }
        offered = [choice for choice in _RESULTS if choice.value not in barred]
        done = [Choice("", "Nothing more")] if results else []
        offered += [] if results else [_SUMMON]
        (kind,) = yield Decision("What else?" if results else "What does it do?", done + offered)
        if not kind:
            break
        if kind == "summon":
            summons = yield from _summons(rules)
            return (yield from _terms([summons], rules, [] if enemy else skills, enemy))
        results[kind] = yield from _result(kind)
    said = list(results.values())

    if effect := clauses.read("it", ", ".join(said)).effect:
        lengths = [*_LENGTHS]
        if not effect.cant_act:
            lengths.append(Choice("", "To the end of the scene"))
        if effect.modifiers:
            lengths.append(Choice("next roll", "For the next roll"))
        if not results.keys() & {"heal", "damage", "cures", "can't act"}:
            lengths.append(Choice("always", "Always", "On its owner, with nothing to use"))
        said += yield Decision("For how long?", lengths)
    if "always" in said:
        return f"{{}} ({', '.join(said)})"

    said = [*(yield Decision("On whom?", _TARGETS)), *said]
    return (yield from _terms(said, rules, skills, enemy))


def _summons(rules: Rules) -> Generator[Decision, list[str], str]:
    creatures = [Choice(it.name, it.name, it.note) for it in catalog.enemies(rules.name)]
    (name,) = yield Decision("What does it summon?", creatures[:25])
    (count,) = yield Decision("How many?", choices(map(str, range(1, limits.SUMMONS + 1))))
    return f"summon {count} {name if count == '1' else plural_of(name)}"


def _terms(said: list[str], rules: Rules, skills: list[str], enemy: bool) -> Procedure:
    """Ask what an ability costs, and return its whole part."""
    said += yield Decision("How often?", _COSTS)
    (how,) = yield Decision("What does using it take?", _ways(rules, skills, enemy))
    if how == "spell":
        return f"spell {{}} ({', '.join(filter(None, said))})"
    return f"{{}} ({', '.join(filter(None, [*said, how]))})"


def _result(kind: str) -> Generator[Decision, list[str], str]:
    if kind in ("heal", "damage"):
        (amount,) = yield Decision("How much?", choices(_NUMBERS + _DICE))
        return f"{kind} {amount}"
    if kind.endswith("a round"):
        (amount,) = yield Decision("How many HP each round?", choices(_NUMBERS[:6]))
        return f"{amount} {kind}"
    if kind in ("bonus", "penalty"):
        sign, edge = ("+", "helped") if kind == "bonus" else ("-", "hindered")
        (size,) = yield Decision("How big?", choices([*(f"{sign}{n}" for n in (1, 2, 3, 5)), edge]))
        (rolls,) = yield Decision("On which rolls?", _ROLLS)
        return size + rolls
    if kind == "severity":
        (kind,) = yield Decision("How bad?", choices(severity.title() for severity in SEVERITIES))
    return kind


def _ways(rules: Rules, skills: list[str], enemy: bool) -> list[Choice]:
    ways = [Choice("", "An action"), Choice("free", "No action", "Once a round")]
    if rules.magic and not enemy:
        ways.append(Choice("spell", "Casting it as a spell", "An action, and a roll with Sorcery"))
    label = "An action; the target rolls {skill}" if enemy else "An action, and a roll of {skill}"
    usable = [skill for skill in skills if not set(skill) & set(",;()[]{}")]
    return (ways + [Choice(f"roll {skill}", label.format(skill=skill)) for skill in usable])[:25]
