"""Events in words: the outcome first, and the working under it."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.combat import events as e
from bot.combat import mobs
from bot.combat.actions import Start
from bot.combat.views.table_view import Viewer, readable
from bot.render import importing, review, text
from bot.render.card import ROOM, SMALL_PRINT, Card, Tone, button
from bot.render.story import abilities, cup, folding, recap
from bot.render.story.folding import condense
from bot.render.story.passage import (
    Passage,
    as_extra,
    condition,
    listed,
    name,
    names,
    working,
)
from bot.render.text import People, count, escape, joined, person, spoken
from bot.rulesets import RULESETS
from bot.rulesets.protocol import Grade

__all__ = [
    "BEHAVIORS",
    "BEHAVIORS_LAST",
    "Passage",
    "condense",
    "condition",
    "private_cards",
    "roll_name",
    "summary",
    "tell",
    "write",
]

NOTES: dict[e.Note, str] = {
    "appears": "👁️ **{who} appears**",
    "behavior ends": "{who} comes to their senses",
    "benched": "{who} leaves their seat",
    "condition ends": "{detail} ends for {who}",
    "condition shed": "{who}'s player removes {detail}",
    "counter passed": "{who} lets the counter go",
    "defeated": "☠️ **{who} is defeated**",
    "defends": "🛡️ **{who} goes on Full Defense**",
    "deleted": "{who} is deleted",
    "departs": "{who} moves to another table",
    "edited": "📝 {who}'s sheet is changed\n{detail}",
    "flees": "🏃 {who} spends the turn fleeing",
    "frozen": "🥶 {who} is frozen, and loses the turn",
    "hides": "{who} slips out of sight",
    "kneels": "🕯️ {who} kneels to check vitals",
    "knocked out": "💤 **{who} is knocked unconscious**",
    "no condition": "{who} comes through without a Condition",
    "passes": "{who} passes",
    "range": "{who} is {detail}",
    "readies": "{who} will roll with {detail}",
    "removed": "{who} is out of the fight",
    "renamed": "{detail} is now called {who}",
    "revived": "✨ **The GM revives {who}** ({detail} HP)",
    "slips away": "{who} leaves their seat, and the prompts that waited on them are dropped",
    "still hidden": "🔒 Still hidden: {who}",
    "struck": "**{who} is struck for {detail}**",
    "vitals read": "**{who}'s vitals are checked**",
    "wakes": "✨ **{who} is back on their feet**",
    "wields": "{who} wields {detail}",
}
BEHAVIORS = {
    "fight": "must attack, friend or foe",
    "flight": "no action or counter, but may dodge",
    "freeze": "no action and no dodge",
    "fawn": "won't attack an enemy",
}
BEHAVIORS_LAST = "It lasts to the end of their next turn."
_REACTIONS = {
    "fight": "{who} lashes out (Fight)",
    "flight": "{who} runs for it (Flight)",
    "freeze": "{who} is rooted to the spot (Freeze)",
    "fawn": "{who} yields to the enemy (Fawn)",
}
_FEAR = {
    Grade.CRITICAL_SUCCESS: "stands firm, with +1 on later Instinct Checks this scene",
    Grade.FAILURE: "fails the Instinct Check",
    Grade.CRITICAL_FAILURE: "fails the Instinct Check badly",
}
_GM = {
    "claims": "is this table's GM",
    "takes over": "takes over as this table's GM",
    "joins": "joins as co-GM",
    "leaves": "is no longer GM",
}
# By whether their own turn is spared.
_DEFAULTS = {
    False: "default answers apply, your turn's too, until you act or the round ends",
    True: "default answers apply until your turn, which has a fresh clock",
}
_NO_REST = {"uncertain": "is under the cup, and waits for `/checkvitals`", "dead": "is dead"}
_REST_CURES_NONE = "Rest doesn't end these. `/condition remove` does."


def write(passages: Iterable[Passage]) -> str:
    """Return the passages as a card's text, with one line for those who fared alike."""
    said, quoted = "", False
    for passage in condense(passages):
        # Without a gap, some readers of Markdown let a quotation run on.
        said += ("\n\n" if quoted else "\n") + passage.text
        quoted = passage.text.rpartition("\n")[2].startswith(">")
    return said.lstrip("\n")


