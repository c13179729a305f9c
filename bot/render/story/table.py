"""These are the words for what runs a table: rounds, seats, the GM's calls, rest and the timer."""

from bot.combat import events as e
from bot.combat import mobs
from bot.render import option_words, text
from bot.render.card import Tone
from bot.render.story.passage import (
    Offer,
    Passage,
    as_extra,
    condition,
    listed,
    name,
    names,
    roll_name,
    working,
)
from bot.render.text import People, count, escape, joined, person, spoken
from bot.rulesets import RULESETS

_GM_CHANGES = {
    "claims": "{who} is this table's GM",
    "takes over": "{who} takes over as this table's GM",
    "joins": "{who} joins as co-GM",
    "leaves": "{who} is no longer GM",
}
_NO_REST = {
    "uncertain": "{who} is under the cup, and waits for `/checkvitals`",
    "dead": "{who} is dead",
}


def tell(event: e.AnyEvent, people: People) -> Passage | None:
    """Return an event about the running of the table in words, or None for any other event."""
    match event:
        case e.FightOpened(ruleset):
            return Passage(f"A fight opens, by the rules of {RULESETS[ruleset].title}", minor=True)
        case e.RoundBegan(number):
            return Passage(f"**Round {number}**", minor=True)
        case e.EnemiesAdded(added, hidden, "party"):
            allies = escape(mobs.listed(added))
            return Passage(f"Hidden allies: {allies}" if hidden else f"With the party: {allies}")
        case e.EnemiesAdded(added, hidden):
            enemies = escape(mobs.listed(added))
            return Passage(f"Hidden: {enemies}" if hidden else f"In the fight: {enemies}")
        case e.Threatened():
            return _threatened(event)
        case e.Called(targets, skill, None):
            return Passage(f"The GM calls for {roll_name(skill)}: {names(targets)}", minor=True)
        case e.Called(targets, skill, difficulty):
            return Passage(
                f"The GM calls for {roll_name(skill)} at Difficulty {difficulty}: {names(targets)}",
                minor=True,
            )
        case e.Said(who, line):
            speaker = name(who) if who else "GM"
            return Passage(f"> **{speaker}:** {spoken(line) or '*erased*'}", opens=True)
        case e.Rolled(user, total, dice):
            said = f"🎲 {person(user, people)} rolls **{total}**"
            return Passage(said + working(dice), opens=True)
        case e.SceneEnded():
            return Passage(
                "**The scene ends.** Behaviors and timed effects are over, and any AC refills"
            )
        case e.TurnMoved():
            return Passage("⏭️ The GM moves things on", minor=True)
        case e.CarriedOn(user):
            return Passage(f"⏭️ {person(user, people)} carries on without the GM")
        case e.Arrived():
            return _arrived(event, people)
        case e.Reseated(order):
            return Passage(f"Seat order: {listed(who.name for who in order)}")
        case e.Rested(hours, properly):
            span = count(hours, "hour")
            rest = f"{span} of proper rest" if properly else f"{span} of rest"
            return Passage(f"🏕️ **{rest}** · a new scene for those who rest", Tone.GOOD)
        case e.RestEnded():
            return _rest_ended(event)
        case e.PortraitSet(who, ""):
            return Passage(f"🖼️ {name(who)} has no portrait")
        case e.PortraitSet(who, portrait):
            return Passage(f"🖼️ {name(who)} has a new portrait", portrait=portrait)
        case e.TraitsKept(who, traits, use):
            return Passage(f"{name(who)} keeps {listed(traits)} picked for {use} this scene")
        case e.StillHidden(hidden):
            return Passage(f"🔒 The players never saw {listed(hidden)}. `/undo` reopens the fight.")
        case e.AutoSet(who, auto):
            whose = f"{name(who)}, away (`/auto`)" if auto.away else f"{name(who)} (`/auto`)"
            habits = f"Dodge: {auto.dodge} · Wound: {auto.wound} · Counter: {auto.counter}"
            return Passage(joined(whose, habits))
        case e.StandInSet(who, _, None):
            return Passage(f"🎭 {person(who.user, people)} plays **{name(who)}** again")
        case e.StandInSet(who, character, user):
            player, owner = person(user, people), person(who.user, people)
            said = f"🎭 {player} plays **{name(who)}** until {owner} is back"
            return Passage(said, offer=Offer("take back", character, who.name))
        case e.OptionsSet(changes):
            settings = joined(*(option_words.setting(*change) for change in changes.items()))
            return Passage(f"⚙️ The GM sets the options: {settings}")
        case e.OptionsSkipped(skipped, ruleset):
            return Passage(
                f"Not set: {listed(skipped)}. {RULESETS[ruleset].title} has no such option. "
                "`/gm options` shows this table's.",
                Tone.HARM,
            )
        case e.FollowsAgain():
            return Passage("⚙️ This thread follows its channel's game, options and timer again")
        case e.ReachedThreads(0):
            return Passage("🧵 That reaches only characters in private threads")
        case e.ReachedThreads(characters, None):
            return Passage(f"🧵 The rest reaches {count(characters, 'character')} in threads")
        case e.ReachedThreads(characters, xp):
            return Passage(f"🧵 {xp:+} XP for {count(characters, 'character')} in threads")
        case e.StaysInThreads(0):
            return Passage("🧵 A private thread keeps its share of that")
        case e.StaysInThreads(threads):
            return Passage(f"🧵 That is not taken back in {count(threads, 'thread')}")
        case e.LeftOut(reasons):
            return Passage("\n".join(map(escape, reasons)), Tone.HARM)
        case e.Nudged(user):
            return Passage(_nudged(event, person(user, people)), Tone.ASKING, nudge=event)
        case e.TimedOut(user):
            return Passage(_timed_out(event, person(user, people)))
        case e.GmChanged(user, how):
            return Passage(_GM_CHANGES[how].format(who=person(user, people)))
        case e.Forgotten(characters, was_gm):
            said = "A GM had their data erased." if was_gm else "A player had their data erased."
            gone = f"{count(characters, 'character')} left the table."
            return Passage(f"{said} {gone}" if characters else said)
    return None


