"""These sections ask about one character: attacks, wounds, counters, checks and fear."""

from collections import Counter
from collections.abc import Iterator

from bot.combat import actions as a
from bot.combat import mobs
from bot.combat.types import BEHAVIORS
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import CombatantView
from bot.queries import WoundForm
from bot.refusal import Choice
from bot.render import story, text
from bot.render.card import MENU, Row, button, menu
from bot.render.prompts.prompt_card import Control, PromptCard, Section
from bot.render.text import escape, joined
from bot.rulesets.protocol import Threat

_DODGE_ONE = "**Dodge** rolls against your worst attack only."
_FULL_DEFENSE = "**Full Defense** rolls against all, but uses your turn."
_HABITS = {
    "dodge": [
        Choice("always", "Dodge the worst, and take the rest"),
        Choice("never", "Don't dodge"),
    ],
    "wound": [
        Choice("hp", "Lose the HP", "Even if it fells them"),
        Choice("condition", "Take the Condition"),
    ],
    "counter": [Choice("always", "Counter"), Choice("never", "Pass")],
}

BEHAVIOR_RULES = {
    "fight": "**Fight**: must attack, friend or foe.",
    "flight": "**Flight**: no action or counter, but may dodge.",
    "freeze": "**Freeze**: no action and no dodge.",
    "fawn": "**Fawn**: won't attack an enemy.",
}


def attacks_on(pc: CombatantView) -> str:
    return f"🗡️ **Attacks on {escape(pc.name)}**"


def dodge_choice(pc: CombatantView, prompt: v.DodgeChoiceView) -> Section:
    controls, notes = [], []
    if prompt.can_dodge:
        controls.append(Control("Dodge", a.Dodge(rest=True), "primary"))
        if len(prompt.attacks) > 1 and pc.dodges is not None:
            notes.append(_DODGE_ONE)
    if prompt.can_defend and not (pc.full_defense and prompt.can_dodge):
        controls.append(Control("Full Defense", a.FullDefense()))
        notes.append(_FULL_DEFENSE)
    return Section(
        heading=attacks_on(pc),
        shared_heading="🗡️ **The party is attacked**",
        line=_attacks_line(prompt, shared=False),
        shared_line=_attacks_line(prompt, shared=True),
        note="\n".join(notes),
        controls=[*controls, Control("Don't dodge", a.DontDodge())],
        menus=lambda: _dodge_menus(prompt),
        portrait=prompt.portrait,
    )


def _dodge_menus(prompt: v.DodgeChoiceView) -> Iterator[Row]:
    if prompt.can_dodge:
        yield from _dodge_one(prompt) if len(prompt.attacks) > 1 else ()
        yield from traits(prompt)
    yield _always(prompt, "dodge")


def _attacks_line(prompt: v.DodgeChoiceView, *, shared: bool) -> str:
    attacks = text.fit(_like_attacks(prompt, shared), 400, ", ")
    return joined(f"{{who}} ← {attacks}", "" if prompt.can_dodge else "no dodge left")


def _like_attacks(prompt: v.DodgeChoiceView, shared: bool) -> list[str]:
    """Return the attacks, the most dangerous first, with those that are alike as one.

    On a line that is `shared` by several characters, a count says that it is for each.
    """
    counted = "{} {} each" if shared else "{} {}"
    alike: dict[tuple[str, str, str], list[str]] = {}
    for id_, attacker, threat in prompt.attacks:
        weapon, fixed = prompt.abilities.get(id_, ("", False))
        key = mobs.split(attacker)[0], weapon if fixed else "", _threat(threat, fixed)
        alike.setdefault(key, []).append(attacker)
    said = []
    for (kind, ability, threat_), attackers in alike.items():
        distinct = len(set(attackers))
        who = attackers[0] if distinct == 1 else counted.format(distinct, mobs.plural(kind))
        who = f"{who} with {ability}" if ability else who
        times = counted.format(len(attackers), "attacks")
        facts = f"{times}, {threat_}" if len(attackers) > distinct else threat_
        said.append(f"{escape(who)} ({facts})")
    return said


def _dodge_one(prompt: v.DodgeChoiceView) -> list[Row]:
    made = Counter(attacker for _, attacker, _ in prompt.attacks)
    choices = []
    for id_, attacker, threat in prompt.attacks:
        weapon, fixed = prompt.abilities.get(id_, ("", False))
        label = f"{attacker}'s {weapon}" if weapon and made[attacker] > 1 else attacker
        choices.append(Choice(id_, label, _threat(threat, fixed)))
    if len(choices) > MENU:
        return [[button("Dodge one, then decide", a.Dodge(prompt=prompt.id, choose=True))]]
    return [menu("Dodge one, then decide", a.Dodge(prompt=prompt.id), "attacker", choices)]


