"""A recap tells how a fight ended, with one line for each character."""

from bot.combat import events as e
from bot.combat.types import Who
from bot.render import picture_specs
from bot.render.card import small
from bot.render.story.passage import AFTER_A_FIGHT, Passage, listed, name, names
from bot.render.text import count, fit, joined

_FATES = {"uncertain": "💀 under the cup", "unconscious": "💤 unconscious", "dead": "⚰️ dead"}


def tell(event: e.FightEnded) -> Passage:
    lines = [
        f"🏁 **The fight is over** after {count(event.rounds, 'round')}",
        _opposition(event),
        *map(_character, event.party),
        _allies(event),
        _leaving(event),
        small("`/combat log` keeps the story."),
    ]
    return Passage(
        "\n".join(filter(None, lines)),
        opens=True,
        offer=AFTER_A_FIGHT,
        picture=picture_specs.of(event),
    )


def _opposition(event: e.FightEnded) -> str:
    enemies = {
        "defeated": event.defeated,
        "surrendered": event.surrendered,
        "fled": event.fled,
        "changed sides": event.turned,
        "still standing": event.standing,
    }
    obstacles = {"overcome": event.overcome, "still in the way": event.in_the_way}
    fates = [f"{count(n, 'enemy', 'enemies')} {fate}" for fate, n in enemies.items() if n]
    fates += [f"{count(n, 'obstacle')} {fate}" for fate, n in obstacles.items() if n]
    return ", ".join(fates)


def _allies(event: e.FightEnded) -> str:
    alike: dict[str, list[Who]] = {}
    for who, status in event.allies:
        alike.setdefault(status, []).append(who)
    fates = [f"{names(allies)} {status}" for status, allies in alike.items()]
    return f"**Allies:** {fit(fates, 500, ' · ')}" if fates else ""


def _leaving(event: e.FightEnded) -> str:
    left = event.turned or any(status not in ("defeated", "fled") for _, status in event.allies)
    return "Allies leave with the scene." if left else ""


def _character(pc: e.Tally) -> str:
    wounds = [effect.name for effect in pc.conditions if effect.severity]
    return joined(
        _course(pc),
        listed(wounds),
        _FATES.get(pc.status),
    )


def _course(pc: e.Tally) -> str:
    """Return what a character dealt, took and healed, with their HP before and after."""
    tally = f"**{name(pc.who)}** dealt {pc.dealt}, took {pc.taken}"
    if not pc.hp:
        return tally
    end = pc.hp[-1]
    # An earlier release didn't count healing, and an edit of the sheet isn't counted.
    start = min(end + pc.taken - pc.healed, pc.max_hp)
    if healed := end + pc.taken - start:
        return f"{tally}, healed {healed}: {start} → {end} HP"
    return f"{tally}: {start} → {end} HP" if pc.taken else f"{tally}: {end} HP"
