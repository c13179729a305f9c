"""Fewer lines for the same facts: one outcome for each combatant, and one line for those alike."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from bot.combat import events as e
from bot.combat.types import Who
from bot.render.card import Tone, small
from bot.render.story.passage import Passage, as_extra, condition, name, names
from bot.render.text import escape
from bot.rulesets.protocol import Grade

_NOTES: dict[e.Note, str] = {
    "appears": "👁️ **{who} appear**",
    "behavior ends": "{who} come to their senses",
    "benched": "{who} leave their seats",
    "condition ends": "{what} ends for {who}",
    "defeated": "☠️ **{who} are defeated**",
    "knocked out": "💤 **{who} are knocked unconscious**",
    "passes": "{who} pass",
    "range": "{who} are {what}",
    "removed": "{who} are out of the fight",
    "struck": "**{who} are each struck for {what}**",
    "wakes": "✨ **{who} are back on their feet**",
}
_STANCES = {
    "fighting": "⚔️ **{who} fight on**",
    "surrendered": "🏳️ **{who} surrender**",
    "fled": "🏃 **{who} flee**",
}
# What came of an enemy's attack: for one attacker, and for several.
_DODGED = "{who} is dodged", "{who} are dodged"
_STALEMATE = "{who} is held to a stalemate", "{who} are held to a stalemate"
_MISSES = "{who} misses", "{who} miss"
_HITS = "{who} hits", "{who} hit"
_HURTS = "{who} hits for {amount}", "{who} hit for {amount} each"


class _Several(NamedTuple):
    """A sentence about several combatants, with all of its slots but `who` and `now`."""

    sentence: str
    what: str = ""
    amount: int | None = None
    by: str = ""


class _Line(NamedTuple):
    text: str
    # With none, it is never shared.
    several: _Several | None = None
    # Their HP or XP afterwards.
    now: str = ""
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
            return who if note in _NOTES or note in ("defends", "counter passed") else None
        case e.Dodged() | e.Checked() | e.BehaviorBegan() | e.HpChanged() | e.Soaked():
            return event.who
        case e.Damaged() | e.Healed() | e.ConditionGained() | e.Unaffected() | e.TurnLost():
            return event.who
        case e.Yielded() | e.XpAwarded() | e.Received():
            return event.who
    return None


def condense(passages: Iterable[Passage]) -> list[Passage]:
    """Return the passages with each run of those about single combatants folded."""
    folded: list[Passage] = []
    for foldable, group in groupby(passages, key=lambda passage: passage.event is not None):
        for run in _runs(list(group)) if foldable else [list(group)]:
            folded += _fold(run) if foldable and len(run) > 1 else run
    return folded


def _runs(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    """Yield a character's rolls against several targets apart from what came of them."""
    by_roller: list[list[Passage]] = [[]]
    latest = None
    for passage in passages:
        if (roller := _roller(passage.event)) and roller != latest:
            by_roller.append([])
            latest = roller
        by_roller[-1].append(passage)
    for run in by_roller:
        rolls = [it for it in run if _roller(it.event)]
        if len({subject(it.event) for it in rolls}) > 1 or any(map(_backfires, rolls)):
            yield from (rolls, [it for it in run if not _roller(it.event)])
        else:
            yield run


def _roller(event: e.AnyEvent | None) -> Who | None:
    """Return the character who makes this roll against a target, if it is such a roll."""
    match event:
        case e.Attacked(who, counter=False) | e.Contested(who) if who.user:
            return who
    return None


def _backfires(passage: Passage) -> bool:
    return isinstance(passage.event, e.Attacked) and passage.event.roll.backfire is not None


def _fold(run: Sequence[Passage]) -> Iterator[Passage]:
    about: dict[Who, list[Passage]] = {}
    for passage in run:
        if who := subject(passage.event):
            about.setdefault(who, []).append(passage)
    alike: dict[object, dict[Who, list[_Line]]] = {}
    for who, passages in about.items():
        lines = _lines(who, passages)
        fate = tuple(line.several for line in lines)
        alike.setdefault((fate, who.user is None) if all(fate) else who, {})[who] = lines
    for group in alike.values():
        tones = (it.tone for who in group for it in about[who] if it.tone is not Tone.PLAIN)
        said = (_shared(list(group), lines) for lines in zip(*group.values(), strict=True))
        yield Passage("\n".join(said), next(tones, Tone.PLAIN), opens=True)


