"""Prompts as cards: what is asked, of whom, and the controls that answer it."""

from collections.abc import Sequence
from typing import assert_never

from msgspec.structs import replace

from bot.combat import actions as a
from bot.combat.types import BEHAVIORS
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import CombatantView, View
from bot.queries import AddEnemyForm
from bot.refusal import Choice
from bot.render import combatants, story, text
from bot.render.card import MENU, Card, Row, Tone, button, menu
from bot.render.prompts import abilities, offers
from bot.render.prompts.prompt_card import PromptCard
from bot.render.story import Passage
from bot.render.text import count, escape, joined
from bot.rulesets import RULESETS
from bot.rulesets.protocol import Threat

__all__ = ["STORY_ROOM", "PromptCard", "closed_card", "draw", "open_card", "waiting_for"]

# What a card has room for, beside its heading and its question.
STORY_ROOM = 2_000


def open_card(heading: str, told: Sequence[Passage], drawn: PromptCard) -> Card:
    """A heading, what has happened on this card so far, and the question still open."""
    top = "\n".join(filter(None, [heading, story.write(told)]))
    said = ("\n\n" if told else "\n").join(filter(None, [top, drawn.question]))
    return Card("\n\n".join(filter(None, [said, drawn.foot])), drawn.tone, drawn.rows)


def closed_card(heading: str, told: Sequence[Passage], foot: str = "", ruleset: str = "") -> Card:
    """A card with nothing left to answer. Given a `ruleset`, it has its passages' offers."""
    # Once there is an outcome, that is what should catch the eye.
    heading = heading.replace("**", "") if told else heading
    tone = next((p.tone for p in reversed(told) if p.tone is not Tone.PLAIN), Tone.PLAIN)
    said = "\n".join(filter(None, [heading, story.write(told), foot]))
    return Card(said or "*No longer waiting.*", tone, offers.rows(told, ruleset) if ruleset else ())


def draw(view: View, prompt: v.AnyPromptView, *, headed: bool = False) -> PromptCard:
    """A prompt's part of its card. `headed` says that the card already has a heading."""
    drawn, (attackers, others) = _draw(view, prompt), prompt.behind
    if headed and not drawn.heading and prompt.who:
        # A wound or a counter, on the card of the attacks that it came from.
        drawn = replace(drawn, heading=_attacks_on(view[prompt.who]))
    coming = [f"{escape(name)}'s attack" for name in attackers]
    coming += [count(others, "more prompt")] if others else []
    if coming:
        still = f"\nStill to come: {text.fit(coming, 250, ', ')}"
        return replace(drawn, question=drawn.question + still)
    return drawn


def _draw(view: View, prompt: v.AnyPromptView) -> PromptCard:
    match prompt:
        case v.LobbyView():
            return _lobby(view, prompt)
        case v.GmTurnView():
            return _gm_turn(view, prompt)
        case v.OneSideDownView():
            return _one_side_down(view, prompt)
        case v.FearRemainsView():
            return _fear_remains(prompt)
        case v.UnderTheCupView():
            return _under_the_cup(view[prompt.who], prompt)
        case v.SurvivorView():
            return _survivor(view[prompt.who], prompt)
        case v.TurnView():
            return _turn(view, view[prompt.who], prompt)
        case v.DodgeChoiceView():
            return _dodge_choice(view[prompt.who], prompt)
        case v.WoundView():
            return _wound(view[prompt.who], prompt)
        case v.CounterView():
            return _counter(view[prompt.who], prompt)
        case v.CalledCheckView():
            return _called_check(view[prompt.who], prompt)
        case v.BehaviorChoiceView():
            return _behavior(escape(view[prompt.who].name), prompt)
        case v.PowerOfferView():
            return abilities.power_offer(view[prompt.who], prompt)
        case v.SpellOutcomeView():
            return abilities.spell_outcome(view[prompt.who], prompt)
        case v.MishapCaughtView():
            return abilities.mishap_caught(view[prompt.who], prompt)
    assert_never(prompt)


