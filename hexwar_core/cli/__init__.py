"""The `hexwar` command. Each subcommand is one thin module, which is imported only to run it."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module, metadata
from typing import Annotated

import typer

from hexwar_core.cli.exits import explain, interruption, settle_streams
from hexwar_core.cli.output import printable_streams, remark
from hexwar_core.cli.parsing import Command, with_flag_groups
from hexwar_core.errors import HexwarError, RuleError

COMMANDS = (
    "games", "info", "rules", "parts", "play", "serve", "replay", "why", "map", "odds",
    "combat", "simulate", "compare", "sweep", "analyse", "tournament", "exploit",
    "check", "new", "import",
    "plugins",
)  # fmt: skip
"""Each is a module in `commands`."""


def make_app(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Write hex wargames as plugins, play them headless, and compare rule variants.",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in names:
        module = import_module(f"{__name__}.commands.{'import_map' if name == 'import' else name}")
        if hasattr(module, "group"):
            app.add_typer(module.group, name=name)
        else:
            app.command(name, cls=getattr(module, "Command", Command))(
                with_flag_groups(module.command)
            )
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hexwar {metadata.version('hexwar')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
    skip_plugin: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Switch off a plugin, or a whole distribution."),
    ] = None,
) -> None:
    if skip_plugin:  # worker processes inherit the environment
        from hexwar_core.loader.installed import SKIP

        os.environ[SKIP] = ",".join([os.environ.get(SKIP, ""), *skip_plugin])


def main(arguments: Sequence[str] | None = None) -> None:
    """Exit with 0 when done, 1 if a check, verification or game failed, and 2 on bad input."""
    for name in ("stdin", "stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    with printable_streams():
        _run(arguments)


def _run(arguments: Sequence[str] | None) -> None:
    named = [word for word in (arguments or sys.argv[1:])[:1] if word in COMMANDS]
    try:
        try:
            make_app(named or COMMANDS)(arguments, prog_name="hexwar")
        except SystemExit as leaving:
            if leaving.code and (cause := interruption(leaving)):
                sys.exit(explain(cause))
            sys.stdout.flush()
            raise
    except HexwarError as error:
        remark(str(error))
        if isinstance(error, RuleError) and error.__cause__ is not None:
            from hexwar_core.cli.debugging import show_crash

            show_crash(error, error.__cause__)
        for note in getattr(error, "__notes__", ()):
            remark(note)
        sys.exit(1 if isinstance(error, RuleError) else 2)
    except (OSError, KeyboardInterrupt) as error:
        sys.exit(explain(error))
    finally:
        settle_streams()
