"""This module finds whom an action means, by name, by id or as the obvious default.

Every search starts from what the caller may see, so a hidden enemy's name gets a player the
same answer as a name that doesn't exist.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from bot import names
from bot.combat import mob_phrases
from bot.combat.combatant import Combatant
from bot.combat.context import ID_LENGTH, ActionContext
from bot.combat.prompts import Question
from bot.combat.table import Table
from bot.combat.types import Allegiance
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets import RULESETS

GROUPS = ("party", "enemies")
_ID = re.compile(f"[0-9a-f]{{{ID_LENGTH}}}")
# Discord puts only a space after a mention.
_AFTER_MENTION = re.compile(r"(<@!?[0-9]{1,20}>) *(?=<@)")
_YOUR_OWN = "Use your own character's card, or /combat status to see what waits on you."

# This raises the refusal that an act would give for a combatant, if it would give one.
Requirement = Callable[[Combatant], object]


class Elsewhere(Exception):
    """The character meant is at another table, where the action has to go."""

    def __init__(self, character: Combatant) -> None:
        self.character = character


class Absent(Refusal):
    """Nobody here fits the name, id or mention `sought`. With none, the caller has nobody here."""

    def __init__(self, message: str, sought: str = "") -> None:
        super().__init__(message)
        self.sought = sought

    def meant(self, user: int, table: Table) -> list[Combatant]:
        """Return the characters at another table whom `user` may have meant."""
        if mention := names.MENTION.fullmatch(self.sought.strip()):
            return [pc for pc in table.party if int(mention["id"]) in (pc.owner, pc.player)]
        if not self.sought:
            return [pc for pc in table.party if user in (pc.owner, pc.player, *table.gms)]
        by_id = [pc for pc in table.characters if pc.id == self.sought]
        return by_id or names.matches(self.sought, table.characters)


class HasStandIn(Refusal):
    """An owner can't play this character until they take them back, which a button offers."""

    def __init__(self, character: Combatant) -> None:
        super().__init__(f"A stand-in is playing {character.name}. Take them back, and try again.")
        self.character = character


def choice(combatant: Combatant) -> Choice:
    state = "hidden" if combatant.hidden else "" if combatant.standing else combatant.status
    return Choice(combatant.id, combatant.name, with_side(combatant, state))


def with_side(combatant: Combatant, detail: str) -> str:
    """Return a choice's detail, marked if it is an ally's, who may have an enemy's name."""
    return " · ".join(filter(None, ["ally" if combatant.ally else "", detail]))


def _told_apart(among: Sequence[Combatant]) -> list[Choice]:
    """Return a choice for each combatant, which names its game if they are of several."""
    offered = [choice(combatant) for combatant in among]
    if len({combatant.sheet.ruleset for combatant in among}) < 2:
        return offered
    games = (RULESETS[combatant.sheet.ruleset].title for combatant in among)
    return [
        each._replace(detail=f"{game} · {each.detail}" if each.detail else game)
        for each, game in zip(offered, games, strict=True)
    ]


def visible(ctx: ActionContext) -> list[Combatant]:
    table = ctx.table
    return table.characters + table.npcs if ctx.is_gm else table.in_sight


def one(
    text: str,
    among: Sequence[Combatant],
    field: str = "target",
    what: str = "combatant here",
    require: Requirement | None = None,
    side: Allegiance | None = None,
) -> Combatant:
    """Return the combatant that an id or a name means. If unsure, a picker fills in `field`.

    It offers only those who meet `require`. See `_workable` for `side`.
    """
    for combatant in among:
        if combatant.id == text:
            return combatant
    found = _mentioned(text, among, what) or _likeliest(text, among) or _matches(text, among)
    if len(found) == 1:
        return found[0]
    if found and require:
        found = _workable(found, require, side)
        # Nobody is brought out of hiding, nor the wrong side chosen, because others dropped out.
        if len(found) == 1 and not found[0].hidden and side in (None, found[0].side):
            return found[0]
    if found:
        # With no picker, the answer has to be something that can be typed.
        offered = _told_apart(found) if field else [Choice(c.id, _marked(c)) for c in found]
        if names.MENTION.fullmatch(text.strip()):
            raise names.asking("That player has more than one character.", field, offered)
        raise names.ambiguous(text, what, field, offered)
    if _ID.fullmatch(text):
        raise Absent("Whoever you picked is no longer here. /combat status shows who is.", text)
    if require:
        among = [c for c in among if not _objection(require, c)] or among
    try:
        return names.find(text, among, what=what, field=field, choice=choice)
    except Unclear:
        raise
    except Refusal as refusal:
        raise Absent(str(refusal), text) from None


