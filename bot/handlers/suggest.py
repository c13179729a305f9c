"""Autocomplete runs without the commands' checks, so it starts from what the caller may see."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from discord import app_commands

from bot import names
from bot.combat import acting, lookup, mob_phrases, sheet_lookup
from bot.combat.abilities import choosing
from bot.combat.acting import Elsewhere
from bot.combat.context import ActionContext
from bot.combat.management import enemies as enemy_rules
from bot.combat.management import items
from bot.combat.supplies import counting
from bot.combat.views.table_view import CombatantView, View, view, viewer
from bot.delivery.reply import PATIENCE
from bot.handlers.context import origin_of
from bot.handlers.dispatcher import Interaction
from bot.handlers.sheets.characters import at_any_table
from bot.refusal import Refusal
from bot.render import guide, text
from bot.render.card import MENU
from bot.rulesets import RULESETS, catalog
from bot.rulesets.death import BUILT_IN
from bot.rulesets.death.typed import looks_like_a_table
from bot.rulesets.sheet import Ability
from bot.service import death_rules as saved_rules
from bot.service import workers
from bot.store.database import Unavailable

Suggestions = list[app_commands.Choice[str]]
Autocomplete = Callable[[Interaction, str], Coroutine[Any, Any, Suggestions]]

# In seconds, for each combatant or entry, with whatever it has to offer.
_MATCHING_ONE = 0.000_3


class Typing(NamedTuple):
    """This holds what is known while someone is halfway through typing a command."""

    here: ActionContext
    view: View
    options: dict[str, Any]
    current: str = ""

    def typed(self, *options: str) -> str:
        return next((str(self.options[name]) for name in options if self.options.get(name)), "")

    @property
    def everyone(self) -> list[CombatantView]:
        return [*(self.view.npcs if self.view.phase else []), *self.view.party]


def _suggesting(
    source: Callable[[Typing], Iterable[str]],
    *,
    several: bool = False,
    roster: bool = False,
    bestiary: bool = False,
) -> Autocomplete:
    def suggestions(here: ActionContext, options: dict[str, Any], current: str) -> Suggestions:
        seen = view(here.table, viewer(here.table, here.caller.user))
        offered = dict.fromkeys(source(Typing(here, seen, options, current)))
        return _matching(current, [*map(names.Name, offered)], several, seen)

    async def autocomplete(interaction: Interaction, current: str) -> Suggestions:
        try:
            async with asyncio.timeout(PATIENCE):
                tables = interaction.client.dispatcher.tables
                here = await tables.look(origin_of(interaction), roster=roster, bestiary=bestiary)
                work = partial(suggestions, here, dict(iter(interaction.namespace)), current)
                among = (here.table.characters, here.table.npcs, here.world.bestiary)
                cost = _MATCHING_ONE * sum(map(len, among))
                return await workers.in_thread(here.caller.user, work, cost)
        except (Refusal, Elsewhere, Unavailable, TimeoutError):
            return []

    return autocomplete


def _matching(
    current: str, offered: Sequence[names.Name], several: bool, seen: View
) -> Suggestions:
    # A comma may be part of a name.
    listing = several and not any(names.key(current) in names.key(name) for (name,) in offered)
    done, comma, typing = current.rpartition(",") if listing else ("", "", current)
    lead = f"{names.one_line(done)}, " if comma else ""
    ids = {combatant.name: combatant.id for combatant in (*seen.party, *seen.bench, *seen.npcs)}
    allies = {ally.name for ally in seen.allies}
    choices = []
    for (name,) in names.similar(typing, offered):
        value = lead + name
        if text.length(value) > 100:
            # A combatant also goes by its id, and any other name by its start.
            value = lead + ids.get(name, text.clip(name, 100).removesuffix("…"))
        if text.length(value) <= 100:
            shown = f"{lead}{name} (ally)" if name in allies else lead + name
            choices.append(app_commands.Choice(name=text.label(shown, 100), value=value))
    return choices[:MENU]


def _names(things: Iterable[names.Named]) -> list[str]:
    return [thing.name for thing in things]


def _with_mobs(t: Typing, offered: Iterable[CombatantView]) -> list[str]:
    """Return the combatants' names, after those of their mobs and any range being typed."""
    among = [t.here.table[combatant.id] for combatant in offered]
    in_sight = [c for c in among if c.is_npc and not c.hidden]
    taken = {names.key(c.name) for c in lookup.visible(t.here)}
    found = [
        mob.value if names.key(mob.label) in taken else mob.label
        for mob in mob_phrases.choices(in_sight or [c for c in among if c.is_npc])
    ]
    found += [mob_phrases.ALLIES] if any(c.ally for c in in_sight) else []
    for typed in (t.current, t.current.rpartition(",")[2].strip()):
        with suppress(Refusal):
            if typed[-1:].isdigit() and mob_phrases.read(typed, lookup.visible(t.here)):
                return [names.one_line(typed), *found, *_names(among)]
    return [*found, *_names(among)]