def private_cards(
    records: Iterable[e.Record],
    private_events: Sequence[e.AnyEvent],
    caller: Viewer,
    people: People,
) -> list[Card]:
    """What the caller alone is shown of their own action."""
    secrets = [record.event for record in readable(records, caller) if record.secret]
    sheets = [review.saved(event) for event in private_events if isinstance(event, e.SheetRead)]
    sheets += [importing.characters(s) for s in private_events if isinstance(s, e.SheetsImported)]
    others = [it for it in private_events if not isinstance(it, e.SheetRead | e.SheetsImported)]
    passages = [tell(event, people) for event in others]
    passages += [
        Passage(f"🔒 {tell(event, people).text}", Tone.CUP, opens=True)
        for event in secrets
        # A sheet's own card says that it has changed.
        if not (sheets and isinstance(event, e.Noted) and event.note == "edited")
    ]
    pages = text.pages(write(passages).split("\n"), ROOM) if passages else []
    ambush = any(isinstance(it, e.StillHidden) for it in others)
    rows = [[button("Fight them now", Start(leftovers=True), "danger")]] if ambush else []
    return sheets + [Card("\n".join(page), passages[0].tone, rows) for page in pages]


def tell(event: e.AnyEvent, people: People) -> Passage:
    """Return an event in words."""
    passage = _in_words(event, people)
    return replace(passage, event=event) if folding.subject(event) else passage


def _in_words(event: e.AnyEvent, people: People) -> Passage:
    match event:
        case e.Noted(note, who, detail, extra):
            said = NOTES[note].format(who=name(who), detail=escape(detail)).strip()
            return Passage(said + as_extra(extra))
        case e.Attacked():
            return _attacked(event)
        case e.Dodged():
            return _dodged(event)
        case e.Said(who, line):
            speaker = name(who) if who else "GM"
            return Passage(f"> **{speaker}:** {spoken(line) or '*erased*'}", opens=True)
        case e.Threatened(attacker, targets, extra, used, special):
            said = f"**{name(attacker)} attacks {names(targets)}**"
            said = f"{said} with {escape(used)}" if used else said
            return Passage(said + as_extra(extra), minor=not (extra or special))
        case e.Backlash(enemy, who, damage):
            return Passage(f"↩️ **{name(enemy)} counters {name(who)} for {damage}**", Tone.HARM)
        case e.Soaked(who, amount, left):
            rest = "" if left is None else f" ({left} AC left)"
            return Passage(f"{name(who)}'s armor soaks {amount}{rest}")
        case e.HpChanged():
            return _hp(event, people)
        case e.ConditionGained(who, gained, penalty, in_place_of):
            instead = f" in place of {in_place_of} HP" if in_place_of else ""
            return Passage(f"{name(who)} gains {condition(gained, penalty)}{instead}")
        case e.Called(targets, skill, difficulty):
            at = f" at Difficulty {difficulty}" if difficulty is not None else ""
            return Passage(f"The GM calls for {roll_name(skill)}{at}: {names(targets)}", minor=True)
        case e.Checked():
            return _checked(event)
        case e.BehaviorBegan(who, behavior):
            return Passage(_REACTIONS[behavior].format(who=name(who)))
        case e.Rolled(user, total, dice):
            return Passage(
                f"🎲 {person(user, people)} rolls **{total}**{working(dice)}", opens=True
            )
        case e.FightEnded():
            return recap.tell(event)
        case e.Arrived():
            return _arrived(event, people)
        case e.Undone(undone):
            return _undone(undone, people)
        case e.SheetRead():
            return Passage(review.saved(event).text, Tone.GOOD, opens=True)
        case e.SheetsImported(sheets):
            return Passage(review.imported(sheets).text, Tone.GOOD, opens=True)
    return cup.tell(event) or abilities.tell(event) or _about_the_table(event, people)


