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
        table.shares = {}
    thread.public |= lead.public
    if not table.gms:
        # Or a player could claim a thread that its own GM has left.
        thread.independent = thread.own_gms = False
    if table.follows_gms:
        _follow_gms(table, thread, lead)
    if not thread.independent:
        _follow_settings(table, lead.table)
    thread.shares_gm = any(user in lead.table.gms for user in table.gms)


def _first_seen(table: Table, lead: Lead) -> Thread:
    """Return a thread's first link. A table from before threads followed keeps what it has."""
    if table.revision:
        table.own_settings = [*table.options]
        table.own_settings += ["timer"] if table.timer else []
        table.own_settings += ["ruleset"] if table.characters else []
    return Thread(lead.parent, lead.channel, independent=True)


def _follow_gms(table: Table, thread: Thread, lead: Lead) -> None:
    """Take the lead's GMs, or else stop following, if they are newcomers who may not have it."""
    gms, people = lead.table.gms, lead.table.people
    newcomers = thread.claimed_at != lead.table.claimed_at and not set(gms) <= set(table.gms)
    if newcomers and not _open_to_newcomers(table, lead):
        table.gms, thread.independent = [user for user in table.gms if user in gms], True
        return
    table.gms, thread.claimed_at = list(gms), lead.table.claimed_at
    if thread.public:
        table.people |= {user: people[user] for user in gms if user in people}


def _open_to_newcomers(table: Table, lead: Lead) -> bool:
    """Return whether a table may pass, unasked, to whoever has come to run its lead.

    Anyone may claim a vacant channel, and a forum's posts may be any number of groups' games.
    """
    in_the_open = table.is_public_thread and not table.holds_secrets
    return not table.revision or (in_the_open and lead.channel == lead.parent)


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


def campaign(channel: int, table: Table) -> int:
    """Return the channel that leads a table's campaign, which is its own unless it follows one.

    The tables of one campaign, and no others, share a party, XP, rest and a graveyard.
    """
    return table.thread.lead if table.thread and not table.thread.independent else channel
