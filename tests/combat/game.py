"""A table to test the resolver on, stored and loaded around every action as it is in play."""

import itertools

import msgspec
import pytest

from bot.combat import actions as a
from bot.combat import prompts
from bot.combat.context import ActionContext, World
from bot.combat.events import Noted, Step
from bot.combat.resolver import resolve
from bot.combat.table import Table
from bot.combat.types import NOBODY, Caller
from bot.combat.views.table_view import PUBLIC, readable, view, viewer
from bot.refusal import Refusal
from tests.dice import Script

GM, ANN, BOB, CAT, STRANGER = 1, 2, 3, 4, 9
MANAGER = Caller(8, manager=True)
PLAYERS = {"Ann": ANN, "Bob": BOB, "Cat": CAT}

# FROTH: a hero rolls d20 + 1 against a foe's 11, and a foe the same against a hero's 11.
HERO = {"froth": "Level 1; long sword", "dt": "HP 11; MWP 6, DGE 6, WLP 6; long sword"}
FOE = {"froth": "Level 1; HP 30; short sword", "dt": "HP 30; damage 3"}
# The d20 that makes any of those rolls a stalemate, in which nothing happens.
EVEN = 10
# The face on which a Double Trouble die shows 0.
ZERO = 6


class Sealer:
    """Keeps the dice to itself, so that a table holds nothing they could be read from."""

    def __init__(self):
        self.dice = {}

    def seal(self, die):
        sealed = f"sealed-{len(self.dice)}"
        self.dice[sealed] = die
        return sealed, f"fingerprint-{len(self.dice)}"

    def open(self, sealed):
        return (self.dice[sealed], f"{self.dice[sealed]}:salt") if sealed in self.dice else None


def decode(stored):
    return msgspec.json.decode(stored, type=Table)