def _targets(t: Typing) -> list[str]:
    living = [f for f in t.everyone if f.status not in ("defeated", "dead")]
    return [*_with_mobs(t, living), *lookup.GROUPS]


def _actors(t: Typing) -> list[str]:
    return _names(f for f in t.everyone if t.here.is_gm or f.player == t.here.caller.user)


def _owned_or_played(t: Typing) -> list[str]:
    return _names(t.view.party if t.here.is_gm else acting.owned_or_played(t.here))


def _own_characters(t: Typing) -> list[str]:
    here = [*t.view.party, *t.view.bench]
    mine = [f for f in here if t.here.is_gm or f.owner == t.here.caller.user]
    return _names([*mine, *t.here.world.elsewhere])


def _joiners(t: Typing) -> list[str]:
    benched = [f for f in t.view.bench if f.owner == t.here.caller.user]
    return _names([*benched, *t.here.world.elsewhere, *catalog.ready_mades(t.view.ruleset)])


def _weapons(t: Typing) -> list[str]:
    return _names(sheet_lookup.weapons(t.here, acting.actor(t.here, t.typed("actor", "character"))))


def _traits(t: Typing) -> list[str]:
    return _names(sheet_lookup.situational(acting.actor(t.here, t.typed("actor"))))


def _rolling_enemies(t: Typing) -> list[CombatantView]:
    """Return the enemies for whom the caller can roll a check."""
    if not (t.here.is_gm and t.here.table.rules.enemies_check and t.view.phase):
        return []
    return [it for it in t.view.npcs if it.status == "standing" and not it.obstacle]


def _rollers_traits(t: Typing) -> list[str]:
    named = names.matches(t.typed("target"), _rolling_enemies(t))
    roller = t.here.table[named[0].id] if named else acting.actor(t.here, "")
    return _names(sheet_lookup.situational(roller))


def _skills(t: Typing) -> Iterable[str]:
    for pc in names.matches(t.typed("target"), _rolling_enemies(t)) or t.view.party:
        if pc.vitals and (t.here.is_gm or pc.player == t.here.caller.user):
            yield from t.here.table.rules.skills(pc.vitals.sheet)


def _conditions(t: Typing) -> Iterable[str]:
    for combatant in names.matches(t.typed("target"), t.everyone) or t.everyone:
        yield from _names(combatant.conditions)
        yield from [combatant.behavior.capitalize()] if combatant.behavior else []


def _character_parts(t: Typing) -> list[str]:
    sheet = at_any_table(acting.own_character, t.here, t.typed("character")).sheet
    return _names(RULESETS[sheet.ruleset].parts(sheet))


def _supplies(t: Typing) -> list[str]:
    return _names(counting.of(at_any_table(items.holder, t.here, t.typed("character"))))


def _item_holders(t: Typing) -> list[str]:
    here = t.here
    able = (pc for pc in here.table.characters if items.keeps(here, pc) or items.can_loot(here, pc))
    return _names([*able, *here.world.elsewhere])


def _enemy_parts(t: Typing) -> list[str]:
    t.here.require_gm()
    return _names(t.here.table.rules.parts(enemy_rules.enemy(t.here, t.typed("target")).sheet))


