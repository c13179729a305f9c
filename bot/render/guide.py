"""Help that fits where the table is, its options, and its rules one topic at a time."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources

import msgspec
from msgspec import Struct

from bot import names
from bot.combat import options
from bot.combat.views import prompt_views
from bot.combat.views.table_view import View, Viewer
from bot.render.card import Card
from bot.render.text import person
from bot.rulesets import RULESETS

FIRST_FIGHT = """**A first fight**
1. The GM types `/combat start` with `enemies: 3 goblins`.
2. Players press **Join** and pick a character. The GM presses **Begin**.
3. The GM presses **All attack**, and each target chooses whether to **Dodge**.
4. On your turn, pick a target on your card, or an ability under **Use**. The turn moves by itself.
5. When someone falls, a d20 is sealed. **Check vitals** to learn if they live."""

_MORE = (
    "`/rules` explains a rule, `/odds` gives your chances, `/auto` answers for you.\n"
    "`/character ability` makes an ability, and `/use` works between fights too."
)
_MORE_FOR_GM = (
    "`/gm screen` has the exact numbers, `/undo` takes a step back, `/gm award` gives XP, "
    "`/gm give` loot, and `/gm options` has the rest."
)


class Topic(Struct, frozen=True):
    name: str
    text: str
    # What each value of an option adds.
    when: dict[str, dict[str, str]] = {}


def help_(view: View, reader: Viewer) -> Card:
    more = _MORE + (f"\n{_MORE_FOR_GM}" if reader.gm else "")
    credit = f"Unofficial. {RULESETS[view.ruleset].credit}"
    return Card("\n\n".join([f"👉 **Now:** {_next_step(view, reader)}", FIRST_FIGHT, more, credit]))


def _next_step(view: View, reader: Viewer) -> str:
    seated = any(pc.owner == reader.user for pc in view.party)
    if any(reader.user in prompt.awaited for prompt in view.prompts):
        return "the table is waiting for you. `/combat status` brings your buttons back."
    if view.phase is None and any(pc.die for pc in view.party):
        return "someone is still under the cup. `/checkvitals` lifts it."
    if view.phase is None and (reader.gm or not view.gms):
        return "no fight is running. `/combat start` opens one, with you as its GM."
    if not seated and not reader.gm:
        return "you have no seat. `/join` offers ready-made characters, or makes your own."
    if view.phase is None:
        return f"you are seated, and {person(view.gms[0], view.people)} opens the next fight."
    if view.phase == "lobby":
        return "press **Begin** once all have joined." if reader.gm else "wait for the GM to begin."
    if any(isinstance(prompt, prompt_views.OneSideDownView) for prompt in view.prompts):
        return "one side is down, and the GM can press **End fight**."
    waited = ", ".join(
        dict.fromkeys(
            person(prompt.awaited[0], view.people) for prompt in view.prompts if prompt.awaited
        )
    )
    hurry = " `/combat next` moves on without them." if reader.gm else " You will be pinged."
    return f"round {view.round} is waiting for {waited or 'a GM (`/gm claim`)'}.{hurry}"


def table_options(view: View) -> Card:
    lines = [f"⚙️ **This table plays {RULESETS[view.ruleset].title}** (`ruleset` {view.ruleset})"]
    choices = options.choices(view.ruleset)
    for name, value in view.options.items():
        others = [other for other in choices.get(name, ()) if other != value]
        lines.append(f"`{name}` **{value}**" + (f" (or {', '.join(others)})" if others else ""))
    lines.append(f"GM: {', '.join(person(gm, view.people) for gm in view.gms) or 'nobody yet'}")
    return Card(
        "\n".join([*lines, "The GM sets these with `/gm options`; `/rules` explains them."])
    )


@cache
def topics(ruleset: str) -> list[Topic]:
    files = (RULESETS[ruleset].folder, resources.files("bot.combat.rules"))
    texts = [(folder / "topics.toml").read_text(encoding="utf-8") for folder in files]
    rows = [row for text in texts for row in tomllib.loads(text)["topic"]]
    return msgspec.convert(rows, list[Topic])


def topic(text: str, among: Sequence[Topic]) -> Topic:
    """A topic by its name, or by any words of it: "cup" is enough."""
    holding = [t for t in among if names.key(text) in names.key(t.name)]
    if not names.matches(text, among) and len(holding) == 1:
        return holding[0]
    return names.find(text, among, what="rule", field="topic")


def rule(view: View, topic: Topic) -> Card:
    lines = [f"📖 **{topic.name}** · {RULESETS[view.ruleset].title}", topic.text.strip()]
    for option, meanings in topic.when.items():
        value = view.options[option]
        lines.append(
            f"**At this table** (`{option}` {value}): {meanings.get(value) or meanings['else']}"
        )
    return Card("\n".join(lines))
