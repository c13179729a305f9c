"""These are the cards of a bare cup. They are drawn from public facts alone."""

from bot.combat import actions as a
from bot.combat.views.prompt_views import StillDownView, UnderBareCupView
from bot.queries import LastWordsForm
from bot.render.card import Button, Row, Tone, button, small
from bot.render.cup import verify_button
from bot.render.picture_specs import BareFallPicture
from bot.render.prompts.prompt_card import PromptCard
from bot.render.story import bare_cup as words
from bot.render.text import People, escape, joined, percent, person
from bot.rulesets.death.outcomes import OutcomeTable
from bot.rulesets.death.saves import DeathSaves


def under_the_cup(prompt: UnderBareCupView, people: People) -> PromptCard:
    name, rule = escape(prompt.fallen.name), prompt.rule
    picture = BareFallPicture(prompt.fallen.name, rule, prompt.marks)
    if prompt.checked:
        announce = button("Announce (GM)", a.Announce(prompt=prompt.id), "danger")
        row = [announce, button("Read (GM)", a.Peek(prompt=prompt.id)), *_always(prompt)]
        heading = f"💀 **{name}'s fate waits for the GM**"
        return PromptCard(heading, "", [row], Tone.CUP, picture=picture)

    lasting = words.latest_mark(name, prompt.marks) if prompt.marks else f"💀 **{name} is down**"
    check = button("Check vitals", a.CheckVitals(prompt=prompt.id), "danger")
    if isinstance(rule, OutcomeTable):
        hope = f"{percent(rule.chance_to_live())} to live" if rule.can_kill else ""
        lines = [_who_lifts(prompt, people)]
        foot = [*words.outcomes(rule), *words.fingerprint_lines(prompt.fingerprints, rule.dice)]
        rows: list[Row] = [[check, *_always(prompt)]]
    else:
        hope = f"{percent(rule.chance_to_live(prompt.marks))} to live unaided"
        lines = [_series(prompt, rule, people)]
        foot = (
            words.fingerprint_lines(prompt.fingerprints, "d20")
            if prompt.marks
            else words.series(rule)
        )
        rows = [*_adding(prompt), [*_aid(prompt), check, *_always(prompt)]]
    if prompt.has_last_words:
        lines.append(f"🕯️ {name} has left last words.")
    return PromptCard(
        joined(lasting, hope),
        "\n".join(lines),
        rows,
        Tone.CUP,
        lasting_heading=lasting,
        foot="\n".join(foot),
        picture=picture,
    )


def _who_lifts(prompt: UnderBareCupView, people: People) -> str:
    if prompt.fallen.user is None:
        return "Anyone can lift the cup."
    return f"Anyone but {person(prompt.fallen.user, people)} can lift the cup."


def _series(prompt: UnderBareCupView, rule: DeathSaves, people: People) -> str:
    """Return what to press at first, and after that the odds of how things stand."""
    if not prompt.marks and rule.start.state == "stable":
        return "They make no saves until they take damage. Then press **Hit**."
    if not prompt.marks and prompt.fallen.user is None:
        return "On each of their turns, press **Next save**."
    if not prompt.marks:
        player = person(prompt.fallen.user, people)
        return f"On each of their turns, {player} presses **Next save**."
    now = rule.chances_now(prompt.marks).items()
    odds = joined(*(f"**{percent(chance)}** {state}" for state, chance in now if chance))
    if set(prompt.marks) == {"save"}:
        return odds
    return f"{odds}\n{small('So far: ' + ', '.join(prompt.marks))}"


def _adding(prompt: UnderBareCupView) -> list[Row]:
    id_, after = prompt.id, len(prompt.marks)
    row = [
        button("Next save", a.AddMark(prompt=id_, mark="save", after=after), "primary"),
        button("Hit", a.AddMark(prompt=id_, mark="hit", after=after)),
        button("Critical hit", a.AddMark(prompt=id_, mark="critical hit", after=after)),
    ]
    return [row] if prompt.can_add else []


def _aid(prompt: UnderBareCupView) -> list[Button]:
    return [
        button("Heal", a.GiveAid(prompt=prompt.id, aid="heal"), "success"),
        button("Stabilize", a.GiveAid(prompt=prompt.id, aid="stabilize"), "success"),
    ]


def _always(prompt: UnderBareCupView) -> list[Button]:
    """Return Last words if the name has a player, and Verify once there is a die."""
    offered = [
        (prompt.fallen.user, button("Last words", LastWordsForm(prompt=prompt.id))),
        (prompt.has_dice, verify_button(prompt.cup)),
    ]
    return [it for works, it in offered if works]


def still_down(prompt: StillDownView) -> PromptCard:
    name = escape(prompt.fallen.name)
    if prompt.stable:
        question = f"If {name} takes damage, seal a new cup and press **Hit**."
    else:
        question = f"{name}'s saves go on under a new cup."
    again = button("New cup", a.SealAgain(prompt=prompt.id), "primary")
    return PromptCard("", question, [[again]], Tone.GOOD if prompt.stable else Tone.CUP)
