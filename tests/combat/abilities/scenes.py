"""Moves that the tests of abilities share."""

from bot.combat import actions as a
from bot.combat.events import Attacked
from bot.refusal import Unclear
from tests.combat.game import FOE, GM, HERO, ZERO, ambush, fight

# The two dice of a Double Trouble roll at rank 6. Hindered, a TRIUMPH is a Partial Success, and
# so is TROUBLE when Helped.
TRIUMPH, SUCCESS, FAILURE, TROUBLE = (ZERO, 3), (1, 2), (4, 5), (2, 2)


def _without_wound_choice(ruleset):
    return {"wound_choice": "never"} if ruleset == "froth" else {}


def hero_with(parts, ruleset="froth", start=fight, **setup):
    """Ann's turn, with these parts on her sheet. A blow comes straight off HP."""
    setup = _without_wound_choice(ruleset) | setup
    return start(ruleset, hero=f"{HERO[ruleset]}; {parts}", **setup)


def foe_with(parts, ruleset="froth", start=ambush, **setup):
    """The GM's turn, with these parts on the Orc's sheet."""
    setup = _without_wound_choice(ruleset) | setup
    return start(ruleset, foe=f"{FOE[ruleset]}; {parts}", **setup)


def use(game, name, ability, *faces, by=None, **how):
    user = by or game[name].owner or GM
    return game.do(user, a.UseAbility(actor=name, ability=ability, **how), *faces)


def cannot_use(game, name, ability, saying, **how):
    """The refusal, which must come before any die."""
    action = a.UseAbility(actor=name, ability=ability, **how)
    return game.refuses(game[name].owner or GM, action, saying)


def give(game, name, effect, **how):
    return game.do(GM, a.AddCondition(target=name, name=effect, **how))


def until(game, name):
    """Press Next until the next turn of this character's, or of the GM's."""
    for _ in range(8):
        if game.next().up == [name]:
            return game
    raise AssertionError(f"{name} gets no turn")


def hp(game, *names):
    return [game[name].hp for name in names]


def held(game, name):
    return list(game.conditions(name))


def holders(game, effect):
    table = game.table
    everyone = table.characters + table.enemies
    return [c.name for c in everyone if effect in [e.name for e in c.conditions]]


def result(game, kind=Attacked):
    """The name of the last action's one roll, such as "Partial Success"."""
    return game.one(kind).roll.label


def labels(refusal):
    assert isinstance(refusal, Unclear), refusal
    return [choice.label for choice in refusal.choices]
