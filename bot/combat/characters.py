"""Characters coming and going: creating, importing, editing, seating and moving them."""

from msgspec.structs import replace

from bot import limits, names
from bot.combat import cards, cast, enemies, gm, harm, sheets, turns
from bot.combat.actions import (
    CreateCharacter,
    DeleteCharacter,
    EditCharacter,
    ImportCharacters,
    Join,
    Leave,
    Remove,
    SetAuto,
)
from bot.combat.events import Arrived, AutoSet
from bot.combat.prompts import BehaviorChoice, Call, Lobby, Prompt, Question, Vigil, Volley, Wound
from bot.combat.scene import Scene
from bot.combat.table import Combatant, Table
from bot.refusal import Choice, Refusal, Unclear, Unconfirmed
from bot.rulesets import RULESETS, AnySheet, catalog


class NoCharacter(Unclear):
    """The choices are ready-made characters. The person may rather make their own."""


def create(scene: Scene, action: CreateCharacter) -> None:
    if action.ruleset:
        gm.require_ruleset(action.ruleset)
        _set_game(scene.table, action.ruleset)
    name = sheets.free_name(scene, action.name)
    sheet = sheets.read(scene, name, action.stats, enemy=False, ruleset=action.ruleset or "")
    _enrol(scene, name, sheet, seated=True)


def _set_game(table: Table, ruleset: str) -> None:
    """With nobody else here yet, the first character sets the game."""
    if not (table.gms or table.characters or table.fight):
        table.ruleset = ruleset


def _mine(scene: Scene) -> list[Combatant]:
    here = [c for c in scene.table.characters if c.owner == scene.caller.user]
    return [*here, *scene.world.elsewhere]


def _require_own_name_free(scene: Scene, name: str) -> None:
    for other in scene.world.elsewhere:
        if names.key(other.name) == names.key(name):
            raise Refusal(f"You have a {other.name} at another table. /join brings them here.")


def _enrol(scene: Scene, name: str, sheet: AnySheet, *, seated: bool) -> None:
    _require_own_name_free(scene, name)
    if len(_mine(scene)) >= limits.CHARACTERS_A_PLAYER:
        raise Refusal(
            f"A player can have {limits.CHARACTERS_A_PLAYER} characters in a server. "
            "Make room with /character delete."
        )
    pc = Combatant(
        id=scene.world.mint(), name=name, sheet=sheet, hp=sheet.max_hp, owner=scene.caller.user
    )
    _admit(scene, pc, seated=seated)


def _admit(scene: Scene, pc: Combatant, *, seated: bool) -> None:
    if len(scene.table.characters) >= limits.CHARACTERS_A_TABLE:
        raise Refusal(
            f"A table holds {limits.CHARACTERS_A_TABLE} characters. "
            "Make room with /character delete, or use another channel."
        )
    pc.seated = False
    scene.table.characters.append(pc)
    _announce_arrival(scene, pc, seated=seated)


def _announce_arrival(scene: Scene, pc: Combatant, *, seated: bool) -> None:
    if seated:
        enemies.require_room(scene.table, 1)
        pc.seated = True
    if scene.table.prompt(Lobby):
        scene.card = cards.about(Lobby)
    plays = scene.table.plays(pc)
    scene.emit(Arrived(pc.who, pc.hp, pc.sheet.max_hp, pc.status, pc.conditions, plays))


def import_characters(scene: Scene, action: ImportCharacters) -> None:
    mine = {names.key(pc.name): pc for pc in _mine(scene)}
    replaced = [mine[key] for entry in action.entries if (key := names.key(entry.name)) in mine]
    if replaced and not action.confirmed:
        question = f"This replaces your sheet for {names.listed(replaced)}. Wounds are kept."
        raise Unconfirmed(question, "Replace")
    for entry in action.entries:
        pc = mine.get(names.key(entry.name))
        if pc is None:
            name = sheets.free_name(scene, entry.name)
            _enrol(scene, name, entry.sheet, seated=len(action.entries) == 1)
        elif scene.table.get(pc.id):
            _refit(scene, pc, entry.sheet)


def _require_editable(scene: Scene, pc: Combatant) -> None:
    _require_no_cup(pc)
    if not pc.standing and not scene.is_gm:
        raise Refusal(f"{pc.name} is {pc.status}, so only the GM can edit them. Ask the GM.")


def _require_no_cup(pc: Combatant) -> None:
    if pc.cup:
        raise Refusal(f"{pc.name} is under the cup, and stays as they are until /checkvitals.")


def editable(scene: Scene, text: str) -> Combatant:
    pc = cast.own_character(scene, text)
    _require_editable(scene, pc)
    return pc


def _refit(scene: Scene, pc: Combatant, sheet: AnySheet) -> None:
    _require_editable(scene, pc)
    if sheet.ruleset != pc.sheet.ruleset:
        raise Refusal(
            f"{pc.name} is a {RULESETS[pc.sheet.ruleset].title} character, and that sheet is not. "
            "Use another name, or /character delete the old one."
        )
    sheets.refit(pc, sheet)
    scene.note("edited", pc, RULESETS[sheet.ruleset].write(sheet))


def edit(scene: Scene, action: EditCharacter) -> None:
    pc = editable(scene, action.character)
    if action.name and names.one_line(action.name) != pc.name:
        old, pc.name = pc.name, sheets.free_name(scene, action.name, pc)
        _require_own_name_free(scene, pc.name)
        scene.note("renamed", pc, old)
    if action.stats:
        sheet = sheets.read(scene, pc.name, action.stats, enemy=False, ruleset=pc.sheet.ruleset)
        if sheet != pc.sheet:
            _refit(scene, pc, sheet)
    elif not scene.entries:
        raise Refusal(f"That changes nothing about {pc.name}. Give a new name or stat line.")


