"""What edits take off a sheet is kept, so that one press brings it back.

A part is dropped when a new line leaves it out, and replaced when an edit removes it or puts
another in its place.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Protocol

from bot import limits
from bot.refusal import Refusal
from bot.rulesets import RULESETS, AnySheet, edits
from bot.rulesets.edits import Edit, Edited

_MOST_DROPPED = 200
_EDITS_KEPT = 10


class Holder(Protocol):
    """A holder is a combatant or a bestiary entry: it has a sheet, and what that has lost."""

    @property
    def sheet(self) -> AnySheet: ...
    @property
    def dropped(self) -> tuple[str, ...]: ...
    @property
    def replaced(self) -> tuple[tuple[str, ...], ...]: ...


def keep_token(dropped: Sequence[str]) -> str:
    return edits.token(*dropped)


def leave_token(dropped: Sequence[str]) -> str:
    return edits.token("leave", *dropped)


def put_back_token(replaced: Sequence[str]) -> str:
    return edits.token("put back", *replaced)


def absent(parts: Iterable[str], sheet: AnySheet) -> list[str]:
    """Return those of these parts that the sheet lacks."""
    return _less(parts, (part.text for part in RULESETS[sheet.ruleset].parts(sheet)))


def are_settled(gone: Sequence[str], sheet: AnySheet) -> bool:
    """Return whether these parts were all guesses at things that the sheet still has."""
    return all(it.endswith("(unsure)") for it in gone) and are_changed(gone, sheet)


def are_changed(gone: Sequence[str], sheet: AnySheet) -> bool:
    """Return whether the sheet still has something under the name of each of these parts."""
    kept = [part.name for part in RULESETS[sheet.ruleset].parts(sheet)] if gone else []
    return all(any(name in it for name in kept) for it in gone)


def as_it_is(held: Holder) -> Edited:
    """Return a sheet unchanged, with the offer of what it last lost."""
    lost = (it for it in held.replaced if not are_settled(absent(it, held.sheet), held.sheet))
    latest = next(lost, ())
    return Edited(held.sheet, (), held.dropped, held.replaced, latest)


def edit(held: Holder, change: Edit, *, enemy: bool) -> Edited:
    """Apply an edit, and account for all that it and earlier ones took."""
    return after(held, edits.apply(held.sheet, change, enemy=enemy), change, enemy=enemy)


def after(held: Holder, made: Edited, change: Edit, *, enemy: bool) -> Edited:
    """Return `made`, which `change` made of the held sheet, with all that is now lost."""
    whole, unfitting = _with_dropped(held, enemy)
    lost = edits.missing(whole, made.sheet)
    dropped = lost if change.stats else [text for text in lost if text in held.dropped]
    for line in filter(None, (change.stats, change.add)) if dropped else ():
        spared = edits.dropped(whole, made.sheet, line, enemy)
        dropped = [text for text in dropped if text in spared]
    left_out = (*dropped, *absent(unfitting, made.sheet))[:_MOST_DROPPED]
    # A part may have given way to a dropped one of its name, and so not be in `whole`.
    covered = absent(_displaced(held.sheet, whole, enemy), made.sheet) if held.dropped else []
    gone = [*_less(lost, dropped), *covered]
    return _noting(made._replace(dropped=left_out), whole, gone, held.replaced)


def overwritten(held: Holder, sheet: AnySheet, *, enemy: bool) -> Edited:
    """Return a sheet that takes the held one's place whole, as an import's does."""
    whole, unfitting = _with_dropped(held, enemy)
    made = Edited(sheet, dropped=unfitting)
    return _noting(made, whole, edits.missing(whole, sheet), held.replaced)


def recover(held: Holder, token: str, *, enemy: bool) -> Edited:
    """Carry out the button that has this token."""
    old, rules = held.sheet, RULESETS[held.sheet.ruleset]
    if held.dropped and token == leave_token(held.dropped):
        return _noting(Edited(old), old, held.dropped, held.replaced)._replace(just_replaced=())
    if held.dropped and token == keep_token(held.dropped):
        made = _restored(old, held.dropped, enemy)
        return _noting(made, old, _displaced(old, made.sheet, enemy), held.replaced)
    parts = next((parts for parts in held.replaced if put_back_token(parts) == token), None)
    if parts is None or not absent(parts, old):
        raise Refusal("The sheet has changed since. Its newest card offers what can be put back.")
    restored = _restored(old, parts, enemy)
    sheet, unfitting = restored.sheet, restored.dropped
    # A name may have become another kind of thing, as a guessed trait becomes a weapon.
    back = _names([text for text in parts if text not in unfitting], old, enemy)
    if others := [p for p in rules.parts(sheet) if p.name in back and p.text not in parts]:
        sheet = rules.without(sheet, others, enemy=enemy)
        sheet = edits.restore(sheet, parts, enemy=enemy).sheet
    earlier = [it for it in (unfitting, *held.replaced) if it and it != parts]
    made = Edited(sheet, dropped=tuple(absent(held.dropped, sheet)))
    return _noting(made, old, edits.missing(old, sheet), earlier)


def _with_dropped(held: Holder, enemy: bool) -> tuple[AnySheet, tuple[str, ...]]:
    """Return the held sheet with its dropped parts put back, and those that no longer fit."""
    restored = edits.restore(held.sheet, held.dropped, enemy=enemy)
    return restored.sheet, restored.dropped


def _names(texts: Iterable[str], sheet: AnySheet, enemy: bool) -> set[str]:
    """Return the names of these parts, in the sheet's game."""
    rules, found = RULESETS[sheet.ruleset], set[str]()
    for text in texts:
        with suppress(Refusal):
            alone = rules.amend(None, text, enemy=enemy).sheet
            found |= {part.name for part in rules.parts(alone) if part.text == text}
    return found


