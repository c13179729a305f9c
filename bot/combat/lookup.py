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
from bot.combat.table import Table
from bot.combat.types import Allegiance
from bot.refusal import Choice, Refusal, Unclear
from bot.rulesets import RULESETS

GROUPS = ("party", "enemies")
_ID = re.compile(f"[0-9a-f]{{{ID_LENGTH}}}")
# Discord puts only a space after a mention.
_AFTER_MENTION = re.compile(r"(<@!?[0-9]{1,20}>) *(?=<@)")

# This raises the refusal that an act would give for a combatant, if it would give one.
Requirement = Callable[[Combatant], object]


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
    found = mentioned(text, among, what) or _likeliest(text, among) or _matches(text, among)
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


def mentioned(text: str, among: Sequence[Combatant], what: str) -> list[Combatant]:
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
    theirs = mentioned(text, visible(ctx), "character at this table")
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
