"""These are the words for what befalls one combatant, each beside its wording for several."""

from typing import NamedTuple

from bot.combat import events as e
from bot.combat.types import Who
from bot.render.card import Tone
from bot.render.story.passage import (
    Offer,
    Passage,
    as_extra,
    condition,
    name,
    tone_of,
    with_figure,
    working,
)
from bot.render.text import People, escape, joined, person
from bot.rulesets.protocol import Grade

_NOTES: dict[e.Note, str] = {
    "condition shed": "{who}'s player removes {what}",
    "counter passed": "{who} lets the counter go",
    "defends": "🛡️ **{who} goes on Full Defense**",
    "deleted": "{who} is deleted",
    "edited": "📝 {who}'s sheet is changed\n{what}",
    "flees": "🏃 {who} spends the turn fleeing",
    "frozen": "🥶 {who} is frozen, and loses the turn",
    "hides": "{who} slips out of sight",
    "kneels": "🕯️ {who} kneels to check vitals",
    "no condition": "{who} comes through without a Condition",
    "readies": "{who} will roll with {what}",
    "renamed": "{what} is now called {who}",
    "revived": "✨ **The GM revives {who}** ({what} HP)",
    "slips away": "{who} leaves their seat without answering",
    "still hidden": "🔒 Still hidden: {who}",
    "vitals read": "**{who}'s vitals are checked**",
    "wields": "{who} wields {what}",
}
# Each pair is the sentence for one combatant, and for several.
_SHARED_NOTES: dict[e.Note, tuple[str, str]] = {
    "appears": ("👁️ **{who} appears**", "👁️ **{who} appear**"),
    "behavior ends": ("{who} comes to their senses", "{who} come to their senses"),
    "departs": ("{who} moves to another table", "{who} move to another table"),
    "benched": ("{who} leaves their seat", "{who} leave their seats"),
    "condition ends": ("{what} ends for {who}", "{what} ends for {who}"),
    "defeated": ("☠️ **{who} is defeated**", "☠️ **{who} are defeated**"),
    "knocked out": ("💤 **{who} is knocked unconscious**", "💤 **{who} are knocked unconscious**"),
    "passes": ("{who} passes", "{who} pass"),
    "range": ("{who} is {what}", "{who} are {what}"),
    "removed": ("{who} is out of the fight", "{who} are out of the fight"),
    "struck": ("**{who} is struck for {what}**", "**{who} are each struck for {what}**"),
    "wakes": ("✨ **{who} is back on their feet**", "✨ **{who} are back on their feet**"),
}
_STANCES = {
    "fighting": ("⚔️ **{who} fights on**", "⚔️ **{who} fight on**"),
    "surrendered": ("🏳️ **{who} surrenders**", "🏳️ **{who} surrender**"),
    "fled": ("🏃 **{who} flees**", "🏃 **{who} flee**"),
}
_LOSES = "{who} loses {hp}", "{who} each lose {amount} HP"
_LOSES_BY = "{who} loses {hp} (by {by})", "{who} each lose {amount} HP (by {by})"
_REGAINS = "{who} regains {hp}", "{who} each regain {amount} HP"
_REGAINS_BY = "{who} regains {hp} (by {by})", "{who} each regain {amount} HP (by {by})"
_UNHURT = "{who} needs no healing", "{who} need no healing"
_REACTIONS = {
    "fight": "{who} lashes out (Fight)",
    "flight": "{who} runs for it (Flight)",
    "freeze": "{who} is rooted to the spot (Freeze)",
    "fawn": "{who} yields to the enemy (Fawn)",
}
_INSTINCT = {
    Grade.CRITICAL_SUCCESS: "**{who} stands firm, with +1 on later Instinct Checks this scene**",
    Grade.FAILURE: "**{who} fails the Instinct Check**",
    Grade.CRITICAL_FAILURE: "**{who} fails the Instinct Check badly**",
}


