"""A combatant is a character or an NPC. Its fields are stored as JSON, and so are released."""

from msgspec import Struct

from bot.combat.lifetimes import PerFight, PerGmTurn, PerRound, PerScene
from bot.combat.types import Allegiance, Auto, Behavior, OwnWords, Status, Who
from bot.rulesets import AnySheet
from bot.rulesets.catalog import Entry
from bot.rulesets.protocol import Range
from bot.rulesets.sheet import Effect, Trait, Weapon, in_force

_HEALTH = ("unhurt", "hurt", "badly hurt")
_PROGRESS = ("an obstacle", "giving way", "nearly overcome")


class Cup(Struct, omit_defaults=True):
    """A cup holds a sealed die. Only the holder of the key can open `sealed`."""

    sealed: str
    fingerprint: str
    # The Level that less_deadly added, as things stood at the fall.
    bonus: int = 0
    # Checked under `vitals: gm`, and waiting for Announce.
    checked: bool = False
    # Shown only if the die says that they are dead.
    last_words: OwnWords = ""
    # The HP that the fall cost, and the id of whoever dealt it, if anyone did.
    damage: int = 0
    dealer: str = ""


class Combatant(Struct, kw_only=True, omit_defaults=True):
    # Random, so that no gap in a sequence betrays a hidden enemy.
    id: str
    name: str
    sheet: AnySheet
    hp: int
    # An NPC has none.
    owner: int | None = None
    # Who plays them while their owner is absent.
    stand_in: int | None = None
    status: Status = "standing"
    # Every effect that they hold, Conditions and others.
    conditions: tuple[Effect, ...] = ()
    cup: Cup | None = None

    # Wounds beyond what an edit to a low maximum left room for. They return when it rises.
    spare_wounds: int = 0
    # The parts that new stat lines left out, for "Keep the rest".
    dropped: tuple[str, ...] = ()
    # The parts that each of the latest edits replaced or removed, for "Put back".
    replaced: tuple[tuple[str, ...], ...] = ()

    # The id of a stored picture.
    portrait: str = ""

    seated: bool = True
    auto: Auto = Auto()

    hidden: bool = False
    # What a hidden enemy is called, with a number if need be, once it is first seen.
    kind: str = ""
    range: Range | None = None

    # Whether this NPC is on the party's side, and whether it came into the fight on the other.
    ally: bool = False
    turned: bool = False
    # The id of whoever summoned this NPC.
    summoner: str = ""
    # Whether this summons came from a bestiary, and not from the built-in enemies.
    from_bestiary: bool = False
    # What each ability summons from a bestiary, by `names.key` of the ability's name.
    creatures: dict[str, Entry] = {}

    # By `names.key` of an ability's name, so that no edit brings a use back.
    spent: dict[str, int] = {}
    spent_this_scene: PerScene[dict[str, int]] = {}
    # How many more of their turns have to end.
    recharging: PerScene[dict[str, int]] = {}
    used_free: PerRound[tuple[str, ...]] = ()
    # The powers whose trigger has been met: those for their next turn, and for the one under way.
    ready_next: PerScene[tuple[str, ...]] = ()
    ready_now: PerScene[tuple[str, ...]] = ()

    # Situational traits that are picked for them on each new card, by the roll's use.
    kept_traits: PerScene[dict[str, tuple[Trait, ...]]] = {}

    soaked: PerScene[int] = 0
    courage: PerScene[int] = 0
    behavior: PerScene[Behavior | None] = None
    behavior_ticking: PerScene[bool] = False

    dealt: PerFight[int] = 0
    taken: PerFight[int] = 0
    healed: PerFight[int] = 0
    fell: PerFight[bool] = False
    # For the recap's chart: HP as each of the latest rounds began, and the rounds of their falls.
    hp_by_round: PerFight[tuple[int, ...]] = ()
    fell_in: PerFight[tuple[int, ...]] = ()
    # The id of whoever they last attacked.
    last_target: PerFight[str] = ""

    attacks_made: PerRound[int] = 0
    acted: PerRound[bool] = False
    turn_done: PerRound[bool] = False
    dodged: PerRound[bool] = False
    full_defense: PerGmTurn[bool] = False

    @property
    def who(self) -> Who:
        return Who(self.name, self.owner, self.ally)

    @property
    def player(self) -> int | None:
        """Return who plays them: whoever is asked, pinged and timed for them, and rolls."""
        return self.stand_in or self.owner

    @property
    def is_npc(self) -> bool:
        """Return whether this is an enemy or an ally: it has an enemy's sheet, which is secret."""
        return self.owner is None

    @property
    def is_enemy(self) -> bool:
        """Return whether they are on the side against the party."""
        return self.owner is None and not self.ally

    @property
    def side(self) -> Allegiance:
        return "enemies" if self.is_enemy else "party"

    @property
    def other_side(self) -> Allegiance:
        return "party" if self.is_enemy else "enemies"

    @property
    def standing(self) -> bool:
        return self.status == "standing"

    @property
    def gave_up(self) -> bool:
        return self.status in ("surrendered", "fled")

    @property
    def health(self) -> str:
        """Return the words that players are told in place of an enemy's HP."""
        if not self.standing:
            return "overcome" if self.sheet.obstacle and self.hp <= 0 else self.status
        return (_PROGRESS if self.sheet.obstacle else _HEALTH)[self.hurt]

    @property
    def hurt(self) -> int:
        """Return how hurt they look: 0 at full HP, 1 above half, and 2 at half or less."""
        if self.hp >= self.sheet.max_hp:
            return 0
        return 1 if 2 * self.hp > self.sheet.max_hp else 2

    @property
    def cushion(self) -> int:
        return max(self.sheet.cushion - self.soaked, 0)

    @property
    def attacks_left(self) -> int:
        if self.acted or self.sheet.obstacle or self.held_by:
            return 0
        return max(self.sheet.attacks_in_action - self.attacks_made, 0)

    @property
    def held_by(self) -> Effect | None:
        """Return the effect that stops them acting, if any."""
        for effect in in_force(self.sheet, self.conditions):
            if effect.cant_act:
                return effect
        return None

    @property
    def next_weapon(self) -> Weapon:
        """Return the weapon for their next attack. Two weapons in hand take turns."""
        in_hand = self.sheet.in_hand
        return in_hand[self.attacks_made % len(in_hand)]

    @property
    def untouched(self) -> bool:
        """Return whether they have spent none of this round's action."""
        return not self.acted and not self.attacks_made

    @property
    def can_act(self) -> bool:
        return self.standing and self.attacks_left > 0 and self.behavior not in ("flight", "freeze")

    @property
    def composed(self) -> bool:
        """Return whether they are fit for Full Defense, a check of vitals or an ability."""
        return self.behavior in (None, "fawn") and not self.held_by