def waiting_for(prompt: v.AnyPromptView) -> str:
    """The end of the tracker's line "Waiting for Ann …", shown while the prompt awaits someone."""
    match prompt:
        case v.LobbyView():
            return "to begin"
        case v.TurnView() | v.GmTurnView():
            return "to act"
        case v.OneSideDownView():
            return "to end the fight"
        case v.FearRemainsView():
            return "to clear fear"
        case v.UnderTheCupView():
            return "to announce vitals"
        case v.SurvivorView():
            return "to give a Condition"
        case v.DodgeChoiceView():
            return "to answer attacks"
        case v.WoundView():
            return "to take a wound"
        case v.CounterView():
            return "to counter"
        case v.CalledCheckView():
            return "to roll"
        case v.BehaviorChoiceView():
            return "to choose a behavior"
        case v.PowerOfferView():
            return "to use a power"
        case v.SpellOutcomeView():
            return "to say what a spell does"
        case v.MishapCaughtView():
            return "to say whom a Mishap catches"
    assert_never(prompt)


def _fear_remains(prompt: v.FearRemainsView) -> PromptCard:
    clear = button("Clear fear", a.ClearFear(prompt=prompt.id), "primary")
    return PromptCard("", "Troubled and Stressed stay until the GM clears them.", [[clear]])


def _survivor(pc: CombatantView, prompt: v.SurvivorView) -> PromptCard:
    mark = button("Give Condition (GM)", a.MarkSurvivor(prompt=prompt.id))
    question = f"{escape(pc.name)} wakes once healed above 0 HP with `/hp`."
    return PromptCard("", question, [[mark]], Tone.CUP)


def _counter(pc: CombatantView, prompt: v.CounterView) -> PromptCard:
    counter = button("Counter", a.CounterAttack(prompt=prompt.id), "danger")
    rows = [[counter, button("Pass", a.Pass(prompt=prompt.id))], *_traits(prompt)]
    question = f"**An opening!** {escape(pc.name)} may counter {escape(prompt.enemy)}."
    return PromptCard("", question, rows)


def _called_check(pc: CombatantView, prompt: v.CalledCheckView) -> PromptCard:
    at = f" at Difficulty {prompt.difficulty}" if prompt.difficulty is not None else ""
    rows = [[button("Roll", a.AnswerCall(prompt=prompt.id), "primary")], *_traits(prompt)]
    question = f"🎲 **{escape(pc.name)}, roll {story.roll_name(prompt.skill)}{at}**"
    if prompt.resists:
        question += f"\nto resist {escape(prompt.against)}'s {escape(prompt.resists)}"
    elif prompt.against:
        question += f"\nagainst {escape(prompt.against)}"
    return PromptCard("", question, rows)


def _attacks_on(pc: CombatantView) -> str:
    return f"🗡️ **Attacks on {escape(pc.name)}**"


def _sides(view: View) -> str:
    """The state in two lines, so that nobody has to go looking for the tracker."""
    party = text.fit([combatants.brief(pc) for pc in view.party], 500, ", ")
    foes = [combatants.brief(enemy) for enemy in view.enemies if enemy.status == "standing"]
    enemies = text.fit(foes, 500, ", ")
    return f"**Party:** {party or 'nobody yet'}\n**Enemies:** {enemies or 'none in sight'}"


def _lobby(view: View, prompt: v.LobbyView) -> PromptCard:
    gms = ", ".join(text.person(gm, view.people) for gm in view.gms[:3]) or "nobody"
    buttons = [
        button("Join", a.Join(), "primary"),
        button("Add enemy", AddEnemyForm()),
        button("Begin", a.Begin(prompt=prompt.id), "success"),
    ]
    heading = f"⚔️ **A fight is brewing** · {RULESETS[view.ruleset].title} · run by {gms}"
    return PromptCard(
        heading,
        f"{_sides(view)}\n\nPlayers press **Join**, then the GM presses **Begin**.",
        [buttons],
    )