class Plural(NamedTuple):
    """A plural is a sentence about several combatants, with every slot filled but `who`.

    Combatants whose plurals are equal can share a line.
    """

    sentence: str
    what: str = ""
    amount: int | None = None
    by: str = ""

    def about(self, who: str) -> str:
        return self.sentence.format(who=who, what=self.what, amount=self.amount, by=self.by)


class Worded(NamedTuple):
    """This holds an event's sentence for one combatant and for several, apart from its working."""

    one: str
    several: Plural | None = None
    tone: Tone = Tone.PLAIN
    opens: bool = False
    offer: Offer | None = None
    # The small print, with its leading line break.
    working: str = ""


def subject(event: e.AnyEvent | None) -> Who | None:
    """Return whose line an event belongs on, or None if it is always told by itself."""
    match event:
        case e.Attacked(attacker, counter=True):
            return attacker
        case e.Attacked(target=who) | e.Contested(target=who) | e.Backlash(who=who):
            return who
        case e.Noted(note, who):
            return who if note in _SHARED_NOTES or note in ("defends", "counter passed") else None
        case e.Dodged() | e.Checked() | e.BehaviorBegan() | e.HpChanged() | e.Soaked():
            return event.who
        case e.Damaged() | e.Healed() | e.ConditionGained() | e.Unaffected() | e.TurnLost():
            return event.who
        case e.Yielded() | e.ChangedSides() | e.LeftWithTheScene() | e.XpAwarded() | e.Received():
            return event.who
        case e.AmmunitionUnspent():
            return event.who
    return None


def tell(event: e.AnyEvent, people: People) -> Passage | None:
    """Return an event about one combatant in words, or None for any other event."""
    if (said := worded(event, people)) is None:
        return None
    folds = event if subject(event) else None
    return Passage(said.one + said.working, said.tone, said.opens, offer=said.offer, event=folds)


def hp_after(event: e.HpChanged) -> str:
    """Return the HP that a change leaves, or nothing if it is secret."""
    return "" if event.hp is None else f"{event.hp}/{event.max_hp}"


def worded(event: e.AnyEvent, people: People) -> Worded | None:
    """Return the wording of an event about one combatant, or None for any other event."""
    match event:
        case e.Noted():
            return _noted(event)
        case e.Attacked():
            return _attacked(event)
        case e.Dodged():
            return _dodged(event)
        case e.Checked():
            return _checked(event)
        case e.HpChanged():
            return _hp_changed(event, people)
        case e.Damaged():
            return _damaged(event)
        case e.XpAwarded():
            return _xp_awarded(event)
        case e.Contested(who, skill, target, roll):
            sentence = f"**{{by}}, {{what}} against {{who}}: {roll.grade}**"
            both = Plural(sentence, escape(skill or "check"), by=name(who))
            said = both.about(name(target))
            return Worded(said, both, tone_of(roll), opens=True, working=working(roll.working))
        case e.Backlash(enemy, who, damage):
            return Worded(f"↩️ **{name(enemy)} counters {name(who)} for {damage}**", tone=Tone.HARM)
        case e.Soaked(who, amount, left):
            said = f"{name(who)}'s armor soaks {amount}"
            return Worded(
                said if left is None else f"{said} ({left} AC left)",
                Plural("Armor soaks {amount} each for {who}", amount=amount),
            )
        case e.Healed(who, cause):
            return _for_any_number("{what} heals {who}", who, cause)
        case e.ConditionGained(who, gained, penalty, in_place_of):
            what = condition(gained, penalty)
            if in_place_of:
                return Worded(f"{name(who)} gains {what} in place of {in_place_of} HP")
            return Worded(f"{name(who)} gains {what}", Plural("{who} each gain {what}", what))
        case e.Unaffected(who, effect):
            return _for_any_number("{what} has no effect on {who}", who, effect)
        case e.TurnLost(who, cause):
            return _for_any_number("{who} can't act ({what})", who, cause)
        case e.BehaviorBegan(who, behavior):
            return Worded(
                _REACTIONS[behavior].format(who=name(who)),
                Plural("{who} react alike: {what}", behavior.capitalize()),
            )
        case e.Yielded(who, state):
            one, several = _STANCES[state]
            return Worded(one.format(who=name(who)), Plural(several))
        case e.ItemChanged() | e.ItemHanded():
            return _item(event, people)
        case e.AmmunitionUnspent(who, item):
            sentence = "-# Shooting won't spend {what} for {who}. `/character item` does."
            return _for_any_number(sentence, who, item)
        case e.ChangedSides(who) if who.ally:
            shared = Plural("🤝 **{who} join the party's side**")
            return Worded(f"🤝 **{name(who)} joins the party's side**", shared, Tone.GOOD)
        case e.ChangedSides(who):
            shared = Plural("🗡️ **{who} turn against the party**")
            return Worded(f"🗡️ **{name(who)} turns against the party**", shared, Tone.HARM)
        case e.LeftWithTheScene(who):
            shared = Plural("{who} leave with the scene")
            return Worded(f"{name(who)} leaves with the scene", shared)
        case e.Received(who, item):
            return Worded(
                f"🎁 **{name(who)}** receives {escape(item)}",
                Plural("🎁 **{who}** each receive {what}", escape(item)),
                Tone.GOOD,
            )
    return None


