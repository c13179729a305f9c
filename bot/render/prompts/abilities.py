"""The cards of spells, Mishaps and triggered powers."""

from msgspec.structs import replace

from bot.combat import actions as a
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import CombatantView
from bot.refusal import Choice
from bot.render.card import MENU, Row, Tone, button, menu
from bot.render.prompts.prompt_card import PromptCard
from bot.render.text import escape


def power_offer(pc: CombatantView, prompt: v.PowerOfferView) -> PromptCard:
    use = a.UseAbility(prompt=prompt.id, actor=pc.id, ability=prompt.power)
    buttons = [
        button(prompt.power, use, "primary"),
        button("Not now", a.DeclinePower(prompt=prompt.id)),
    ]
    question = f"⚡ **{escape(pc.name)} may use {escape(prompt.power)}**, for free."
    return PromptCard("", f"{question}\n{escape(prompt.text)}.", [buttons])


def spell_outcome(pc: CombatantView, prompt: v.SpellOutcomeView) -> PromptCard:
    rule = a.RuleSpell(prompt=prompt.id)
    buttons = [
        button(f"Damage ({prompt.margin})", replace(rule, outcome="damage"), "danger"),
        button(f"Heal ({prompt.margin})", replace(rule, outcome="heal"), "success"),
        button("Condition", replace(rule, outcome="condition")),
        button("Story", replace(rule, outcome="story")),
    ]
    amounts = [Choice(str(n), str(n)) for n in range(1, MENU + 1)]
    question = f"🔮 **GM, what does {escape(pc.name)}'s {escape(prompt.spell)} do?**"
    return PromptCard("", question, [buttons, menu("Or another amount", rule, "amount", amounts)])


def mishap_caught(pc: CombatantView, prompt: v.MishapCaughtView) -> PromptCard:
    rows: list[Row] = [
        menu(asked, a.CatchInMishap(prompt=prompt.id, question=n), "target", prompt.candidates, [])
        for n, asked in enumerate(prompt.questions if prompt.candidates else [])
    ]
    rows.append([button("Nobody else", a.CatchInMishap(prompt=prompt.id))])
    question = f"💥 **GM, whom else does {escape(pc.name)}'s Mishap catch?**"
    return PromptCard("", question, rows, Tone.HARM)