def _threatened(event: e.Threatened) -> Passage:
    attacker, targets = name(event.attacker), names(event.targets)
    if event.name:
        said = f"**{attacker} attacks {targets}** with {escape(event.name)}"
    else:
        said = f"**{attacker} attacks {targets}**"
    return Passage(as_extra(said, event.extra), minor=not (event.extra or event.special))


def _arrived(event: e.Arrived, people: People) -> Passage:
    who = f"**{name(event.who)}**"
    if event.who.user:
        who = f"{who} ({person(event.who.user, people)})"
    said = f"{who} takes a seat" if event.seated else f"{who} waits on the bench"
    status = {"standing": "", "uncertain": "under the cup"}.get(event.status, event.status)
    hp = f"{event.hp}/{event.max_hp} HP"
    return Passage(joined(said, hp, status, *map(condition, event.conditions)))


def _rest_ended(event: e.RestEnded) -> Passage:
    lines = [_NO_REST[status].format(who=name(who)) for who, status in event.skipped]
    lines += [f"Still on {name(who)}: {listed(held)}" for who, held in event.lasting]
    if event.lasting:
        lines.append("Rest doesn't end these. `/condition remove` does.")
    return Passage("\n".join(lines))


def _nudged(event: e.Nudged, who: str) -> str:
    waiting = f"⏳ {who}, the table is waiting for you."
    if not event.deadline:
        return waiting
    when = text.moment(event.deadline)
    if event.spares_turn:
        otherwise = f"Otherwise I'll answer for you {when}, but still wait for you on your turn."
    else:
        otherwise = f"Otherwise I'll answer and pass for you {when}."
    return f"{waiting} {otherwise}"


def _timed_out(event: e.TimedOut, who: str) -> str:
    if event.spares_turn:
        return f"⌛ Time is up for {who}. I'll answer for you, but still wait for you on your turn"
    return f"⌛ Time is up for {who}. I'll answer and pass for you until you act or the round ends"
