"""Folding tells the same facts in fewer lines: one for each combatant, shared by those alike."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from bot.combat import events as e
from bot.combat.types import Who
from bot.render.card import Tone, small
from bot.render.story.passage import Passage, as_extra, condition, name, names, with_figure
from bot.render.story.results import Plural, hp_after, subject, worded
from bot.render.text import escape
from bot.rulesets.protocol import Grade

# Each pair tells what came of an enemy's attack: for one attacker, and for several.
_DODGED = "{who} is dodged", "{who} are dodged"
_STALEMATE = "{who} is held to a stalemate", "{who} are held to a stalemate"
_MISSES = "{who} misses", "{who} miss"
_HITS = "{who} hits", "{who} hit"
_HURTS = "{who} hits for {amount}", "{who} hit for {amount} each"


class _Line(NamedTuple):
    text: str
    # With none, the line is never shared.
    several: Plural | None = None
    # The combatant's HP or XP afterwards.
    now: str = ""
    # The small print, with its leading line break.
    working: str = ""


def condense(passages: Iterable[Passage]) -> list[Passage]:
    """Return the passages, with each run that is about single combatants folded."""
    folded: list[Passage] = []
    for foldable, group in groupby(passages, key=lambda passage: passage.event is not None):
        run = list(group)
        for part in _runs(run) if foldable and len(run) > 1 else [run]:
            folded += _fold(part) if foldable and len(part) > 1 else part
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
    alike: dict[object, dict[Who, Sequence[_Line]]] = {}
    for who, passages in about.items():
        lines = _lines(who, tuple(passages))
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
    figures = [line.now for line in lines if line.now]
    now = f"{figures[0]} each" if len(set(figures)) == 1 else ", ".join(figures)
    said = first.several.about(names(group))
    # Of one roll against several targets, only the first has all of the working.
    workings = dict.fromkeys(
        it.working for it in lines[1:] if not first.working.startswith(it.working)
    )
    return with_figure(said, now) + first.working + "".join(workings)


# Each press draws its card's whole story again, and adds to the lines of only one combatant.
@lru_cache(maxsize=1024)
def _lines(who: Who, passages: tuple[Passage, ...]) -> Sequence[_Line]:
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
    return tuple(lines)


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


def _with_its_hp(cause: Passage, change: e.HpChanged) -> _Line | None:
    """Return a cause and the change of HP that follows as one line, if that says it all."""
    line, now = _alone(cause), hp_after(change)
    match cause.event:
        case e.Healed(who, healer) if change.amount > 0:
            said = f"{escape(healer)} heals {name(who)} for {change.amount}"
            several = Plural("{what} heals {who} for {amount} each", escape(healer), change.amount)
            return _Line(with_figure(said, now), several, now)
        case e.Healed() if not change.amount and (unhurt := worded(change, {})):
            return _Line(unhurt.one, unhurt.several)
        case e.Damaged(amount=int(amount)) | e.Backlash(damage=amount) if amount == -change.amount:
            return line._replace(text=with_figure(line.text, now), now=now)
    return None


def _alone(passage: Passage) -> _Line:
    event, now = passage.event, ""
    if not (said := worded(event, {}) if event else None):
        return _Line(passage.text)
    if said.working:
        return _Line(said.one, said.several, working=said.working)
    if isinstance(event, e.XpAwarded):
        now = str(event.total)
    elif isinstance(event, e.HpChanged) and event.amount:
        now = hp_after(event)
    # Only the passage has the name of the person who changed someone's HP.
    return _Line(passage.text, said.several, now)


def _defense(who: Who, blows: Sequence[e.AnyEvent]) -> _Line:
    """Return what the enemies' attacks came to, with each attack in small print under it."""
    attacks = [it for it in blows if isinstance(it, e.Dodged | e.Attacked)]
    losses = [it for it in blows if isinstance(it, e.HpChanged)]
    soaks = [it for it in blows if isinstance(it, e.Soaked)]
    wounds = [it for it in blows if isinstance(it, e.ConditionGained)]
    lost, soaked = -sum(it.amount for it in losses), sum(it.amount for it in soaks)
    details = [*_attacks(attacks)]
    if who.user is None:
        # An NPC's HP are secret, so no event tells of their loss.
        lost = max(sum(it.roll.damage for it in attacks) - soaked, 0)
    if soaks and soaks[-1].left is None:
        details.append(f"Armor soaks {soaked}")
    elif soaks:
        details.append(f"Armor soaks {soaked}, and has {soaks[-1].left} AC left")
    details += [
        f"{condition(it.condition, it.penalty)} in place of {it.in_place_of} HP" for it in wounds
    ]
    working = "".join(f"\n{small(line)}" for line in details)

    taken = [str(lost)] if lost else []
    if wounds:
        taken.append("a Condition" if len(wounds) == 1 else f"{len(wounds)} Conditions")
    if what := " and ".join(taken):
        one, several = "**{who} takes {what}**", "**{who} each take {what}**"
    elif sum(it.roll.damage for it in attacks) > soaked or any(map(_only_lands, attacks)):
        one, several = "**{who} is hit**", "**{who} are hit**"
    else:
        one, several = "**{who} takes no damage**", "**{who} take no damage**"
    now = hp_after(losses[-1]) if losses else ""
    said = with_figure(one.format(who=name(who), what=what), now)
    # Only those whose every roll was the same share a line.
    return _Line(said, Plural(several, what, by=working), now, working)


def _only_lands(attack: e.Dodged | e.Attacked) -> bool:
    """Return whether an attack that deals no damage has hit."""
    grade = attack.roll.grade
    return not attack.roll.damage and (
        grade.failed if isinstance(attack, e.Dodged) else grade.succeeded
    )


def _attacks(attacks: Sequence[e.Dodged | e.Attacked]) -> Iterator[str]:
    alike: dict[tuple[tuple[str, str], int, bool, str], list[Who]] = {}
    for attack in attacks:
        roll = attack.roll
        dodged = isinstance(attack, e.Dodged)
        if roll.damage or _only_lands(attack):
            sentences = _HURTS if roll.damage else _HITS
        else:
            missed = _DODGED if dodged else _MISSES
            sentences = _STALEMATE if roll.grade is Grade.STALEMATE else missed
        working = f"dodge {roll.working}" if dodged and sentences is not _DODGED else roll.working
        alike.setdefault((sentences, roll.damage, attack.extra, working), []).append(
            attack.attacker
        )
    for ((one, several), amount, extra, working), attackers in alike.items():
        distinct = list(dict.fromkeys(attackers))
        said = (one if len(distinct) == 1 else several).format(who=names(distinct), amount=amount)
        if len(attackers) > len(distinct):
            said = f"{said} ({len(attackers)} attacks)"
        said = as_extra(said, extra)
        yield f"{said}: {escape(working)}" if working else said
