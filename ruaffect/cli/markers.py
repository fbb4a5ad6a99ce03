"""`ruaffect markers`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ruaffect.cli.arguments import add_reading_arguments
from ruaffect.cli.exits import DONE, SOME_RECORDS_FAILED
from ruaffect.errors import RuaffectError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS", help="a file or a folder of posts")
    parser.add_argument("-o", "--output", type=Path, help="write the table to a .csv, .xlsx or .parquet file too")
    parser.add_argument("--tests", type=Path, metavar="FILE", help="write every log-likelihood test to this table")
    parser.add_argument(
        "--words",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="your own word lists: a .txt file named after its marker, or a table with the columns marker and words",
    )
    add_reading_arguments(parser)


def run(args: Namespace) -> int:
    from dataclasses import astuple, fields

    from ruaffect.corpora import comparison
    from ruaffect.corpora.commands import CleanedPosts, check_table_output
    from ruaffect.posts.dumps import dump_files
    from ruaffect.posts.sheets import write_table
    from ruaffect.text.markers import count_markers

    paths = comparison.name_corpora(args.corpora)
    inputs = [*dump_files(paths.values()), *args.words]
    for output in filter(None, (args.output, args.tests)):
        check_table_output(output, inputs)
    if args.tests and len(paths) < 2:
        raise RuaffectError("--tests compares corpora; name two or more")
    if args.tests and args.output and args.tests.resolve() == args.output.resolve():
        raise RuaffectError(f"-o and --tests both name {args.output}; give each its own file")
    word_lists = comparison.load_word_lists(args.words, encoding=args.encoding)
    corpora, unreadable = {}, 0
    for name, path in paths.items():
        posts = CleanedPosts([path], text_column=args.text_column, encoding=args.encoding, quiet=args.quiet)
        corpora[name] = count_markers((text for _, text in posts), word_lists)
        if not corpora[name].words:
            raise RuaffectError(f"{path} holds no words; name a dump of posts, or its column with --text-column")
        unreadable += posts.unreadable
    if args.output:
        rows = ([marker, *rates] for marker, rates in comparison.marker_rows(corpora))
        write_table(args.output, ["marker", *corpora], rows)
    if args.tests:
        columns = [field.name for field in fields(comparison.Difference)]
        write_table(args.tests, columns, map(astuple, comparison.differences(corpora)))
    print(*comparison.comparison_report(corpora), sep="\n")
    return SOME_RECORDS_FAILED if unreadable else DONE
