"""`ruaffect collect vk` and `ruaffect collect wikipedia`."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from ruaffect.cli.arguments import add_quiet_argument, positive
from ruaffect.cli.exits import DONE, SOME_RECORDS_FAILED

VK_TERMS = (
    "The token is read from the variable VK_TOKEN. VK's terms (rule 2.4 at dev.vk.ru/ru/rules) forbid passing on, "
    "reselling or using for analytical reports or scoring what these methods return, unless VK consents directly. An "
    "unverified account is capped at 10,000 calls a month: a call brings 100 posts, but comments take a call or more "
    "for each post that has any. After a stop, the same command goes on where it was."
)
WIKIPEDIA_TERMS = (
    "The texts are under CC BY-SA 4.0, and each line keeps its article's title and link for the credit. After a stop, "
    "the same command goes on where it was."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = VK_TERMS
    sources = parser.add_subparsers(title="sources", metavar="SOURCE", required=True)
    vk = sources.add_parser("vk", help="the posts of VK walls, and their comments", epilog=VK_TERMS)
    vk.add_argument("walls", nargs="+", metavar="WALL", help="a short name, an id (negative for a community) or a URL")
    vk.add_argument("--comments", action="store_true", help="also each post's comments and their threads")
    vk.add_argument("--since", type=moment, metavar="DATE", help="only posts from this date on, in UTC")
    vk.add_argument("--limit", type=positive, metavar="N", help="at most N posts of each wall")
    vk.set_defaults(action=_vk)
    wikipedia = sources.add_parser("wikipedia", help="the openings of random articles", epilog=WIKIPEDIA_TERMS)
    wikipedia.add_argument("-n", "--count", type=positive, required=True, metavar="N", help="how many extracts")
    wikipedia.add_argument("--contact", required=True, metavar="WHO", help="your own e-mail address or web page")
    wikipedia.set_defaults(action=_wikipedia)
    for source, url in ((vk, "https://api.vk.ru/method"), (wikipedia, "https://ru.wikipedia.org/w/api.php")):
        source.add_argument("-o", "--output", type=Path, required=True, help="a .jsonl file")
        source.add_argument("--api-url", default=url, metavar="URL", help="default: %(default)s")
        add_quiet_argument(source)


def moment(text: str) -> str:
    from ruaffect.posts.dates import iso_date

    if (date := iso_date(text)) is None:
        raise ArgumentTypeError(f"expected a date such as 2020-12-31 or 31.12.2020, not {text!r}")
    return date


def run(args: Namespace) -> int:
    from rich.console import Console

    console = Console(stderr=True, quiet=args.quiet, markup=False, highlight=False, soft_wrap=True)
    with console.status("Collecting") as status:
        held, exit_status = args.action(args, status.update)
    console.print(f"{args.output} holds {held}.")
    return exit_status


def _vk(args: Namespace, show: Callable[[str], None]) -> tuple[str, int]:
    from ruaffect.collect.vk import VkCollector
    from ruaffect.collect.vk_api import VkApi

    api = VkApi(args.api_url, os.environ.get("VK_TOKEN", ""))
    collector = VkCollector(api, args.output, comments=args.comments, since=args.since, limit=args.limit, show=show)
    collector.collect(args.walls)
    return str(collector), SOME_RECORDS_FAILED if collector.skipped_walls else DONE


def _wikipedia(args: Namespace, show: Callable[[str], None]) -> tuple[str, int]:
    from ruaffect.collect.wikipedia import collect_wikipedia

    count = collect_wikipedia(args.output, args.count, contact=args.contact, api_url=args.api_url, show=show)
    return f"{count:,} extracts", DONE
