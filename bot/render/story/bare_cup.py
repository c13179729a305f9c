"""This tells what happens to a bare cup."""

from collections.abc import Iterator, Sequence

from bot import names
from bot.combat import events as e
from bot.render import picture_specs
from bot.render.card import Tone, small
from bot.render.story.passage import Offer, Passage, name
from bot.render.text import count, escape, joined, percent, spoken
from bot.rulesets.death import CupReading
from bot.rulesets.death.outcomes import GRAVE, KILLING_WORDS, NamedOutcome, OutcomeTable
from bot.rulesets.death.saves import SUCCEEDS_FROM, Counts, DeathSaves, Mark

_MARKED = {
    "save": "🎲 **{who}'s save {number} is sealed**",
    "hit": "🩸 **{who} is hit**",
    "critical hit": "🩸 **{who} takes a critical hit**",
}
_CHECKED = {
    None: "**{by} checks {who}'s vitals**",
    "heal": "**{by} tries to heal {who}**",
    "stabilize": "**{by} tries to stabilize {who}**",
}
_LIFTED = {
    None: "{by} lifts the cup: {dice}",
    "heal": "{by} lifts the cup to heal them: {dice}",
    "stabilize": "{by} lifts the cup to stabilize them: {dice}",
}
_COUNTED = {
    "success": "{roll} succeeds",
    "failure": "{roll} fails",
    "two failures": "{roll} fails twice",
    "wakes": "{roll} wakes them",
    "ignored": "{roll} counts for nothing",
}
_HITS = {
    "failure": "a {mark} is a failure",
    "two failures": "a {mark} is two failures",
    "ignored": "a {mark} counts for nothing",
}


def tell(event: e.AnyEvent) -> Passage | None:
    """Return the passage of an event about a bare cup, or None for any other."""
    match event:
        case e.BareCupSealed(who, _, rule, fingerprints):
            lines = [f"💀 **{name(who)} is down**"]
            if isinstance(rule, OutcomeTable):
                lines += [*outcomes(rule), *fingerprint_lines(fingerprints, f"d{rule.sides}")]
            else:
                lines += series(rule)
            return Passage("\n".join(lines), Tone.CUP, opens=True, minor=not fingerprints)
        case e.MarkAdded(who, _, marks, fingerprints):
            lines = [latest_mark(name(who), marks), *fingerprint_lines(fingerprints, "d20")]
            return Passage("\n".join(lines), Tone.CUP, opens=True, minor=not fingerprints)
        case e.BareCupChecked(who, by, aid):
            return Passage(_CHECKED[aid].format(by=name(by), who=name(who)), opens=True)
        case e.BareCupLifted():
            return _lifted(event)
        case e.BareCupPeeked(who, reading):
            lines = [_verdict(name(who), reading), _dice(reading), "Only you see this."]
            return Passage("\n".join(lines), Tone.CUP)
        case e.BareCupAbandoned(None):
            return Passage("**A cup is abandoned.** Its dice are never opened.", Tone.CUP, True)
        case e.BareCupAbandoned(who) if who:
            said = (
                f"**{name(who)}'s cup is abandoned.** The host lost the key that sealed it, so its "
                "dice are never opened. `/cup seal` starts anew."
            )
            return Passage(said, Tone.CUP, opens=True)
    return None


def latest_mark(who: str, marks: Sequence[Mark]) -> str:
    return _MARKED[marks[-1]].format(who=who, number=marks.count("save"))


def outcomes(rule: OutcomeTable) -> Iterator[str]:
    """Yield a line for the roll, and one for each outcome with its chance."""
    if rule.from_zero:
        yield f"The roll is **{rule.notation}**, with faces from 0 to {rule.sides - 1}."
    else:
        yield f"The roll is **{rule.notation}**."
    for outcome, chance in rule.chances().items():
        called = f"{GRAVE} {_called(outcome)}" if outcome.kills else _called(outcome)
        yield joined(f"`{outcome.totals}` {called}", percent(chance))
    if not rule.can_kill:
        words = names.listed([*map(names.Name, KILLING_WORDS), names.Name(GRAVE)], "or")
        yield small(f"No outcome digs a grave, since none begins with {words}.")


