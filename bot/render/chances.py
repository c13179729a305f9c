"""Odds, simulations and dice statistics are shown as text bars."""

from collections.abc import Sequence

from bot.analysis import dicestats, simulate
from bot.analysis.forecast import Forecast
from bot.combat.odds import Odds
from bot.queries import Paged
from bot.render import text
from bot.render.card import ROOM, SMALL_PRINT, Card, paged
from bot.render.text import People, count, escape, person

_VERDICTS: dict[dicestats.Verdict, str] = {
    "too few": "too few to judge",
    "ordinary": "as fair dice fall",
    "high": "unusually high",
    "low": "unusually low",
}


def _percent(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def _bar(share: float) -> str:
    return f"`{text.bar(share)}` {_percent(share)}"


def _unscathed(chances: Odds) -> float:
    """Return the chance not to fail, since a stalemate is enough for one who is holding out."""
    return float(sum(outcome.chance for outcome in chances.outcomes if not outcome.grade.failed))


def odds(forecast: Forecast) -> Card:
    roller, against, chances = escape(forecast.roller), escape(forecast.against), forecast.odds
    success, mean = _percent(chances.success), f"{float(chances.mean_damage):.2f}"
    holds = _percent(_unscathed(chances))
    heading, summary = {
        "attack": (f"{roller} attacks {against}", f"**{success}** to hit · mean damage **{mean}**"),
        "dodge": (
            f"{roller} dodges {against}",
            f"**{holds}** to dodge · mean damage taken **{mean}**, before any AC",
        ),
        "instinct": (
            f"{roller}'s Instinct Check at {against}",
            f"**{holds}** to hold",
        ),
    }[forecast.roll]
    lines = [f"{_bar(float(outcome.chance))} {outcome.label}" for outcome in chances.outcomes]
    return Card("\n".join(filter(None, [f"🎯 **{heading}**", *lines, summary])))


def simulation(report: simulate.Report, asked_for: int) -> Card:
    def chance(hits: int) -> str:
        return f"{_bar(hits / report.fights)} ±{100 * simulate.margin(hits, report.fights):.1f}"

    low, usual, high = report.rounds
    heading = f"🧪 **{count(report.fights, 'simulated fight')}**"
    undecided = report.fights - report.wins - report.wipes
    start = {pc.name: f" from {pc.hp}/{pc.max_hp} HP" for pc in report.party}
    # Numbered as in the chart, which can't write every name.
    risks = [
        f"**{place}\\. {escape(name)}**{start.get(name, '')}\n"
        f"{chance(falls)} falls\n{chance(deaths)} dies"
        for place, (name, falls, deaths) in enumerate(report.riskiest_first, 1)
    ]
    top = [
        f"{heading} (all there was time for)" if report.fights < asked_for else heading,
        *_tested(report),
        f"{chance(report.wins)} the party wins",
        f"{chance(report.with_a_death)} at least one death",
        f"{chance(report.wipes)} a wipe",
        f"Usually {count(usual, 'round')} (four in five take {low} to {high})",
    ]
    if undecided > 0:
        top.append(f"{chance(undecided)} undecided after {simulate.MOST_ROUNDS} rounds")
    foot = f"{SMALL_PRINT}Margins are 95% intervals. {simulate.POLICY}"
    head = "\n".join(top)
    return Card("\n\n".join([head, text.fit(risks, ROOM - text.length(head + foot) - 4), foot]))


def _tested(report: simulate.Report) -> list[str]:
    if not report.enemies:
        return []
    party, enemies = count(len(report.party), "character"), _entrants(report.enemies, 700)
    allies = [f"With the party: {_entrants(report.allies, 300)}"] if report.allies else []
    if any(pc.hp < pc.max_hp for pc in report.party):
        return [f"{party}, as wounded as they are now, against {enemies}", *allies, ""]
    return [f"{party}, at full HP, against {enemies}", *allies, ""]


def _entrants(npcs: Sequence[simulate.Entrant], room: int) -> str:
    said = []
    for npc in npcs:
        hp = f"{npc.hp}/{npc.max_hp}" if npc.hp != npc.max_hp else npc.hp
        one = f"{escape(npc.name)} ({hp} HP)"
        said.append(f"{npc.number} × {one}" if npc.number > 1 else one)
    return text.fit(said, room, ", ")


def dice_stats(tallies: Sequence[dicestats.Sample], people: People, request: Paged) -> Card:
    lines = []
    for tally in sorted(tallies, key=lambda t: (t.user or 0, t.sides)):
        total, sides = tally.faces.total(), tally.sides
        roller = person(tally.user, people) if tally.user else "The enemies"
        lines += [
            "",
            f"{roller} · {count(total, f'd{sides}')} · **{_VERDICTS[tally.verdict]}**",
            f"Mean {tally.mean:.1f}, against {(sides + 1) / 2:g} expected",
            f"Ones: {tally.faces[1]} · {sides}s: {tally.faces[sides]} · "
            f"{total / sides:.1f} of each expected",
        ]
    foot = (
        f"A verdict takes {dicestats.ENOUGH} dice. Fair dice get an unusual one at about one table "
        f"in {1 / dicestats.FALSE_ALARMS:.0f}. Sealed and secret dice are left out. "
        "Where dice run from 0 to 5, a 0 is counted as the 6 it is rolled as."
    )
    lines += ["", foot] if lines else ["No public die has been rolled here yet."]
    return paged("🎲 **How this table's dice have fallen**", lines, request)
