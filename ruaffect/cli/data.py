"""`ruaffect data get` and `ruaffect data stats`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ruaffect.cli.arguments import add_encoding_argument
from ruaffect.cli.exits import DONE

NAMES = ("covid", "stories", "cedr", "brighter")


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    get = actions.add_parser("get", help="download a public data set, check it and write its splits")
    get.add_argument("name", choices=NAMES)
    get.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="default: data/NAME")
    get.add_argument(
        "--base-url", default="https://raw.githubusercontent.com", metavar="URL", help="a mirror of %(default)s"
    )
    get.set_defaults(action=_get)
    stats = actions.add_parser("stats", help="count the labels of a table")
    stats.add_argument("table", type=Path, help="a labelled table, or a folder with train.*, dev.* and test.*")
    add_encoding_argument(stats)
    stats.set_defaults(action=_stats)


def run(args: Namespace) -> int:
    args.action(args)
    return DONE


def _get(args: Namespace) -> None:
    from ruaffect.corpora.downloads import download
    from ruaffect.corpora.sources import SOURCES

    folder = args.output or Path("data", args.name)
    print(SOURCES[args.name].notice, flush=True)
    sizes = download(SOURCES[args.name], folder, args.base_url)
    print(f"Wrote {folder}: {', '.join(f'{part} {size:,}' for part, size in sizes.items())} rows.", file=sys.stderr)


def _stats(args: Namespace) -> None:
    from ruaffect.corpora.labelled import read_labelled
    from ruaffect.corpora.splits import part_files
    from ruaffect.corpora.stats import describe

    files = part_files(args.table).values() if args.table.is_dir() else [args.table]
    print(describe([read_labelled(file, encoding=args.encoding) for file in files]))
