"""`ruaffect select`."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from ruaffect.cli.arguments import add_dumps_argument, add_reading_arguments, positive, whole_number
from ruaffect.cli.exits import DONE, SOME_RECORDS_FAILED
from ruaffect.errors import RuaffectError

if TYPE_CHECKING:
    from ruaffect.corpora.commands import CleanedPosts


def add_arguments(parser: ArgumentParser) -> None:
    add_dumps_argument(parser)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help="an .xlsx file, which has dropdowns, or .csv or .parquet"
    )
    parser.add_argument(
        "--aspects", metavar="FILE", help="a table of name, phrase and keywords (default: the paper's four aspects)"
    )
    parser.add_argument("--per-aspect", type=positive, metavar="N", help="draw N sentences for each (default: all)")
    parser.add_argument(
        "--random",
        type=whole_number,
        metavar="N",
        help="add N sentences with no keyword (default: one for every four with)",
    )
    parser.add_argument("--seed", type=int, default=0, help="of the draws (default: 0)")
    parser.add_argument(
        "--hashtags", metavar="FILE", help="label whole posts instead, by a table of hashtag and emotion"
    )
    parser.add_argument("--force", action="store_true", help="replace the output even if it holds labels")
    add_reading_arguments(parser)
    parser.set_defaults(usage_error=parser.error)


def run(args: Namespace) -> int:
    from ruaffect.corpora.cells import refuse_to_lose_labels
    from ruaffect.corpora.commands import CleanedPosts, check_table_output
    from ruaffect.posts.dumps import dump_files

    if args.hashtags and (args.aspects, args.per_aspect, args.random) != (None, None, None):
        args.usage_error("--hashtags does not go with --aspects, --per-aspect or --random")
    files = dump_files(args.dumps)
    check_table_output(args.output, [*files, *filter(None, (args.aspects, args.hashtags))])
    if not args.force:
        refuse_to_lose_labels(args.output, "choose another name, or add --force")
    posts = CleanedPosts(files, text_column=args.text_column, encoding=args.encoding, quiet=args.quiet)
    summary = _by_hashtag(posts, args) if args.hashtags else _by_keyword(posts, args)
    if not args.quiet:
        print(f"Read {posts.read:,} posts. {summary}", file=sys.stderr)
    return SOME_RECORDS_FAILED if posts.unreadable else DONE


def _by_keyword(posts: "CleanedPosts", args: Namespace) -> str:
    from ruaffect.corpora.aspects import load_aspects
    from ruaffect.corpora.selection import select_sentences

    aspects = load_aspects(args.aspects, encoding=args.encoding)
    selection = select_sentences(posts, aspects, per_aspect=args.per_aspect, random=args.random, seed=args.seed)
    if not selection.sentences:
        raise RuaffectError(
            f"none of the {posts.read:,} posts has a keyword of {', '.join(aspects)}; list your own with --aspects"
        )
    selection.write(args.output)
    counts = "".join(f"{name} {len(drawn):,}, " for name, drawn in selection.by_aspect.items())
    return (
        f"Wrote {len(selection.sentences):,} sentences to {args.output}: {counts}random {len(selection.at_random):,}."
    )


def _by_hashtag(posts: "CleanedPosts", args: Namespace) -> str:
    from ruaffect.corpora.hashtags import label_by_hashtags, load_hashtags
    from ruaffect.corpora.labelled import LabelledTable, write_labelled

    emotions = load_hashtags(args.hashtags, encoding=args.encoding)
    rows, mixed = label_by_hashtags((text for _, text in posts), emotions)
    if not rows:
        raise RuaffectError(
            f"none of the {posts.read:,} posts has hashtags of just one emotion in {args.hashtags}; list more hashtags"
        )
    write_labelled(LabelledTable(args.output, (), rows), args.output)
    counts = Counter(row.emotion for row in rows)
    listed = ", ".join(f"{emotion} {counts[emotion]:,}" for emotion in dict.fromkeys(emotions.values()))
    return f"Wrote {len(rows):,} to {args.output}: {listed}. Left out {mixed:,} with hashtags of several emotions."
