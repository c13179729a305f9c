"""A table holds a channel's whole state. Its fields are stored as JSON, and so are released."""

from itertools import chain
from typing import Any, TypeVar, assert_never

from msgspec import Struct, StructMeta, field

from bot.combat import options
from bot.combat.combatant import Combatant as Combatant
from bot.combat.combatant import Cup
from bot.combat.lifetimes import PerRound, PerScene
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
    Grave,
    HiddenDie,
    Phase,
    Side,
    Thread,
)
from bot.rulesets import DEFAULT_RULESET, RULESETS, Rules
from bot.rulesets.death.outcomes import OutcomeTable

P = TypeVar("P", bound=Prompt)

ONLOOKERS = 30


class _TakesEnemies(StructMeta):
    """`Fight(enemies=...)` is released. bot/old_names.py can't wrap a struct's constructor."""

    def __call__(cls, **fields: Any) -> Any:
        if "enemies" in fields:
            fields["npcs"] = fields.pop("enemies")
        return super().__call__(**fields)


class Fight(Struct, metaclass=_TakesEnemies, kw_only=True, omit_defaults=True):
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
    # Enemies and allies alike, stored under the released name.
    npcs: list[Combatant] = field(default_factory=list, name="enemies")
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
    # In a thread, the revision here of each XP or rest that came from its lead, by the lead's.
    shares: dict[int, int] = {}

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
        return self.fight.npcs if self.fight else []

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
        """Return who plays a character or a character's summons.

        Playing a creature shows its weapons and abilities, so one from a bestiary is the owner's.
        """
        pc = self.leader(combatant) or combatant
        return pc.owner if combatant.from_bestiary else pc.player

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
            if (who is None or prompt.who == who.id) and isinstance(prompt, kind):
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