def _about_the_table(event: e.AnyEvent, people: People) -> Passage:
    match event:
        case e.FightOpened(ruleset):
            return Passage(f"A fight opens, by the rules of {RULESETS[ruleset].title}", minor=True)
        case e.RoundBegan(number):
            return Passage(f"**Round {number}**", minor=True)
        case e.EnemiesAdded(added, hidden):
            lead = "Hidden" if hidden else "In the fight"
            return Passage(f"{lead}: {escape(mobs.listed(added))}")
        case e.SceneEnded():
            return Passage(
                "**The scene ends.** Behaviors and timed effects are over, and any AC refills"
            )
        case e.TurnMoved():
            return Passage("⏭️ The GM moves things on", minor=True)
        case e.CarriedOn(user):
            return Passage(f"⏭️ {person(user, people)} carries on without the GM")
        case e.Reseated(order):
            return Passage(f"Seat order: {listed(who.name for who in order)}")
        case e.Rested(hours, properly):
            rest = f"{count(hours, 'hour')} of {'proper rest' if properly else 'rest'}"
            return Passage(f"🏕️ **{rest}** · a new scene for those who rest", Tone.GOOD)
        case e.RestEnded(skipped, lasting):
            lines = [f"{name(who)} {_NO_REST[status]}" for who, status in skipped]
            return Passage(
                "\n".join(
                    lines
                    + [f"{name(who)} still has {listed(held)}" for who, held in lasting]
                    + [_REST_CURES_NONE] * bool(lasting)
                )
            )
        case e.PortraitSet(who, portrait):
            return Passage(
                f"🖼️ {name(who)} has {'a new' if portrait else 'no'} portrait", portrait=portrait
            )
        case e.TraitsKept(who, traits, use):
            return Passage(f"{name(who)} keeps {listed(traits)} picked for {use} this scene")
        case e.StillHidden(hidden):
            return Passage(f"🔒 The players never saw {listed(hidden)}. `/undo` reopens the fight.")
        case e.AutoSet(who, auto):
            habits = f"Dodge: {auto.dodge} · Wound: {auto.wound} · Counter: {auto.counter}"
            return Passage(f"{name(who)}{', away' * auto.away} (`/auto`) · {habits}")
        case e.OptionsSet(changes):
            return Passage(
                "⚙️ The GM sets " + ", ".join(f"`{k}` to {v}" for k, v in changes.items())
            )
        case e.OptionsSkipped(skipped, ruleset):
            said = f"Not set: {listed(skipped)}. {RULESETS[ruleset].title} has no such option."
            return Passage(f"{said} `/gm options` shows this table's.", Tone.HARM)
        case e.Nudged(user, deadline, spares_turn):
            then = (
                f" Otherwise, {text.moment(deadline)}, {_DEFAULTS[spares_turn]}."
                if deadline
                else ""
            )
            said = f"⏳ {person(user, people)}, the table is waiting for you.{then}"
            return Passage(said, Tone.ASKING, nudge=event)
        case e.TimedOut(user, spares_turn):
            return Passage(f"⌛ Time is up for {person(user, people)}: {_DEFAULTS[spares_turn]}")
        case e.GmChanged(user, how):
            return Passage(f"{person(user, people)} {_GM[how]}")
        case e.Forgotten(characters, was_gm):
            gone = f" {count(characters, 'character')} left the table." if characters else ""
            return Passage(f"{'A GM' if was_gm else 'A player'} had their data erased.{gone}")
    raise TypeError(f"No words for {type(event).__name__}")


def roll_name(skill: str | None) -> str:
    return (
        "an Instinct Check"
        if skill is None
        else escape(f"a check of {skill}" if skill else "a check")
    )


