"""The `ruaffect` command."""

import argparse
import sys
from collections.abc import Collection, Sequence
from importlib import import_module

from ruaffect import __version__
from ruaffect.cli.exits import exit_status

#: Each has a module of the same name with `add_arguments(parser)` and `run(args) -> int`.
COMMANDS = {
    "analyze": "judge the posts of a dump: aspects, stance, emotion, neutrality",
    "report": "turn results into a page of charts, or a table of shares",
    "sample": "draw a blind sample of results for a person to label",
    "demo": "analyse a sample dump and report on it",
    "init": "write the configs, a sample and an example plugin into a folder",
    "export": "turn a trained archive into a fast model that needs no torch",
    "data": "download a public data set, or count a table's labels",
    "collect": "gather posts from VK or extracts from Wikipedia",
    "select": "pick sentences by keyword for annotators, or posts by hashtag",
    "aggregate": "merge annotators' votes into labels",
    "mine": "find the most neutral posts of a dump",
    "markers": "compare corpora by their verbal markers of emotion",
}


def build_parser(wanted: Collection[str]) -> argparse.ArgumentParser:
    """It names every command, and imports the arguments of the wanted ones."""
    parser = argparse.ArgumentParser(prog="ruaffect", description="What Russian social-media posts say and feel.")
    parser.add_argument("--version", action="version", version=f"ruaffect {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in wanted:
            module = import_module(f"ruaffect.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    return exit_status(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(argv: Sequence[str]) -> int:
    args = build_parser(argv[:1]).parse_args(argv)
    status: int = args.run(args)
    return status
