"""Random play, legal and not, by everyone. DEATHCUP_GAMES sets how many games each ruleset gets."""

import os
import random
from collections import Counter

import hypothesis
import msgspec
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)

from bot.analysis.forecast import forecast
from bot.combat import actions as a
from bot.combat import events as e
from bot.combat import prompts
from bot.combat.acting import Elsewhere
from bot.combat.resolver import RULES
from bot.combat.rules import turns
from bot.combat.types import NOBODY
from bot.combat.views import prompt_views
from bot.combat.views.table_view import readable
from bot.names import key
from bot.queries import AskOdds
from bot.refusal import Refusal, Unclear
from bot.request import RawRequest
from bot.rulesets import RULESETS
from tests.combat import moves
from tests.combat.game import ANN, BOB, GM, Game, essence

GAMES = int(os.environ.get("DEATHCUP_GAMES", "30"))
SEEDS = st.integers(0, 2**32)


def stem(name):
    return "arrow" if key(name).endswith("bow") else key(name).removesuffix("s")


def counts(table):
    """What each character has of each thing, read from the stored sheets and not by the rule."""
    found = Counter()
    for pc in table.characters:
        for item in pc.sheet.items:
            found[pc.who, stem(item.name)] += item.count
        for it in pc.sheet.all_abilities:
            found[pc.who, stem(it.name)] += max(it.uses - pc.spent.get(key(it.name), 0), 0)
    return found


class Swingy:
    """Dice that favor their extremes, where the rarer rules are."""

    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 0

    def roll(self, sides):
        self.count += 1
        return self.random.choice([1, sides, *self.random.choices(range(1, sides + 1), k=4)])

    def add(self):
        pass

    assert_spent = add


