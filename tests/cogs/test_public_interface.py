"""What people and posted buttons rely on: one fact a line, in public_interface.txt.

To add to it, run `python -m tests.cogs.test_public_interface`. That never takes a line away:
a removal breaks someone's habit or a button already posted, so it has to be made by hand.
"""

from pathlib import Path

import discord
from discord.ext import commands
from msgspec import inspect

from bot.combat import actions
from bot.request import Request, tag
from cogs import COGS

PINNED = Path(__file__).with_name("public_interface.txt")
NEVER_POSTED = {actions.Tick, actions.AbandonCups, actions.Look, actions.GiveDefaults}


def command_facts():
    tree = commands.Bot("", intents=discord.Intents.none()).tree
    for cog in (kind() for kind in COGS):
        for command in cog.walk_app_commands():
            group = f"{cog.app_command.name} " if cog.app_command else ""
            name = f"/{group}{command.name}"
            yield name
            for option in command.to_dict(tree)["options"]:
                kind = discord.AppCommandOptionType(option["type"]).name
                need = "required" if option["required"] else "optional"
                yield f"{name} {option['name']}: {kind}, {need}"
                yield from (
                    f"{name} {option['name']} = {c['value']}" for c in option.get("choices", ())
                )


def request_facts(base=Request):
    """A request is written in a button's id, or in the stored draft that a button names."""
    for kind in base.__subclasses__():
        yield from request_facts(kind)
        if kind.__subclasses__() or kind in NEVER_POSTED:
            continue
        yield f"request {tag(kind)}"
        for field in inspect.type_info(kind).fields:
            name = f"request {tag(kind)} {field.name}"
            yield f"{name}: {'required' if field.required else 'optional'}"
            for option in getattr(field.type, "types", [field.type]):
                yield from (f"{name} = {value}" for value in getattr(option, "values", ()))


def offered():
    return {*command_facts(), *request_facts()}


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def test_nothing_is_taken_away():
    assert sorted(pinned() - offered()) == []


def test_every_addition_is_pinned():
    assert sorted(offered() - pinned()) == [], f"Run: python -m {__name__}"


def test_the_manual_names_every_command():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    names = [fact for fact in command_facts() if not {":", "="} & set(fact)]
    assert [name for name in names if f"`{name}" not in manual] == []


if __name__ == "__main__":
    PINNED.write_text("\n".join(sorted(pinned() | offered())) + "\n", encoding="utf-8")
