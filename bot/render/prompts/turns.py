"""These sections move a fight along: the lobby, the turns, and its end."""

from collections.abc import Iterator, Sequence

from bot.combat import actions as a
from bot.combat import shared_buttons
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import CombatantView, View
from bot.queries import AddEnemyForm, BringParty
from bot.render import combatants, text
from bot.render.card import LABEL, MENU, Row, Tone, menu, small
from bot.render.prompts import questions
from bot.render.prompts.prompt_card import Control, Section
from bot.render.text import count, escape
from bot.rulesets import RULESETS

_SUMMONS_FOLLOW = "Summons attack your target as your turn ends. **More** aims them first."


def lobby(view: View, prompt: v.LobbyView) -> Section:
    gm = text.person(view.gms[0], view.people) if view.gms else "the GM"
    controls = [Control("Join", a.Join(), "primary")]
    if view.can_bring:
        controls.append(Control("Bring the party", BringParty()))
    if not any(enemy.status == "standing" for enemy in view.enemies):
        controls.append(Control("Add enemy", AddEnemyForm()))
    if prompt.can_begin:
        controls.append(Control("Begin", a.Begin(), "success"))
    return Section(
        heading=f"⚔️ **A fight is brewing** · {RULESETS[view.ruleset].title}",
        beside_heading="a fight is brewing",
        note=f"Players press **Join**, and then {gm} begins it.",
        controls=controls,
    )


def enemies_heading(round_: int) -> str:
    return f"👹 **Round {round_} · the enemies' turn**"


def gm_turn(view: View, prompt: v.GmTurnView) -> Section:
    if prompt.can_all_attack:
        controls = [Control("All attack", a.AllAttack(), "danger")]
    else:
        controls = [Control("Next", a.Next(), "primary")] if prompt.awaited else []
    faces = [foe.portrait for foe in view.enemies if foe.status == "standing" and foe.portrait]
    return Section(
        heading=enemies_heading(view.round),
        line="Nobody has been playing, so the enemies wait." if prompt.deserted else "",
        controls=controls,
        portrait=faces[0] if faces else "",
    )


def turn(view: View, pc: CombatantView, prompt: v.TurnView) -> Section:
    controls: list[Control] = []
    rare: list[Control] = []
    if likely := prompt.likely:
        target = text.label(likely.label, LABEL - len("Attack  · 100%"))
        label = f"Attack {target} · {likely.detail}"
        controls.append(Control(label, a.Attack(likely=True), "danger", "Attack"))
    if prompt.can_overcome:
        controls.append(Control("Overcome", a.Overcome(), "primary"))
    if prompt.can_pass:
        (rare if controls else controls).append(Control("Pass", a.Pass()))
    if prompt.can_check:
        controls.append(Control("Check vitals", a.CheckVitals(), "primary"))
    if prompt.can_use:
        controls.append(Control("Use", a.UseAbility()))
    if prompt.can_defend:
        rare.insert(0, Control("Full Defense", a.FullDefense()))
    if prompt.summons:
        rare.append(Control("Aim a summons", a.Attack(by_summons=True)))
    if len(prompt.targets) > MENU:
        rare.append(Control("More targets", a.Attack()))
    notes = [
        questions.BEHAVIOR_RULES[pc.behavior] if pc.behavior else "",
        _SUMMONS_FOLLOW if prompt.summons else "",
    ]
    return Section(
        heading=f"⚔️ **{escape(pc.name)}'s turn** · {combatants.hp(pc)} · round {view.round}",
        shared_heading=f"⚔️ **Round {view.round} · the party's turn**",
        line=_turn_line(prompt),
        note="\n".join(filter(None, notes)),
        controls=controls,
        rare=rare,
        menus=lambda: _turn_menus(prompt),
        portrait=pc.portrait,
    )


def _turn_menus(prompt: v.TurnView) -> Iterator[Row]:
    yield from targets([prompt])
    if prompt.weapons:
        yield menu("Change weapon", a.Wield(prompt=prompt.id), "weapon", prompt.weapons)
    yield from questions.traits(prompt)


def _turn_line(prompt: v.TurnView) -> str:
    if prompt.likely:
        return f"⚔️ {{who}}: {prompt.likely.detail} to hit {escape(prompt.likely.label)}"
    return "⚔️ {who}: your turn"


def own_state(pc: CombatantView, prompt: v.TurnView) -> str:
    """Return what a character should know of themselves on their own turn's card."""
    left = f"{count(prompt.attacks_left, 'attack')} left" if prompt.attacks_left > 1 else ""
    notes = [left if prompt.likely else "", *combatants.state(pc, with_uses=False)]
    said = text.fit([*filter(None, notes)], 400, " · ")
    return f"**You:** {said}" if said else ""


def targets(prompts: Sequence[v.TurnView]) -> list[Row]:
    """Return the picker of targets, for the first turn and all that have the same ones."""
    first = prompts[0]
    if len(first.targets) <= bool(first.likely):
        return []
    values = [choice.value for choice in first.targets]
    ids = [it.id for it in prompts if [choice.value for choice in it.targets] == values]
    attack = a.Attack(prompt=shared_buttons.field(ids))
    if len(ids) == 1:
        return [menu(f"Attack with {first.in_hand}…", attack, "target", first.targets)]
    placeholder = "Or pick whom to attack…" if first.likely else "Or attack it…"
    return [menu(placeholder, attack, "target", first.shared_targets)]


def one_side_down(view: View, prompt: v.OneSideDownView) -> Section:
    controls = [Control("End fight", a.End(), "primary")]
    if prompt.wipe and any(pc.die and not pc.die.checked for pc in view.party):
        controls.append(Control("Check all", a.CheckAll(), "danger"))
    if prompt.wipe:
        heading, beside = "🩸 **No character is standing**", "no character is standing"
    elif view.enemies and all(enemy.obstacle for enemy in view.enemies):
        heading, beside = "🏆 **The way is clear**", "the way is clear"
    else:
        heading, beside = "🏆 **No enemy is standing**", "no enemy is standing"
    tone = Tone.HARM if prompt.wipe else Tone.GOOD
    return Section(heading=heading, beside_heading=beside, controls=controls, tone=tone)


def sides(view: View, acting: Sequence[str] = ()) -> str:
    """Return both sides in brief, so that nobody has to look for the tracker.

    Those who are `acting` are left out, and the rest of the party is then small.
    """
    enemies = combatants.standing([it for it in view.enemies if not it.obstacle])
    obstacles = combatants.standing([it for it in view.enemies if it.obstacle])
    allies = combatants.standing(view.allies)
    party = combatants.party([pc for pc in view.party if pc.id not in acting])
    if view.phase == "lobby":
        party, enemies = party or "nobody yet", enemies or ("" if obstacles else "none yet")
    lines = [
        f"**Enemies:** {enemies}" if enemies else "",
        f"**In the way:** {obstacles}" if obstacles else "",
        f"**Allies:** {allies}" if allies else "",
        small(party) if acting else party and f"**Party:** {party}",
    ]
    return "\n".join(filter(None, lines))
