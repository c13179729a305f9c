"""These are the words for using an ability, casting a spell and advancing."""

from bot.combat import events as e
from bot.combat.types import Who
from bot.render.card import Tone, small
from bot.render.story.passage import Offer, Passage, as_extra, name, names, tone_of, working
from bot.render.text import escape, joined

# Each pair is the sentence that names no target, and the one that does.
_USES = "✨ **{who} uses {what}**", "✨ **{who} uses {what}** on {target}"
_CASTS = "🔮 **{who} casts {what}**", "🔮 **{who} casts {what}** on {target}"
_FAILS = "🔮 **{who} fails to cast {what}**", "🔮 **{who} fails to cast {what}** on {target}"
_STALLS = (
    "🔮 **{who} reaches a stalemate casting {what}**",
    "🔮 **{who} reaches a stalemate casting {what}** on {target}",
)


def tell(event: e.AnyEvent) -> Passage | None:
    """Return an event about an ability in words, or None for any other event."""
    match event:
        case e.Used(who, used, targets, text, extra):
            said = _aimed(_USES, who, used, targets)
            return Passage(as_extra(said, extra) + working(text), opens=True)
        case e.Summoned(who, creatures):
            tone = Tone.GOOD if who.with_the_party else Tone.HARM
            return Passage(f"🐾 {name(who)} summons **{names(creatures)}**", tone)
        case e.AmountRolled(dice, faces, total):
            return Passage(small(f"{escape(dice)} ({', '.join(map(str, faces))}) = {total}"))
        case e.SpellCast(who, spell, targets, way, roll, extra):
            sentences = _CASTS if roll.grade.succeeded else _FAILS if roll.grade.failed else _STALLS
            said = as_extra(_aimed(sentences, who, spell, targets), extra)
            return Passage(said + working(joined(way, roll.working)), tone_of(roll), opens=True)
        case e.MishapStruck(_, total, margin, text):
            sum_ = working(f"d20 ({total - margin}) + Effect {margin} = {total}")
            return Passage(f"💥 **Mishap! {escape(text)}**{sum_}", Tone.HARM, opens=True)
        case e.MishapEnded(who):
            return Passage(f"{name(who)}'s Mishap catches nobody else")
        case e.LeftToTheGm(used):
            return Passage(f"The GM tells what {escape(used)} does")
        case e.PowerReady(who, power, at_once=True):
            return Passage(f"⚡ {name(who)} may use **{escape(power)}**", minor=True)
        case e.PowerReady(who, power):
            return Passage(f"⚡ {name(who)} may use **{escape(power)}** on their next turn")
        case e.PowerDeclined(who, power):
            return Passage(f"{name(who)} doesn't use {escape(power)}")
        case e.ObstacleOvercome(who):
            return Passage(f"✅ **{name(who)} is overcome**", Tone.GOOD)
        case e.Advanced(who, bought, detail, can_advance):
            said = f"⭐ **{name(who)} advances**\n{joined(escape(bought), escape(detail))}"
            return Passage(said, Tone.GOOD, offer=Offer.to_advance(who, can_advance))
    return None


def _aimed(sentences: tuple[str, str], who: Who, what: str, targets: tuple[Who, ...]) -> str:
    """Return who uses what, and name the target only if it is one other combatant."""
    untargeted, targeted = sentences
    if len(targets) == 1 and targets != (who,):
        return targeted.format(who=name(who), what=escape(what), target=names(targets))
    return untargeted.format(who=name(who), what=escape(what))
