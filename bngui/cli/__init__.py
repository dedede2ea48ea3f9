"""The `bngui` command."""

import sys
from collections.abc import Sequence
from pathlib import Path

from bngui.errors import Error


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand or the editor, and return the exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        # No subcommand contains a period, so a file name needs no import of the parser.
        if not arguments or ("." in arguments[0] and arguments[0][0] != "-"):
            return _launch_editor(arguments)
        from bngui.cli.argument_parser import COMMANDS, run_command

        return (
            run_command(arguments)
            if arguments[0] in COMMANDS or arguments[0].startswith("-")
            else _launch_editor(arguments)
        )
    except Error as error:
        print(f"bngui: {error}", file=sys.stderr)
        return 2


def _launch_editor(file_names: list[str]) -> int:
    for file_name in file_names:
        if not Path(file_name).exists():
            from bngui.cli.argument_parser import COMMANDS

            raise Error(f"{file_name} is neither a file nor a command ({', '.join(COMMANDS)}).")
    from bngui.desktop.library_check import check_qt_requirements

    check_qt_requirements()
    from bngui.ui.shell.application import Application

    return Application().run_event_loop([Path(file_name) for file_name in file_names])