def _objection(require: Requirement, combatant: Combatant) -> Refusal | None:
    try:
        require(combatant)
    except Refusal as refusal:
        return refusal
    return None


def _workable(
    found: list[Combatant], require: Requirement, side: Allegiance | None
) -> list[Combatant]:
    """Return those who meet `require`. Refuse if none does, or none of those found on `side`."""
    able = [c for c in found if not _objection(require, c)]
    meant = [c for c in found if c.side == side] or found
    if not any(c in able for c in meant):
        require(meant[0])
    return able


def _mentioned(text: str, among: Sequence[Combatant], what: str) -> list[Combatant]:
    """Return the characters of the player whom `text` mentions. With no mention, there are none."""
    mention = names.MENTION.fullmatch(text.strip())
    if not mention or names.matches(text, among):
        return []
    if mention["sign"] == "#":
        raise Refusal("A channel has no character. Mention a player, or type a name.")
    if mention["sign"] == "@&":
        raise Refusal("A role has no character. Mention a player, or type a name.")
    user = int(mention["id"])
    if theirs := [c for c in among if c.owner == user] or [c for c in among if c.player == user]:
        return theirs
    raise Absent(
        f"A mention means that player's character, and no {what} is theirs. Type a name.", text
    )


def _mob(text: str, among: Sequence[Combatant]) -> list[Combatant]:
    """Return those whom a mob or a range means. It means the hidden only if all of it is hidden."""
    members = mob_phrases.read(text, among) or []
    return [c for c in members if not c.hidden] or members


def _preferring(side: Allegiance | None, text: str, among: Sequence[Combatant]) -> list[Combatant]:
    """Return `among`, less the other side's NPCs if `text` fits someone in sight on `side` too.

    A number means its bearer on either side, and a character is never passed over.
    """
    found = (_mob(text, among) or _matches(text, among)) if side else []
    meant = [c for c in found if c.is_enemy == (side == "enemies")]
    if all(c.hidden for c in meant) or any(map(str.isdigit, text)):
        return list(among)
    passed_over = {c.id for c in found if c.is_npc} - {c.id for c in meant}
    return [c for c in among if c.id not in passed_over]


def _of_one_side(
    text: str, members: list[Combatant], side: Allegiance = "enemies"
) -> list[Combatant]:
    """Return those on `side`, in any state, of a mob on both. A range means all that it counts."""
    return members if any(map(str.isdigit, text)) else mob_phrases.one_side(members, side)


def _likeliest(text: str, among: Sequence[Combatant]) -> list[Combatant]:
    """Return those of a mob to choose from, where only one can be meant."""
    members = _mob(text, among)
    return [c for c in members if c.standing] or members


def _marked(combatant: Combatant) -> str:
    """Return a name that tells a hidden enemy from those in sight. The GM may type it."""
    unmarked = combatant.hidden and "(hidden" not in combatant.name
    return f"{combatant.name} (hidden)" if unmarked else combatant.name


def _matches(text: str, among: Sequence[Combatant]) -> list[Combatant]:
    found = names.matches(text, among)
    if not found:
        return [c for c in among if c.hidden and names.key(_marked(c)) == names.key(text)]
    # A hidden Goblin has no number yet, which doesn't make it likelier than Goblin 1.
    alike = names.starting(text, among)
    return alike if all(c.hidden for c in found) and not all(c.hidden for c in alike) else found


def named(
    ctx: ActionContext,
    text: str,
    field: str = "target",
    side: Allegiance | None = None,
    require: Requirement | None = None,
) -> Combatant:
    """Return the combatant that `text` means, among all that the caller may see.

    A character of another game is found only if the name fits nobody who is taking part. A name
    that fits both sides is taken for the `side` that the act is meant for, if it has one.
    """
    table, among = ctx.table, _preferring(side, text, visible(ctx))
    by_id = text in [c.id for c in among]
    if not by_id and _matches(text, [c for c in among if c.is_npc or table.plays(c)]):
        among = [c for c in among if c.is_npc or c.sheet.ruleset == table.ruleset]
    found = one(text, _players_own(ctx, text) or among, field, require=require, side=side)
    if found.hidden:
        # Even if nothing then happens to it: anyone can read a public reply's options.
        ctx.reply_privately()
    return found


def _players_own(ctx: ActionContext, text: str) -> list[Combatant]:
    """Return a mentioned player's seated characters, or with none, those on the bench."""
    theirs = _mentioned(text, visible(ctx), "character at this table")
    return [pc for pc in theirs if ctx.table.plays(pc)] or theirs


