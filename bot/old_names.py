"""Released names stay importable after a move or a rename. Deathcup itself uses none of them.

In the table, an unindented line is a released module, and where it has moved to. Under it are its
names as `old=new`, after `module:` if they now live in another. `Class.old=new` is an attribute.
"""

import dataclasses
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

TABLE = """
bot.cli -> bot.hosting.cli
bot.client
    Deathcup.desk=dispatcher
bot.combat.actions
    Roster=NeedsRoster Action.veiled=private_reply
bot.combat.asks -> bot.combat.views.prompt_views
    Ask=PromptView LobbyAsk=LobbyView FearAsk=FearRemainsView SurvivorAsk=SurvivorView
    VigilAsk=UnderTheCupView StandstillAsk=OneSideDownView GmTurnAsk=GmTurnView TurnAsk=TurnView
    VolleyAsk=DodgeChoiceView CounterAsk=CounterView WoundAsk=WoundView CallAsk=CalledCheckView
    BehaviorAsk=BehaviorChoiceView asks=open_prompts
bot.combat.attacks -> bot.combat.rules.attacks
    bot.combat.management.traits: pick_traits
bot.combat.cards -> bot.combat.card_keys
bot.combat.cast -> bot.combat.lookup
    Typed=RollOptions control=require_control on_offer=choices arms=weapons
bot.combat.characters -> bot.combat.management.characters
bot.combat.checks -> bot.combat.rules.checks
    bot.combat.rules.calls: open_call public_call situation with_call
    bot.combat.rules.instinct: instinct_roll=roll behave settle_behavior
    bot.combat.rules.obstacles: overcome
    bot.combat.rules.plain_dice: roll_dice
bot.combat.clocks -> bot.combat.management.timer
    wind=update_clocks
bot.combat.conditions -> bot.combat.rules.conditions
    bot.combat.management.effects_by_hand: add remove
bot.combat.cup -> bot.combat.rules.cup
bot.combat.dicestats -> bot.analysis.dicestats
bot.combat.enemies -> bot.combat.management.enemies
    muster=add_listed bring_on=add_copies
    bot.combat.rules.hiding: reveal
    bot.combat.rules.arrivals: require_room
bot.combat.erasure -> bot.combat.management.erasure
bot.combat.events
    Entry=Record Step.entries=records
bot.combat.fights -> bot.combat.management.fights
bot.combat.forecast -> bot.analysis.forecast
bot.combat.gm -> bot.combat.management.gm
bot.combat.hands -> bot.combat.rules.wielding
bot.combat.harm -> bot.combat.rules.harm
bot.combat.lookup
    bot.combat.acting: Elsewhere require_control taking_part actor character own_character
    bot.combat.sheet_lookup: RollOptions token choices part_of weapons weapon
    bot.combat.sheet_lookup: situational traits situation
bot.combat.options
    SCENE_OPTIONS=SHARED
bot.combat.prompts
    Call=CalledCheck Volley=DodgeChoice Incoming=IncomingAttack Vigil=UnderTheCup
    Standstill=OneSideDown Fear=FearRemains
bot.combat.rules.effects
    bot.combat.rules.obstacles: overcome=wear_down
    bot.combat.rules.rolling: contest told_once
bot.combat.rules.enemy_attacks
    on_gm_card=on_turn_card
bot.combat.scene -> bot.combat.context
    Scene=ActionContext World.mint=new_id ActionContext.entries=records
    ActionContext.whispers=private_events ActionContext.veiled=private_reply
bot.combat.settling -> bot.combat.flow.advance
    settle=play_on
bot.combat.sheets -> bot.combat.management.sheets
    refit=change_sheet
bot.combat.simulate -> bot.analysis.simulate
bot.combat.table
    Fight.enemies=npcs
bot.combat.terms -> bot.combat.types
bot.combat.turns -> bot.combat.rules.turns
    at_standstill=one_side_down obstacle=objection whole_action_obstacle=whole_action_objection
    bot.combat.flow.rounds: end_turn new_round end_gm_turn advance=next_move
    bot.old_names: refresh=_refresh
bot.combat.undo -> bot.combat.management.undo
bot.combat.view -> bot.combat.views.table_view
    Figure=CombatantView figure=combatant_view View.asks=prompts
bot.combat.volleys -> bot.combat.rules.defense
    bot.combat.rules.enemy_attacks: enemy_attack default_weapon
    bot.combat.abilities.enemy_turn: all_attack
    lapse=drop_lapsed as_thrown=attack_details
bot.delivery.callers
    Caller=WaitingCaller
bot.delivery.channel
    Channel.board=posted Channel.doubt=invalidate
bot.delivery.desk -> bot.handlers.dispatcher
    call_of=origin_of Desk=Dispatcher Visit=RequestContext
    bot.old_names: answers=_answers
bot.delivery.layout
    Board=PostedMessages Post=PostedCard
bot.delivery.passages
    Told=CardPassage
bot.delivery.pings -> bot.delivery.cards
    Pings=Cards
bot.delivery.tracker
    Tracker.doubt=invalidate
bot.delivery.wire -> bot.delivery.discord_format
bot.demo -> bot.hosting.demo
bot.handlers.reference
    bot.handlers.options: show_options
bot.health -> bot.hosting.health
bot.queries
    Status=ShowStatus
bot.render.card
    turners=page_buttons
bot.render.figures -> bot.render.combatants
bot.render.guide
    bot.render.options: table_options
bot.render.log.contents
    Entry=LogEntry Fighter=Participant FightLog.fighters=participants
bot.render.picture_specs
    Cup=CupPicture Reveal=RevealPicture
bot.render.prompts
    Asked=PromptCard ask=draw
bot.render.story
    asides=private_cards
bot.request
    Form=RawRequest
bot.rulesets
    bot.rulesets.dt.sheet: DtSheet
    bot.rulesets.froth.sheet: FrothSheet
bot.rulesets.creation
    Step=Decision Progress.step=decision
bot.rulesets.dt.sheet
    bot.rulesets.dt.gear: WEAPONS ARMORS
bot.rulesets.froth.sheet
    bot.rulesets.froth.gear: WEAPONS
bot.rulesets.parts -> bot.rulesets.statlines.tokenizer
    settle=merge
    bot.rulesets.statlines.counts: counted singulars
bot.rulesets.protocol
    Advance=Advancement
bot.rulesets.sheet
    Condition=Effect
bot.rulesets.statline -> bot.rulesets.statlines.grammar
    bot.rulesets.statlines.stats: arsenal=weapon_list
    bot.rulesets.statlines.guesses: unknown
    bot.rulesets.statlines.tokenizer: only
    bot.rulesets.statlines.traits: trait describe_trait trait_tail
bot.rulesets.transfer -> bot.transfer
    draft=raw_entry
bot.rulesets.transfer.archive -> bot.transfer.archive
    drafts=raw_entries
bot.rulesets.transfer.decoding -> bot.transfer.decoding
    bot.old_names: decode=_decode
bot.rulesets.transfer.draft -> bot.transfer.raw_entry
    Draft=RawEntry
bot.rulesets.transfer.text -> bot.transfer.text
    drafts=raw_entries
bot.rulesets.warband -> bot.combat.management.enemy_lists
    muster=read_list lookup=find_enemy
bot.service.erasure
    clear_away=erase_if_empty
bot.service.packing
    Part=StoredPart
bot.service.shelf -> bot.service.cache
    Shelf=TableCache decode_entries=decode_records TableCache.study=scan_history
bot.service.tables
    Call=Origin
    Outcome.entries=records Outcome.whispers=private_events Outcome.veiled=private_reply
    Tables.shelf=cache
bot.serving -> bot.hosting.serving
bot.store.database
    Database.shred=wipe_deleted
bot.store.journal
    Journal.note_board=note_posted Journal.save_boards=save_posted
    bot.old_names: record=_record
bot.store.store
    Store.board=posted Store.drop_stray_boards=drop_stray_posted Store.shred=wipe_deleted
bot.service.simulation_worker
    bot.service.worker_process: end_with_parent
cogs.bestiary
    bot.handlers.sheets.bestiary: save import_enemies list_enemies show delete export
cogs.character
    bot.handlers.sheets.characters: show list_characters export new_form edit_form
cogs.clicks -> cogs.listeners
    bot.handlers.dialogs: pick reopen dismiss
cogs.combat
    bot.handlers.fight: status tracker_page fight_log edit_enemy_form
cogs.files -> bot.handlers.sheets.files
    cogs.common: FILE FILE_RULESET
cogs.gm
    bot.handlers.gm: screen
    bot.handlers.simulation: run_simulation
    bot.handlers.options: show_options
cogs.privacy
    bot.handlers.erasure: forget
cogs.reference
    bot.handlers.reference: show_help show_rule show_odds show_dice_stats
    bot.handlers.gm: show_undo
cogs.rescue -> bot.handlers.gm
    bot.queries: Rescue
cogs.suggest -> bot.handlers.suggest
cogs.sweeper -> cogs.listeners
"""

