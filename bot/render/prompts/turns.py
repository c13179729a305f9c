"""The cards that move a fight along: the lobby, the turns, and its end."""

from bot.combat import actions as a
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import CombatantView, View
from bot.queries import AddEnemyForm
from bot.refusal import Choice
from bot.render import combatants, text
from bot.render.card import MENU, Row, Tone, button, menu
from bot.render.prompts import questions
from bot.render.prompts.prompt_card import PromptCard
from bot.render.text import count, escape
from bot.rulesets import RULESETS


def lobby(view: View, prompt: v.LobbyView) -> PromptCard:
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


def gm_turn(view: View, prompt: v.GmTurnView) -> PromptCard:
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
    if prompt.deserted:
        hint = f"Nobody has been playing, so the enemies wait.\n{hint}"
    if len(prompt.attackers) > MENU:
        buttons.append(button("More attackers", pick))
    # Whether or not any has an ability or is hidden, which is the GM's secret.
    use, give_up = a.UseAbility(prompt=prompt.id), a.Yield(prompt=prompt.id)
    ambush = button("Ambush", a.Ambush())
    rows.append([button("Use an ability", use), ambush, button("Surrender or flee", give_up)])
    whose = "the GM's"
    if view.options["enemy_turn"] == "auto" and not prompt.awaited:
        whose, hint, rows = "the enemies'", "", [[buttons[0], ambush]]
    faces = [foe.portrait for foe in view.enemies if foe.status == "standing" and foe.portrait]
    return PromptCard(
        f"👹 **Round {view.round} · {whose} turn**",
        # While the players answer, it is far up, and each wound would cost an edit of it.
        f"{_sides(view)}\n\n{hint}" if prompt.awaited else hint,
        rows,
        portrait=faces[0] if faces else "",
    )


def turn(view: View, pc: CombatantView, prompt: v.TurnView) -> PromptCard:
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
    # A card has five rows, so the traits' buttons share the last, if that has room.
    traits = questions.traits(prompt)
    rows += traits[:1]
    buttons = [control for offered, control in wanted if offered]
    buttons += [it for row in traits[1:] if isinstance(row, list) for it in row]
    rows += [buttons[:5]] if buttons else []
    left = f"{count(prompt.attacks_left, 'attack')} left" if prompt.attacks_left > 1 else ""
    left = left if prompt.targets else "nobody to attack just now"
    notes = text.fit([*filter(None, [left, *combatants.state(pc, with_uses=False)])], 400, " · ")
    heading = f"⚔️ **Round {view.round} · {escape(pc.name)}'s turn**"
    question = "\n".join(filter(None, [_sides(view), notes and f"**You:** {notes}"]))
    return PromptCard(heading, question, rows, portrait=pc.portrait)


def one_side_down(view: View, prompt: v.OneSideDownView) -> PromptCard:
    buttons = [button("End fight", a.End(prompt=prompt.id), "primary")]
    unchecked = any(pc.die and not pc.die.checked for pc in view.party)
    if prompt.wipe and unchecked:
        buttons.append(button("Check all", a.CheckAll(prompt=prompt.id), "danger"))
    if not prompt.wipe:
        buttons += [button("Add enemy", AddEnemyForm()), button("Ambush", a.Ambush())]
    heading = "**No character is standing**" if prompt.wipe else "🏆 **No enemy is standing**"
    return PromptCard(heading, _sides(view), [buttons], Tone.HARM if prompt.wipe else Tone.GOOD)


def _sides(view: View) -> str:
    """The state in two lines, so that nobody has to go looking for the tracker."""
    party = text.fit([combatants.brief(pc) for pc in view.party], 500, ", ")
    foes = [combatants.brief(enemy) for enemy in view.enemies if enemy.status == "standing"]
    enemies = text.fit(foes, 500, ", ")
    return f"**Party:** {party or 'nobody yet'}\n**Enemies:** {enemies or 'none in sight'}"