def _item(event: e.ItemChanged | e.ItemHanded, people: People) -> Worded:
    who, what = name(event.who), f"{escape(event.item)} ×{abs(event.amount):,}"
    by = f" (by {person(event.user, people)})" if event.user else ""
    if isinstance(event, e.ItemHanded):
        to = name(event.to)
        counts = (
            f"{event.who.name} has {event.left:,} left, and {event.to.name} has {event.total:,}"
        )
        return Worded(f"🎒 **{to}** gets {what} from **{who}**{by}{working(counts)}")
    if event.amount > 0:
        return Worded(f"🎒 **{who}** gains {what}, and has {event.total:,}{by}")
    return Worded(f"🎒 **{who}** spends {what}, and has {event.total:,} left{by}")


def _for_any_number(sentence: str, who: Who, what: str) -> Worded:
    both = Plural(sentence, escape(what))
    return Worded(both.about(name(who)), both)


def _noted(event: e.Noted) -> Worded:
    one, several = _SHARED_NOTES.get(event.note) or (_NOTES[event.note], "")
    what = escape(event.detail)
    said = as_extra(one.format(who=name(event.who), what=what).strip(), event.extra)
    return Worded(said, Plural(several, what) if several and not event.extra else None)


def _attacked(event: e.Attacked) -> Worded:
    by, who, roll, extra = name(event.attacker), name(event.target), event.roll, event.extra
    if roll.grade is Grade.STALEMATE:
        one, several = f"{by} and {who} reach a stalemate", None
    elif roll.grade.succeeded:
        deals_damage = roll.damage or not event.weapon
        one = f"{by} hits {who} for {roll.damage}" if deals_damage else f"{by} hits {who}"
        sentence = as_extra("**{by} hits {who} for {amount} each**", extra)
        several = Plural(sentence, amount=roll.damage, by=by)
    else:
        one = f"{by} misses {who}"
        several = Plural(as_extra("**{by} misses {who}**", extra), amount=roll.damage, by=by)
    if roll.backfire:
        what = escape(roll.backfire.name)
        one = f"🔥 {what}! {one}"
        several = several and Plural("**🔥 {what}! {by} misses {who}**", what, roll.damage, by)
    notes = joined(
        "counter attack" if event.counter else "",
        # FROTH's working names a weapon that has a bonus.
        "" if event.weapon in roll.working else event.weapon,
        "nonlethal" if event.nonlethal else "",
    )
    harm = Tone.HARM if event.target.with_the_party else Tone.GOOD
    return Worded(
        as_extra(f"**{one}**", extra),
        several if event.attacker.user and not event.counter else None,
        harm if roll.damage else Tone.PLAIN,
        opens=bool(roll.working),
        working=working(joined(notes, roll.working)),
    )


