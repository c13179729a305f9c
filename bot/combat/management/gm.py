"""These rules set who runs the table, by which options, and in what seat order."""

from bot import limits
from bot.combat import lookup, options
from bot.combat.actions import Claim, Handover, Seat, SetOptions
from bot.combat.context import ActionContext
from bot.combat.events import GmChanged, OptionsSet, OptionsSkipped, Reseated
from bot.combat.prompts import Question
from bot.combat.table import Table
from bot.refusal import Refusal
from bot.rulesets import RULESETS

MOST_GMS = 10


def claim(ctx: ActionContext, action: Claim) -> None:
    if ctx.is_gm:
        raise Refusal("You are already this table's GM. /combat start opens a fight.")
    take_table(ctx)


def take_table(ctx: ActionContext) -> None:
    """Make the caller the only GM. A table with a GM or secrets takes Manage Channels."""
    table = ctx.table
    if table.gms and not ctx.caller.manager:
        raise Refusal(
            "This table has a GM. Ask them for /gm handover; "
            "a member with Manage Channels can also claim it."
        )
    if table.holds_secrets and not ctx.caller.manager:
        raise Refusal(
            "This table holds secrets, so only a member with Manage Channels can claim it. "
            "Ask one to run /gm claim and then /gm handover."
        )
    ctx.emit(GmChanged(ctx.caller.user, "takes over" if table.gms else "claims"))
    if table.thread:
        table.thread.take_own_gms()
        table.thread.independent |= not table.gms
    if not table.gms:
        table.claimed_at = table.revision + 1
    table.gms = [ctx.caller.user]


def handover(ctx: ActionContext, action: Handover) -> None:
    gms = ctx.table.gms
    if action.user == ctx.caller.user or (action.co_gm and action.user in gms):
        raise Refusal("They are already a GM here. Name someone else.")
    if action.co_gm and len(gms) >= MOST_GMS:
        raise Refusal(f"A table has at most {MOST_GMS} GMs. One can step down with /gm handover.")
    if ctx.table.thread:
        ctx.table.thread.take_own_gms()
    if action.user not in gms:
        gms.append(action.user)
        ctx.table.meet(action.user, action.name)
        ctx.emit(GmChanged(action.user, "joins" if action.co_gm else "takes over"))
    if not action.co_gm:
        gms.remove(ctx.caller.user)
        ctx.emit(GmChanged(ctx.caller.user, "leaves"))


def set_options(ctx: ActionContext, action: SetOptions) -> None:
    """Set the ruleset, and then the options that it has. Another game's are never kept."""
    table, changes = ctx.table, dict(action.options)
    if "ruleset" in changes:
        change_ruleset(ctx, changes["ruleset"])
    allowed = options.choices(table.ruleset)
    foreign = tuple(name for name in changes if name in options.CHOICES and name not in allowed)
    if foreign:
        ctx.tell_caller(OptionsSkipped(foreign, table.ruleset))
    for name, value in action.options.items():
        if name in foreign:
            del changes[name]
            continue
        table.sets_own(name)
        if name == "timer":
            set_timer(table, options.read_timer(value))
            changes[name] = options.write_timer(table.timer)
        elif name != "ruleset":
            _set_option(table, name, value)
    if changes:
        ctx.emit(OptionsSet(changes))


def set_timer(table: Table, seconds: int | None) -> None:
    table.timer, table.clocks, table.silent = seconds, {}, []


def _set_option(table: Table, name: str, value: str) -> None:
    if value not in options.choices(table.ruleset).get(name, ()):
        raise Refusal(f"{name} can't be {value} here. /gm options shows the choices.")
    table.options[name] = value
    if value == options.defaults(table.ruleset)[name]:
        del table.options[name]


def require_ruleset(ruleset: str) -> None:
    if ruleset not in RULESETS:
        raise Refusal(f"I don't know that ruleset. Choose {' or '.join(RULESETS)}.")


def cannot_change_ruleset(table: Table) -> str | None:
    if table.fight:
        return "The ruleset can't change during a fight. Use /combat end first."
    if table.cups:
        return "The ruleset can't change while a die is sealed. Use /checkvitals first."
    if table.prompt(Question):
        return "The ruleset can't change while a question is open. Use /combat next first."
    return None


def change_ruleset(ctx: ActionContext, ruleset: str) -> None:
    table = ctx.table
    require_ruleset(ruleset)
    if ruleset == table.ruleset:
        return
    if objection := cannot_change_ruleset(table):
        raise Refusal(objection)
    table.sets_own("ruleset")
    for pc in table.party:
        pc.seated = False
        ctx.note("benched", pc)
    table.switch_game(ruleset)


def seat(ctx: ActionContext, action: Seat) -> None:
    """Move the characters named, in the order named, to `position`."""
    party = ctx.table.party
    if action.target:
        moved = lookup.each(action.target, party, "seated character")
    else:
        moved = [
            lookup.obvious(party, "Move whom?", "target", "Nobody is seated. Players use /join.")
        ]
    place = limits.within("The position", action.position, 1, len(party)) - 1
    order = [pc for pc in party if pc not in moved]
    order[place:place] = moved
    ctx.table.characters = order + [c for c in ctx.table.characters if c not in party]
    ctx.emit(Reseated(tuple(pc.who for pc in order)))
