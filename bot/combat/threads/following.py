"""A thread follows its channel's GMs, ruleset, options and timer, each until it sets its own.

A forum has no table, so its posts follow the one post that has been chosen to lead them. Either
way, the table that is followed is the thread's *lead*.
"""

from typing import NamedTuple

from bot.combat import options
from bot.combat.actions import FollowAgain
from bot.combat.context import ActionContext
from bot.combat.events import FollowsAgain
from bot.combat.management import gm
from bot.combat.table import Table
from bot.combat.threads import party
from bot.combat.types import Thread
from bot.refusal import Refusal


class Lead(NamedTuple):
    """A lead is the table that a thread follows, with what is known of the thread itself."""

    channel: int
    table: Table
    # The channel or forum that the thread is in.
    parent: int
    # Only a request made in the thread can tell.
    public: bool = False


def follow(table: Table, lead: Lead) -> None:
    """Bring a thread's table up to date with its lead. Doing so twice changes nothing more."""
    thread = table.thread = table.thread or _first_seen(table, lead)
    if thread.lead != lead.channel:
        thread.lead, thread.independent, thread.claimed_at = lead.channel, True, None
    if not table.gms:
        # Or a player could claim a thread that its own GM has left.
        thread.independent = thread.own_gms = False
    thread.public |= lead.public
    if not thread.independent:
        _follow_settings(table, lead.table)
        if not thread.own_gms:
            _follow_gms(table, thread, lead.table)
    thread.shares_gm = any(user in lead.table.gms for user in table.gms)
    thread.party_at_lead = bool(party.movers(lead.table, table))
    thread.party_in_threads = lead.table.party_in_threads


def _first_seen(table: Table, lead: Lead) -> Thread:
    """Return a thread's first link. A table from before threads followed keeps what it has."""
    if table.revision:
        table.own_settings = [*table.options]
        table.own_settings += ["timer"] if table.timer else []
        table.own_settings += ["ruleset"] if table.characters else []
    return Thread(lead.parent, lead.channel, independent=True)


def _follow_gms(table: Table, thread: Thread, lead: Table) -> None:
    strangers = thread.claimed_at != lead.claimed_at and not set(lead.gms) <= set(table.gms)
    if strangers and table.holds_secrets:
        # Anyone may claim a vacant channel, which must not be a way to its threads' secrets.
        table.gms = [user for user in table.gms if user in lead.gms]
        return
    table.gms, thread.claimed_at = list(lead.gms), lead.claimed_at
    if thread.public:
        table.people |= {user: lead.people[user] for user in lead.gms if user in lead.people}


def _follow_settings(table: Table, lead: Table) -> None:
    own = table.own_settings
    in_play = table.party or table.bare_cups or gm.cannot_change_ruleset(table)
    if table.ruleset != lead.ruleset and not (in_play or "ruleset" in own):
        table.switch_game(lead.ruleset)
    same_game, defaults = table.ruleset == lead.ruleset, options.defaults(table.ruleset)
    theirs = lead.settings
    followed = {
        name: theirs[name]
        for name, values in options.choices(table.ruleset).items()
        if name not in own and (same_game or name in options.SHARED) and theirs[name] in values
    }
    settings = table.options | followed
    table.options = {name: it for name, it in settings.items() if it != defaults.get(name)}
    if "timer" not in own and table.timer != lead.timer:
        gm.set_timer(table, lead.timer)


def cannot_follow_again(table: Table) -> str | None:
    thread = table.thread
    if not (thread and thread.shares_gm):
        return "Only a thread that shares a GM with its channel can follow it. See /gm handover."
    if not (thread.independent or thread.own_gms or table.own_settings):
        return "This thread already follows its channel in everything."
    return None


def follow_again(ctx: ActionContext, action: FollowAgain) -> None:
    """Give up a thread's own settings. It keeps its own GMs if any would lose their place."""
    table, lead = ctx.table, ctx.world.lead
    if objection := cannot_follow_again(table):
        raise Refusal(objection)
    if not (table.thread and lead):
        raise Refusal("The channel's saved game is damaged, so it can't be followed just now.")
    table.own_settings, table.thread.independent = [], False
    table.thread.own_gms = not set(table.gms) <= set(lead.gms)
    table.thread.claimed_at = None if table.thread.own_gms else lead.claimed_at
    ctx.emit(FollowsAgain())


def play_together(one: tuple[int, Table], other: tuple[int, Table]) -> bool:
    """Return whether two of a channel's tables, each given with its id, are one campaign."""
    leads = {
        table.thread.lead if table.thread and not table.thread.independent else channel
        for channel, table in (one, other)
    }
    return len(leads) == 1 or any(user in one[1].gms for user in other[1].gms)