def _attacked(event: e.Attacked) -> Passage:
    attacker, target, roll = name(event.attacker), name(event.target), event.roll
    if roll.grade.succeeded:
        outcome = f"{attacker} hits {target}"
        if roll.damage or not event.weapon:
            outcome = f"{attacker} hits {target} for {roll.damage}"
    elif roll.grade is Grade.STALEMATE:
        outcome = f"{attacker} and {target} reach a stalemate"
    else:
        outcome = f"{attacker} misses {target}"
    notes = joined(
        "counter attack" if event.counter else "",
        # FROTH's working names a weapon that has a bonus.
        "" if event.weapon in roll.working else event.weapon,
        "nonlethal" if event.nonlethal else "",
    )
    if roll.backfire:
        outcome = f"🔥 {escape(roll.backfire.name)}! {outcome}"
    harm = Tone.HARM if event.target.user else Tone.GOOD
    return Passage(
        f"**{outcome}**{as_extra(event.extra)}{working(joined(notes, roll.working))}",
        harm if roll.damage else Tone.PLAIN,
        opens=bool(roll.working),
    )


def _dodged(event: e.Dodged) -> Passage:
    who, attacker, roll = name(event.who), name(event.attacker), event.roll
    if roll.grade is Grade.STALEMATE:
        outcome = f"{who} holds {attacker} to a stalemate"
    elif not roll.damage:
        outcome = f"{who} {'fails to dodge' if roll.grade.failed else 'dodges'} {attacker}"
    else:
        tried = "half dodges" if roll.grade.succeeded else "fails to dodge"
        outcome = f"{who} {tried}: {attacker} hits for {roll.damage}"
    said = f"**{outcome}**{as_extra(event.extra)}{working(joined(event.weapon, roll.working))}"
    return Passage(said, Tone.HARM if roll.damage or roll.grade.failed else Tone.GOOD, opens=True)


def _hp(event: e.HpChanged, people: People) -> Passage:
    change = f"{'loses' if event.amount < 0 else 'regains'} {abs(event.amount)} HP"
    now = f" → {event.hp}/{event.max_hp}" if event.hp is not None else ""
    by = f" (by {person(event.by.user, people)})" if event.by and event.by.user else ""
    tone = Tone.HARM if event.amount < 0 else Tone.GOOD
    return Passage(f"{name(event.who)} {change}{now}{by}", tone)


def _checked(event: e.Checked) -> Passage:
    if event.skill is None:
        outcome = f"{name(event.who)} {_FEAR.get(event.grade, 'keeps their composure')}"
    else:
        outcome = f"{name(event.who)}, {escape(event.skill or 'check')}: {event.grade}"
    failed = event.grade in (Grade.FAILURE, Grade.CRITICAL_FAILURE)
    shown = working(event.working or "The Difficulty is the GM's secret.")
    return Passage(f"**{outcome}**{shown}", Tone.HARM if failed else Tone.GOOD, opens=True)


def _arrived(event: e.Arrived, people: People) -> Passage:
    how = "takes a seat" if event.seated else "waits on the bench"
    status = {"standing": "", "uncertain": "under the cup"}.get(event.status, event.status)
    state = [status, *map(condition, event.conditions)]
    player = f" ({person(event.who.user, people)})" if event.who.user else ""
    return Passage(
        joined(f"**{name(event.who)}**{player} {how}", f"{event.hp}/{event.max_hp} HP", *state)
    )


def _undone(events: tuple[e.AnyEvent, ...], people: People) -> Passage:
    if not events:
        return Passage("↩️ **A secret step is taken back.** The players are not told.", opens=True)
    lines = ["↩️ **The GM takes back the last step**", *summary(events, people)]
    for event in events:
        if isinstance(event, e.Fell):
            lines.append(f"{name(event.who)}'s die is discarded. Another fall seals a new one.")
        elif isinstance(event, e.CupLifted):
            lines.append(f"The same die goes back under {name(event.who)}'s cup.")
    return Passage("\n".join(lines), opens=True)


def summary(events: Iterable[e.AnyEvent], people: People) -> list[str]:
    """Return the events without their working, as a quotation."""
    told = write(tell(event, people) for event in events).split("\n")
    firsts = [
        "> " + line.lstrip("> ") for line in told if line and not line.startswith(SMALL_PRINT)
    ]
    return [text.fit(firsts, 1_500) or "> something that only the GM saw"]
