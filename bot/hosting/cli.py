"""The `deathcup` command serves Discord, or runs the demo, a backup, a restore or a health check.

Each subcommand imports what it needs when it runs, as a health check should be quick.
"""

import argparse
import sys

from bot import versions
from bot.rulesets import DEFAULT_RULESET, RULESETS


def main() -> None:
    arguments = _parser().parse_args()

    from pydantic import ValidationError

    from bot.settings import CannotStart

    try:
        _run(arguments)
    except CannotStart as error:
        sys.exit(str(error))
    except ValidationError as error:
        problem = error.errors()[0]
        setting = "".join(f"{str(name).upper()}: " for name in problem["loc"][:1])
        sys.exit(f"{setting}{problem['msg'].removeprefix('Value error, ')}. Fix that setting.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="deathcup", description="Tabletop combat for Discord. With no command, serves Discord."
    )
    version = f"deathcup {versions.installed('deathcup')}"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(dest="command")
    demo = commands.add_parser("demo", help="play in a browser, with no token")
    demo.add_argument("--port", type=int, help="default: any free port")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    game = demo.add_mutually_exclusive_group()
    game.add_argument("--ruleset", choices=RULESETS, default=DEFAULT_RULESET)
    game.add_argument("--cup", action="store_true", help="hidden death saves for 5e, with no fight")
    backup = commands.add_parser("backup", help="copy the database, also while the bot runs")
    backup.add_argument("file", help="a new file, or a folder such as backups/ for a dated one")
    restore = commands.add_parser("restore", help="check a backup, and make it the database")
    restore.add_argument("file", help="a backup; stop the bot first")
    restore.add_argument(
        "--allow-damaged", action="store_true", help="restore it even if some tables are damaged"
    )
    commands.add_parser("health", help="exit 0 if the bot is connected to Discord")
    return parser


def _run(arguments: argparse.Namespace) -> None:
    from bot.settings import CannotStart, Settings

    if arguments.command == "demo":
        try:
            from bot.hosting import demo
        except ImportError:
            raise CannotStart("The demo needs its extra: pip install '.[demo]'.") from None
        ruleset = None if arguments.cup else arguments.ruleset
        demo.run(ruleset, arguments.port, browser=not arguments.no_browser)
    elif arguments.command == "backup":
        from bot.hosting import backing_up

        backing_up.run(Settings(), arguments.file)
    elif arguments.command == "restore":
        from bot.hosting import restoring

        restoring.run(Settings(), arguments.file, allow_damaged=arguments.allow_damaged)
    elif arguments.command == "health":
        from bot.hosting import health

        health.check(Settings())
    else:
        from bot.hosting import serving

        serving.run(Settings())