def obvious(among: Sequence[Combatant], question: str, field: str, otherwise: str) -> Combatant:
    """Return the only combatant. With several, ask `question`; with none, refuse `otherwise`."""
    if not among:
        raise Refusal(otherwise)
    if len(among) > 1:
        raise Unclear(question, field, _told_apart(among))
    return among[0]


def several(
    ctx: ActionContext,
    text: str,
    fits: Callable[[Combatant], bool] = lambda c: c.standing,
    side: Allegiance | None = None,
    require: Requirement | None = None,
) -> list[Combatant]:
    """Return all whom a list of names, mobs, mentions or sides means.

    A side, a mob or a player's several characters hold only those that fit. See `named` for `side`.
    """
    among = visible(ctx)
    parts = _parts(text, among)
    found: dict[str, Combatant] = {}
    for part in parts:
        if names.key(part) in GROUPS:
            group = ctx.table.party if names.key(part) == "party" else ctx.table.enemies
            found |= {c.id: c for c in group if fits(c) and not c.hidden}
        elif group := _mob(part, _preferring(side, part, among)):
            found |= {c.id: c for c in _of_one_side(part, group) if fits(c)}
            if group[0].hidden:
                ctx.reply_privately()
        elif len(group := _players_own(ctx, part)) > 1:
            found |= {c.id: c for c in group if fits(c) and ctx.table.plays(c)}
        else:
            # A picker could fill in only one of several names.
            combatant = named(ctx, part, "target" if len(parts) == 1 else "", side, require)
            found[combatant.id] = combatant
    if not found:
        sealed = any(pc.cup for pc in ctx.table.party)
        step = "Those under the cup wait for /checkvitals." if sealed else "Name someone."
        raise Refusal(f"There is nobody in {names.quoted(text)} for that. {step}")
    return list(found.values())


def by_hand(ctx: ActionContext, *, harmful: bool) -> Allegiance | None:
    """Return the side that a change by hand is likeliest for. A player changes only their own."""
    if not ctx.is_gm:
        return "party"
    return "enemies" if harmful else None


def is_group(ctx: ActionContext, text: str) -> bool:
    """Return whether `text` is one mob, range or mention, which may mean more than was counted."""
    return bool(_mob(text, visible(ctx)) or _players_own(ctx, text))


def keep_discreet(ctx: ActionContext, named: Iterable[Combatant]) -> None:
    """Make the reply private if any NPC is named, so that a hidden one looks no different."""
    if any(combatant.is_npc for combatant in named):
        ctx.reply_discreetly()


def each(
    text: str,
    among: Sequence[Combatant],
    what: str,
    known: Sequence[Combatant] = (),
    fits: Callable[[Combatant], bool] = lambda c: True,
    side: Allegiance = "enemies",
) -> list[Combatant]:
    """Return all whom a list means, from a pool of the caller's choosing.

    A mob holds only those of the pool that fit. A range may pass over others that are `known`.
    A mob that is on both sides means those on `side`.
    """
    parts, pool = _parts(text, known or among), {c.id for c in among}
    found: list[Combatant] = []
    for part in parts:
        if members := mob_phrases.read(part, known or among):
            meant = _of_one_side(part, members, side)
            found += [c for c in meant if c.id in pool and fits(c)]
        else:
            found.append(one(part, among, "target" if len(parts) == 1 else "", what))
    if not found:
        raise Refusal(f"There is no {what} in {names.quoted(text)} for that. Name another.")
    return list({combatant.id: combatant for combatant in found}.values())


def _parts(text: str, among: Sequence[Combatant]) -> list[str]:
    text = _AFTER_MENTION.sub(r"\1, ", text)
    marked = (names.Name(_marked(c)) for c in among if c.hidden)
    return names.split(text, [*among, *marked, *mob_phrases.in_list(text, among)])


def require_control(
    ctx: ActionContext, combatant: Combatant, instead: str = _YOUR_OWN
) -> Combatant:
    """Return the combatant if the caller plays it or is GM, and refuse otherwise."""
    if not ctx.is_gm and ctx.table.player_of(combatant) != ctx.caller.user:
        offer_back(ctx, [ctx.table.leader(combatant) or combatant])
        if (pc := ctx.table.leader(combatant)) and pc.player == ctx.caller.user:
            instead = f"It is from the bestiary of {pc.name}'s owner, so it acts by itself."
        raise Refusal(f"{combatant.name} isn't yours to play. {instead}")
    return combatant


def require_ownership(ctx: ActionContext, pc: Combatant) -> Combatant:
    """Return the character if the caller owns it or is GM, and refuse otherwise."""
    if ctx.is_gm or pc.owner == ctx.caller.user:
        return pc
    require_control(ctx, pc)
    raise Refusal(f"You only stand in for {pc.name}. That is for their owner to do.")


