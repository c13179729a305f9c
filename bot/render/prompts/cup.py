"""These are the cards of a character under the cup, and of one who has survived."""

from bot.combat import actions as a
from bot.combat.views import prompt_views as v
from bot.combat.views.table_view import CombatantView
from bot.queries import LastWordsForm
from bot.render.card import Tone, button, small
from bot.render.cup import verify_button
from bot.render.picture_specs import CupPicture
from bot.render.prompts.prompt_card import Control, PromptCard, Section
from bot.render.text import escape


def under_the_cup(pc: CombatantView, prompt: v.UnderTheCupView) -> PromptCard:
    assert pc.die and pc.vitals
    name = escape(pc.name)
    buttons = [button("Last words", LastWordsForm(prompt=prompt.id))]
    if pc.die.checked:
        state = "Only the GM knows, until they announce it."
    else:
        check = a.CheckVitals(prompt=prompt.id, target=pc.id)
        buttons.insert(0, button("Check vitals", check, "danger"))
        state = f"At {pc.vitals.hp} HP. Nobody knows until an ally checks, on their turn."
        if not pc.die.chance:
            state = f"At {pc.vitals.hp} HP, not even a 20 lives. Checking costs no action."
    if pc.die.dealer:
        # The blow is told on the card above, which this one pushes off a phone's screen.
        state = f"**{escape(pc.die.dealer)} dealt {pc.die.damage}.** {state}"
    hope = f"{pc.die.chance}% to live" if pc.die.chance else "no hope"
    heading = f"💀 **{name} is down** · {hope}"
    return PromptCard(
        heading,
        f"{state}\n🕯️ {name} has left last words." if pc.die.has_last_words else state,
        [[*buttons, verify_button(pc.die.fingerprint)]],
        Tone.CUP,
        lasting_heading=heading,
        foot=small(f"Fingerprint of the d20: {pc.die.fingerprint}"),
        picture=CupPicture(pc.name, pc.die.chance, pc.portrait),
    )


def announce(pc: CombatantView) -> Section:
    """Return what the play card asks of the GM under `vitals: gm`, once a cup has been checked."""
    return Section(
        heading=f"💀 **{escape(pc.name)}'s fate waits for the GM**",
        line=f"💀 GM, announce whether {escape(pc.name)} lives.",
        controls=[Control("Announce", a.Announce(), "danger"), Control("Read", a.Peek())],
        tone=Tone.CUP,
    )


def survivor(pc: CombatantView, prompt: v.SurvivorView) -> PromptCard:
    mark = button("Give Condition (GM)", a.MarkSurvivor(prompt=prompt.id))
    asleep = small(f"{escape(pc.name)} wakes once healed above 0 HP.")
    question = asleep if pc.status == "unconscious" else "The GM may leave a Condition for it."
    return PromptCard("", question, [[mark]], Tone.GOOD)
