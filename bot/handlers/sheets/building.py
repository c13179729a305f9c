"""Characters and abilities can be made step by step, with pickers."""

from msgspec.structs import replace

from bot import names, queries
from bot.combat import actions
from bot.dice import RandomDice
from bot.handlers.context import RequestContext, Resume
from bot.handlers.sheets import reading
from bot.refusal import Refusal
from bot.render import builder, review
from bot.render.card import Card, Modal
from bot.rulesets import RULESETS, ability_steps, creation, edits


def _picks(request: queries.Building) -> str:
    return request.picks + "".join(filter(str.isalpha, request.picked))


async def character(ctx: RequestContext, request: queries.BuildCharacter) -> Card | Modal | Resume:
    rules = RULESETS.get(request.ruleset) or (await ctx.look()).table.rules

    def replay(picks: str) -> creation.Progress:
        if (procedure := rules.creation()) is None:
            raise Refusal(f"{rules.title} has no steps to follow. Use /character create.")
        return creation.replay(procedure, picks)

    progress = replay(picks := _picks(request))
    while progress.decision and request.roll:
        progress = replay(picks := picks + creation.roll(progress.decision, RandomDice()))
        if request.roll == "step":
            break
    state = queries.BuildCharacter(ruleset=rules.name, picks=picks)
    if progress.decision:
        return builder.step(state, f"A new {rules.title} character", progress.decision, progress)
    if request.name:
        # As the bot writes it, so that the card has no reading to explain.
        stats = rules.write(rules.read(progress.line, enemy=False).sheet)
        made = actions.CreateCharacter(name=request.name, stats=stats, ruleset=rules.name)
        return Resume(made, ctx.origin.receipt)
    if request.naming:
        return builder.name_form(state, "Name your character")
    return builder.finished(state, rules.read(progress.line, enemy=False).sheet, progress)


async def ability(ctx: RequestContext, request: queries.BuildAbility) -> Card | Modal | Resume:
    owner, picks = await reading.owned(ctx, request), _picks(request)
    assert owner.sheet
    rules, enemy, edit = RULESETS[owner.sheet.ruleset], owner.enemy, review.editing(owner)
    if not rules.plays_effects:
        raise Refusal(f"{rules.title} has no abilities. Edit the sheet's other parts instead.")
    skills = list(rules.common_skills if enemy else rules.skills(owner.sheet))
    progress = creation.replay(ability_steps.steps(rules, skills, enemy=enemy), picks)
    state = queries.BuildAbility(picks=picks, **review.owner(edit))
    heading = f"A new ability for {owner.name}"
    if progress.decision:
        return builder.step(state, heading, progress.decision, progress)
    if request.name:
        quoted = '"{}"'.format(names.clean(request.name).replace('"', "'"))
        line = progress.line.replace("{}", quoted, 1)
        written = edits.missing(rules.amend(owner.sheet, line, enemy=enemy).sheet, owner.sheet)
        return Resume(replace(edit, add="; ".join(written) or line, built=True), ctx.origin.receipt)
    if request.naming:
        return builder.name_form(state, "Name the ability")
    return builder.ability(state, heading, progress)
