from msgspec.structs import replace

from bot.combat.lifetimes import Lifetime, reset
from bot.combat.table import Table
from tests.combat.game import party


def test_a_reset_touches_only_the_fields_of_that_lifetime():
    fresh = party()["Ann"]
    worn = replace(fresh, hp=3, dodged=True, attacks_made=1, taken=8, behavior="fawn", soaked=2)
    reset(worn, Lifetime.ROUND, Lifetime.SCENE)
    assert worn == replace(fresh, hp=3, taken=8)


def test_tables_never_share_a_reset_list():
    first, second = Table(silent=[1]), Table(silent=[2])
    reset(first, Lifetime.ROUND)
    reset(second, Lifetime.ROUND)
    first.silent.append(3)
    assert second.silent == []
