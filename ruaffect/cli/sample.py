"""`ruaffect sample`."""

import argparse
import sys
from pathlib import Path

from ruaffect.cli.arguments import add_encoding_argument, add_results_argument, positive
from ruaffect.cli.exits import DONE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_results_argument(parser)
    add = parser.add_argument
    add("-n", "--size", type=positive, default=500, metavar="N", help="how many posts to draw; default: %(default)s")
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("sheet.xlsx"),
        metavar="OUT",
        help=".xlsx or .csv; default: %(default)s",
    )
    add_encoding_argument(parser)
    add("--seed", type=int, default=0, help="the same seed draws the same posts; default: %(default)s")


def run(args: argparse.Namespace) -> int:
    from ruaffect.report.sample import write_sample

    drawn = write_sample(args.results, args.output, size=args.size, seed=args.seed, encoding=args.encoding)
    print(
        f"Wrote {args.output}: {drawn:,} posts{', which is all that were judged' if drawn < args.size else ''}. "
        "Fill in its rows from the top, then give it to `ruaffect report` as --gold.",
        file=sys.stderr,
    )
    return DONE