class Play(RuleBasedStateMachine):
    """Each rule draws one seed and makes a few moves from it, which keeps long games cheap."""

    def __init__(self, ruleset, reached):
        super().__init__()
        self.game, self.reached = Game(ruleset), reached
        self.plays = 0

    @initialize(seed=SEEDS)
    def open_a_fight(self, seed):
        self.game.dice = Swingy(seed)
        for user, action in moves.opening(random.Random(seed), self.game.table):
            self.game.do(user, action)

    @rule(seed=SEEDS)
    def press_buttons(self, seed):
        self.play(moves.button, seed, 6)
        self.play(moves.anything, seed, 2)

    @rule(seed=SEEDS)
    def keep_the_game_alive(self, seed):
        self.play(moves.stirring, seed, 2)
        self.play(moves.button, seed, 4)
        self.play(moves.anything, seed, 2)

    @rule(seed=SEEDS)
    def try_anything(self, seed):
        self.play(moves.anything, seed, 8)

    @rule(seed=SEEDS)
    def trade(self, seed):
        self.play(moves.trading, seed, 6)

    @rule(seconds=st.sampled_from([10, 300, 600, 5000]))
    def let_time_pass(self, seconds):
        for _ in ("nudge", "deadline"):
            self.game.now += seconds
            self.attempt(NOBODY, a.Tick(), random.Random(seconds))
            assert (self.game.table.due or float("inf")) > self.game.now

    @rule(seed=SEEDS)
    def ask_the_odds(self, seed):
        pick = random.Random(seed)
        ctx = self.game.context(pick.choice([GM, ANN, BOB]))
        try:
            odds = forecast(ctx, moves.filled(pick, ctx.table, AskOdds)).odds
            assert sum(outcome.chance for outcome in odds.outcomes) == 1
        except Refusal:
            pass
        assert ctx.table == self.game.table

    @rule()
    def the_fight_can_go_on(self):
        """The GM's Next alone reaches the next round, or a standstill that can be ended."""
        game, table = self.game, self.game.table
        if not turns.running(table):
            return
        for _ in range(len(table.party) + 2):
            game.do(table.gms[0], a.Next())
            self.check_table()
            if game.round > table.fight.round or not turns.running(game.table):
                return
        pytest.fail("the round never ended")

    def play(self, move, seed, times):
        # Hypothesis favors a few seeds, which must not mean the same few moves.
        self.plays += 1
        pick = random.Random(f"{seed} {self.plays} {self.game.table.revision}")
        for _ in range(times):
            self.attempt(*move(pick, self.game.table), pick)

    def attempt(self, user, action, pick):
        game = self.game
        before, rolled = game.table, game.dice.count
        self.reached.update(["actions", ("tried", type(action))])
        try:
            ctx = game.resolve(user, action)
        except (Refusal, Elsewhere) as refusal:
            assert game.dice.count == rolled, "a refusal took back a roll"
            if getattr(user, "user", user) not in before.gms:
                self.check_secrets(before, [str(refusal), getattr(refusal, "choices", [])], action)
            if isinstance(refusal, Unclear) and refusal.choices and pick.random() < 0.8:
                picked = {refusal.field: pick.choice(refusal.choices).value}
                self.attempt(user, RawRequest.of(action).request(**picked), pick)
            return
        if not ctx.records:
            if getattr(action, "not_before", 0) and ctx.table.due != before.due:
                before = msgspec.structs.replace(before, clocks=ctx.table.clocks)
            assert msgspec.structs.replace(ctx.table, revision=before.revision) == before, action
            return
        self.reached["accepted"] += 1
        self.reached.update(type(entry.event) for entry in ctx.records)
        self.reached.update(type(prompt) for prompt in ctx.table.prompts)
        self.check_table()
        self.check_entries(before, ctx, action)
        if isinstance(action, a.ChangeItem):
            self.check_totals(before, ctx)
        if ctx.table.revision not in ctx.table.undo:
            assert isinstance(action, a.Undo) or self.same_game(before)
        elif pick.random() < 0.15:
            game.do(game.table.gms[0], a.Undo(revision=ctx.table.revision))
            self.reached.update([e.Undone, (e.Undone, type(ctx.records[0].event))])
            assert self.same_game(before)
            assert game.table.gms == ctx.table.gms
            self.check_table()

    def same_game(self, before):
        """Speaking up ends a silence, and that is nothing to undo."""
        return essence(self.game.table) | {"silent": []} == essence(before) | {"silent": []}

    def check_table(self):
        table, seen = self.game.table, self.game.view()
        for pc in table.characters:
            assert pc.standing == (pc.hp > 0) and pc.hp <= pc.sheet.max_hp
            assert (
                (pc.status == "uncertain")
                == bool(pc.cup)
                == bool(table.prompt(prompts.UnderTheCup, pc))
            )
            asked = [p for p in table.prompts if isinstance(p, prompts.Question) and p.who == pc.id]
            # A caster whom their own spell felled leaves the GM a question.
            own = [p for p in asked if not isinstance(p, prompts.SpellOutcome)]
            assert (pc.standing and pc.seated) or not own
        for npc in table.npcs:
            assert not npc.cup and not (npc.ally and npc.sheet.obstacle)
            assert (npc.status == "defeated") == (npc.hp <= 0)
            assert all(prompt.who != npc.id for prompt in table.prompts)
        assert len({prompt.id for prompt in table.prompts}) == len(table.prompts)
        in_sight = [key(combatant.name) for combatant in table.named_here]
        assert not table.fight or len(set(in_sight)) == len(in_sight)
        if turns.running(table):
            assert any(ask.awaited for ask in seen.prompts), "the fight waits for nobody"
        elif table.fight:
            assert any(
                isinstance(ask, prompt_views.LobbyView | prompt_views.OneSideDownView)
                for ask in seen.prompts
            )
        assert all(enemy.vitals is None for enemy in seen.npcs)
        self.check_secrets(table, seen)
        gms_view = self.game.view(table.gms[0])
        assert b"sealed-" not in msgspec.json.encode(gms_view)

    def check_entries(self, before, ctx, action):
        told = readable(ctx.records)
        # An undone reveal is retold, and an enemy may be named as it appears or hides.
        if not any(isinstance(entry.event, e.Undone) for entry in told):
            # A player may type any name, and so learns nothing when it is repeated.
            self.check_secrets(before, told, None if ctx.is_gm else action, ctx.table)
        for entry in ctx.records:
            assert not isinstance(entry.event, e.Peeked | e.BareCupPeeked | e.SheetRead)
            assert not (isinstance(entry.event, e.Sealing) and entry.dice)

    def check_totals(self, before, ctx):
        """Each count moves by just what was told, so handing over leaves the table's totals."""
        expected, event = counts(before), ctx.records[0].event
        if isinstance(event, e.ItemHanded):
            expected[event.who, stem(event.item)] -= event.amount
            expected[event.to, stem(event.item)] += event.amount
            assert counts(ctx.table).total() == counts(before).total()
        else:
            expected[event.who, stem(event.item)] += event.amount
        assert counts(ctx.table) == expected and min(expected.values()) >= 0
        for pc in ctx.table.characters:
            if pc.sheet != before[pc.id].sheet:
                RULESETS[pc.sheet.ruleset].validate(pc.sheet, enemy=False)

    def check_secrets(self, table, shown, typed=None, after=None):
        """Secrets are planted as marks that nothing public has any other reason to hold."""
        text = msgspec.json.encode(shown).decode()
        marks = [*moves.SECRET_MARKS]
        fights = [t.fight or t.last_fight for t in (table, after or table)]
        foes = [enemy for fight in fights if fight for enemy in fight.npcs]
        if all(enemy.hidden for enemy in foes if moves.LURKER in enemy.name):
            marks.append(moves.LURKER)
        marks += [f'"{f.id}"' for f in foes if all(o.hidden for o in foes if o.id == f.id)]
        for mark in marks:
            assert mark not in text or mark.strip('"') in repr(typed), (mark, text)


def play_games(ruleset, reached, batch):
    run_state_machine_as_test(
        hypothesis.seed(batch)(lambda: Play(ruleset, reached)),
        settings=settings(
            max_examples=GAMES,
            stateful_step_count=50,
            database=None,
            deadline=None,
            # Seeds do not shrink, and trying takes minutes.
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )


@pytest.mark.parametrize("ruleset", ["froth", "dt"])
@pytest.mark.long
def test_random_play_keeps_every_promise(ruleset):
    expected = [
        *(("tried", kind) for kind in RULES),
        *(e.Fell, e.CupLifted, e.Backlash, e.Dodged, e.BehaviorBegan, e.TimedOut, e.Undone),
        *(e.FightEnded, prompts.Counter, prompts.Survivor, prompts.OneSideDown),
        *(e.Used, e.Damaged, e.Healed, e.TurnLost, e.Advanced, e.Contested, e.Yielded),
        *(e.ItemChanged, e.ItemHanded, (e.Undone, e.ItemHanded)),
        *(e.Summoned, e.ChangedSides, e.LeftWithTheScene),
        e.MishapStruck if ruleset == "froth" else e.PowerReady,
        prompts.Wound if ruleset == "froth" else e.Soaked,
    ]
    reached = Counter()
    # Hypothesis also draws on the source's constants, so any edit can change what a batch reaches.
    for batch in range(4):
        play_games(ruleset, reached, batch)
        if not (missing := [kind for kind in expected if reached[kind] < 3]):
            break
    assert missing == []