def require_invitable(ctx: ActionContext, user: int) -> None:
    """Refuse a player who names an outsider in a private thread, as a ping would add them to it."""
    private = ctx.table.thread and not ctx.table.is_public_thread
    if private and not ctx.is_gm and user not in (ctx.caller.user, *ctx.table.people):
        raise Refusal(
            "Naming them would add them to this private thread, which is for the GM to do. "
            "If they are in it already, have them /roll here, and try again."
        )


def offer_back(ctx: ActionContext, among: Iterable[Combatant]) -> None:
    """Raise `HasStandIn` if one of these is the caller's own, and someone else plays them."""
    for combatant in among:
        if combatant.stand_in and combatant.owner == ctx.caller.user:
            raise HasStandIn(combatant)


def owned_or_played(ctx: ActionContext) -> list[Combatant]:
    """Return the caller's characters at this table, and those for whom they stand in."""
    return [pc for pc in ctx.table.characters if ctx.caller.user in (pc.owner, pc.player)]


def taking_part(ctx: ActionContext, combatant: Combatant) -> Combatant:
    """Return the combatant, or refuse one who is on the bench."""
    if not combatant.is_npc and not ctx.table.plays(combatant):
        raise Refusal(f"{combatant.name} is on the bench. Their player can seat them with /join.")
    return combatant


def actor(
    ctx: ActionContext,
    text: str,
    likely: Callable[[Combatant], bool] | None = None,
    field: str = "actor",
    require: Requirement = lambda c: None,
) -> Combatant:
    """Return who acts: the one whose card it is, the one named, or the caller's likeliest."""

    def playable(combatant: Combatant) -> Combatant:
        require(taking_part(ctx, require_control(ctx, combatant)))
        return combatant

    if isinstance(ctx.prompt, Question):
        text = ctx.prompt.who
    if text:
        return playable(named(ctx, text, field, require=playable))
    turn = ctx.table.fight.turn if ctx.table.fight else []
    mine = [pc for pc in ctx.table.party if ctx.is_gm or pc.player == ctx.caller.user]
    if not mine:
        offer_back(ctx, ctx.table.party)
        nobody = "Nobody is seated here." if ctx.is_gm else "You have no character seated here."
        raise Absent(f"{nobody} /join takes a seat.")
    likeliest = [pc for pc in mine if (likely(pc) if likely else pc.id in turn and pc.can_act)]
    return obvious(likeliest or mine, "For whom?", field, "")


def character(
    ctx: ActionContext,
    text: str,
    likely: Callable[[Combatant], bool] | None = None,
    field: str = "actor",
) -> Combatant:
    """Return who acts, as `actor` does, but refuse an NPC."""
    found = actor(ctx, text, likely, field)
    if found.is_npc:
        raise Refusal(f"{what_npc(found)}, and only characters do that. Name a character.")
    return found


def what_npc(npc: Combatant) -> str:
    """Say what an NPC is, for a refusal that needs a character."""
    return f"{npc.name} is an ally" if npc.ally else f"{npc.name} is an enemy"


def own_character(ctx: ActionContext, text: str) -> Combatant:
    """Return a character of the caller's, or for the GM, any at this table.

    Raise `Elsewhere` if it is at another of the server's tables.
    """
    mine = [c for c in ctx.table.characters if c.owner == ctx.caller.user]
    if text:
        found = character_named(ctx, text)
    else:
        among = mine or list(ctx.world.elsewhere) or owned_or_played(ctx)
        among = ctx.table.characters if ctx.is_gm and not (mine or ctx.world.elsewhere) else among
        if not among:
            raise Absent("You have no character in this server. Make one with /character create.")
        found = obvious(among, "Which character?", "character", "")
    if ctx.table.get(found.id) is None:
        raise Elsewhere(found)
    return require_ownership(ctx, found)


def character_named(ctx: ActionContext, text: str) -> Combatant:
    """Return the character named. Of namesakes, prefer the caller's own, then this game's."""
    among = [*ctx.table.characters, *ctx.world.elsewhere]
    if theirs := _mentioned(text, among, "character at this table"):
        among = [pc for pc in theirs if ctx.table.get(pc.id)] or theirs
    found = names.matches(text, among)
    if len({names.spelling(c.name) for c in found}) == 1 and all(c.id != text for c in among):
        found = [c for c in found if c.owner == ctx.caller.user] or found
        among = [c for c in found if c.sheet.ruleset == ctx.table.ruleset] or found
    return one(text, among, "character", "character")