def _shared(group: Sequence[Who], lines: Sequence[_Line]) -> str:
    first = lines[0]
    if len(group) == 1 or first.several is None:
        return first.text + first.working
    now = ", ".join(filter(None, (line.now for line in lines)))
    said = first.several.sentence.format(who=names(group), **first.several._asdict())
    # Of one roll against several targets, only the first has all of the working.
    workings = dict.fromkeys(
        it.working for it in lines[1:] if not first.working.startswith(it.working)
    )
    return _with_now(said, now) + first.working + "".join(workings)


def _with_now(said: str, now: str) -> str:
    return f"{said} → {now}" if now else said


def _lines(who: Who, passages: Sequence[Passage]) -> list[_Line]:
    """Return one combatant's lines, in order. Enemies' attacks in a row become one line."""
    lines: list[_Line] = []
    waiting = deque(passages)
    while waiting:
        after = waiting[1].event if len(waiting) > 1 else None
        blows = [it.event for it in takewhile(_is_part_of_a_blow, waiting) if it.event]
        if len(blows) > 1 and any(map(_is_blow, blows)):
            line, taken = _defense(who, blows), len(blows)
        elif isinstance(after, e.HpChanged) and (both := _with_its_hp(waiting[0], after)):
            line, taken = both, 2
        else:
            line, taken = _alone(waiting[0]), 1
        lines.append(line)
        for _ in range(taken):
            waiting.popleft()
    return lines


def _is_blow(event: e.AnyEvent | None) -> bool:
    return isinstance(event, e.Dodged) or (
        isinstance(event, e.Attacked) and not event.attacker.user
    )


def _is_part_of_a_blow(passage: Passage) -> bool:
    match passage.event:
        case e.HpChanged(amount=amount, by=None):
            return amount < 0
        case e.ConditionGained(in_place_of=instead):
            return instead > 0
    return isinstance(passage.event, e.Soaked) or _is_blow(passage.event)


def _hp(event: e.HpChanged) -> str:
    return "" if event.hp is None else f"{event.hp}/{event.max_hp}"


def _with_its_hp(cause: Passage, change: e.HpChanged) -> _Line | None:
    """Return a cause and the change of HP that follows as one line, if that says it all."""
    line, now = _alone(cause), _hp(change)
    match cause.event:
        case e.Healed(who, healer) if change.amount > 0:
            said = f"{escape(healer)} heals {name(who)} for {change.amount}"
            several = _Several(
                "{what} heals {who} for {amount} each", escape(healer), change.amount
            )
            return _Line(_with_now(said, now), several, now)
        case e.Healed(who) if not change.amount:
            return _Line(f"{name(who)} needs no healing", _Several("{who} need no healing"))
        case e.Damaged(amount=int(amount)) | e.Backlash(damage=amount) if amount == -change.amount:
            return line._replace(text=_with_now(line.text, now), now=now)
    return None


def _alone(passage: Passage) -> _Line:
    said, gap, working = passage.text.partition("\n")
    event, now = passage.event, ""
    if isinstance(event, e.HpChanged | e.XpAwarded):
        now = _hp(event) if isinstance(event, e.HpChanged) else str(event.total)
    return _Line(said, _several(event), now, gap + working)


