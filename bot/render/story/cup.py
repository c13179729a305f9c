"""This tells a character's fall and the reveal."""

from bot.combat import events as e
from bot.combat.types import Who
from bot.render import picture_specs
from bot.render.card import Tone, small
from bot.render.story import bare_cup
from bot.render.story.passage import Offer, Passage, as_extra, name
from bot.render.text import spoken
from bot.rulesets.death.outcomes import ALIVE_FROM


def tell(event: e.AnyEvent) -> Passage | None:
    """Return the passage of an event about any cup, or None for any other event."""
    match event:
        case e.Fell(who, hp, chance):
            said = f"💀 **{name(who)} falls** at {hp} HP (no hope)"
            if chance:
                said = f"💀 **{name(who)} falls** at {hp} HP ({chance}% to live)"
            return Passage(said, Tone.HARM)
        case e.LastWordsLeft(who, withdrawn):
            if withdrawn:
                return Passage(f"🕯️ {name(who)} takes back their last words", minor=True)
            return Passage(f"🕯️ {name(who)} has left last words", minor=True)
        case e.CupLifted():
            return _lifted(event)
        case e.CupAbandoned(who, fingerprint):
            return _abandoned(who, fingerprint)
        case e.Peeked(who, die, hp, bonus, alive):
            said = f"**Under the cup, {name(who)} is dead**"
            if alive:
                said = f"**Under the cup, {name(who)} is alive**"
            return Passage(f"{said}\n{_working(die, hp, bonus)}\nOnly you see this.", Tone.CUP)
    return bare_cup.tell(event)


def _working(die: int, hp: int, bonus: int) -> str:
    level = f" {bonus:+} Level" if bonus else ""
    return f"d20 ({die}) {hp:+} HP{level} = {die + hp + bonus}, and it takes {ALIVE_FROM} to live"


def _lifted(event: e.CupLifted) -> Passage:
    who = name(event.who)
    if event.by == event.who:
        lifts = "Their player lifts the cup"
    else:
        lifts = f"{name(event.by)} lifts the cup" if event.by else "The GM lifts the cup"
    sum_ = _working(event.die, event.hp, event.bonus)
    lines = [
        f"❤️ **{who} is alive**" if event.alive else f"⚰️ **{who} is dead**",
        f"> {spoken(event.last_words)}\n" if event.last_words else "",
        small(f"{as_extra(lifts, event.extra)}: {sum_}"),
    ]
    return Passage(
        "\n".join(filter(None, lines)),
        Tone.GOOD if event.alive else Tone.CUP,
        opens=True,
        offer=Offer(None if event.alive else "new character", cup=event.fingerprint),
        picture=picture_specs.of(event, event.portrait),
    )


def _abandoned(who: Who | None, fingerprint: str) -> Passage:
    said = f"**A cup is abandoned.** Its die, `{fingerprint}`, is never opened or rerolled."
    if who:
        said += (
            f"\nThe host lost the key that sealed it. {name(who)} lies unconscious, and the GM "
            "decides: `/hp` heals them, or with deadly damage seals a new die."
        )
    return Passage(said, Tone.CUP, opens=True)