def _gm_turn(view: View, prompt: v.GmTurnView) -> PromptCard:
    pick = a.Attack(prompt=prompt.id, choose=True)
    buttons = [button("Next", a.Next(prompt=prompt.id)), button("Add enemy", AddEnemyForm())]
    buttons.append(button("End fight", a.End(prompt=prompt.id)))
    rows: list[Row] = [buttons]
    if prompt.attackers:
        buttons.insert(0, button("All attack", a.AllAttack(prompt=prompt.id), "danger"))
        rows.append(menu("Or pick one attacker", pick, "actor", prompt.attackers))
        hint = "GM: **All attack** spreads their attacks over the party."
    elif prompt.awaited:
        hint = "GM: press **Next** when you are ready."
    else:
        hint = "Waiting for answers. **Next** gives the default ones."
    if all(enemy.status != "standing" for enemy in view.enemies):
        buttons.insert(0, button("Reveal", a.Reveal(prompt=prompt.id), "primary"))
    if len(prompt.attackers) > MENU:
        buttons.append(button("More attackers", pick))
    if any(enemy.status == "standing" for enemy in view.enemies):
        # Whether or not any has an ability, which is the GM's secret.
        use, give_up = a.UseAbility(prompt=prompt.id), a.Yield(prompt=prompt.id)
        rows.append([button("Use an ability", use), button("Surrender or flee", give_up)])
    return PromptCard(
        f"👹 **Round {view.round} · the GM's turn**", f"{_sides(view)}\n\n{hint}", rows
    )


def _one_side_down(view: View, prompt: v.OneSideDownView) -> PromptCard:
    buttons = [button("End fight", a.End(prompt=prompt.id), "primary")]
    unchecked = any(pc.die and not pc.die.checked for pc in view.party)
    if prompt.wipe and unchecked:
        buttons.append(button("Check all", a.CheckAll(prompt=prompt.id), "danger"))
    if not prompt.wipe:
        buttons.append(button("Add enemy", AddEnemyForm()))
    heading = "**No character is standing**" if prompt.wipe else "🏆 **No enemy is standing**"
    return PromptCard(heading, _sides(view), [buttons], Tone.HARM if prompt.wipe else Tone.GOOD)


def _turn(view: View, pc: CombatantView, prompt: v.TurnView) -> PromptCard:
    rows: list[Row] = []
    attack = a.Attack(prompt=prompt.id)
    if prompt.targets:
        rows.append(menu(f"Attack with {prompt.in_hand}", attack, "target", prompt.targets))
    if len(prompt.weapons) > 1:
        rows.append(menu("Change weapon", a.Wield(prompt=prompt.id), "weapon", prompt.weapons))
    if prompt.abilities:
        more = [Choice("#more", "More…")] * (len(prompt.abilities) > MENU)
        listed = prompt.abilities[: MENU - len(more)] + more
        rows.append(menu("Use", a.UseAbility(prompt=prompt.id), "ability", listed))
    wanted = [
        (len(prompt.targets) > MENU, button("More targets", attack)),
        (prompt.can_overcome, button("Overcome", a.Overcome(prompt=prompt.id), "primary")),
        (prompt.can_defend, button("Full Defense", a.FullDefense(prompt=prompt.id))),
        (prompt.can_check, button("Check vitals", a.CheckVitals(prompt=prompt.id), "primary")),
        (prompt.can_pass, button("Pass", a.Pass(prompt=prompt.id))),
    ]
    # A card has five rows, so "More traits" shares the last, if that has room.
    traits = _traits(prompt)
    rows += traits[:1]
    buttons = [control for offered, control in wanted if offered]
    buttons += [it for row in traits[1:] if isinstance(row, list) for it in row]
    rows += [buttons[:5]] if buttons else []
    left = f"{count(prompt.attacks_left, 'attack')} left" if prompt.attacks_left > 1 else ""
    left = left if prompt.targets else "nobody to attack just now"
    notes = text.fit([*filter(None, [left, *combatants.state(pc)])], 400, " · ")
    heading = f"⚔️ **Round {view.round} · {escape(pc.name)}'s turn**"
    return PromptCard(
        heading, "\n".join(filter(None, [_sides(view), notes and f"**You:** {notes}"])), rows
    )


