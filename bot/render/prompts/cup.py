"""The cards of a character under the cup, and of one who has come through."""

from bot.combat import actions as a
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import CombatantView
from bot.queries import LastWordsForm
from bot.render import text
from bot.render.card import Tone, button
from bot.render.cup import verify_button
from bot.render.picture_specs import Cup
from bot.render.prompts.prompt_card import PromptCard
from bot.render.text import escape


def under_the_cup(pc: CombatantView, prompt: v.UnderTheCupView) -> PromptCard:
    assert pc.die and pc.vitals
    check = button("Check vitals", a.CheckVitals(prompt=prompt.id, target=pc.id), "danger")
    buttons = [check, button("Last words", LastWordsForm(prompt=prompt.id))]
    if pc.die.chance:
        bar = text.bar(pc.die.chance / 100)
        chance = f"`{bar}` **{pc.die.chance}%** to live, at {pc.vitals.hp} HP"
        state = (
            "**Alive or dead? Nobody knows**, until a standing ally lifts the cup. "
            "In a fight, that is their action."
        )
    else:
        chance = f"**There is no hope** at {pc.vitals.hp} HP: not even a 20 lives."
        state = "Lifting the cup costs no action."
    if pc.die.checked:
        state = "The vitals are checked. The GM announces them."
        buttons[:1] = [
            button("Read (GM)", a.Peek(prompt=prompt.id, target=pc.id)),
            button("Announce", a.Announce(prompt=prompt.id), "danger"),
        ]
    words = f"\n🕯️ {escape(pc.name)} has left last words." * pc.die.has_last_words
    return PromptCard(
        f"💀 **{escape(pc.name)} is down**",
        f"{chance}\n{state}{words}",
        [[*buttons, verify_button(pc.die.fingerprint)]],
        Tone.CUP,
        # As code, which is small too. In a footer it couldn't be copied on a phone.
        foot=f"`Fingerprint of the d20: {pc.die.fingerprint}`",
        picture=Cup(pc.name, pc.die.chance, pc.portrait),
    )


def survivor(pc: CombatantView, prompt: v.SurvivorView) -> PromptCard:
    mark = button("Give Condition (GM)", a.MarkSurvivor(prompt=prompt.id))
    asleep = f"{escape(pc.name)} is unconscious, and wakes once healed above 0 HP."
    question = asleep if pc.status == "unconscious" else "The GM may leave a Condition for it."
    return PromptCard("", question, [[mark]], Tone.GOOD)
