"""The first line of /help says where the reader stands, and what the table is waiting for."""

from bot.combat.views import prompt_views
from bot.combat.views.table_view import CombatantView, View, Viewer
from bot.render import prompts
from bot.render.text import escape, fit, person
from bot.rulesets.sheet import in_force

HOLDS_SECRETS = (
    "This table has no GM, and holds secrets. A member with Manage Channels can take it "
    "with `/gm claim`, and pass it on with `/gm handover`."
)


def next_step(view: View, reader: Viewer, *, no_claim: str | None) -> str:
    """Return what the reader can do now. `no_claim` says why they can't take a vacant table."""
    for prompt in view.prompts:
        if reader.user in prompt.awaited and prompt is not _one_side_down(view):
            return (
                f"The table is waiting for you {prompts.waiting_for(prompt)}. "
                "`/combat status` brings your buttons back."
            )
    if view.bare_cups and view.phase is None:
        down = fit([escape(it.fallen.name) for it in view.bare_cups], 700, ", ")
        return f"Under the cup: {down}. `/combat status` brings the buttons back."
    said = [_reader(view, reader), _cup(view, reader), *_table(view, reader, no_claim)]
    if not reader.gm and any(prompt.may_pass for prompt in view.prompts):
        said.append("A player can also press the card's button that goes on **without the GM**.")
    return " ".join(filter(None, said))


def _reader(view: View, reader: Viewer) -> str:
    """Return why the reader has no character who can play, or nothing if they have one."""
    for pc in view.party:
        if pc.stand_in and pc.owner == reader.user:
            return (
                f"{escape(pc.stand_in)} is playing {escape(pc.name)} for you. "
                "Name yourself in `/auto stand_in` to take them back."
            )
    seated = [pc for pc in view.party if pc.player == reader.user]
    reasons = [_sidelined(view, pc) for pc in seated]
    if seated:
        return fit(reasons, 700, " ") if all(reasons) else ""
    if reader.gm:
        return ""
    for pc in view.bench:
        fits = pc.vitals and pc.vitals.sheet.ruleset == view.ruleset
        if pc.owner == reader.user and fits and pc.status != "dead":
            benched = f"{escape(pc.name)} is on the bench, and `/join` seats them."
            return benched if pc.status == "standing" else f"{benched} {_sidelined(view, pc)}"
    return "You have no seat. `/join` offers ready-made characters, or makes your own."


def _sidelined(view: View, pc: CombatantView) -> str:
    name = escape(pc.name)
    if pc.status == "dead":
        return f"{name} is dead, unless a GM revives them. `/join` seats another character."
    if pc.die:
        return f"{name} is under the cup, and can't act or be healed until it is lifted."
    if pc.status != "standing":
        return f"{name} is unconscious, and wakes once healed above 0 HP, as with `/hp`."
    if pc.auto.away:
        return f"{name} is marked away, so I answer for them. `/auto away:False` ends that."
    if held := _held_by(pc):
        return f"{name} can't act until {escape(held)} ends."
    if pc.behavior in ("flight", "freeze") and view.phase in ("gm", "players"):
        return f"{name} loses a turn to {pc.behavior.capitalize()}."
    return ""


def _held_by(pc: CombatantView) -> str:
    effects = in_force(pc.vitals.sheet, pc.conditions) if pc.vitals else ()
    return next((effect.name for effect in effects if effect.cant_act), "")


def _can_check(pc: CombatantView) -> bool:
    return pc.status == "standing" and pc.behavior in (None, "fawn") and not _held_by(pc)


def _cup(view: View, reader: Viewer) -> str:
    """Return who can lift a cup. While turns are taken, only its player is told."""
    sealed = [pc for pc in view.party + view.bench if pc.die and not pc.die.checked]
    theirs = any(pc.player == reader.user for pc in sealed)
    if not sealed or (_taking_turns(view) and not theirs):
        return ""
    how = _who_lifts(view, reader, theirs)
    return how if theirs else f"Someone is under the cup. {how}"


def _who_lifts(view: View, reader: Viewer, theirs: bool) -> str:
    able = [pc for pc in view.party if _can_check(pc)]
    if reader.gm:
        return "`/checkvitals` lifts it."
    if any(pc.player == reader.user for pc in able):
        if _taking_turns(view):
            return "`/checkvitals` lifts it on your turn."
        return "`/checkvitals` lifts it."
    nobody_stands = all(pc.status != "standing" for pc in view.party)
    if theirs and nobody_stands and view.options["enemy_turn"] == "auto":
        return "With nobody standing, you may lift it yourself, with `/checkvitals`."
    if able:
        return "A standing ally or a GM can lift it, with `/checkvitals`."
    return "Only a GM, or a character who joins, can lift it, with `/checkvitals`."


def _taking_turns(view: View) -> bool:
    return view.phase in ("gm", "players") and not _one_side_down(view)


def _one_side_down(view: View) -> prompt_views.OneSideDownView | None:
    return next((p for p in view.prompts if isinstance(p, prompt_views.OneSideDownView)), None)


def _table(view: View, reader: Viewer, no_claim: str | None) -> list[str]:
    waiting = _waiting(view, reader)
    if not view.gms:
        return [waiting, no_claim or _no_gm(view)]
    gm = "You" if reader.gm else person(view.gms[0], view.people)
    if view.phase is None and reader.gm:
        return [waiting, "No fight is running, and `/combat start` opens one."]
    if view.phase is None:
        return [waiting, f"No fight is running, and {gm} opens the next."]
    if view.phase == "lobby":
        return [waiting, _lobby(view) if reader.gm else f"{gm} begins the fight."]
    if not (down := _one_side_down(view)):
        return [waiting]
    if down.wipe:
        return [
            "Nobody in the party is standing.",
            f"{gm} can press **End fight**, or heal or seat someone to go on.",
        ]
    return [
        "No enemy is standing.",
        f"{gm} can press **End fight**, or add or reveal one to go on.",
    ]


def _no_gm(view: View) -> str:
    if view.phase is None:
        return "No fight is running. `/combat start` opens one, with you as its GM."
    return "This fight has no GM, and `/gm claim` makes it yours."


def _lobby(view: View) -> str:
    if not any(pc.status == "standing" for pc in view.party):
        return "No character is seated and standing. Players press **Join**."
    if not any(foe.status == "standing" and not foe.hidden for foe in view.enemies):
        return "No enemy is in sight yet. Press **GM**, and then **Add enemy**."
    return "Press **Begin** once all have joined."


def _waiting(view: View, reader: Viewer) -> str:
    awaited = [p for p in view.prompts if p.awaited and p is not _one_side_down(view)]
    people = dict.fromkeys(person(prompt.awaited[0], view.people) for prompt in awaited)
    if not people:
        return ""
    who = fit([*people], 400, ", ")
    if _taking_turns(view):
        said = f"Round {view.round} is waiting for {who}."
    else:
        said = f"The table is waiting for {who}."
    return f"{said} `/combat next` moves on without them." if reader.gm else said
