"""These tables say which handler answers each query, and what is checked before a request."""

from collections.abc import Awaitable, Callable
from typing import Any, get_args

from bot import queries as q
from bot.combat.actions import Claim, Start
from bot.handlers import (
    bare_cups,
    cup,
    dialogs,
    erasure,
    fight,
    gm,
    options,
    panels,
    reference,
    server,
    simulation,
    threads,
)
from bot.handlers.context import RequestContext, Resume
from bot.handlers.setup import checkup
from bot.handlers.sheets import bestiary, building, characters, items, pasting, portraits, reading
from bot.render.card import Card, Modal
from bot.request import Request

# A card or a form that a handler returns is shown to the caller alone.
Handler = Callable[[RequestContext, Any], Awaitable[Card | Modal | Resume | None]]

# A precondition runs before a request's rule or handler, and may refuse it.
Precondition = Callable[[RequestContext, Any], Awaitable[None]]

PRECONDITIONS: dict[type[Request], Precondition] = dict.fromkeys(
    get_args(pasting.WithStatLine), pasting.refuse_a_table
) | dict.fromkeys((Claim, Start), server.require_role)

HANDLERS: dict[type[Request], Handler] = {
    q.Pick: dialogs.pick,
    q.Reopen: dialogs.reopen,
    q.Dismiss: dialogs.dismiss,
    q.ShowStatus: fight.status,
    q.TrackerPage: fight.tracker_page,
    q.More: panels.more,
    q.GmPanel: panels.gm_panel,
    q.Log: fight.fight_log,
    q.AddEnemyForm: fight.add_enemy_form,
    q.EditEnemyForm: fight.edit_enemy_form,
    q.Verify: cup.verify,
    q.ShowBareCup: bare_cups.show,
    q.CupRule: bare_cups.rule,
    q.DeleteCupRule: bare_cups.delete_rule,
    q.Graveyard: cup.graveyard,
    q.LastWordsForm: cup.last_words_form,
    q.WoundForm: cup.wound_form,
    q.BuildCharacter: building.character,
    q.BuildAbility: building.ability,
    q.ShowReading: reading.show,
    q.ShowCharacter: characters.show,
    q.ListCharacters: characters.list_characters,
    q.ExportCharacters: characters.export,
    q.NewCharacterForm: characters.new_form,
    q.EditCharacterForm: characters.edit_form,
    q.ItemForm: items.open_form,
    q.SaveEnemy: bestiary.save,
    q.ImportEnemies: bestiary.import_enemies,
    q.PasteSheets: pasting.paste,
    q.SettleEntry: bestiary.settle,
    q.SetEnemyPortrait: portraits.set_for_enemy,
    q.ListEnemies: bestiary.list_enemies,
    q.ShowEnemy: bestiary.show,
    q.DeleteEnemy: bestiary.delete,
    q.ExportEnemies: bestiary.export,
    q.Screen: gm.screen,
    q.Simulate: simulation.run_simulation,
    q.ShowUndo: gm.show_undo,
    q.Rescue: gm.rescue,
    q.Checkup: checkup.checkup,
    q.Help: reference.show_help,
    q.ShowRule: reference.show_rule,
    q.ShowOptions: options.show_options,
    q.ChangeOption: options.change_option,
    q.SetServer: server.set_server,
    q.BringParty: threads.bring_party,
    q.SendPartyBack: threads.send_party_back,
    q.LeadForum: threads.lead_forum,
    q.DiceStats: reference.show_dice_stats,
    q.Forget: erasure.forget,
    q.AskOdds: reference.show_odds,
}
