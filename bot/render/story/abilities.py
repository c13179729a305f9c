"""The events of abilities, spells and rewards, in words."""

from bot.combat import events as e
from bot.combat.types import Who
from bot.render.card import Tone, small
from bot.render.story.passage import Offer, Passage, as_extra, name, names, working
from bot.render.text import escape, joined
from bot.rulesets.protocol import Roll

_STANCES = {
    "fighting": "⚔️ **{} fights on**",
    "surrendered": "🏳️ **{} surrenders**",
    "fled": "🏃 **{} flees**",
}
# By whether the roll succeeded, and whether it failed.
_CASTS = {
    (True, False): "🔮 **{who} casts {spell}**",
    (False, True): "🔮 **{who} fails to cast {spell}**",
    (False, False): "🔮 **{who} reaches a stalemate casting {spell}**",
}


def tell(event: e.AnyEvent) -> Passage | None:
    """None for any other event."""
    match event:
        case e.Used(who, used, targets, text, extra):
            said = f"✨ **{name(who)} uses {escape(used)}**{_on(who, targets)}{as_extra(extra)}"
            return Passage(said + working(text), opens=True)
        case e.AmountRolled(dice, faces, total):
            return Passage(small(f"{escape(dice)} ({', '.join(map(str, faces))}) = {total}"))
        case e.Contested(who, skill, target, roll):
            said = (
                f"**{name(who)}, {escape(skill or 'check')} against {name(target)}: {roll.grade}**"
            )
            return Passage(said + working(roll.working), _tone(roll), opens=True)
        case e.SpellCast():
            return _cast(event)
        case e.MishapStruck(_, total, margin, text):
            sum_ = working(f"d20 ({total - margin}) + Effect {margin} = {total}")
            return Passage(f"💥 **Mishap! {escape(text)}**{sum_}", Tone.HARM, opens=True)
        case e.MishapEnded(who):
            return Passage(f"{name(who)}'s Mishap catches nobody else")
        case e.LeftToTheGm(used):
            return Passage(f"The GM tells what {escape(used)} does")
        case e.Damaged(who, cause, amount):
            took = "is hurt by" if amount is None else f"takes {amount} from"
            return Passage(
                f"**{name(who)} {took} {escape(cause)}**", Tone.HARM if who.user else Tone.GOOD
            )
        case e.Healed(who, cause):
            return Passage(f"{escape(cause)} heals {name(who)}")
        case e.Unaffected(who, effect):
            return Passage(f"{escape(effect)} has no effect on {name(who)}")
        case e.TurnLost(who, cause):
            return Passage(f"{name(who)} can't act ({escape(cause)})")
        case e.PowerReady(who, power, at_once):
            when = "" if at_once else " on their next turn"
            return Passage(f"⚡ {name(who)} may use **{escape(power)}**{when}", minor=at_once)
        case e.PowerDeclined(who, power):
            return Passage(f"{name(who)} doesn't use {escape(power)}")
        case e.Yielded(who, state):
            return Passage(_STANCES[state].format(name(who)))
        case e.ObstacleOvercome(who):
            return Passage(f"✅ **{name(who)} is overcome**", Tone.GOOD)
        case e.XpAwarded(who, amount, total, can_advance):
            gains = "gains" if amount >= 0 else "loses"
            said = f"⭐ **{name(who)} {gains} {abs(amount)} XP** → {total}"
            return Passage(said, Tone.GOOD, offer=_advance(who, can_advance))
        case e.Advanced(who, bought, detail, can_advance):
            said = f"⭐ **{name(who)} advances**\n{joined(escape(bought), escape(detail))}"
            return Passage(said, Tone.GOOD, offer=_advance(who, can_advance))
        case e.Received(who, item):
            return Passage(f"🎁 **{name(who)}** receives {escape(item)}", Tone.GOOD)
    return None


def _on(user: Who, targets: tuple[Who, ...]) -> str:
    """Name a single target. Of several, the lines that follow tell."""
    return f" on {names(targets)}" if len(targets) == 1 and targets != (user,) else ""


def _tone(roll: Roll) -> Tone:
    return Tone.GOOD if roll.grade.succeeded else Tone.HARM if roll.grade.failed else Tone.PLAIN


def _cast(event: e.SpellCast) -> Passage:
    cast = _CASTS[event.roll.grade.succeeded, event.roll.grade.failed]
    said = cast.format(who=name(event.who), spell=escape(event.spell))
    said += _on(event.who, event.targets)
    shown = working(joined(event.way, event.roll.working))
    return Passage(f"{said}{as_extra(event.extra)}{shown}", _tone(event.roll), opens=True)


def _advance(who: Who, character: str) -> Offer | None:
    return Offer("advance", character, who.name) if character else None
