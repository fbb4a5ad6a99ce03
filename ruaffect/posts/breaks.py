"""Rows of a CSV that may be the pieces of one, cut by a line break in a text that has no quotes around it."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from ruaffect.errors import RuaffectError
from ruaffect.posts.columns import find
from ruaffect.posts.streams import Fault

logger = logging.getLogger(__name__)

Numbered = tuple[int, Sequence[Any] | Fault]

_ID_OR_DATE = re.compile(r"(?!http)(?=.*\d)[\w .:/+-]{1,40}", re.ASCII)
_RUSSIAN_WORD = re.compile("[а-яё]{2}", re.IGNORECASE)


def without_pieces(rows: Iterable[Numbered], name: str, columns: list[str], text: str) -> Iterator[Numbered]:
    """The rows, with a fault for each piece. They are not joined: a row may also just leave out its empty cells."""
    width, place = len(columns), columns.index(text)
    remedy = f"put quotes around a text with a line break, and give every row its {width} cells"
    starts_with_id = find(columns, "id") == columns[0]
    is_keyed = goes_on = has_warned = False
    filled = 0  # how many cells the pieces so far would make as one row
    for (number, cells), (_, below) in pairwise(_ended(rows)):
        if isinstance(cells, Fault):
            goes_on = False
            yield number, cells
            continue
        if is_tail := goes_on:
            filled += len(cells) - 1
        else:
            filled = len(cells)
            is_keyed = place > 0 and (_has_key(cells) or (is_keyed and filled <= place))
        if isinstance(below, Fault) or (is_keyed and _has_key(below)):
            goes_on = False
        elif filled < width:
            goes_on = is_keyed or is_tail or filled == place + 1
        else:  # the text is last, and a separator in its next line makes that line a whole row
            goes_on = is_keyed and starts_with_id and place == width - 1 and _is_prose_row(below, width)
        if is_tail or goes_on:
            yield number, Fault(f"{name}, row {number}: a line break may have cut one row into several; {remedy}")
            continue
        if place < len(cells) < width and not (is_keyed or has_warned):
            has_warned = True
            logger.warning("%s, row %d: cells that a row lacks are taken as empty; %s", name, number, remedy)
        yield number, cells


def _ended(rows: Iterable[Numbered]) -> Iterator[Numbered]:
    """Something comes after the last row, even in a file that is cut off, so that looking ahead loses none."""
    try:
        yield from rows
    except RuaffectError as error:
        yield 0, Fault(str(error))
    yield 0, Fault("the end")


def _has_key(cells: Sequence[str]) -> bool:
    """An id or a date in the first cell shows where a row starts."""
    return _ID_OR_DATE.fullmatch(cells[0]) is not None


def _is_prose_row(cells: Sequence[str], width: int) -> bool:
    return len(cells) == width and _RUSSIAN_WORD.search(cells[0]) is not None