def _several(event: e.AnyEvent | None) -> _Several | None:
    match event:
        case e.Noted(note, detail=detail, extra=False) if note in _NOTES:
            return _Several(_NOTES[note], escape(detail))
        case e.HpChanged(amount=amount) if amount < 0:
            return _Several("{who} each lose {amount} HP", amount=-amount)
        case e.HpChanged(amount=amount):
            return _Several("{who} each regain {amount} HP", amount=amount)
        case e.Soaked(amount=amount):
            return _Several("Armor soaks {amount} each for {who}", amount=amount)
        case e.Damaged(cause=cause, amount=None):
            return _Several("**{who} are hurt by {what}**", escape(cause))
        case e.Damaged(cause=cause, amount=amount):
            return _Several("**{who} each take {amount} from {what}**", escape(cause), amount)
        case e.Healed(cause=cause):
            return _Several("{what} heals {who}", escape(cause))
        case e.ConditionGained(condition=gained, penalty=penalty, in_place_of=0):
            return _Several("{who} each gain {what}", condition(gained, penalty))
        case e.Unaffected(effect=effect):
            return _Several("{what} has no effect on {who}", escape(effect))
        case e.TurnLost(cause=cause):
            return _Several("{who} can't act ({what})", escape(cause))
        case e.BehaviorBegan(behavior=behavior):
            return _Several("{who} react alike: {what}", behavior.capitalize())
        case e.Yielded(state=state):
            return _Several(_STANCES[state])
        case e.XpAwarded(amount=amount) if amount > 0:
            return _Several("⭐ **{who} each gain {amount} XP**", amount=amount)
        case e.Received(item=item):
            return _Several("🎁 **{who}** each receive {what}", escape(item))
        case e.Contested(who, skill, roll=roll):
            sentence = "**{by}, {what} against {who}: " + roll.grade + "**"
            return _Several(sentence, escape(skill or "check"), by=name(who))
        case e.Attacked(roll=roll) if roll.grade is Grade.STALEMATE:
            return None
        case e.Attacked(who, roll=roll, counter=False, extra=extra) if who.user:
            hit = "**{by} hits {who} for {amount} each**{what}"
            sentence = hit if roll.grade.succeeded else "**{by} misses {who}**{what}"
            if roll.backfire:
                sentence = "**🔥 {what}! {by} misses {who}**"
            what = escape(roll.backfire.name) if roll.backfire else as_extra(extra)
            return _Several(sentence, what, roll.damage, name(who))
    return None


def _defense(who: Who, blows: Sequence[e.AnyEvent]) -> _Line:
    """Return what the enemies' attacks came to, with each attack in small print under it."""
    attacks = [it for it in blows if isinstance(it, e.Dodged | e.Attacked)]
    losses = [it for it in blows if isinstance(it, e.HpChanged)]
    soaks = [it for it in blows if isinstance(it, e.Soaked)]
    wounds = [it for it in blows if isinstance(it, e.ConditionGained)]
    lost, soaked = -sum(it.amount for it in losses), sum(it.amount for it in soaks)
    details = [*_attacks(attacks)]
    details += [f"Armor soaks {soaked}, and has {soaks[-1].left} AC left"] if soaks else []
    details += [
        f"{condition(it.condition, it.penalty)} in place of {it.in_place_of} HP" for it in wounds
    ]
    working = "".join(f"\n{small(line)}" for line in details)

    taken = [str(lost)] if lost else []
    taken += ["a Condition" if len(wounds) == 1 else f"{len(wounds)} Conditions"] if wounds else []
    if what := " and ".join(taken):
        one, several = "**{who} takes {what}**", "**{who} each take {what}**"
    elif sum(it.roll.damage for it in attacks) > soaked or any(map(_only_lands, attacks)):
        one, several = "**{who} is hit**", "**{who} are hit**"
    else:
        one, several = "**{who} takes no damage**", "**{who} take no damage**"
    now = _hp(losses[-1]) if losses else ""
    said = _with_now(one.format(who=name(who), what=what), now)
    # Only those whose every roll was the same share a line.
    return _Line(said, _Several(several, what, by=working), now, working)


def _only_lands(attack: e.Dodged | e.Attacked) -> bool:
    """Return whether an attack that deals no damage has hit."""
    grade = attack.roll.grade
    return not attack.roll.damage and (
        grade.failed if isinstance(attack, e.Dodged) else grade.succeeded
    )


def _attacks(attacks: Sequence[e.Dodged | e.Attacked]) -> Iterator[str]:
    alike: dict[tuple[tuple[str, str], int, str], list[Who]] = {}
    for attack in attacks:
        roll = attack.roll
        dodged = isinstance(attack, e.Dodged)
        if roll.damage or _only_lands(attack):
            sentences = _HURTS if roll.damage else _HITS
        else:
            missed = _DODGED if dodged else _MISSES
            sentences = _STALEMATE if roll.grade is Grade.STALEMATE else missed
        working = f"dodge {roll.working}" if dodged and sentences is not _DODGED else roll.working
        tail = as_extra(attack.extra) + (f": {escape(working)}" if working else "")
        alike.setdefault((sentences, roll.damage, tail), []).append(attack.attacker)
    for ((one, several), amount, tail), attackers in alike.items():
        distinct = list(dict.fromkeys(attackers))
        said = (one if len(distinct) == 1 else several).format(who=names(distinct), amount=amount)
        times = f" ({len(attackers)} attacks)" if len(attackers) > len(distinct) else ""
        yield said + times + tail
