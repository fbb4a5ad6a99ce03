"""`ruaffect mine`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ruaffect.cli.analyze import add_file_arguments
from ruaffect.cli.arguments import add_reading_arguments, positive
from ruaffect.cli.exits import DONE, SOME_RECORDS_FAILED


def add_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("--model", default="shipped", help="a model that judges neutrality (default: shipped)")
    cut = parser.add_mutually_exclusive_group()
    cut.add_argument("--top", type=positive, metavar="N", help="keep the N most neutral posts (default: 500)")
    cut.add_argument("--threshold", type=probability, metavar="P", help="keep every post of neutrality P or more")
    parser.add_argument("--min-words", type=positive, default=1, metavar="N", help="leave out shorter posts")
    parser.add_argument(
        "--review",
        type=positive,
        nargs="?",
        const=50,
        default=0,
        metavar="N",
        help="also write N (50) random kept posts to OUTPUT.review.xlsx, for a person to check",
    )
    parser.add_argument("--seed", type=int, default=0, help="of the review sample (default: 0)")
    add_reading_arguments(parser)


def probability(text: str) -> float:
    value = float(text.replace(",", "."))
    if not 0 <= value <= 1:
        raise ArgumentTypeError(f"expected a probability from 0 to 1, not {text}")
    return value


def run(args: Namespace) -> int:
    from ruaffect.inference.mining import mine

    summary = mine(**{name: value for name, value in vars(args).items() if name != "run"})
    return SOME_RECORDS_FAILED if summary.errors else DONE