def _displaced(old: AnySheet, new: AnySheet, enemy: bool) -> list[str]:
    """Return the parts of `old` that `new` lacks. A default, such as Level 1, is no loss."""
    rules = RULESETS[old.ruleset]
    return absent(edits.missing(old, new), rules.without(old, rules.parts(old), enemy=enemy))


def _restored(sheet: AnySheet, parts: Sequence[str], enemy: bool) -> Edited:
    made = edits.restore(sheet, parts, enemy=enemy)
    if made.sheet == sheet and made.dropped:
        unfitting = "; ".join(made.dropped)
        raise Refusal(f"{unfitting} no longer fits the sheet. Make room, and press again.")
    return made


def _noting(
    made: Edited, old: AnySheet, gone: Sequence[str], earlier: Sequence[tuple[str, ...]]
) -> Edited:
    """Return `made` with what is `gone` of `old` as the newest of its replaced parts."""
    parts = RULESETS[old.ruleset].parts(old)
    # Namesakes go back together, or one dagger would replace the other.
    named = {part.name for part in parts if part.text in gone}
    together = [part.text for part in parts if part.name in named]
    newest = (*together, *_less(gone, together))
    kept = [it for it in dict.fromkeys((newest, *earlier)) if it]
    while len(kept) > _EDITS_KEPT:
        # An old number is forgotten before a thing that is gone altogether.
        changed = (it for it in reversed(kept[1:]) if are_changed(it, made.sheet))
        kept.remove(next(changed, kept[-1]))
    # Every step stores these, so older ones get no more room than a stat line.
    while sum(len(text) for it in kept[1:] for text in it) > limits.STAT_LINE:
        kept.pop()
    return made._replace(replaced=tuple(kept), just_replaced=newest)


def _less(texts: Iterable[str], others: Iterable[str]) -> list[str]:
    left = list(texts)
    for text in others:
        if text in left:
            left.remove(text)
    return left
