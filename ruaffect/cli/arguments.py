"""Arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path


def add_dumps_argument(parser: ArgumentParser) -> None:
    parser.add_argument("dumps", nargs="+", metavar="DUMP", help="a file or a folder of posts; - is standard input")


def add_results_argument(parser: ArgumentParser) -> None:
    parser.add_argument("results", type=Path, metavar="RESULTS", help="what `ruaffect analyze` wrote, in any format")


def add_encoding_argument(parser: ArgumentParser, of: str = "the input") -> None:
    parser.add_argument("--encoding", default="utf-8", help=f"of {of}, such as cp1251 (default: utf-8)")


def add_quiet_argument(parser: ArgumentParser) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress and no summary")


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--text-column", metavar="NAME", help="the column or field that holds the text")
    add_encoding_argument(parser)
    add_quiet_argument(parser)


def whole_number(text: str, least: int = 0) -> int:
    if not text.isdecimal() or int(text) < least:
        raise ArgumentTypeError(f"expected a whole number from {least}, not {text!r}")
    return int(text)


def positive(text: str) -> int:
    return whole_number(text, 1)
