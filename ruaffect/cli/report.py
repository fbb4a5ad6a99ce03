"""`ruaffect report`."""

import argparse
import sys
from pathlib import Path

from ruaffect.cli.arguments import add_encoding_argument, add_results_argument
from ruaffect.cli.exits import DONE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_results_argument(parser)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("report.html"),
        metavar="OUT",
        help="a page (.html), or its numbers as a table (.xlsx, .csv, .parquet); default: %(default)s",
    )
    add("--by", metavar="COLUMN", help="compare the groups in this column, such as channel or source")
    add("--period", choices=("day", "week", "month"), help="the step of the trends; default: one that suits the dates")
    add("--gold", type=Path, metavar="SHEET", help="a filled-in `ruaffect sample`: score the model, correct the shares")
    add_encoding_argument(parser, of="the --gold sheet, or else of RESULTS")
    add("--no-posts", action="store_true", help="leave the example posts out of the page")
    add("--title", help="the page's heading; default: the name of RESULTS")
    add(
        "--model",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="the exported model that judged the posts, to quote its measured accuracy",
    )


def run(args: argparse.Namespace) -> int:
    from ruaffect.report.caveats import caveats
    from ruaffect.report.job import write_report

    findings = write_report(
        args.results,
        args.output,
        by=args.by,
        period=args.period,
        gold=args.gold,
        encoding=args.encoding,
        posts=not args.no_posts,
        models=args.model,
        title=args.title,
    )
    kind = "corrected on the checked sample" if findings.is_corrected else "uncorrected model output"
    print(
        *caveats(findings),
        f"Wrote {args.output}: {findings.fates['ok']:,} judged posts, {kind}.",
        sep="\n",
        file=sys.stderr,
    )
    return DONE
