"""A table holds a channel's whole state. Its fields are stored as JSON, and so are released."""

from itertools import chain
from typing import TypeVar, assert_never

from msgspec import Struct

from bot.combat import options
from bot.combat.lifetimes import PerFight, PerGmTurn, PerRound, PerScene
from bot.combat.prompts import (
    AnyPrompt,
    AnyQuestion,
    CalledCheck,
    DodgeChoice,
    FearRemains,
    GmTurn,
    Lobby,
    MishapCaught,
    OneSideDown,
    PowerOffer,
    Prompt,
    Question,
    StillDown,
    Survivor,
    Turn,
    UnderBareCup,
    UnderTheCup,
    answered_by,
)
from bot.combat.types import (
    Auto,
    Behavior,
    Grave,
    HiddenDie,
    OwnWords,
    Phase,
    Side,
    Status,
    Thread,
    Who,
)
from bot.rulesets import DEFAULT_RULESET, RULESETS, AnySheet, Rules
from bot.rulesets.catalog import Entry
from bot.rulesets.death.outcomes import OutcomeTable
from bot.rulesets.protocol import Range
from bot.rulesets.sheet import Effect, Trait, Weapon, in_force

P = TypeVar("P", bound=Prompt)

ONLOOKERS = 30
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
    # What their abilities summon from a bestiary, copied when their sheet was last written.
    creatures: tuple[Entry, ...] = ()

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


class Fight(Struct, kw_only=True, omit_defaults=True):
    ruleset: str
    # The table's revision when it opened: where its log starts.
    since: int
    first: Side = "enemies"
    phase: Phase = "lobby"
    round: int = 0
    # Whose turn is under way: one character in seat order, all of them in free order.
    turn: list[str] = []
    # Changes whenever the turn moves.
    moment: str = ""
    # Every NPC, allies too. The name is released.
    enemies: list[Combatant] = []
    # Whether the last round passed with no person doing anything.
    unattended: bool = False
    ended_by_players: bool = False


class Clock(Struct, omit_defaults=True):
    """A clock says when an awaited person is next nudged, or, once nudged, answered for."""

    due: float
    nudged: bool = False
    # Nudged about something that has no default answer, so nothing more falls due.
    stopped: bool = False