def _abilities(t: Typing) -> list[Ability]:
    """Return the usable abilities of whoever is named, or else of all whom the caller plays."""
    table, typed = t.here.table, t.typed("actor")
    mine = [
        c
        for c in table.party + table.npcs
        if t.here.is_gm or table.player_of(c) == t.here.caller.user
    ]
    users = [acting.actor(t.here, typed)] if typed else mine
    return [ability for user in users for ability in choosing.usable(table, user)]


def _advances(t: Typing) -> list[str]:
    sheet = acting.own_character(t.here, t.typed("character")).sheet
    return [advance.label for advance in RULESETS[sheet.ruleset].advances(sheet, "")]


def _with_status(status: str) -> Callable[[Typing], list[str]]:
    return lambda t: _names(f for f in t.view.party + t.view.bench if f.status == status)


def _fallen(t: Typing) -> list[str]:
    return [*_with_status("uncertain")(t), *(it.cup.who.name for it in t.here.table.bare_cups)]


async def death_rules(interaction: Interaction, current: str) -> Suggestions:
    """Offer the built-in and the saved rules. Outcomes that are being typed get no offer."""
    store = interaction.client.dispatcher.tables.store
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(PATIENCE):
            rules = [*BUILT_IN, *await saved_rules.saved(store, interaction.guild_id or 0)]
        fitting = (names.starting if looks_like_a_table(current) else names.similar)(current, rules)
        return [
            app_commands.Choice(name=text.label(it.name, 100), value=it.name)
            for it in fitting
            if text.length(it.name) <= 100
        ][:MENU]
    return []


targets = _suggesting(_targets, several=True)
combatants = _suggesting(lambda t: [*_with_mobs(t, t.everyone), *lookup.GROUPS], several=True)
party = _suggesting(lambda t: _names(t.view.party), several=True)
characters = _suggesting(
    lambda t: _names([*t.view.party, *t.view.bench, *t.here.world.elsewhere]), roster=True
)
enemies = _suggesting(lambda t: _with_mobs(t, (f for f in t.everyone if not f.owner)), several=True)
hidden = _suggesting(lambda t: _with_mobs(t, (f for f in t.everyone if f.hidden)), several=True)
fallen = _suggesting(_fallen)
dead = _suggesting(_with_status("dead"))
actors = _suggesting(_actors)
owned_or_played = _suggesting(_owned_or_played)
seats = _suggesting(
    lambda t: _names(c for c in t.view.party if t.here.is_gm or c.owner == t.here.caller.user)
)
own_characters = _suggesting(_own_characters, roster=True)
joiners = _suggesting(_joiners, roster=True)
weapons = _suggesting(_weapons)
traits = _suggesting(_traits, several=True)
rollers = _suggesting(
    lambda t: [*_names(t.view.party), *_with_mobs(t, _rolling_enemies(t))], several=True
)
rollers_traits = _suggesting(_rollers_traits, several=True)
skills = _suggesting(_skills)
conditions = _suggesting(_conditions)
topics = _suggesting(lambda t: _names(guide.topics(t.view.ruleset)))
own_enemies = _suggesting(lambda t: _names(t.here.world.bestiary), bestiary=True)
known_enemies = _suggesting(
    lambda t: _names(enemy_rules.known(t.here.table, t.here.world.bestiary)), bestiary=True
)
character_parts = _suggesting(_character_parts, several=True, roster=True)
supplies = _suggesting(_supplies, roster=True)
item_holders = _suggesting(_item_holders, roster=True)
receivers = _suggesting(lambda t: _names(pc for pc in t.view.party if pc.status != "dead"))
enemy_parts = _suggesting(_enemy_parts, several=True)
abilities = _suggesting(lambda t: _names(_abilities(t)))
spells = _suggesting(lambda t: _names(a for a in _abilities(t) if a.spell))
anyone = _suggesting(lambda t: _names(c for c in t.everyone if c.status != "defeated"))
advances = _suggesting(_advances, roster=True)