def delete(scene: Scene, action: DeleteCharacter) -> None:
    pc = cast.own_character(scene, action.character)
    _require_no_cup(pc)
    if pc.owner != scene.caller.user:
        raise Refusal(f"Only {pc.name}'s player can delete them. /combat remove benches them.")
    if not action.confirmed:
        raise Unconfirmed(
            f"Delete {pc.name}? /character export keeps a copy.", "Delete", character=pc.id
        )
    _bench(scene, pc)
    _require_no_cup(pc)
    scene.note("deleted", pc)
    take_away(scene, pc)


def take_away(scene: Scene, pc: Combatant) -> None:
    scene.drop(Prompt, pc)
    _give_up_turn(scene, pc)
    scene.table.characters.remove(pc)


def join(scene: Scene, action: Join) -> None:
    table, mine = scene.table, _mine(scene)
    ready_mades = catalog.ready_mades(table.ruleset)
    fitting = [pc for pc in mine if pc.sheet.ruleset == table.ruleset]
    text = action.character
    if not text:
        free = [pc for pc in fitting if pc not in table.party and pc.status != "dead"]
        seated = [pc for pc in fitting if pc in table.party and pc.status != "dead"]
        if seated and not free:
            raise Refusal(
                f"You are already seated, as {names.listed(seated)}. /character create adds more."
            )
        if not free:
            choices = (Choice(entry.name, entry.name, entry.note) for entry in ready_mades)
            raise NoCharacter(
                "Pick a ready-made character, or make your own.", "character", choices
            )
        if seated:
            raise Unclear("Seat another character?", "character", map(cast.choice, free))
        text = cast.obvious(free, "Join as whom?", "character", "").id
    living = [pc for pc in fitting if pc.status != "dead"]
    if not names.matches(text, living) and len(found := names.matches(text, ready_mades)) == 1:
        return _enrol(scene, _unused(scene, found[0].name), found[0].sheet, seated=True)

    pc = cast.own_character(scene, text)
    _require_fitting(scene, pc)
    if pc.seated:
        raise Refusal(f"{pc.name} is already seated. /combat status shows the table.")
    return _announce_arrival(scene, pc, seated=True)


def _unused(scene: Scene, name: str) -> str:
    taken = {names.key(c.name) for c in (*scene.table.in_sight, *scene.world.elsewhere)}
    candidates = (f"{name} {n}" if n > 1 else name for n in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if names.key(candidate) not in taken)


def _require_fitting(scene: Scene, pc: Combatant) -> None:
    if pc.sheet.ruleset != scene.table.ruleset:
        raise Refusal(
            f"{pc.name} is a {RULESETS[pc.sheet.ruleset].title} character, and this table plays "
            f"{scene.table.rules.title}. /join offers others, or the GM can change /gm options."
        )


def move(origin: Scene, destination: Scene, pc: Combatant, *, rescued: bool = False) -> None:
    """Take a character to another table. A rescue, from a deleted channel, brings any of them."""
    _set_game(destination.table, pc.sheet.ruleset)
    if rescued:
        pc.name = _unused(destination, pc.name)
    else:
        _require_fitting(destination, pc)
        sheets.free_name(destination, pc.name)
        if origin.table.fight and pc in origin.table.party:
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
    turns.refresh(pc)
    pc.full_defense = pc.fell = False
    pc.dealt = pc.taken = 0
    if pc.cup:
        destination.ask(Vigil(who=pc.id))
    _admit(destination, pc, seated=pc.seated or not rescued)


def leave(scene: Scene, action: Leave) -> None:
    pc = cast.character(
        scene, action.character, lambda c: c.owner == scene.caller.user, "character"
    )
    if not action.character and pc.owner != scene.caller.user:
        raise Refusal("You have no character seated here. /combat remove benches someone else's.")
    _unseat(scene, pc)


def remove(scene: Scene, action: Remove) -> None:
    for target in cast.several(scene, action.target, lambda c: True):
        if target.is_enemy:
            scene.fight().enemies.remove(target)
            scene.note("removed", target)
        else:
            _unseat(scene, cast.taking_part(scene, target))


def _unseat(scene: Scene, pc: Combatant) -> None:
    # Said aloud, since stepping out and back in would otherwise be a quiet way to skip a prompt.
    skips = any(scene.table.prompt(kind, pc) for kind in (Volley, Call, BehaviorChoice))
    _bench(scene, pc)
    scene.note("slips away" if skips else "benched", pc)


def _bench(scene: Scene, pc: Combatant) -> None:
    """Wounds already rolled are settled by their default. Other prompts are dropped."""
    while wound := scene.table.prompt(Wound, pc):
        harm.settle_wound(scene, wound)
    scene.drop(Question, pc)
    # A turn with nothing left in it is over. One that is still to be taken waits for their return.
    if scene.table.fight and pc.id in scene.table.fight.turn and not pc.can_act:
        card = scene.card
        turns.end_turn(scene, pc)
        scene.card = card
    _give_up_turn(scene, pc)
    pc.seated = False


def _give_up_turn(scene: Scene, pc: Combatant) -> None:
    if (fight := scene.table.fight) and pc.id in fight.turn:
        fight.turn.remove(pc.id)


def set_auto(scene: Scene, action: SetAuto) -> None:
    pc = cast.character(scene, action.target, lambda c: c.owner == scene.caller.user, "target")
    habits = {name: getattr(action, name) for name in pc.auto.__struct_fields__}
    changes = {name: value for name, value in habits.items() if value is not None}
    pc.auto = replace(pc.auto, **changes)
    if changes:
        scene.emit(AutoSet(pc.who, pc.auto))
    else:
        scene.whispers.append(AutoSet(pc.who, pc.auto))