def _traits(prompt: v.PromptView) -> list[Row]:
    if not prompt.traits:
        return []
    request = a.PickTraits(prompt=prompt.id)
    rows: list[Row] = [
        menu("Traits that apply here", request, "traits", prompt.traits, prompt.picked)
    ]
    if len(prompt.traits) > MENU:
        rows.append([button("More traits", replace(request, choose=True))])
    return rows


def _threat(threat: Threat, ability: str = "", fixed: bool = False) -> str:
    label = "damage" if fixed or threat.difficulty is None else "Base DMG"
    return joined(
        ability,
        None if threat.difficulty is None else f"Difficulty {threat.difficulty}",
        None if fixed and not threat.damage else f"{label} {threat.damage}",
        threat.edge and f"dodge {threat.edge}",
    )


def _dodge_choice(pc: CombatantView, prompt: v.DodgeChoiceView) -> PromptCard:
    threats = {
        id_: _threat(threat, *prompt.abilities.get(id_, ("", False)))
        for id_, _, threat in prompt.attacks
    }
    lines = [
        f"**{escape(name)}** attacks · {escape(threats[id_])}" for id_, name, _ in prompt.attacks
    ]
    dodge, several = a.Dodge(prompt=prompt.id), len(prompt.attacks) > 1
    buttons = [button("Don't dodge", a.DontDodge(prompt=prompt.id))]
    rows: list[Row] = []
    if prompt.can_defend:
        buttons.insert(0, button("Full Defense", a.FullDefense(prompt=prompt.id)))
    if prompt.can_dodge:
        worst = f" {prompt.attacks[0][1]}" if several else ""
        buttons.insert(0, button(f"Dodge{worst}", dodge, "primary"))
        if several:
            choices = [Choice(id_, name, threats[id_]) for id_, name, _ in prompt.attacks]
            rows.append(menu("Or choose which to dodge", dodge, "attacker", choices))
        if len(prompt.attacks) > MENU:
            buttons.append(button("More attacks", replace(dodge, choose=True)))
        rows += _traits(prompt)
    dodges = {None: "dodges freely", 0: "no free dodge left"}.get(pc.dodges, "one free dodge")
    question = f"{text.fit(lines, 1_200)}\n{combatants.hp(pc)} HP · {dodges}"
    if prompt.can_defend:
        cost = "" if pc.full_defense else ", and costs this round's action"
        question += f"\nFull Defense rolls to dodge every attack{cost}."
    return PromptCard(_attacks_on(pc), question, [buttons, *rows])


def _wound(pc: CombatantView, prompt: v.WoundView) -> PromptCard:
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
    ]
    return PromptCard("", question, [buttons])


def _behavior(name: str, prompt: v.BehaviorChoiceView) -> PromptCard:
    lines = [f"**{'GM, how' if prompt.gm_picks else 'How'} does {name} react?**"]
    lines += [
        f"**{behavior.capitalize()}** · {story.BEHAVIORS[behavior]}" for behavior in BEHAVIORS
    ]
    buttons = [button(b.capitalize(), a.Behave(prompt=prompt.id, behavior=b)) for b in BEHAVIORS]
    return PromptCard("", "\n".join(lines), [buttons])


def _under_the_cup(pc: CombatantView, prompt: v.UnderTheCupView) -> PromptCard:
    assert pc.die and pc.vitals
    bar = text.bar(pc.die.chance / 100)
    chance = f"`{bar}` **{pc.die.chance}%** chance of survival at {pc.vitals.hp} HP"
    if pc.die.checked:
        state = "The vitals are checked. The GM announces them."
        buttons = [
            button("Read (GM)", a.Peek(prompt=prompt.id, target=pc.id)),
            button("Announce", a.Announce(prompt=prompt.id), "danger"),
        ]
    else:
        state = (
            "**Alive or dead? Nobody knows**, until a standing ally lifts the cup. "
            "In a fight, that is their action."
        )
        buttons = [button("Check vitals", a.CheckVitals(prompt=prompt.id, target=pc.id), "danger")]
    foot = f"A d20 is sealed under the cup. Its fingerprint:\n`{pc.die.fingerprint}`"
    heading = f"💀 **{escape(pc.name)} is down**"
    return PromptCard(heading, f"{chance}\n{state}", [buttons], Tone.CUP, foot)