def _called(outcome: NamedOutcome) -> str:
    return escape(outcome.name.lstrip(f"{GRAVE} ") or "dead")


def series(rule: DeathSaves) -> list[str]:
    """Return the lines that fix a series' rule before its first die."""
    save = f"d20{rule.modifier:+}" if rule.modifier else "d20"
    lines = [
        f"A save is a sealed {save} against {SUCCEEDS_FROM}. Three successes make them stable, "
        "and three failures kill."
    ]
    if rule.start.state == "stable":
        lines.append("They begin stable.")
    elif rule.start.successes or rule.start.failures:
        lines.append(f"They begin with {counted(rule.start)}.")
    return [small(" ".join(lines))]


def fingerprint_lines(fingerprints: Sequence[str], die: str) -> list[str]:
    if len(fingerprints) == 1:
        return [small(f"Fingerprint of the {die}: {fingerprints[0]}")]
    return [small(f"Fingerprint of die {n}: {it}") for n, it in enumerate(fingerprints, 1)]


def counted(counts: Counts) -> str:
    successes = count(counts.successes, "success", "successes")
    return f"{successes} and {count(counts.failures, 'failure')}"


def _lifted(event: e.BareCupLifted) -> Passage:
    reading, dice = event.reading, _dice(event.reading)
    how = _LIFTED[reading.aid] if event.by else "The 20 lifts the cup: {dice}"
    lines = [
        _verdict(name(event.who), reading),
        f"> {spoken(event.last_words)}\n" if event.last_words else "",
        small(how.format(by=name(event.by) if event.by else "", dice=dice)),
    ]
    dying = reading.counts is not None and reading.counts.state == "dying"
    return Passage(
        "\n".join(filter(None, lines)),
        Tone.CUP if reading.dead or dying else Tone.GOOD,
        opens=True,
        offer=Offer(cup=event.cup) if event.dice else None,
        picture=picture_specs.of(event),
    )


def _verdict(who: str, reading: CupReading) -> str:
    if isinstance(reading.rule, OutcomeTable):
        outcome = reading.rule.outcome(reading.faces)
        match outcome.name.casefold():
            case "dead":
                return f"⚰️ **{who} is dead**"
            case "alive":
                return f"❤️ **{who} is alive**"
        return f"{GRAVE if outcome.kills else '🎲'} **{who}: {_called(outcome)}**"
    match counts := reading.counts:
        case Counts(state="dying"):
            return f"🩸 **{who} is still dying**, with {counted(counts)}"
        case Counts(state="stable"):
            return f"❤️ **{who} is stable**"
        case Counts(state="awake") if reading.aid:
            return f"❤️ **{who} is healed in time**"
        case Counts(state="awake"):
            return f"❤️ **{who} is back, with 1 HP**"
    return f"⚰️ **{who} was already dead**" if reading.aid else f"⚰️ **{who} is dead**"


def _dice(reading: CupReading) -> str:
    """Return the working: every die in order, and what it came to."""
    rule = reading.rule
    if isinstance(rule, DeathSaves):
        return joined(*_saves(rule, reading)) or "no save was made"
    rolled = f"{rule.dice} ({', '.join(map(str, reading.faces))})"
    if rule.modifier:
        return f"{rolled} {rule.modifier:+} = {rule.total(reading.faces)}"
    return f"{rolled} = {rule.total(reading.faces)}" if rule.count > 1 else rolled


def _saves(rule: DeathSaves, reading: CupReading) -> Iterator[str]:
    faces, (_, results) = iter(reading.faces), rule.play(reading.marks, reading.faces)
    if rule.start.successes or rule.start.failures:
        yield f"they began with {counted(rule.start)}"
    for mark, result in zip(reading.marks, results, strict=True):
        if mark != "save":
            yield _HITS[result].format(mark=mark)
        elif rule.modifier and result in ("success", "failure"):
            yield _COUNTED[result].format(roll=f"{next(faces)}{rule.modifier:+}")
        else:
            yield _COUNTED[result].format(roll=next(faces))
