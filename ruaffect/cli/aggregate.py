"""`ruaffect aggregate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ruaffect.cli.arguments import add_encoding_argument
from ruaffect.cli.exits import DONE
from ruaffect.labels import IRRELEVANT


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "votes", nargs="+", metavar="VOTES", help="a table with an annotator column, or a filled sheet from each"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="the labels: .csv, .xlsx or .parquet")
    parser.add_argument("--blank", choices=[IRRELEVANT], help="what an empty cell says (default: nothing)")
    add_encoding_argument(parser)


def run(args: Namespace) -> int:
    from ruaffect.corpora.aggregation import aggregate, agreement_report
    from ruaffect.corpora.commands import check_table_output
    from ruaffect.corpora.labelled import write_labelled
    from ruaffect.corpora.votes import read_votes
    from ruaffect.posts.dumps import dump_files

    files = dump_files(args.votes)
    check_table_output(args.output, files)
    votes = read_votes(files, blank_is_irrelevant=args.blank == IRRELEVANT, encoding=args.encoding)
    write_labelled(aggregate(votes, args.output), args.output)
    print(*agreement_report(votes), sep="\n")
    return DONE
