"""A simulation plays an encounter out many times, through the real resolver, by a simple policy."""

import itertools
import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from math import sqrt
from statistics import median_low
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bot.combat import actions, sheet_lookup
from bot.combat.abilities import enemy_turn, tactics
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext, World
from bot.combat.management import creatures, enemies
from bot.combat.prompts import GmTurn, PowerOffer, Turn
from bot.combat.resolver import resolve
from bot.combat.rules import turns
from bot.combat.table import Fight, Table
from bot.combat.types import Auto, Caller
from bot.dice import RandomDice
from bot.refusal import Refusal

POLICY = (
    "Enemies spread their attacks over the party and its allies, and allies attack the most hurt. "
    "Each character attacks the first enemy standing, dodges the most dangerous attack, always "
    "counters, and takes a Condition only to "
    f"avoid falling. {tactics.POLICY} Spells are cast safely, and never one whose result is the "
    "GM's to say. Nobody flees, Assists or uses Full Defense."
)
# Few enough that the largest fight overruns its time limit by well under a second.
_STEPS_A_CHECK = 50
MOST_ROUNDS = 50
_GM = Caller(1)


class Entrant(NamedTuple):
    """An entrant is a character, or a `number` of like enemies, as each simulated fight starts."""

    name: str
    hp: int
    max_hp: int
    number: int = 1


class Report(NamedTuple):
    """A report counts how many of the `fights` ended in each way."""

    fights: int
    wins: int
    wipes: int
    with_a_death: int
    # The 10th, 50th and 90th percentiles of a fight's length.
    rounds: tuple[int, int, int]
    # Each character's name, falls and deaths.
    risks: list[tuple[str, int, int]]
    party: tuple[Entrant, ...] = ()
    enemies: tuple[Entrant, ...] = ()
    allies: tuple[Entrant, ...] = ()

    @property
    def riskiest_first(self) -> list[tuple[str, int, int]]:
        return sorted(self.risks, key=lambda risk: (-risk[2], -risk[1]))


class _Unsealed:
    """This sealer leaves dice in the open, since a simulation's dice are no secret."""

    def seal(self, die: int) -> tuple[str, str]:
        return str(die), ""

    def open(self, sealed: str) -> tuple[int, str]:
        return int(sealed), ""


def encounter(ctx: ActionContext, listed: str = "") -> Table:
    """Return a fresh table with whoever is standing, as they are, and with no sealed die."""
    table = ctx.table
    party = [_fresh(pc) for pc in table.party if pc.standing]
    npcs = [_fresh(npc) for npc in table.npcs if npc.standing and (npc.ally or not listed)]
    first = table.fight.first if table.fight else "enemies"
    staged = Table(
        ruleset=table.ruleset,
        options=table.options | {"vitals": "public", "turn_order": "seats", "enemy_turn": "gm"},
        characters=party,
        fight=Fight(ruleset=table.ruleset, since=0, first=first, npcs=npcs),
        gms=[_GM.user],
    )
    if listed:
        staging, before = ActionContext(staged, _GM, ctx.world), creatures.sheets(staged)
        enemies.add_listed(staging, listed)
        creatures.look_up(staging, before)
        for enemy in staged.enemies:
            enemy.hidden = False
    if not party:
        raise Refusal("No character is seated and standing. Players take a seat with /join.")
    if not staged.enemies:
        raise Refusal("There is no enemy to test. Give a list, like enemies: 3 goblins, ork.")
    if objection := enemy_turn.too_many_attacks(staged):
        raise Refusal(objection)
    return staged


def _fresh(c: Combatant) -> Combatant:
    auto = Auto(dodge="always", counter="always")
    return replace(c, hidden=False, behavior=None, fell=False, full_defense=False, auto=auto)


def simulate(
    staged: Table, fights: int, seed: int, in_time: Callable[[], bool] = lambda: True
) -> Report:
    """Play `fights` fights, or as many as there is time to finish, which may be none."""
    ids = map(str, itertools.count())
    world = World(RandomDice(random.Random(seed)), _Unsealed(), lambda: next(ids))
    saved, decoder = msgspec.json.encode(staged), msgspec.json.Decoder(Table)
    rounds: list[int] = []
    wins = wipes = with_a_death = 0
    falls: Counter[str] = Counter()
    deaths: Counter[str] = Counter()
    while len(rounds) < fights and (not rounds or in_time()):
        table = decoder.decode(saved)
        if (length := _play(table, world, in_time)) is None:
            break
        rounds.append(length)
        wins += not table.foes
        wipes += not any(pc.standing for pc in table.party)
        dead = [pc.id for pc in table.party if pc.status == "dead"]
        with_a_death += bool(dead)
        deaths.update(dead)
        falls.update(pc.id for pc in table.party if pc.fell)
    risks = [(pc.name, falls[pc.id], deaths[pc.id]) for pc in staged.party]
    party = tuple(Entrant(pc.name, pc.hp, pc.sheet.max_hp) for pc in staged.party)
    sides = _grouped(staged.enemies), _grouped(staged.allies)
    return Report(len(rounds), wins, wipes, with_a_death, _spread(rounds), risks, party, *sides)


