"""Prompts as cards: what is asked, of whom, and the controls that answer it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.combat import actions as a
from bot.combat.types import BEHAVIORS
from bot.combat.views import prompt_views
from bot.combat.views.table_view import CombatantView, View
from bot.refusal import Choice
from bot.render import combatants, story, text
from bot.render.card import MENU, Card, Row, Tone, button, menu
from bot.render.story import Passage
from bot.render.text import count, escape, joined
from bot.rulesets import RULESETS
from bot.rulesets.protocol import Threat

# What a card has room for, beside its heading and its question.
STORY_ROOM = 2_000


class PromptCard(Struct, frozen=True):
    # The heading and the foot stay on the card once it has been answered.
    heading: str
    question: str
    rows: Sequence[Row]
    tone: Tone = Tone.ASKING
    foot: str = ""


def open_card(heading: str, told: Sequence[Passage], asked: PromptCard) -> Card:
    """A heading, what has happened on this card so far, and the question still open."""
    top = "\n".join(filter(None, [heading, story.write(told)]))
    said = ("\n\n" if told else "\n").join(filter(None, [top, asked.question]))
    return Card("\n\n".join(filter(None, [said, asked.foot])), asked.tone, asked.rows)


def closed_card(heading: str, told: Sequence[Passage], foot: str = "") -> Card:
    # Once there is an outcome, that is what should catch the eye.
    heading = heading.replace("**", "") if told else heading
    tone = next((p.tone for p in reversed(told) if p.tone is not Tone.PLAIN), Tone.PLAIN)
    said = "\n".join(filter(None, [heading, story.write(told), foot]))
    return Card(said or "*No longer waiting.*", tone)


def draw(view: View, asking: prompt_views.PromptView) -> PromptCard:
    asked, (attackers, others) = _draw(view, asking), asking.behind
    coming = [f"{escape(name)}'s attack" for name in attackers]
    coming += [count(others, "more prompt")] if others else []
    if coming:
        still = f"\nStill to come: {text.fit(coming, 250, ', ')}"
        return replace(asked, question=asked.question + still)
    return asked


def _draw(view: View, asking: prompt_views.PromptView) -> PromptCard:
    match asking:
        case prompt_views.LobbyView():
            return _lobby(view, asking)
        case prompt_views.GmTurnView():
            return _gm_turn(view, asking)
        case prompt_views.OneSideDownView():
            return _one_side_down(view, asking)
        case prompt_views.FearRemainsView():
            clear = button("Clear fear", a.ClearFear(prompt=asking.id), "primary")
            return PromptCard("", "Troubled and Stressed stay until the GM clears them.", [[clear]])
    pc = view[asking.who]
    name = escape(pc.name)
    match asking:
        case prompt_views.TurnView():
            return _turn(view, pc, asking)
        case prompt_views.DodgeChoiceView():
            return _dodge_choice(pc, asking)
        case prompt_views.WoundView():
            return _wound(pc, asking)
        case prompt_views.CounterView():
            counter = button("Counter", a.CounterAttack(prompt=asking.id), "danger")
            rows = [[counter, button("Pass", a.Pass(prompt=asking.id))], *_traits(asking)]
            return PromptCard(
                "", f"**An opening!** {name} may counter {escape(asking.enemy)}.", rows
            )
        case prompt_views.CalledCheckView():
            at = f" at Difficulty {asking.difficulty}" if asking.difficulty is not None else ""
            rows = [[button("Roll", a.AnswerCall(prompt=asking.id), "primary")], *_traits(asking)]
            return PromptCard("", f"🎲 **{name}, roll {story.roll_name(asking.skill)}{at}**", rows)
        case prompt_views.BehaviorChoiceView():
            return _behavior(name, asking)
        case prompt_views.UnderTheCupView():
            return _under_the_cup(pc, asking)
    mark = button("Give Condition (GM)", a.MarkSurvivor(prompt=asking.id))
    return PromptCard("", f"{name} wakes once healed above 0 HP with `/hp`.", [[mark]], Tone.CUP)


def _sides(view: View) -> str:
    """The state in two lines, so that nobody has to go looking for the tracker."""
    party = text.fit([combatants.brief(pc) for pc in view.party], 500, ", ")
    foes = [combatants.brief(enemy) for enemy in view.enemies if enemy.status == "standing"]
    enemies = text.fit(foes, 500, ", ")
    return f"**Party:** {party or 'nobody yet'}\n**Enemies:** {enemies or 'none in sight'}"


def _lobby(view: View, asking: prompt_views.LobbyView) -> PromptCard:
    gms = ", ".join(text.person(gm, view.people) for gm in view.gms[:3]) or "nobody"
    buttons = [
        button("Join", a.Join(), "primary"),
        button("Add enemy", a.AddEnemy()),
        button("Begin", a.Begin(prompt=asking.id), "success"),
    ]
    heading = f"⚔️ **A fight is brewing** · {RULESETS[view.ruleset].title} · run by {gms}"
    return PromptCard(
        heading,
        f"{_sides(view)}\n\nPlayers press **Join**, then the GM presses **Begin**.",
        [buttons],
    )


def _gm_turn(view: View, asking: prompt_views.GmTurnView) -> PromptCard:
    pick = a.Attack(prompt=asking.id, choose=True)
    buttons = [button("Next", a.Next(prompt=asking.id)), button("Add enemy", a.AddEnemy())]
    buttons.append(button("End fight", a.End(prompt=asking.id)))
    rows: list[Row] = [buttons]
    if asking.attackers:
        buttons.insert(0, button("All attack", a.AllAttack(prompt=asking.id), "danger"))
        rows.append(menu("Or pick one attacker", pick, "actor", asking.attackers))
        hint = "GM: **All attack** spreads their attacks over the party."
    elif asking.awaited:
        hint = "GM: press **Next** when you are ready."
    else:
        hint = "Waiting for answers. **Next** gives the default ones."
    if all(enemy.status == "defeated" for enemy in view.enemies):
        buttons.insert(0, button("Reveal", a.Reveal(prompt=asking.id), "primary"))
    if len(asking.attackers) > MENU:
        buttons.append(button("More attackers", pick))
    return PromptCard(
        f"👹 **Round {view.round} · the GM's turn**", f"{_sides(view)}\n\n{hint}", rows
    )


def _one_side_down(view: View, asking: prompt_views.OneSideDownView) -> PromptCard:
    buttons = [button("End fight", a.End(prompt=asking.id), "primary")]
    unchecked = any(pc.die and not pc.die.checked for pc in view.party)
    if asking.wipe and unchecked:
        buttons.append(button("Check all", a.CheckAll(prompt=asking.id), "danger"))
    if not asking.wipe:
        buttons.append(button("Add enemy", a.AddEnemy()))
    heading = "**No character is standing**" if asking.wipe else "🏆 **No enemy is standing**"
    return PromptCard(heading, _sides(view), [buttons], Tone.HARM if asking.wipe else Tone.GOOD)


def _turn(view: View, pc: CombatantView, asking: prompt_views.TurnView) -> PromptCard:
    rows: list[Row] = []
    attack = a.Attack(prompt=asking.id)
    if asking.targets:
        rows.append(menu(f"Attack with {asking.in_hand}", attack, "target", asking.targets))
    if len(asking.weapons) > 1:
        rows.append(menu("Change weapon", a.Wield(prompt=asking.id), "weapon", asking.weapons))
    offers = [
        (len(asking.targets) > MENU, button("More targets", attack)),
        (asking.can_defend, button("Full Defense", a.FullDefense(prompt=asking.id))),
        (asking.can_check, button("Check vitals", a.CheckVitals(prompt=asking.id), "primary")),
        (asking.can_pass, button("Pass", a.Pass(prompt=asking.id))),
    ]
    rows += _traits(asking)
    if buttons := [control for offered, control in offers if offered]:
        rows.append(buttons)
    left = f"{count(asking.attacks_left, 'attack')} left" if asking.attacks_left > 1 else ""
    left = left if asking.targets else "nobody to attack just now"
    notes = text.fit([*filter(None, [left, *combatants.state(pc)])], 400, " · ")
    heading = f"⚔️ **Round {view.round} · {escape(pc.name)}'s turn**"
    return PromptCard(
        heading, "\n".join(filter(None, [_sides(view), notes and f"**You:** {notes}"])), rows
    )


def _traits(asking: prompt_views.PromptView) -> list[Row]:
    if not asking.traits:
        return []
    request = a.PickTraits(prompt=asking.id)
    rows: list[Row] = [
        menu("Traits that apply here", request, "traits", asking.traits, asking.picked)
    ]
    if len(asking.traits) > MENU:
        rows.append([button("More traits", replace(request, choose=True))])
    return rows


def _threat(threat: Threat) -> str:
    if threat.difficulty is None:
        return joined(f"damage {threat.damage}", threat.edge and f"dodge {threat.edge}")
    return f"Difficulty {threat.difficulty} · Base DMG {threat.damage}"


def _dodge_choice(pc: CombatantView, asking: prompt_views.DodgeChoiceView) -> PromptCard:
    lines = [
        f"**{escape(name)}** attacks · {_threat(threat)}" for _, name, threat in asking.attacks
    ]
    dodge, several = a.Dodge(prompt=asking.id), len(asking.attacks) > 1
    buttons = [button("Don't dodge", a.DontDodge(prompt=asking.id))]
    rows: list[Row] = []
    if asking.can_defend:
        buttons.insert(0, button("Full Defense", a.FullDefense(prompt=asking.id)))
    if asking.can_dodge:
        worst = f" {asking.attacks[0][1]}" if several else ""
        buttons.insert(0, button(f"Dodge{worst}", dodge, "primary"))
        if several:
            choices = [Choice(id_, name, _threat(threat)) for id_, name, threat in asking.attacks]
            rows.append(menu("Or choose which to dodge", dodge, "attacker", choices))
        if len(asking.attacks) > MENU:
            buttons.append(button("More attacks", replace(dodge, choose=True)))
        rows += _traits(asking)
    dodges = {None: "dodges freely", 0: "no free dodge left"}.get(pc.dodges, "one free dodge")
    question = f"{text.fit(lines, 1_200)}\n{combatants.hp(pc)} HP · {dodges}"
    if asking.can_defend:
        cost = "" if pc.full_defense else ", and costs this round's action"
        question += f"\nFull Defense rolls to dodge every attack{cost}."
    return PromptCard(f"🗡️ **Attacks on {escape(pc.name)}**", question, [buttons, *rows])


def _wound(pc: CombatantView, asking: prompt_views.WoundView) -> PromptCard:
    left = (pc.vitals.hp if pc.vitals else 0) - asking.damage
    if asking.survival is not None:
        cost = f"falls at {left} HP, with a **{asking.survival}%** chance to survive"
    else:
        cost = f"down to {left} HP" + (", and unconscious" if left <= 0 else "")
    severity = asking.severity.capitalize()
    question = (
        f"🩸 **{escape(pc.name)} is wounded for {asking.damage}.** Choose:\n"
        f"Lose HP: {cost}\nTake Condition: {severity}, {asking.penalty} on every roll"
    )
    buttons = [
        button(f"Lose HP ({asking.damage})", a.AnswerWound(prompt=asking.id, take="hp"), "danger"),
        button(
            f"Take Condition ({severity})",
            a.AnswerWound(prompt=asking.id, take="condition"),
            "primary",
        ),
    ]
    return PromptCard("", question, [buttons])


def _behavior(name: str, asking: prompt_views.BehaviorChoiceView) -> PromptCard:
    lines = [f"**{'GM, how' if asking.gm_picks else 'How'} does {name} react?**"]
    lines += [
        f"**{behavior.capitalize()}** · {story.BEHAVIORS[behavior]}" for behavior in BEHAVIORS
    ]
    buttons = [button(b.capitalize(), a.Behave(prompt=asking.id, behavior=b)) for b in BEHAVIORS]
    return PromptCard("", "\n".join(lines), [buttons])


def _under_the_cup(pc: CombatantView, asking: prompt_views.UnderTheCupView) -> PromptCard:
    assert pc.die and pc.vitals
    bar = text.bar(pc.die.chance / 100)
    chance = f"`{bar}` **{pc.die.chance}%** chance of survival at {pc.vitals.hp} HP"
    if pc.die.checked:
        state = "The vitals are checked. The GM announces them."
        buttons = [
            button("Read (GM)", a.Peek(prompt=asking.id, target=pc.id)),
            button("Announce", a.Announce(prompt=asking.id), "danger"),
        ]
    else:
        state = (
            "**Alive or dead? Nobody knows**, until a standing ally lifts the cup. "
            "In a fight, that is their action."
        )
        buttons = [button("Check vitals", a.CheckVitals(prompt=asking.id, target=pc.id), "danger")]
    foot = f"A d20 is sealed under the cup. Its fingerprint:\n`{pc.die.fingerprint}`"
    heading = f"💀 **{escape(pc.name)} is down**"
    return PromptCard(heading, f"{chance}\n{state}", [buttons], Tone.CUP, foot)