# Old module to new; and for each present module, old name to the present module and name.
_MODULES: dict[str, str] = {}
_NAMES: dict[str, dict[str, tuple[str, str]]] = {}


def install() -> None:
    for line in TABLE.strip().splitlines():
        if not line.startswith(" "):
            old, _, module = line.partition(" -> ")
            _MODULES.update({old: module} if module else {})
            module = module or old
            continue
        home, _, pairs = line.strip().rpartition(": ")
        for old, _, new in (pair.partition("=") for pair in pairs.split()):
            _NAMES.setdefault(module, {})[old] = home or module, new or old
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in _MODULES:
            return ModuleSpec(name, _MovedLoader())
        spec = PathFinder.find_spec(name, path) if name in _NAMES else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _RenamedLoader(name, spec.loader.path)
        return spec


class _MovedLoader(Loader):
    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_MODULES[module.__name__])


class _RenamedLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        renamed = _NAMES[self.name]

        def find(name: str) -> Any:
            if name not in renamed:
                raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
            return getattr(import_module(renamed[name][0]), renamed[name][1])

        vars(module)["__getattr__"] = find
        for name, (_, new) in renamed.items():
            kind, _, old = name.partition(".")
            if old:
                _alias(getattr(module, kind), old, new)


def _alias(kind: type[Any], old: str, new: str) -> None:
    setattr(kind, old, property(lambda it: getattr(it, new), lambda it, to: setattr(it, new, to)))
    if dataclasses.is_dataclass(kind):
        init = kind.__init__

        def taking_old_keyword(*arguments: Any, **keywords: Any) -> None:
            if old in keywords:
                keywords[new] = keywords.pop(old)
            init(*arguments, **keywords)

        type.__setattr__(kind, "__init__", taking_old_keyword)


# These functions have no successor of the same shape.


def _answers(kind: type[Any]) -> Callable[[Any], Any]:
    def register(handler: Any) -> Any:
        import_module("bot.handlers.routes").HANDLERS[kind] = handler
        return handler

    return register


def _decode(data: bytes) -> Any:
    return import_module("bot.transfer.decoding").text_and_note(data)[0]


def _refresh(combatant: Any) -> None:
    lifetimes = import_module("bot.combat.lifetimes")
    lifetimes.reset(combatant, lifetimes.Lifetime.ROUND)


async def _record(database: Any, connection: Any, changes: Any) -> None:
    statements = import_module("bot.store.journal").recording(database, changes)
    await connection.run_sync(partial(import_module("bot.store.database").run, statements))