def _grouped(foes: Sequence[Combatant]) -> tuple[Entrant, ...]:
    """Return the enemies as entrants, with those that differ only by number counted together."""
    alike: dict[tuple[str, object, int], list[Combatant]] = {}
    for foe in foes:
        kind = foe.kind or re.sub(r" \d+$", "", foe.name)
        alike.setdefault((kind, foe.sheet, foe.hp), []).append(foe)
    return tuple(
        Entrant(kind if more else one.name, hp, one.sheet.max_hp, 1 + len(more))
        for (kind, _, hp), (one, *more) in alike.items()
    )


def _play(table: Table, world: World, in_time: Callable[[], bool]) -> int | None:
    """Fight to the end and lift every cup. Return the rounds, or None if time ran out."""
    fight = resolve(table, actions.Begin(), _GM, world).fight()
    steps = count(1)
    while turns.running(table) and fight.round <= MOST_ROUNDS:
        if next(steps) % _STEPS_A_CHECK == 0 and not in_time():
            return None
        try:
            resolve(table, _next_action(table), _GM, world)
        except Refusal:
            # A refused choice, such as a pair of weapons with one spent, passes the turn.
            resolve(table, actions.Next(), _GM, world)
    if table.questions():
        resolve(table, actions.GiveDefaults(), _GM, world)
    for pc in table.party:
        if pc.cup:
            resolve(table, actions.CheckVitals(target=pc.id), _GM, world)
    return min(fight.round, MOST_ROUNDS)


def _next_action(table: Table) -> actions.Action:
    if table.questions():
        return actions.GiveDefaults()
    if offer := table.prompt(PowerOffer):
        if table[offer.who].composed:
            return actions.UseAbility(prompt=offer.id, actor=offer.who, ability=offer.power)
        return actions.DeclinePower(prompt=offer.id)
    if turn := table.prompt(Turn):
        return _turn(table, table[turn.who], turn.id)
    gm_turn = table.prompt(GmTurn)
    if gm_turn and table.yet_to_act():
        return actions.AllAttack(prompt=gm_turn.id)
    return actions.Next()


def _turn(table: Table, pc: Combatant, prompt: str) -> actions.Action:
    foe = (table.side_against(pc) or table.foes)[0]
    for free in (True, False):
        if plan := tactics.plan(table, pc, foe, free=free):
            safely = next(iter(table.rules.magic.ways)) if table.rules.magic else ""
            use = actions.UseAbility(
                prompt=prompt, ability=sheet_lookup.token(plan.ability), defile=safely
            )
            return replace(use, target=plan.targets[0].id if plan.targets else "", cure=plan.cure)
        if weapon := tactics.special_weapon(table, pc, free=free):
            return actions.Attack(prompt=prompt, target=foe.id, weapon=sheet_lookup.token(weapon))
    if pc.next_weapon.special:
        # It is spent, or no tactic would have passed it over.
        weapon = next((w for w in pc.sheet.weapons if not w.special), table.rules.unarmed)
        return actions.Attack(prompt=prompt, target=foe.id, weapon=sheet_lookup.token(weapon))
    return actions.Attack(prompt=prompt, target=foe.id)


def _spread(rounds: Sequence[int]) -> tuple[int, int, int]:
    ordered = sorted(rounds) or [0]
    return ordered[len(ordered) // 10], median_low(ordered), ordered[len(ordered) * 9 // 10]


def margin(times: int, fights: int) -> float:
    """Return how far the true chance may be from `times / fights`, by Wilson's 95% interval."""
    z, seen = 1.96, times / fights
    centre = (seen + z * z / (2 * fights)) / (1 + z * z / fights)
    half = z * sqrt(seen * (1 - seen) / fights + z * z / (4 * fights**2)) / (1 + z * z / fights)
    return half + abs(centre - seen)
