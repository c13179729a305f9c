"""Characters and abilities that are made step by step, by pickers."""

from typing import NamedTuple

from msgspec.structs import replace

from bot import names, queries
from bot.combat import actions, lookup
from bot.combat.management import characters, enemies
from bot.dice import RandomDice
from bot.handlers.context import RequestContext, Resume
from bot.handlers.sheets import bestiary
from bot.refusal import Refusal
from bot.render import builder
from bot.render.card import Card, Modal
from bot.rulesets import RULESETS, AnySheet, ability_steps, creation


def _picks(request: queries.Building) -> str:
    return request.picks + "".join(filter(str.isalpha, request.picked))


async def character(ctx: RequestContext, request: queries.BuildCharacter) -> Card | Modal | Resume:
    rules = RULESETS.get(request.ruleset) or (await ctx.look()).table.rules

    def replay(picks: str) -> creation.Progress:
        if (procedure := rules.creation()) is None:
            raise Refusal(f"{rules.title} has no steps to follow. Use /character create.")
        return creation.replay(procedure, picks)

    progress = replay(picks := _picks(request))
    while progress.step and request.roll:
        progress = replay(picks := picks + creation.roll(progress.step, RandomDice()))
        if request.roll == "step":
            break
    state = queries.BuildCharacter(ruleset=rules.name, picks=picks)
    if progress.step:
        return builder.step(state, f"A new {rules.title} character", progress.step, progress)
    if request.name:
        made = actions.CreateCharacter(name=request.name, stats=progress.line, ruleset=rules.name)
        return Resume(made, ctx.origin.receipt)
    if request.naming:
        return builder.name_form(state, "Name your character")
    return builder.finished(state, rules.read(progress.line, enemy=False).sheet, progress)


class _Owner(NamedTuple):
    name: str
    sheet: AnySheet
    # The request with the owner's id in place of what was typed, and the edit that adds a part.
    request: queries.BuildAbility
    edit: actions.SheetEdit | queries.SettleEntry


async def _owner(ctx: RequestContext, request: queries.BuildAbility) -> _Owner:
    """Whose sheet the ability is for. Refuses anyone who may not edit it."""
    if request.entry:
        entry = await bestiary.by_token(ctx, request.entry)
        state = queries.BuildAbility(entry=request.entry)
        return _Owner(entry.name, entry.sheet, state, queries.SettleEntry(entry=request.entry))
    here = await ctx.look(roster=True)
    if request.target:
        here.require_gm()
        foe = enemies.enemy(here, request.target)
        state = queries.BuildAbility(target=foe.id)
        return _Owner(foe.name, foe.sheet, state, actions.EditEnemy(target=foe.id))
    try:
        pc = characters.editable(here, request.character)
    except lookup.Elsewhere as away:
        pc = away.character
    state = queries.BuildAbility(character=pc.id)
    return _Owner(pc.name, pc.sheet, state, actions.EditCharacter(character=pc.id))


async def ability(ctx: RequestContext, request: queries.BuildAbility) -> Card | Modal | Resume:
    owner, picks = await _owner(ctx, request), _picks(request)
    rules, enemy = RULESETS[owner.sheet.ruleset], bool(request.target or request.entry)
    if not rules.plays_effects:
        raise Refusal(f"{rules.title} has no abilities. Edit the sheet's other parts instead.")
    skills = list(rules.common_skills if enemy else rules.skills(owner.sheet))
    progress = creation.replay(ability_steps.steps(rules, skills, enemy=enemy), picks)
    state, heading = replace(owner.request, picks=picks), f"A new ability for {owner.name}"
    if progress.step:
        return builder.step(state, heading, progress.step, progress)
    if request.name:
        quoted = '"{}"'.format(names.clean(request.name).replace('"', "'"))
        edit = replace(owner.edit, add=progress.line.replace("{}", quoted, 1))
        return Resume(edit, ctx.origin.receipt)
    if request.naming:
        return builder.name_form(state, "Name the ability")
    return builder.ability(state, heading, progress)
