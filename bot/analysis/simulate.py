"""Playing an encounter out many times, through the real resolver, by a simple policy."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import median_low
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bot.combat import actions
from bot.combat.context import ActionContext, World
from bot.combat.management import enemies
from bot.combat.prompts import GmTurn, Turn
from bot.combat.resolver import resolve
from bot.combat.rules import turns
from bot.combat.table import Combatant, Fight, Table
from bot.combat.types import Auto, Caller
from bot.dice import RandomDice
from bot.refusal import Refusal

POLICY = (
    "Enemies spread their attacks over the party. Each character attacks the first enemy "
    "standing with the weapon in hand, dodges the most dangerous attack, always counters, and "
    "takes a Condition only to avoid falling. Nobody heals, flees or uses Full Defense."
)
MOST_ROUNDS = 50
_GM = Caller(1)


class Report(NamedTuple):
    """Counts out of `fights`."""

    fights: int
    wins: int
    wipes: int
    with_a_death: int
    # The tenth, middle and ninetieth hundredth.
    rounds: tuple[int, int, int]
    # Each character's name, falls and deaths.
    risks: list[tuple[str, int, int]]


class _Unsealed:
    """These dice are nobody's secret."""

    def seal(self, die: int) -> tuple[str, str]:
        return str(die), ""

    def open(self, sealed: str) -> tuple[int, str]:
        return int(sealed), ""


def encounter(ctx: ActionContext, listed: str = "") -> Table:
    """A fresh table with whoever is standing, as they are. No sealed die comes along."""
    table = ctx.table
    party = [_fresh(pc) for pc in table.party if pc.standing]
    foes = [] if listed else [_fresh(enemy) for enemy in table.enemies if enemy.standing]
    first = table.fight.first if table.fight else "enemies"
    staged = Table(
        ruleset=table.ruleset,
        options=table.options | {"vitals": "public", "turn_order": "seats"},
        characters=party,
        fight=Fight(ruleset=table.ruleset, since=0, first=first, enemies=foes),
        gms=[_GM.user],
    )
    if listed:
        enemies.add_listed(ActionContext(staged, _GM, ctx.world), listed)
    if not party:
        raise Refusal("No character is seated and standing. Players take a seat with /join.")
    if not staged.enemies:
        raise Refusal("There is no enemy to test. Give a list, like enemies: 3 goblins, ork.")
    return staged


def _fresh(c: Combatant) -> Combatant:
    auto = Auto(dodge="always", counter="always")
    return replace(c, hidden=False, behavior=None, fell=False, full_defense=False, auto=auto)


def simulate(
    staged: Table, fights: int, seed: int, in_time: Callable[[], bool] = lambda: True
) -> Report:
    """Play `fights` fights, or as many as there is time for."""
    ids = map(str, itertools.count())
    world = World(RandomDice(random.Random(seed)), _Unsealed(), lambda: next(ids))
    saved, decoder = msgspec.json.encode(staged), msgspec.json.Decoder(Table)
    rounds: list[int] = []
    wins = wipes = with_a_death = 0
    falls: Counter[str] = Counter()
    deaths: Counter[str] = Counter()
    while len(rounds) < fights and (not rounds or in_time()):
        table = decoder.decode(saved)
        rounds.append(_play(table, world))
        wins += not table.foes
        wipes += not any(pc.standing for pc in table.party)
        dead = [pc.id for pc in table.party if pc.status == "dead"]
        with_a_death += bool(dead)
        deaths.update(dead)
        falls.update(pc.id for pc in table.party if pc.fell)
    risks = [(pc.name, falls[pc.id], deaths[pc.id]) for pc in staged.party]
    return Report(len(rounds), wins, wipes, with_a_death, _spread(rounds), risks)


def _play(table: Table, world: World) -> int:
    """Fight until one side is down, lift every cup, and return the number of rounds."""
    fight = resolve(table, actions.Begin(), _GM, world).fight()
    while turns.running(table) and fight.round <= MOST_ROUNDS:
        action: actions.Action
        if table.questions():
            action = actions.GiveDefaults()
        elif turn := table.prompt(Turn):
            action = actions.Attack(prompt=turn.id, target=table.foes[0].id)
        elif gm_turn := table.prompt(GmTurn):
            action = actions.AllAttack(prompt=gm_turn.id)
        resolve(table, action, _GM, world)
    if table.questions():
        resolve(table, actions.GiveDefaults(), _GM, world)
    for pc in table.party:
        if pc.cup:
            resolve(table, actions.CheckVitals(target=pc.id), _GM, world)
    return min(fight.round, MOST_ROUNDS)


def _spread(rounds: Sequence[int]) -> tuple[int, int, int]:
    ordered = sorted(rounds)
    return ordered[len(ordered) // 10], median_low(ordered), ordered[len(ordered) * 9 // 10]


def margin(count: int, fights: int) -> float:
    """How far the true chance may be from count / fights: the far end of Wilson's 95% interval."""
    z, seen = 1.96, count / fights
    centre = (seen + z * z / (2 * fights)) / (1 + z * z / fights)
    half = z * sqrt(seen * (1 - seen) / fights + z * z / (4 * fights**2)) / (1 + z * z / fights)
    return half + abs(centre - seen)