def _dodged(event: e.Dodged) -> Worded:
    who, attacker, roll = name(event.who), name(event.attacker), event.roll
    if roll.grade is Grade.STALEMATE:
        outcome = f"{who} holds {attacker} to a stalemate"
    elif roll.damage and roll.grade.succeeded:
        outcome = f"{who} half dodges: {attacker} hits for {roll.damage}"
    elif roll.damage:
        outcome = f"{who} fails to dodge: {attacker} hits for {roll.damage}"
    elif roll.grade.failed:
        outcome = f"{who} fails to dodge {attacker}"
    else:
        outcome = f"{who} dodges {attacker}"
    said = as_extra(f"**{outcome}**", event.extra)
    tone = Tone.HARM if roll.damage or roll.grade.failed else Tone.GOOD
    return Worded(said, tone=tone, opens=True, working=working(joined(event.weapon, roll.working)))


def _checked(event: e.Checked) -> Worded:
    who = name(event.who)
    if event.skill is None:
        said = _INSTINCT.get(event.grade, "**{who} keeps their composure**").format(who=who)
    else:
        said = f"**{who}, {escape(event.skill or 'check')}: {event.grade}**"
    failed = event.grade in (Grade.FAILURE, Grade.CRITICAL_FAILURE)
    if event.who.user is None and not event.working:
        if event.skill is None:
            several = Plural(f"**{{who}}, Instinct Check: {event.grade}**")
        else:
            several = Plural(
                f"**{{who}}, {{what}}: {event.grade}**", escape(event.skill or "check")
            )
        return Worded(said, several, Tone.GOOD if failed else Tone.HARM, opens=True)
    shown = working(event.working or "The Difficulty is the GM's secret.")
    return Worded(said, tone=Tone.HARM if failed else Tone.GOOD, opens=True, working=shown)


def _hp_changed(event: e.HpChanged, people: People) -> Worded:
    amount, user = abs(event.amount), event.by.user if event.by else None
    if not amount and event.hp == event.max_hp:
        return Worded(_UNHURT[0].format(who=name(event.who)), Plural(_UNHURT[1]))
    if event.amount < 0:
        one, several = _LOSES_BY if user else _LOSES
    else:
        one, several = _REGAINS_BY if user else _REGAINS
    hp = with_figure(f"{amount} HP", hp_after(event))
    return Worded(
        one.format(who=name(event.who), hp=hp, by=person(user, people) if user else ""),
        Plural(several, amount=amount, by=name(event.by) if event.by else ""),
        Tone.HARM if event.amount < 0 else Tone.GOOD,
    )


def _damaged(event: e.Damaged) -> Worded:
    who, what, amount = name(event.who), escape(event.cause), event.amount
    if amount is None:
        one, several = f"**{who} is hurt by {what}**", "**{who} are hurt by {what}**"
    else:
        one = f"**{who} takes {amount} from {what}**"
        several = "**{who} each take {amount} from {what}**"
    tone = Tone.HARM if event.who.with_the_party else Tone.GOOD
    return Worded(one, Plural(several, what, amount), tone)


def _xp_awarded(event: e.XpAwarded) -> Worded:
    who, amount = name(event.who), abs(event.amount)
    if event.amount < 0:
        one = f"⭐ **{who} loses {amount} XP**"
    else:
        one = f"⭐ **{who} gains {amount} XP**"
    return Worded(
        with_figure(one, str(event.total)),
        Plural("⭐ **{who} each gain {amount} XP**", amount=amount) if event.amount > 0 else None,
        Tone.GOOD,
        offer=Offer.to_advance(event.who, event.can_advance),
    )