class Game:
    """`game["Ann"]` is a combatant. Faces given to an action are exactly the dice it must roll."""

    def __init__(self, ruleset="froth", *, gm=GM, **options):
        self.stored = msgspec.json.encode(Table(ruleset=ruleset))
        self.steps = []
        self.snapshots = {}
        self.dice, self.sealer, self.now = Script(), Sealer(), 0
        self.bestiary, self.elsewhere = [], []
        self._ids = (f"id{n}" for n in itertools.count())
        if gm:
            self.do(gm, a.Claim())
        if options:
            self.set(**options)

    @property
    def table(self):
        return decode(self.stored)

    def __getitem__(self, name):
        table = self.table
        (found,) = [c for c in table.characters + table.npcs if c.name == name]
        return found

    def context(self, user):
        table, last_step = self.table, None
        if table.undo:
            step, before = self.snapshots[table.undo[-1]]
            last_step = step, decode(before)
        new_id = self._ids.__next__
        world = World(
            self.dice, self.sealer, new_id, self.now, self.bestiary, self.elsewhere, last_step
        )
        return ActionContext(table, user if isinstance(user, Caller) else Caller(user), world)

    def resolve(self, user, action):
        start = self.context(user)
        self.last = ctx = resolve(start.table, action, start.caller, start.world)
        self.commit(ctx)
        return ctx

    def commit(self, ctx):
        """A step in which nothing happened is not stored, unless it has moved a clock."""
        if not ctx.records and ctx.table.due != self.table.due:
            self.stored = msgspec.json.encode(ctx.table)
        if ctx.records:
            step = Step(ctx.table.revision, ctx.records)
            self.steps.append(msgspec.json.decode(msgspec.json.encode(step), type=Step))
            self.snapshots[step.revision] = self.steps[-1], self.stored
            self.stored = msgspec.json.encode(ctx.table)

    def do(self, user, action, *faces):
        self.dice.add(*faces)
        self.resolve(user, action)
        self.dice.assert_spent()
        return self

    def refuses(self, user, action, saying=None):
        with pytest.raises(Refusal, match=saying) as caught:
            self.resolve(user, action)
        return caught.value

    # What happened, and what waits.

    def told(self, kind):
        """The last action's public events of one kind."""
        return [e.event for e in readable(self.last.records) if isinstance(e.event, kind)]

    def one(self, kind):
        (event,) = self.told(kind)
        return event

    def notes(self):
        return [(note.who.name, note.note) for note in self.told(Noted)]

    def view(self, user=None):
        return view(self.table, viewer(self.table, user) if user else PUBLIC)

    def ask(self, kind):
        (found,) = [ask for ask in self.view().prompts if isinstance(ask, kind)]
        return found

    def prompt(self, kind, name=None):
        return self.table.prompt(kind, self[name] if name else None)

    def conditions(self, name):
        return {condition.name: condition.severity for condition in self[name].conditions}

    @property
    def up(self):
        """Who is being asked to take a turn."""
        table = self.table
        if table.prompt(prompts.GmTurn):
            return ["GM"]
        return [table[p.who].name for p in table.prompts if isinstance(p, prompts.Turn)]

    @property
    def round(self):
        return self.table.fight.round

    # Common moves.

    def set(self, **options):
        return self.do(GM, a.SetOptions(options=options))

    def seat(self, name, stats=None, user=None):
        stats = stats or HERO[self.table.ruleset]
        return self.do(user or PLAYERS[name], a.CreateCharacter(name=name, stats=stats))

    def add(self, name, stats=None, **how):
        return self.do(GM, a.AddEnemy(name=name, stats=stats or FOE[self.table.ruleset], **how))

    def next(self, *faces):
        return self.do(GM, a.Next(), *faces)

    def attack(self, name, *faces, **how):
        return self.do(self[name].owner, a.Attack(actor=name, **how), *faces)

    def all_attack(self, *faces):
        return self.press(prompts.GmTurn, None, a.AllAttack(), *faces)

    def threaten(self, name, *faces, by="Orc", **how):
        return self.do(GM, a.Attack(actor=by, target=name, **how), *faces)

    def hp(self, name, amount, *faces, **how):
        return self.do(GM, a.ChangeHp(target=name, amount=amount, **how), *faces)

    def fell(self, name, *, die, to=0):
        return self.hp(name, to - self[name].hp, die)

    def afflict(self, name, condition, severity="mild", **how):
        return self.do(GM, a.AddCondition(target=name, name=condition, severity=severity, **how))

    def press(self, kind, name, action, *faces, by=None):
        """Click a button on a prompt: by default, as the player whom it asks."""
        action = msgspec.structs.replace(action, prompt=self.prompt(kind, name).id)
        return self.do(by or (self[name].owner if name else GM), action, *faces)

    def dodge(self, name, *faces, **how):
        return self.press(prompts.DodgeChoice, name, a.Dodge(**how), *faces)

    def take(self, name, *faces):
        return self.press(prompts.DodgeChoice, name, a.DontDodge(), *faces)

    def wound(self, name, take, *faces):
        return self.press(prompts.Wound, name, a.AnswerWound(take=take), *faces)

    def call(self, name, difficulty=12, **how):
        return self.do(GM, a.Check(instinct=True, difficulty=difficulty, target=name, **how))

    def roll(self, name, *faces):
        return self.press(prompts.CalledCheck, name, a.AnswerCall(), *faces)

    def scare(self, name, behavior):
        """Fail a FROTH Instinct Check, and leave the behavior without the Condition."""
        self.call(name).roll(name, 2)
        self.press(prompts.BehaviorChoice, name, a.Behave(behavior=behavior))
        return self.do(GM, a.RemoveCondition(target=name, name="Troubled"))

    def undo(self):
        return self.do(GM, a.Undo(revision=self.table.undo[-1]))

    def wait(self, seconds, *faces):
        """Let time pass, with a tick at each moment that a clock falls due."""
        until = self.now + seconds
        self.dice.add(*faces)
        while (due := self.table.due) is not None and due <= until:
            self.now = max(self.now, due)
            assert self.resolve(NOBODY, a.Tick()).records, "a due clock would tick for ever"
        self.now = until
        self.dice.assert_spent()
        return self


def party(ruleset="froth", *, hero=None, names=("Ann", "Bob"), **options):
    """Seated characters, and no fight. `hero` is the first one's stat line."""
    game = Game(ruleset, **options)
    for name in names:
        game.seat(name, hero if name == names[0] else None)
    return game


def fight(ruleset="froth", *, first="players", foe=None, count=1, **setup):
    """Ann and Bob against an Orc, in the first turn."""
    game = party(ruleset, **setup).do(GM, a.Start(first=first))
    return game.add("Orc", foe, count=count).do(GM, a.Begin())


def ambush(ruleset="froth", **setup):
    """The same, in the GM's turn."""
    return fight(ruleset, first="enemies", **setup)


def essence(table):
    """The game itself: a table without what undo leaves alone, or its prompts' ids."""
    state = msgspec.to_builtins(table)
    for field in ("revision", "gms", "people", "secretive", "clocks", "undo"):
        state.pop(field, None)
    for prompt in state.get("prompts", ()):
        del prompt["id"]
    return state
