"""A table's graves, with those of the characters who died before graves were kept."""

from collections.abc import Iterable

from bot import limits
from bot.combat.events import CupLifted, Noted, Step
from bot.combat.table import Table
from bot.combat.types import Grave, Who

# Each step that `all_graves` needs, and each undo of one, has one of these in its stored records.
TELLTALES = ('"alive":false', '"revived"', '"renamed"')


def all_graves(table: Table, history: Iterable[Step]) -> list[Grave]:
    """Return the latest graves, oldest first. A date or a die that is not on record is 0."""
    deaths = _deaths(history)
    buried = {grave.character for grave in table.graves}
    unburied = [pc for pc in table.characters if pc.status == "dead" and pc.id not in buried]
    told = {who for who, _ in deaths}
    graves = [Grave(pc.who, pc.id, 0, 0, 0) for pc in unburied if pc.who not in told]
    kept = [(grave.who, grave.die, grave.hp) for grave in table.graves]
    for _, death in deaths:
        if (known := (death.who, death.die, death.hp)) in kept:
            kept.remove(known)
        else:
            graves.append(Grave(death.who, "", 0, death.die, death.hp, death.last_words))
    return [*graves, *table.graves][-limits.GRAVES :]


def _deaths(history: Iterable[Step]) -> list[tuple[Who, CupLifted]]:
    """Return the deaths that no undo or revival took back, each under its latest name."""
    deaths: list[tuple[Who, CupLifted]] = []
    for event in (record.event for step in history if not step.undone for record in step.records):
        if isinstance(event, CupLifted) and not event.alive:
            deaths.append((event.who, event))
        elif isinstance(event, Noted) and event.note in ("revived", "renamed"):
            was = Who(event.detail, event.who.user) if event.note == "renamed" else event.who
            # Of namesakes, only the last to die can still be at the table.
            last = max((n for n, (who, _) in enumerate(deaths) if who == was), default=None)
            if last is not None and event.note == "revived":
                del deaths[last]
            elif last is not None:
                deaths[last] = event.who, deaths[last][1]
    return deaths