def wound(pc: CombatantView, prompt: v.WoundView) -> Section:
    left = (pc.vitals.hp if pc.vitals else 0) - prompt.damage
    hp = prompt.damage
    condition = f"{prompt.severity.capitalize()} Condition ({prompt.penalty} on rolls)"
    if prompt.survival is not None:
        line = (
            f"🩸 {{who}}: lose {hp} HP and **fall, with {prompt.survival}% to live**, "
            f"or take a {condition}?"
        )
    elif left <= 0:
        line = f"🩸 {{who}}: lose {hp} HP and **be knocked out**, or take a {condition}?"
    else:
        line = f"🩸 {{who}}: lose {hp} HP, or take a {condition}?"
    lose, take = a.AnswerWound(take="hp"), a.AnswerWound(take="condition")
    return Section(
        heading=f"🩸 **{escape(pc.name)} is wounded for {prompt.damage}**",
        shared_heading="🩸 **The party is wounded**",
        line=line,
        controls=[
            Control(f"Lose HP ({prompt.damage})", lose, "danger", "Lose HP"),
            Control("Take Condition", take, "primary"),
        ],
        rare=[Control("Name the wound", WoundForm(prompt=""))],
        menus=lambda: [_always(prompt, "wound")],
    )


def counter(pc: CombatantView, prompt: v.CounterView) -> Section:
    return Section(
        heading=f"⚡ **An opening for {escape(pc.name)}**",
        shared_heading="⚡ **Openings to counter**",
        line=f"⚡ {{who}} may counter {escape(prompt.enemy)}, for free.",
        controls=[Control("Counter", a.CounterAttack(), "danger"), Control("Pass", a.Pass())],
        menus=lambda: [*traits(prompt), _always(prompt, "counter")],
    )


def called_check(pc: CombatantView, prompt: v.CalledCheckView) -> Section:
    if prompt.resists:
        heading = f"🎲 **Resist {escape(prompt.against)}'s {escape(prompt.resists)}**"
    elif prompt.against:
        heading = f"🎲 **The GM calls for a roll against {escape(prompt.against)}**"
    else:
        heading = "🎲 **The GM calls for a roll**"
    return Section(
        heading=heading,
        shared_heading="🎲 **The party has to roll**",
        line=_roll_line(prompt),
        controls=[Control("Roll", a.AnswerCall(), "primary")],
        menus=lambda: traits(prompt),
    )


def _roll_line(prompt: v.CalledCheckView) -> str:
    roll, difficulty = story.roll_name(prompt.skill), prompt.difficulty
    resisted = escape(prompt.resists)
    if resisted and difficulty is not None:
        return f"🎲 {{who}}: roll {roll} at Difficulty {difficulty}, to resist {resisted}."
    if resisted:
        return f"🎲 {{who}}: roll {roll}, to resist {resisted}."
    if difficulty is not None:
        return f"🎲 {{who}}: roll {roll} at Difficulty {difficulty}."
    return f"🎲 {{who}}: roll {roll}."


def behavior(name: str, prompt: v.BehaviorChoiceView) -> Section:
    line = (
        "😱 GM, choose a reaction for {who}." if prompt.gm_picks else "😱 {who}: how do you react?"
    )
    return Section(
        heading=f"😱 **Fear takes hold of {name}**",
        shared_heading="😱 **Fear takes hold of the party**",
        line=line,
        note=" ".join([*BEHAVIOR_RULES.values(), "It lasts to the end of their next turn."]),
        controls=[Control(it.capitalize(), a.Behave(behavior=it)) for it in BEHAVIORS],
    )


def fear_remains(prompt: v.FearRemainsView) -> PromptCard:
    clear = button("Clear fear", a.ClearFear(prompt=prompt.id), "primary")
    return PromptCard("", "Troubled and Stressed stay until the GM clears them.", [[clear]])


def traits(prompt: v.PromptView) -> list[Row]:
    if not prompt.traits:
        return []
    request = a.PickTraits(prompt=prompt.id)
    picker = menu("Traits that apply here", request, "traits", prompt.traits, prompt.picked)
    buttons = []
    if len(prompt.traits) > MENU:
        buttons.append(button("More traits", a.PickTraits(prompt=prompt.id, choose=True)))
    if prompt.can_keep:
        buttons.append(button("Keep these traits", a.KeepTraits(prompt=prompt.id)))
    return [picker, buttons] if buttons else [picker]


def _always(prompt: v.PromptView, habit: str) -> Row:
    """Return a picker that answers the prompt and sets the standing answer of `/auto`."""
    return menu("Always do this", a.SetAuto(prompt=prompt.id), habit, _HABITS[habit])


def _threat(threat: Threat, fixed: bool) -> str:
    facts = [] if threat.difficulty is None else [f"Difficulty {threat.difficulty}"]
    if threat.difficulty is not None and not fixed:
        facts.append(f"DMG {threat.damage}")
    elif threat.damage:
        facts.append(f"{threat.damage} damage")
    if threat.edge:
        facts.append(f"dodge {threat.edge}")
    return ", ".join(facts) or "no damage"