class Table(Struct, kw_only=True, omit_defaults=True):
    ruleset: str = DEFAULT_RULESET
    # Only those that differ from the default.
    options: dict[str, str] = {}
    # The options of the games that were played here before, by ruleset.
    other_options: dict[str, dict[str, str]] = {}
    timer: int | None = None
    # In seat order, the benched among them.
    characters: list[Combatant] = []
    fight: Fight | None = None
    last_fight: Fight | None = None
    prompts: list[AnyPrompt] = []
    # The scene's last Instinct Difficulty.
    difficulty: PerScene[int | None] = None
    difficulty_secret: PerScene[bool] = False
    # Players who let a deadline pass this round.
    silent: PerRound[list[int]] = []
    # Under a timer, those who have done something this round and whose turn is still to come.
    answered: PerRound[list[int]] = []
    # Whether any person has done something this round.
    attended: PerRound[bool] = False
    # The latest dead, oldest first.
    graves: list[Grave] = []
    # The rule that /cup seal last used here: its name, or the outcomes that were typed.
    death_rule: str | OutcomeTable = ""
    # In a thread, the settings that no longer follow its lead: options, "ruleset" and "timer".
    own_settings: list[str] = []
    # In a thread, the revisions at its lead and here of the last XP or rest that came from there.
    shared_step: tuple[int, int] = (0, 0)

    # Undo restores nothing from here on.
    revision: int = 0
    gms: list[int] = []
    # What people were called when they last acted.
    people: dict[int, str] = {}
    # Whether the table has ever held something for the GM's eyes alone.
    secretive: bool = False
    clocks: dict[int, Clock] = {}
    # The revisions that can be taken back, oldest first.
    undo: list[int] = []
    thread: Thread | None = None
    # The revision at which someone last claimed it while it had no GM.
    claimed_at: int = 0
    # Whether the last character to move left for one of its public threads.
    party_in_threads: bool = False

    @property
    def rules(self) -> Rules:
        return RULESETS[self.ruleset]

    @property
    def settings(self) -> dict[str, str]:
        """Return every option of the game being played, with its value."""
        return options.defaults(self.ruleset) | self.options

    @property
    def party(self) -> list[Combatant]:
        return [pc for pc in self.characters if pc.seated and self.plays(pc)]

    def plays(self, pc: Combatant) -> bool:
        """Return whether a character is seated and belongs to the game being played."""
        return pc.seated and pc.sheet.ruleset == self.ruleset

    @property
    def npcs(self) -> list[Combatant]:
        return self.fight.enemies if self.fight else []

    @property
    def enemies(self) -> list[Combatant]:
        return [npc for npc in self.npcs if not npc.ally]

    @property
    def foes(self) -> list[Combatant]:
        """Return the enemies that are standing and in plain sight."""
        return [e for e in self.npcs if e.standing and not (e.hidden or e.ally)]

    @property
    def allies(self) -> list[Combatant]:
        """Return the allies that are standing and in plain sight."""
        return [npc for npc in self.npcs if npc.ally and npc.standing and not npc.hidden]

    def leader(self, npc: Combatant) -> Combatant | None:
        """Return the seated character who summoned an ally. With none, it is the GM's."""
        pc = self.get(npc.summoner) if npc.ally and npc.summoner else None
        return pc if pc and not pc.is_npc and self.plays(pc) else None

    def led_by(self, pc: Combatant | None) -> list[Combatant]:
        """Return the NPCs whose turn is this character's, or with None, the GM's."""
        return [npc for npc in self.npcs if self.leader(npc) is pc]

    def player_of(self, combatant: Combatant) -> int | None:
        """Return who plays a character or a character's summons."""
        return (self.leader(combatant) or combatant).player

    def yet_to_act(self, pc: Combatant | None = None) -> list[Combatant]:
        """Return the NPCs in sight with an attack left in this character's turn, or the GM's.

        Allies come first. They have nothing to do if only obstacles are left.
        """
        allies = [it for it in self.allies if self.leader(it) is pc]
        allies = allies if allies and self.side_against(allies[0]) else []
        return [npc for npc in allies + ([] if pc else self.foes) if npc.attacks_left]

    def side_of(self, combatant: Combatant) -> list[Combatant]:
        """Return those standing and in sight on a combatant's side. An obstacle is on neither."""
        return self._fighting(self.foes if combatant.is_enemy else self.party + self.allies)

    def side_against(self, combatant: Combatant) -> list[Combatant]:
        return self._fighting(self.party + self.allies if combatant.is_enemy else self.foes)

    @staticmethod
    def _fighting(side: list[Combatant]) -> list[Combatant]:
        return [c for c in side if c.standing and not c.sheet.obstacle]

    @property
    def only_obstacles(self) -> bool:
        """Return whether the party faces obstacles and nothing else."""
        foes = self.foes
        return bool(foes) and all(foe.sheet.obstacle for foe in foes)

    @property
    def in_sight(self) -> list[Combatant]:
        """Return every combatant that players know of."""
        return self.characters + [e for e in self.npcs if not e.hidden]

    @property
    def named_here(self) -> list[Combatant]:
        """Return those in sight whose names are taken. A character of another game takes none."""
        return [c for c in self.in_sight if c.sheet.ruleset == self.ruleset]

    @property
    def cups(self) -> list[Cup]:
        return [c.cup for c in self.characters if c.cup]

    @property
    def bare_cups(self) -> list[UnderBareCup]:
        return [prompt for prompt in self.prompts if isinstance(prompt, UnderBareCup)]

    @property
    def sealed_dice(self) -> list[Cup | HiddenDie]:
        """Return the dice under every cup, whether a character's or a bare name's."""
        return [*self.cups, *(die for prompt in self.bare_cups for die in prompt.cup.dice)]

    @property
    def holds_secrets(self) -> bool:
        """Return whether a new GM would learn a secret. A series counts before its first save."""
        return self.secretive or bool(self.cups or self.bare_cups)

    @property
    def is_public_thread(self) -> bool:
        return self.thread is not None and self.thread.public

    @property
    def follows_gms(self) -> bool:
        return self.thread is not None and not (self.thread.independent or self.thread.own_gms)

    @property
    def gms_present(self) -> list[int]:
        """Return the GMs who may be pinged. In a private thread, a ping would add an outsider."""
        if self.thread and not self.thread.public:
            return [gm for gm in self.gms if self.thread.independent or gm in self.people]
        return self.gms

    def sets_own(self, setting: str) -> None:
        """Note that a thread no longer follows its lead in a setting."""
        if self.thread and setting not in self.own_settings:
            self.own_settings.append(setting)

    @property
    def due(self) -> float | None:
        return min((c.due for c in self.clocks.values() if not c.stopped), default=None)

    def get(self, combatant_id: str) -> Combatant | None:
        # The NPCs first, as the bench may be long.
        for combatant in chain(self.npcs, self.characters):
            if combatant.id == combatant_id:
                return combatant
        return None

    def __getitem__(self, combatant_id: str) -> Combatant:
        if combatant := self.get(combatant_id):
            return combatant
        raise KeyError(combatant_id)

    def prompt(self, kind: type[P], who: Combatant | None = None) -> P | None:
        for prompt in self.prompts:
            if isinstance(prompt, kind) and (who is None or prompt.who == who.id):
                return prompt
        return None

    def questions(self) -> list[AnyQuestion]:
        """Return each character's most urgent question, other than their turn."""
        first: dict[str, AnyQuestion] = {}
        for prompt in self.prompts:
            if isinstance(prompt, Question) and not isinstance(prompt, Turn):
                ahead = first.get(prompt.who)
                if ahead is None or prompt.urgency > ahead.urgency:
                    first[prompt.who] = prompt
        return list(first.values())

    @property
    def attacks_waiting(self) -> int:
        """Return how many of the enemies' attacks wait for a dodge or for a roll to resist."""
        dodges = (len(p.attacks) for p in self.prompts if isinstance(p, DodgeChoice))
        return sum(dodges) + sum(isinstance(p, CalledCheck) for p in self.prompts)

    def question(self, who: Combatant) -> AnyQuestion | None:
        return next((q for q in self.questions() if q.who == who.id), None)

    def awaited(self, prompt: AnyPrompt) -> list[int]:
        """Return the users whose answer to a prompt the game waits for, which may be nobody."""
        gms = self.gms_present
        if isinstance(prompt, Question):
            player = self[prompt.who].player
            return gms if answered_by(prompt) == "the GM" else [player] if player else []
        match prompt:
            case GmTurn():
                busy = self.yet_to_act() or not self.questions()
                return gms if busy else []
            case UnderTheCup():
                return gms if (cup := self[prompt.who].cup) and cup.checked else []
            case OneSideDown() | MishapCaught():
                return gms
            case Lobby() | FearRemains() | Survivor() | PowerOffer() | UnderBareCup() | StillDown():
                return []
        assert_never(prompt)

    def switch_game(self, ruleset: str) -> None:
        """Change the ruleset. Each game's options are set aside until it is played again."""
        leaving = {
            name: self.options.pop(name) for name in self.rules.options if name in self.options
        }
        self.other_options |= {self.ruleset: leaving} if leaving else {}
        self.ruleset = ruleset
        allowed = options.choices(ruleset)
        self.options = {
            n: value for n, value in self.options.items() if value in allowed.get(n, ())
        }
        self.options |= self.other_options.pop(ruleset, {})

    def meet(self, user: int, name: str) -> None:
        """Remember a person's name. Of the onlookers, only the latest few are remembered."""
        if not name or self.people.get(user) == name:
            return
        taking_part = {*self.gms, *(it for c in self.characters for it in (c.owner, c.player))}
        taking_part |= {prompt.cup.who.user for prompt in self.bare_cups}
        for onlooker in [other for other in self.people if other not in taking_part][:-ONLOOKERS]:
            del self.people[onlooker]
        self.people[user] = name

    @property
    def enemies_act_alone(self) -> bool:
        return self.options.get("enemy_turn") == "auto"

    def dodges_without_limit(self, pc: Combatant) -> bool:
        return pc.full_defense or self.options.get("free_dodges") == "unlimited"

    def has_free_dodge(self, pc: Combatant) -> bool:
        one_left = not pc.dodged or self.dodges_without_limit(pc)
        return pc.standing and pc.behavior != "freeze" and one_left

    def can_defend(self, pc: Combatant) -> bool:
        return pc.standing and pc.composed and (pc.untouched or pc.full_defense)
