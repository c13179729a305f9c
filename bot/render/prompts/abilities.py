"""These cards and sections ask about spells, Mishaps and triggered powers."""

from bot.combat import actions as a
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import CombatantView
from bot.queries import More
from bot.refusal import Choice
from bot.render.card import MENU, Tone, button, menu, small
from bot.render.prompts.prompt_card import Control, PromptCard, Section
from bot.render.text import escape


def power_offer(pc: CombatantView, prompt: v.PowerOfferView) -> PromptCard:
    use = a.UseAbility(prompt=prompt.id, actor=pc.id, ability=prompt.power)
    buttons = [button(prompt.power, use, "primary")] if prompt.can_use else []
    buttons.append(button("Not now", a.DeclinePower(prompt=prompt.id)))
    heading = f"⚡ **{escape(pc.name)} may use {escape(prompt.power)}**, for free"
    return PromptCard(heading, small(f"{escape(prompt.text)}."), [buttons])


def spell_outcome(pc: CombatantView, prompt: v.SpellOutcomeView) -> Section:
    amounts = [Choice(str(n), str(n)) for n in range(1, MENU + 1)]
    cast = f"{escape(pc.name)}'s {escape(prompt.spell)}"
    return Section(
        heading=f"🔮 **{cast} waits for the GM**",
        line=f"🔮 GM, what does {cast} do?",
        controls=[
            Control(f"Damage ({prompt.margin})", a.RuleSpell(outcome="damage"), "danger"),
            Control(f"Heal ({prompt.margin})", a.RuleSpell(outcome="heal"), "success"),
            Control("Condition", a.RuleSpell(outcome="condition")),
            Control("Story", a.RuleSpell(outcome="story")),
        ],
        menus=lambda: [menu("Another amount", a.RuleSpell(prompt=prompt.id), "amount", amounts)],
    )


def mishap_caught(pc: CombatantView, prompt: v.MishapCaughtView) -> Section:
    menus = []
    for number, (asked, candidates, for_one) in enumerate(prompt.questions):
        catch = a.CatchInMishap(prompt=prompt.id, question=number)
        if candidates:
            menus.append(menu(asked, catch, "target", candidates, None if for_one else []))
    choose = [Control("Pick who is caught", More(), "primary")] if menus else []
    return Section(
        heading=f"💥 **{escape(pc.name)}'s Mishap waits for the GM**",
        line=f"💥 GM, whom else does {escape(pc.name)}'s Mishap catch?",
        controls=[*choose, Control("Nobody else", a.CatchInMishap())],
        menus=lambda: menus,
        tone=Tone.HARM,
    )
