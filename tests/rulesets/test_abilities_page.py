"""Each example in docs/abilities.md is read, in its game, as what the page says that it is."""

import re
from pathlib import Path

import pytest

from bot.refusal import Refusal
from bot.rulesets import RULESETS, edits
from bot.rulesets.statlines import clauses

PAGE = (Path(__file__).parents[2] / "docs" / "abilities.md").read_text(encoding="utf-8")
TARGETS = {"self": "its user", "ally": "one ally", "enemy": "one enemy", None: "anyone"}
LENGTHS = {"scene": "for the scene", "roll": "for one roll", "rest": "until a rest"}


def rows(header):
    """The cells of each row of the table whose header starts so."""
    (table,) = [block for block in PAGE.split("\n\n") if block.startswith(header)]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.splitlines()[2:]]


def examples(header):
    """Each row, once for each game that it is for."""
    return [
        pytest.param(part.strip("`"), game, "enemy" in games, said, id=f"{game}: {part}")
        for part, games, *said in rows(header)
        for game in (["froth", "dt"] if "both" in games else [games.split("`")[1]])
    ]


ABILITIES = examples("| Part | Game | On | Does | Costs |")
OTHERS = examples("| Part | Game | Is |")


def sheet_of(part, game, enemy):
    return edits.new_sheet(game, "Someone", part, enemy=enemy).sheet


def counted(number, thing):
    return f"{number} {thing}{'s' * (number != 1)}"


def lasting(ability):
    effect = ability.effect
    said = [
        (m.edge.title() if m.edge else f"{m.bonus:+}") + f" on {m.use}" for m in effect.modifiers
    ]
    said += [f"a {effect.severity.title()} Condition"] if effect.severity else []
    if effect.per_round:
        verb = "loses" if effect.per_round < 0 else "regains"
        said.append(f"{verb} {abs(effect.per_round)} HP a round")
    said += ["can't act"] * effect.cant_act
    length = f"for {counted(effect.rounds, 'round')}" if effect.rounds else LENGTHS[effect.until]
    name = f"{effect.name}: " * (effect.name != ability.name)
    return name + ", ".join(said) + ("" if ability.always else f" {length}")


def does(ability, on_weapon):
    said = [
        ability.heal and f"heals {ability.heal}",
        ability.or_cures and "or takes off a Mild or Moderate Condition",
        ability.damage and f"deals {ability.damage}",
        ability.cures and "takes off a harmful effect",
        ability.summons and f"brings {ability.summons}",
        ability.effect and lasting(ability),
    ]
    otherwise = "the weapon's damage" if on_weapon else "what the GM says"
    return ", ".join(filter(None, said)) or otherwise


def costs(ability, on_weapon):
    if ability.always:
        return "nothing"
    said = [
        "no action" if ability.free else "an attack" if on_weapon else "an action",
        ability.spell and "casting",
        ability.roll and f"a roll of {ability.roll}",
        ability.uses and counted(ability.uses, "use"),
        ability.per_scene and f"{ability.per_scene} a scene",
        ability.recharge and f"then {counted(ability.recharge, 'turn')} without it",
    ]
    return "; ".join(filter(None, said))


@pytest.mark.parametrize(("part", "game", "enemy", "said"), ABILITIES)
def test_an_example_is_the_ability_that_the_page_says(part, game, enemy, said):
    sheet = sheet_of(part, game, enemy)
    of_weapons = [weapon.ability for weapon in sheet.weapons if weapon.ability]
    (ability,) = [*RULESETS[game].abilities(sheet), *of_weapons]
    on_weapon = bool(of_weapons)
    on = TARGETS.get(ability.targets, ability.targets)
    if ability.summons:
        on = "nobody"
    if on_weapon and ability.targets == "enemy":
        on = "whoever it hurts"
    assert [on, does(ability, on_weapon), costs(ability, on_weapon)] == said
    assert ability.name in part and not sheet.unsure


@pytest.mark.parametrize(("part", "game", "enemy", "said"), OTHERS)
def test_what_the_page_says_is_no_ability_is_none(part, game, enemy, said):
    if said[0] == "refused":
        with pytest.raises(Refusal, match=r"not spells|is no clause"):
            sheet_of(part, game, enemy)
        return
    sheet = sheet_of(part, game, enemy)
    kinds = {"a trait": sheet.traits, "a weapon": sheet.weapons}
    name = part.partition(" (")[0]
    (kind,) = [kind for kind, things in kinds.items() if name in [it.name for it in things]]
    assert kind + ", with a question" * bool(sheet.unsure) == said[0]
    assert not sheet.abilities and not any(weapon.ability for weapon in sheet.weapons)


def test_no_example_stands_outside_those_tables():
    bracketed = {code for code in re.findall(r"`([^`]+)`", PAGE) if "(" in code}
    assert bracketed and bracketed <= {example.values[0] for example in ABILITIES + OTHERS}


def test_the_page_lists_every_clause_and_no_other():
    listed = [code for row in rows("| Kind | Clauses |") for code in re.findall("`(.+?)`", row[1])]
    kinds = {clauses._clause(re.sub(r"\bN\b", "2", clause))[0] for clause in listed}
    assert kinds == set(clauses._PATTERNS)
