"""These rules create, import, edit, seat and move characters."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot import limits, names
from bot.combat import acting, lookup
from bot.combat.actions import (
    CreateCharacter,
    DeleteCharacter,
    EditCharacter,
    ImportCharacters,
    Join,
    Leave,
    Remove,
    SetAuto,
    SetPortrait,
)
from bot.combat.combatant import Combatant
from bot.combat.context import ActionContext
from bot.combat.events import Arrived, AutoSet, PortraitSet, SheetsImported
from bot.combat.flow import rounds
from bot.combat.lifetimes import Lifetime, reset
from bot.combat.management import gm, sheets, stand_ins
from bot.combat.prompts import (
    BehaviorChoice,
    CalledCheck,
    DodgeChoice,
    Lobby,
    Prompt,
    Question,
    UnderTheCup,
    Wound,
)
from bot.combat.rules import arrivals, harm
from bot.combat.table import Table
from bot.refusal import Choice, Refusal, Unclear, Unconfirmed
from bot.rulesets import RULESETS, AnySheet, catalog, edits, losses
from bot.rulesets.edits import Edited


class NoCharacter(Unclear):
    """The caller has no character. They may pick a ready-made one, or make their own."""


def create(ctx: ActionContext, action: CreateCharacter) -> None:
    if action.ruleset:
        gm.require_ruleset(action.ruleset)
        _set_game(ctx.table, action.ruleset)
    ruleset = action.ruleset or ctx.table.ruleset
    name = sheets.free_name(ctx, action.name, ruleset=ruleset)
    made = edits.new_sheet(ruleset, name, action.stats, enemy=False)
    sheets.show(ctx, _add_new(ctx, name, made.sheet, seated=True), made)


def _set_game(table: Table, ruleset: str) -> None:
    """Let the first character set the game, if nobody else is at the table yet."""
    if not (table.gms or table.characters or table.fight) and ruleset != table.ruleset:
        table.sets_own("ruleset")
        table.switch_game(ruleset)


def _mine(ctx: ActionContext) -> list[Combatant]:
    here = [c for c in ctx.table.characters if c.owner == ctx.caller.user]
    return [*here, *ctx.world.elsewhere]


def _require_own_name_free(ctx: ActionContext, name: str) -> None:
    for other in ctx.world.elsewhere:
        if names.spelling(other.name) == names.spelling(name):
            raise Refusal(f"You have a {other.name} at another table. /join brings them here.")


def _add_new(ctx: ActionContext, name: str, sheet: AnySheet, *, seated: bool) -> Combatant:
    _require_own_name_free(ctx, name)
    if len(_mine(ctx)) >= limits.CHARACTERS_A_PLAYER:
        raise Refusal(
            f"A player can have {limits.CHARACTERS_A_PLAYER} characters in a server. "
            "Make room with /character delete."
        )
    pc = Combatant(
        id=ctx.world.new_id(), name=name, sheet=sheet, hp=sheet.max_hp, owner=ctx.caller.user
    )
    _admit(ctx, pc, seated=seated)
    return pc


def _admit(ctx: ActionContext, pc: Combatant, *, seated: bool) -> None:
    if len(ctx.table.characters) >= limits.CHARACTERS_A_TABLE:
        raise Refusal(
            f"A table holds {limits.CHARACTERS_A_TABLE} characters. "
            "Make room with /character delete, or use another channel."
        )
    pc.seated = False
    ctx.table.characters.append(pc)
    _announce_arrival(ctx, pc, seated=seated)


def _announce_arrival(ctx: ActionContext, pc: Combatant, *, seated: bool) -> None:
    if seated:
        arrivals.require_room(ctx.table, 1)
        pc.seated = True
    if lobby := ctx.table.prompt(Lobby):
        ctx = ctx.on_card(lobby)
    plays = ctx.table.plays(pc)
    ctx.emit(Arrived(pc.who, pc.hp, pc.sheet.max_hp, pc.status, pc.conditions, plays))


def import_characters(ctx: ActionContext, action: ImportCharacters) -> None:
    mine = {names.spelling(pc.name): pc for pc in _mine(ctx)}
    replaced = [
        mine[key] for entry in action.entries if (key := names.spelling(entry.name)) in mine
    ]
    if replaced and not action.confirmed:
        question = f"This replaces your sheet for {names.listed(replaced)}. Wounds are kept."
        for entry in action.entries:
            old = mine.get(names.spelling(entry.name))
            if old and entry.sheet.xp not in (0, old.sheet.xp):
                question += f" {old.name}'s XP goes from {old.sheet.xp} to {entry.sheet.xp}."
        raise Unconfirmed(question, "Replace")
    reports = []
    for entry in action.entries:
        pc, made = mine.get(names.spelling(entry.name)), Edited(entry.sheet)
        if pc is None:
            name = sheets.free_name(ctx, entry.name, ruleset=entry.sheet.ruleset)
            pc = _add_new(ctx, name, entry.sheet, seated=len(action.entries) == 1)
        else:
            _require_same_game(pc, entry.sheet)
            # A stat line holds no XP.
            sheet = replace(entry.sheet, xp=entry.sheet.xp or pc.sheet.xp)
            made = losses.overwritten(pc, sheet, enemy=False)
            if ctx.table.get(pc.id):
                _change_sheet(ctx, pc, made)
        if ctx.table.get(pc.id):
            for key, spent in ((names.key(name), spent) for name, spent in entry.spent):
                # As with wounds, an import brings back no use that has been spent since.
                pc.spent = pc.spent | {key: max(spent, pc.spent.get(key, 0))}
        reports.append(sheets.report(pc.name, made, enemy=False, combatant=pc.id))
    told = SheetsImported(tuple(reports), action.note)
    ctx.tell_caller(told if action.note or len(reports) != 1 else reports[0])


def _require_editable(ctx: ActionContext, pc: Combatant) -> None:
    _require_no_cup(pc)
    if not pc.standing and not ctx.is_gm:
        raise Refusal(f"{pc.name} isn't standing, so only the GM can edit them. Ask the GM.")


def _require_no_cup(pc: Combatant) -> None:
    if pc.cup:
        raise Refusal(f"{pc.name} is under the cup, and stays as they are until /checkvitals.")


def editable(ctx: ActionContext, text: str) -> Combatant:
    pc = acting.own_character(ctx, text)
    _require_editable(ctx, pc)
    return pc


def _require_same_game(pc: Combatant, sheet: AnySheet) -> None:
    if sheet.ruleset != pc.sheet.ruleset:
        raise Refusal(
            f"{pc.name} is a {RULESETS[pc.sheet.ruleset].title} character, and that sheet is not. "
            "Use another name, or /character delete the old one."
        )


def _change_sheet(ctx: ActionContext, pc: Combatant, made: Edited) -> None:
    _require_editable(ctx, pc)
    old, sheet = pc.sheet, made.sheet
    changes = {"Now": edits.missing(sheet, old), "Before": edits.missing(old, sheet)}
    if sheet == old and not made.dropped:
        changes["Left out"] = [*pc.dropped]
    sheets.take(pc, made)
    if len(sheet.unsure) < len(old.unsure) and len(changes["Now"]) == len(changes["Before"]) == 1:
        # A doubt is settled, and the guess is of no interest to the table.
        del changes["Before"]
    told = [f"{label}: {'; '.join(parts)}" for label, parts in changes.items() if parts]
    ctx.note("edited", pc, "\n".join(told))


def edit(ctx: ActionContext, action: EditCharacter) -> None:
    pc = editable(ctx, action.character)
    if action.name and names.one_line(action.name) != pc.name:
        old, pc.name = pc.name, sheets.free_name(ctx, action.name, pc)
        _require_own_name_free(ctx, pc.name)
        ctx.note("renamed", pc, old)
    if action.changes_sheet:
        spent, made = pc.spent, sheets.edited(ctx, pc, action)
        if (made.sheet, made.dropped, spent) != (pc.sheet, pc.dropped, pc.spent):
            _change_sheet(ctx, pc, made)
    elif not ctx.records:
        raise Refusal(f"That changes nothing about {pc.name}. Give a name, stats, add or remove.")


def set_portrait(ctx: ActionContext, action: SetPortrait) -> None:
    pc = acting.own_character(ctx, action.character)
    if pc.portrait == action.portrait:
        raise Refusal(f"That changes nothing about {pc.name}'s portrait. Attach a new picture.")
    pc.portrait = action.portrait
    ctx.emit(PortraitSet(pc.who, pc.portrait))


def delete(ctx: ActionContext, action: DeleteCharacter) -> None:
    pc = acting.own_character(ctx, action.character)
    _require_no_cup(pc)
    if pc.owner != ctx.caller.user:
        raise Refusal(f"Only {pc.name}'s player can delete them. /combat remove benches them.")
    if not action.confirmed:
        if pc.portrait:
            advice = "/character export keeps a copy of the sheet, but not the portrait."
        else:
            advice = "/character export keeps a copy."
        raise Unconfirmed(f"Delete {pc.name}? {advice}", "Delete", character=pc.id)
    _bench(ctx, pc)
    _require_no_cup(pc)
    ctx.note("deleted", pc)
    take_away(ctx, pc)


def take_away(ctx: ActionContext, pc: Combatant) -> None:
    ctx.drop(Prompt, pc)
    _give_up_turn(ctx, pc)
    ctx.table.characters.remove(pc)


def join(ctx: ActionContext, action: Join) -> None:
    table, mine = ctx.table, _mine(ctx)
    ready_mades = catalog.ready_mades(table.ruleset)
    fitting = [pc for pc in mine if pc.sheet.ruleset == table.ruleset]
    text = action.character
    if not text:
        free = [pc for pc in fitting if pc not in table.party and pc.status != "dead"]
        seated = [pc for pc in fitting if pc in table.party and pc.status != "dead"]
        if seated and not free:
            raise Refusal(
                f"You are already seated, as {names.listed(seated)}. /character build adds more."
            )
        if not free:
            choices = (Choice(entry.name, entry.name, entry.note) for entry in ready_mades)
            raise NoCharacter(
                "Pick a ready-made character, roll or build one, or type in your own.",
                "character",
                choices,
            )
        if seated:
            raise Unclear("Seat another character?", "character", map(lookup.choice, free))
        text = lookup.obvious(free, "Join as whom?", "character", "").id
    living = [pc for pc in fitting if pc.status != "dead"]
    if not names.matches(text, living) and len(found := names.matches(text, ready_mades)) == 1:
        pc = _add_new(ctx, _unused(ctx, found[0].name), found[0].sheet, seated=True)
        return sheets.show(ctx, pc, Edited(pc.sheet))

    pc = acting.own_character(ctx, text)
    _require_fitting(ctx, pc)
    if pc.seated:
        raise Refusal(f"{pc.name} is already seated. /combat status shows the table.")
    return _announce_arrival(ctx, pc, seated=True)


def _unused(ctx: ActionContext, name: str, others: Sequence[Combatant] = ()) -> str:
    taken = {names.spelling(c.name) for c in (*ctx.table.named_here, *_mine(ctx), *others)}
    candidates = (f"{name} {n}" if n > 1 else name for n in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if names.spelling(candidate) not in taken)


def _require_fitting(ctx: ActionContext, pc: Combatant) -> None:
    if pc.sheet.ruleset != ctx.table.ruleset:
        raise Refusal(
            f"{pc.name} is a {RULESETS[pc.sheet.ruleset].title} character, and this table plays "
            f"{ctx.table.rules.title}. /join offers others, or the GM can change /gm options."
        )


def move(
    origin: ActionContext,
    destination: ActionContext,
    pc: Combatant,
    *,
    rescued: bool = False,
    from_lobby: bool = False,
) -> None:
    """Take a character to another table. A rescue, from a deleted channel, brings any of them.

    Only the GM's move takes them `from_lobby`, where a fight has been opened and has not begun.
    """
    _set_game(destination.table, pc.sheet.ruleset)
    if rescued:
        pc.name = _unused(destination, pc.name, destination.table.in_sight)
    else:
        _require_fitting(destination, pc)
        sheets.free_name(destination, pc.name)
        fight = origin.table.fight
        if fight and pc in origin.table.party and not (from_lobby and fight.phase == "lobby"):
            raise Refusal(
                f"{pc.name} is in a fight at another table. /leave there, or wait for its end. "
                "If that channel is gone, someone with Manage Channels can use /gm rescue."
            )
        _bench(origin, pc)
        if not pc.standing:
            raise Refusal(
                f"{pc.name} is down at another table, and can't be moved until they stand."
            )
    origin.note("departs", pc)
    take_away(origin, pc)
    reset(pc, Lifetime.ROUND, Lifetime.GM_TURN, Lifetime.FIGHT)
    if pc.cup:
        destination.ask(UnderTheCup(who=pc.id))
    _admit(destination, pc, seated=pc.seated or not rescued)
    if pc.owner and pc.owner not in destination.table.people:
        destination.table.meet(pc.owner, origin.table.people.get(pc.owner, ""))
    stand_ins.follow(origin, destination, pc)


def leave(ctx: ActionContext, action: Leave) -> None:
    own = [pc for pc in ctx.table.party if pc.owner == ctx.caller.user]
    if action.character:
        pc = lookup.named(ctx, action.character, "character")
    elif own:
        pc = lookup.obvious(own, "For whom?", "character", "")
    else:
        pc = acting.character(ctx, "", lambda c: True, "character")
        if ctx.is_gm:
            raise Refusal(
                "You have no character seated here. /combat remove benches someone else's."
            )
    if pc not in own:
        # An owner needs none of these checks, and so may bench a character who has a stand-in.
        acting.require_ownership(ctx, acting.character(ctx, pc.id))
    _unseat(ctx, pc)


def remove(ctx: ActionContext, action: Remove) -> None:
    for target in lookup.several(ctx, action.target, lambda c: True):
        if target.is_npc:
            ctx.fight().npcs.remove(target)
            ctx.note("removed", target)
        else:
            _unseat(ctx, acting.taking_part(ctx, target))


def _unseat(ctx: ActionContext, pc: Combatant) -> None:
    # Said aloud, since stepping out and back in would otherwise be a quiet way to skip a prompt.
    skips = any(ctx.table.prompt(kind, pc) for kind in (DodgeChoice, CalledCheck, BehaviorChoice))
    _bench(ctx, pc)
    ctx.note("slips away" if skips else "benched", pc)


def _bench(ctx: ActionContext, pc: Combatant) -> None:
    """Unseat a character. Their open wounds get the default, and other questions are dropped."""
    while wound := ctx.table.prompt(Wound, pc):
        harm.settle_wound(ctx, wound)
    ctx.drop(Question, pc)
    # A turn with nothing left in it is over. One that is still to be taken waits for their return.
    if ctx.table.fight and pc.id in ctx.table.fight.turn and not pc.can_act:
        rounds.end_turn(ctx, pc)
    _give_up_turn(ctx, pc)
    pc.seated = False


def _give_up_turn(ctx: ActionContext, pc: Combatant) -> None:
    if (fight := ctx.table.fight) and pc.id in fight.turn:
        fight.turn.remove(pc.id)


def set_auto(ctx: ActionContext, action: SetAuto) -> None:
    if action.stand_in or action.take_back:
        pc = stand_ins.appoint(ctx, action)
    else:
        pc = acting.character(ctx, action.target, lambda c: c.player == ctx.caller.user, "target")
    habits = {name: getattr(action, name) for name in pc.auto.__struct_fields__}
    changes = {name: value for name, value in habits.items() if value is not None}
    pc.auto = replace(pc.auto, **changes)
    if changes:
        ctx.emit(AutoSet(pc.who, pc.auto))
    elif not ctx.records:
        ctx.tell_caller(AutoSet(pc.who, pc.auto))
