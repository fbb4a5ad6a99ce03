"""`ruaffect analyze`, and the flags that it shares with `ruaffect mine` and `allennlp predict`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ruaffect.cli.arguments import add_dumps_argument, add_reading_arguments, positive
from ruaffect.cli.exits import DONE, SOME_RECORDS_FAILED


def add_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        help="an archive, an exported folder or `shipped` (the default); repeat it to fill one record from several, "
        "and write MODEL:PART,... to take only some parts from one",
    )
    parser.add_argument("--relevance-model", metavar="MODEL", help="replaces the relevance gate of the first model")
    add_job_arguments(parser)


def add_file_arguments(parser: ArgumentParser) -> None:
    add_dumps_argument(parser)
    parser.add_argument(
        "-o", "--output", type=Path, help="a .jsonl, .csv, .xlsx or .parquet file (default: JSON Lines on stdout)"
    )
    parser.add_argument(
        "--threads",
        type=positive,
        metavar="N",
        help="for the shipped or an exported model (default: the cores, up to 8)",
    )


def add_job_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--only", metavar="PART,...", help="aspects, emotion, neutrality, or an aspect's name")
    parser.add_argument("--resume", action="store_true", help="go on from where a broken run to this output stopped")
    parser.add_argument("--cluster", metavar="ADDRESS", help="judge on a Dask cluster, such as tcp://scheduler:8786")
    add_reading_arguments(parser)


def job_options(args: Namespace) -> dict[str, Any]:
    """The flags of `add_job_arguments`, as arguments for `inference.job.analyze`."""
    return {name: getattr(args, name) for name in ("only", "resume", "cluster", "text_column", "encoding", "quiet")}


def run(args: Namespace) -> int:
    from ruaffect.inference.job import analyze

    summary = analyze(
        args.dumps,
        args.output,
        models=args.model,
        relevance_model=args.relevance_model,
        threads=args.threads,
        **job_options(args),
    )
    return SOME_RECORDS_FAILED if summary.errors else DONE
