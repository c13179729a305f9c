"""A view is the allow-list between a table and an audience. Cards and files get nothing else."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from bot.combat import card_keys, options
from bot.combat.abilities import choosing
from bot.combat.combatant import Combatant
from bot.combat.events import Record
from bot.combat.management import timer
from bot.combat.rules import conditions, cup, turns, uses
from bot.combat.table import Table
from bot.combat.threads import party as moving
from bot.combat.types import Auto, Behavior, Phase, Status
from bot.combat.views import prompt_views
from bot.rulesets import AnySheet
from bot.rulesets.protocol import Range
from bot.rulesets.sheet import Effect


class Viewer(NamedTuple):
    user: int | None = None
    gm: bool = False


PUBLIC = Viewer()


class SealedDie(NamedTuple):
    fingerprint: str
    chance: int
    checked: bool
    has_last_words: bool
    # The blow that felled them, and the name of its dealer while that one is in sight.
    damage: int = 0
    dealer: str = ""


class Vitals(NamedTuple):
    """Vitals are exact numbers. Anyone sees a character's, and only the GM an NPC's."""

    sheet: AnySheet
    hp: int
    max_hp: int
    cushion: int
    # Each limited ability's name, and what is left of it.
    uses: tuple[tuple[str, str], ...] = ()


class CombatantView(Struct, kw_only=True):
    id: str
    name: str
    owner: int | None
    status: Status
    health: str
    conditions: tuple[Effect, ...]
    vitals: Vitals | None
    hidden: bool
    range: Range | None
    behavior: Behavior | None
    courage: int
    auto: Auto
    die: SealedDie | None
    has_turn: bool
    # None is without limit.
    dodges: int | None
    full_defense: bool
    # The powers whose trigger has been met.
    ready: tuple[str, ...]
    portrait: str
    obstacle: bool = False
    player: int | None = None
    # The stand-in's name, if they have one.
    stand_in: str = ""
    ally: bool = False
    # Whether it has changed sides.
    turned: bool = False
    # The name of the character who plays it as their summons.
    leader: str = ""


class View(Struct, kw_only=True):
    ruleset: str
    options: dict[str, str]
    gms: list[int]
    people: dict[int, str]
    # None between fights, when `round` and `enemies` are the last fight's.
    phase: Phase | None
    round: int
    party: list[CombatantView]
    bench: list[CombatantView]
    enemies: list[CombatantView]
    prompts: list[prompt_views.AnyPromptView]
    difficulty: int | None
    deadlines: dict[int, float]
    # In seconds, or None if it is off.
    timer: int | None = None
    nudged: set[int] = set()
    # The key of the play card.
    play: str = ""
    # Between fights: whether anyone in the party has an ability of their own to use.
    can_use: bool = False
    # Whether a lobby offers to bring the party. That depends on other tables, so a service sets it.
    can_bring: bool = False
    can_send_back: bool = False
    allies: list[CombatantView] = []

    @property
    def npcs(self) -> list[CombatantView]:
        return self.enemies + self.allies

    @property
    def bare_cups(self) -> list[prompt_views.UnderBareCupView]:
        return [it for it in self.prompts if isinstance(it, prompt_views.UnderBareCupView)]

    def __getitem__(self, combatant_id: str) -> CombatantView:
        for combatant in chain(self.party, self.bench, self.enemies, self.allies):
            if combatant.id == combatant_id:
                return combatant
        raise KeyError(combatant_id)


def viewer(table: Table, user: int) -> Viewer:
    return Viewer(user, user in table.gms)


def view(table: Table, audience: Viewer = PUBLIC, *, whole_bench: bool = True) -> View:
    """Return the table with all left out that `audience` may not see.

    Without `whole_bench`, it has only those of the bench whom a channel's cards show.
    """
    fight, party = table.fight or table.last_fight, table.party
    seated = {pc.id for pc in party}
    npcs = [e for e in (fight.npcs if fight else []) if audience.gm or not e.hidden]
    settings, prompted = table.settings, {prompt.who for prompt in table.prompts}
    bench = [pc for pc in table.characters if pc.id not in seated]
    if not whole_bench:
        bench = [pc for pc in bench if pc.cup or pc.id in prompted]
    return View(
        ruleset=table.ruleset,
        options={name: settings[name] for name in options.choices(table.ruleset)}
        | {"timer": options.write_timer(table.timer)},
        gms=[*dict.fromkeys(table.gms_present + table.gms)],
        people=dict(table.people),
        phase=table.fight.phase if table.fight else None,
        round=fight.round if fight else 0,
        party=[combatant_view(table, pc, audience) for pc in party],
        bench=[combatant_view(table, pc, audience) for pc in bench],
        enemies=[combatant_view(table, npc, audience) for npc in npcs if not npc.ally],
        allies=[combatant_view(table, npc, audience) for npc in npcs if npc.ally],
        prompts=prompt_views.open_prompts(table),
        difficulty=table.difficulty if audience.gm or not table.difficulty_secret else None,
        deadlines=timer.deadlines(table),
        timer=table.timer,
        nudged=timer.nudged(table),
        play=card_keys.of_play(table, in_any_order=turns.in_any_order(table)),
        can_use=not table.fight and any(choosing.can_use_own(table, pc) for pc in party),
        can_send_back=moving.can_send_back(table),
    )


def combatant_view(table: Table, c: Combatant, audience: Viewer = PUBLIC) -> CombatantView:
    is_character = not c.is_npc
    exact, can_dodge = audience.gm or is_character, is_character and table.has_free_dodge(c)
    held = c.conditions
    if held and not exact:
        held = tuple(conditions.public(c, effect) for effect in held)
    die, leader = None, table.leader(c)
    if c.cup:
        dealer = table.get(c.cup.dealer)
        die = SealedDie(
            c.cup.fingerprint,
            cup.survival_chance(c.hp, c.cup.bonus),
            c.cup.checked,
            bool(c.cup.last_words),
            c.cup.damage,
            dealer.name if dealer and not dealer.hidden else "",
        )
    return CombatantView(
        id=c.id,
        name=c.name,
        owner=c.owner,
        player=table.player_of(c),
        ally=c.ally,
        turned=c.turned,
        leader=leader.name if leader else "",
        stand_in=table.people.get(c.stand_in, "a stand-in") if c.stand_in else "",
        status=c.status,
        health=c.health,
        conditions=held,
        vitals=_vitals(c) if exact else None,
        hidden=c.hidden,
        range=c.range,
        behavior=c.behavior,
        courage=c.courage,
        auto=c.auto,
        die=die,
        has_turn=table.fight is not None and c.id in table.fight.turn and c.can_act,
        dodges=None if can_dodge and table.dodges_without_limit(c) else int(can_dodge),
        full_defense=c.full_defense,
        portrait=c.portrait,
        obstacle=c.sheet.obstacle,
        ready=tuple(dict.fromkeys(c.ready_now + c.ready_next)),
    )


def _vitals(c: Combatant) -> Vitals:
    left = tuple((it.name, uses.left_briefly(c, it)) for it in c.sheet.all_abilities if it.limited)
    return Vitals(c.sheet, c.hp, c.sheet.max_hp, c.cushion, left)


def readable(records: Iterable[Record], audience: Viewer = PUBLIC) -> list[Record]:
    """Return the records that `audience` may see."""
    return [
        record
        for record in records
        if not record.secret
        or audience.gm
        or (record.user is not None and record.user == audience.user)
    ]
