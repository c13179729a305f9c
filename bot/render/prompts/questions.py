"""The cards that ask about one character: attacks, wounds, counters, checks and fear."""

from msgspec.structs import replace

from bot.combat import actions as a
from bot.combat.types import BEHAVIORS
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import CombatantView
from bot.queries import WoundForm
from bot.refusal import Choice
from bot.render import combatants, story, text
from bot.render.card import MENU, Row, button, menu
from bot.render.prompts.prompt_card import PromptCard
from bot.render.text import escape, joined
from bot.rulesets.protocol import Threat


def attacks_on(pc: CombatantView) -> str:
    return f"🗡️ **Attacks on {escape(pc.name)}**"


def dodge_choice(pc: CombatantView, prompt: v.DodgeChoiceView) -> PromptCard:
    threats, labels, lines = {}, {}, []
    attackers = [name for _, name, _ in prompt.attacks]
    for id_, name, threat in prompt.attacks:
        weapon, fixed = prompt.abilities.get(id_, ("", False))
        threats[id_] = _threat(threat, fixed)
        labels[id_] = f"{name}'s {weapon}" if weapon and attackers.count(name) > 1 else name
        called = f" with {escape(weapon)}" * bool(weapon)
        lines.append(f"**{escape(name)}** attacks{called}\n{threats[id_] or 'No damage'}")
    dodge, several = a.Dodge(prompt=prompt.id), len(prompt.attacks) > 1
    habits = [
        Choice("always", "Dodge the worst, and take the rest"),
        Choice("never", "Don't dodge"),
    ]
    buttons = [button("Don't dodge", a.DontDodge(prompt=prompt.id))]
    rows: list[Row] = []
    if prompt.can_defend:
        buttons.insert(0, button("Full Defense", a.FullDefense(prompt=prompt.id)))
    if prompt.can_dodge:
        worst = "all" if pc.dodges is None else f"{labels[prompt.attacks[0][0]]}, take the rest"
        label = f"Dodge {worst}" if several else "Dodge"
        buttons.insert(0, button(label, replace(dodge, rest=several), "primary"))
        if several:
            choices = [Choice(id_, label, threats[id_]) for id_, label in labels.items()]
            rows.append(menu("Or dodge one, then decide", dodge, "attacker", choices))
        if len(prompt.attacks) > MENU:
            buttons.append(button("More attacks", replace(dodge, choose=True)))
        rows += traits(prompt)
    rows.append(_always(prompt, "dodge", habits))
    dodges = {None: "dodges freely", 0: "no free dodge left"}.get(pc.dodges, "one free dodge")
    question = f"{text.fit(lines, 1_200)}\n{combatants.hp(pc)} HP · {dodges}"
    if prompt.can_defend:
        cost = "" if pc.full_defense else ", and costs this round's action"
        question += f"\n*Full Defense rolls to dodge every attack{cost}.*"
    return PromptCard(attacks_on(pc), question, [buttons, *rows], portrait=prompt.portrait)


def wound(pc: CombatantView, prompt: v.WoundView) -> PromptCard:
    left = (pc.vitals.hp if pc.vitals else 0) - prompt.damage
    if prompt.survival is not None:
        cost = f"falls at {left} HP, with a **{prompt.survival}%** chance to survive"
    else:
        cost = f"down to {left} HP" + (", and unconscious" if left <= 0 else "")
    severity = prompt.severity.capitalize()
    question = (
        f"🩸 **{escape(pc.name)} is wounded for {prompt.damage}.** Choose:\n"
        f"Lose HP: {cost}\nTake Condition: {severity}, {prompt.penalty} on every roll"
    )
    buttons = [
        button(f"Lose HP ({prompt.damage})", a.AnswerWound(prompt=prompt.id, take="hp"), "danger"),
        button(
            f"Take Condition ({severity})",
            a.AnswerWound(prompt=prompt.id, take="condition"),
            "primary",
        ),
        button("Name the wound", WoundForm(prompt=prompt.id)),
    ]
    habits = [
        Choice("hp", "Lose the HP", "Even if it fells them"),
        Choice("condition", "Take the Condition"),
    ]
    return PromptCard("", question, [buttons, _always(prompt, "wound", habits)])


def counter(pc: CombatantView, prompt: v.CounterView) -> PromptCard:
    strike = button("Counter", a.CounterAttack(prompt=prompt.id), "danger")
    habits = [Choice("always", "Counter"), Choice("never", "Pass")]
    rows = [[strike, button("Pass", a.Pass(prompt=prompt.id))], *traits(prompt)]
    rows.append(_always(prompt, "counter", habits))
    question = f"**An opening!** {escape(pc.name)} may counter {escape(prompt.enemy)}."
    return PromptCard("", question, rows)


def called_check(pc: CombatantView, prompt: v.CalledCheckView) -> PromptCard:
    at = f" at Difficulty {prompt.difficulty}" if prompt.difficulty is not None else ""
    rows = [[button("Roll", a.AnswerCall(prompt=prompt.id), "primary")], *traits(prompt)]
    question = f"🎲 **{escape(pc.name)}, roll {story.roll_name(prompt.skill)}{at}**"
    if prompt.resists:
        question += f"\nto resist {escape(prompt.against)}'s {escape(prompt.resists)}"
    elif prompt.against:
        question += f"\nagainst {escape(prompt.against)}"
    return PromptCard("", question, rows)


def behavior(name: str, prompt: v.BehaviorChoiceView) -> PromptCard:
    lines = [f"**{'GM, how' if prompt.gm_picks else 'How'} does {name} react?**"]
    lines += [
        f"**{behavior.capitalize()}** · {story.BEHAVIORS[behavior]}" for behavior in BEHAVIORS
    ]
    lines.append(story.BEHAVIORS_LAST)
    buttons = [button(b.capitalize(), a.Behave(prompt=prompt.id, behavior=b)) for b in BEHAVIORS]
    return PromptCard("", "\n".join(lines), [buttons])


def fear_remains(prompt: v.FearRemainsView) -> PromptCard:
    clear = button("Clear fear", a.ClearFear(prompt=prompt.id), "primary")
    return PromptCard("", "Troubled and Stressed stay until the GM clears them.", [[clear]])


def traits(prompt: v.PromptView) -> list[Row]:
    if not prompt.traits:
        return []
    request = a.PickTraits(prompt=prompt.id)
    rows: list[Row] = [
        menu("Traits that apply here", request, "traits", prompt.traits, prompt.picked)
    ]
    buttons = [button("More traits", replace(request, choose=True))] * (len(prompt.traits) > MENU)
    buttons += [button("Keep these traits", a.KeepTraits(prompt=prompt.id))] * prompt.can_keep
    return [*rows, buttons] if buttons else rows


def _always(prompt: v.PromptView, habit: str, choices: list[Choice]) -> Row:
    """Answers this prompt, and sets the standing answer that `/auto` changes."""
    return menu("Always do this", a.SetAuto(prompt=prompt.id), habit, choices)


def _threat(threat: Threat, fixed: bool) -> str:
    label = "damage" if fixed or threat.difficulty is None else "Base DMG"
    return joined(
        None if threat.difficulty is None else f"Difficulty {threat.difficulty}",
        None if fixed and not threat.damage else f"{label} {threat.damage}",
        threat.edge and f"dodge {threat.edge}",
    )
