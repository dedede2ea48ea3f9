"""The subcommand table, argument parsing and dispatch."""

import argparse
import io
import json
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import bngui
from bngui.cli import export_commands, query_commands
from bngui.cli.query_commands import CommandOutput
from bngui.desktop import registration
from bngui.formats.reading import read_file


class _CommandLineParser(argparse.ArgumentParser):
    """An argument parser that raises `bngui.Error` instead of exiting."""

    def error(self, message: str) -> NoReturn:
        raise bngui.Error(f"{message}\nSee “{self.prog} --help”.")


def _run_register(options: argparse.Namespace) -> CommandOutput:
    return {}, [registration.register_application(options.remove)]


COMMANDS: dict[str, tuple[Callable[[argparse.Namespace], CommandOutput], str]] = {
    "info": (query_commands.run_info, "list a network's nodes, states and arcs"),
    "dsep": (query_commands.run_dsep, "say whether X and Y are d-separated, and why"),
    "blanket": (query_commands.run_blanket, "list a node's Markov blanket"),
    "query": (query_commands.run_query, "compute beliefs, given evidence and interventions"),
    "convert": (
        query_commands.run_convert,
        "write a network in the format that OUT's suffix names",
    ),
    "export": (
        export_commands.run_export,
        "draw a network, or its lesson, as SVG, PDF, PNG or LaTeX",
    ),
    "worksheet": (
        export_commands.run_worksheet,
        "write questions, and a key to them, as PDF or LaTeX",
    ),
    "register": (_run_register, "add bngui to the menu, and let it open network files"),
}


def run_command(argv: list[str]) -> int:
    """Parse `argv`, run its subcommand, print the result, and return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    options = _build_parser().parse_args(argv)
    parents_reversed = {"reversed": True, "standard": False}.get(options.parent_order)
    options.reading = (
        None
        if options.file is None
        else read_file(options.file, parents_reversed, options.encoding)
    )
    json_data, lines = COMMANDS[options.command][0](options)
    try:
        output = (
            json.dumps(json_data, ensure_ascii=False, default=vars)
            if options.json
            else "\n".join(lines)
        )
        print(output, flush=True)
    except BrokenPipeError:  # The reading process, such as `head`, closed the pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    # The output of `run_info` and `convert` already includes the warnings.
    if options.reading and options.command not in ("info", "convert"):
        for warning in options.reading.document_state.remarks:
            print(f"bngui: note: {warning}", file=sys.stderr)
    return 0


def _build_parser() -> _CommandLineParser:
    parser = _CommandLineParser(
        prog="bngui",
        usage="bngui [FILE ...]\n       bngui COMMAND ...",
        description="Open the editor, or run one of the commands below without a display.",
    )
    parser.add_argument("--version", action="version", version=f"bngui {bngui.__version__}")
    subparser_group = parser.add_subparsers(
        dest="command", required=True, prog="bngui", title="commands"
    )
    subparsers = {
        name: subparser_group.add_parser(name, help=help_text, description=help_text)
        for name, (_, help_text) in COMMANDS.items()
    }
    register_parser = subparsers.pop("register")
    register_parser.add_argument("--remove", action="store_true", help="take it out again")
    register_parser.set_defaults(file=None, json=False, parent_order=None)
    for name, subparser in subparsers.items():
        if name == "worksheet":
            subparser.add_argument(
                "--on", dest="file", metavar="FILE", help="default: random graphs"
            )
        else:
            subparser.add_argument("file", metavar="FILE")
        subparser.add_argument("--json", action="store_true", help="print JSON")
        subparser.add_argument(
            "--encoding", metavar="NAME", help="of a file that is not Unicode, such as gbk"
        )
        subparser.add_argument(
            "--parent-order", choices=["standard", "reversed"], help="for a UAI file from pyAgrum"
        )
    subparsers["convert"].add_argument("out", metavar="OUT")
    subparsers["convert"].add_argument("--allow-loss", action="store_true", help="even of numbers")
    dsep_parser = subparsers["dsep"]
    _add_role_arguments(dsep_parser, required=True)
    dsep_parser.add_argument("--max-paths", type=int, default=100, metavar="N", help="default: 100")
    subparsers["blanket"].add_argument("node", metavar="NODE")
    _add_query_arguments(subparsers["query"])
    _add_export_arguments(subparsers["export"])
    _add_worksheet_arguments(subparsers["worksheet"])
    return parser


def _add_role_arguments(subparser: argparse.ArgumentParser, required: bool) -> None:
    common_options: dict[str, Any] = {"action": "extend", "metavar": "NODE", "default": []}
    subparser.add_argument("-x", nargs="+", required=required, **common_options)
    subparser.add_argument("-y", nargs="+", required=required, **common_options)
    subparser.add_argument("--given", nargs="*", help="the observed nodes", **common_options)


def _add_query_arguments(subparser: argparse.ArgumentParser) -> None:
    subparser.add_argument("nodes", nargs="*", metavar="NODE", help="default: all")
    for flag, metavar, help_text in (
        ("--evidence", "A=s", "observed states or numbers; a list for a name in a plate"),
        ("--do", "A=s", "interventions"),
        ("--likelihood", "A=p,q", "soft evidence: a weight for each state"),
    ):
        subparser.add_argument(
            flag, nargs="+", action="extend", default=[], metavar=metavar, help=help_text
        )
    subparser.add_argument("--most-probable", action="store_true", help="add the best explanation")


def _add_export_arguments(subparser: argparse.ArgumentParser) -> None:
    subparser.add_argument("out", metavar="OUT", help="ending in .svg, .pdf, .png or .tex")
    _add_role_arguments(subparser, required=False)
    subparser.add_argument("--lesson", action="store_true", help="a page or a Beamer frame a step")
    for name, default in (("highlights", True), ("bars", None), ("legend", True)):
        help_text = "default: with" if default else "default: as saved"
        action = argparse.BooleanOptionalAction
        subparser.add_argument(f"--{name}", action=action, default=default, help=help_text)


def _add_worksheet_arguments(subparser: argparse.ArgumentParser) -> None:
    subparser.add_argument("out", metavar="OUT", help="ending in .pdf or .tex; the key is OUT-key")
    subparser.add_argument("--seed", type=int, required=True, metavar="N")
    for name, default_text in (
        ("variants", "1"),
        ("questions", "6 a variant"),
        ("level", "2, of 1 to 3"),
    ):
        subparser.add_argument(f"--{name}", type=int, metavar="N", help=f"default: {default_text}")
    subparser.add_argument("--title")
