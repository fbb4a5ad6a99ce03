"""Tables of any format, read as rows of named cells."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from ruaffect.errors import RuaffectError
from ruaffect.posts.breaks import Numbered, without_pieces
from ruaffect.posts.cells import cell_text
from ruaffect.posts.columns import column_names, find, find_header
from ruaffect.posts.delimited import delimited_rows
from ruaffect.posts.json_items import JSON_SUFFIXES, json_items
from ruaffect.posts.streams import BAD_BYTES, STDIN, Fault, TextStream, open_text, suffix_of, undecodable
from ruaffect.posts.workbooks import WORKBOOKS, read_sheets

BINARY_TABLES = (*WORKBOOKS, ".parquet")

logger = logging.getLogger(__name__)

Row = dict[str, Any]


@dataclass
class Table:
    """The columns, and the rows with the numbers that the user sees. Empty rows are left out. Read it once."""

    name: str
    columns: list[str]
    rows_or_faults: Iterator[tuple[int, Row | Fault]]
    #: For a table that knows its length.
    height: int = 0

    @property
    def rows(self) -> Iterator[tuple[int, Row]]:
        """The rows, for those who cannot go on past a bad one."""
        for number, row in self.rows_or_faults:
            if isinstance(row, Fault):
                raise RuaffectError(row.message)
            yield number, row

    def find(self, name: str) -> str | None:
        """The column that means "text", "id", "post_id", "date" or "emotion", or has any other name given."""
        return find(self.columns, name)


def read_table(path: str | Path, *, encoding: str = "utf-8", wanted: Collection[str] = ("text",)) -> Table:
    """Open a table. `wanted` names help to find the header; sheets with the same header are one table."""
    tables = read_tables(Path(path), encoding, wanted, str(path))
    first = next(tables)

    def rows() -> Iterator[tuple[int, Row | Fault]]:
        yield from first.rows_or_faults
        for table in tables:
            if table.columns == first.columns:
                yield from table.rows_or_faults
            else:
                logger.warning("%s is not read: its columns differ from those of the first sheet", table.name)

    return Table(first.name, first.columns, rows())


def read_tables(path: Path, encoding: str, wanted: Collection[str], name: str) -> Iterator[Table]:
    """The tables of a file, at least one. Each is open until the next is asked for."""
    if path != STDIN and not path.exists():
        raise RuaffectError(f"there is no file {path}")
    suffix = suffix_of(path)
    if suffix in WORKBOOKS:
        yield from _sheets(path, wanted, name)
    elif suffix == ".parquet":
        from ruaffect.posts.parquet import read_parquet

        header, height, rows = read_parquet(path, name)
        columns = column_names(header)
        yield Table(name, columns, enumerate((dict(zip(columns, row, strict=True)) for row in rows), 1), height)
    else:
        with open_text(path, encoding, name) as stream:
            yield _json_table(stream, suffix) if suffix in JSON_SUFFIXES else delimited_table(stream, wanted)


def delimited_table(stream: TextStream, wanted: Collection[str]) -> Table:
    return _under_header(stream.name, delimited_rows(stream, wanted), wanted, is_delimited=True)


def _under_header(name: str, rows: Iterator[Numbered], wanted: Collection[str], *, is_delimited: bool = False) -> Table:
    _, header = next(rows, (0, []))
    if isinstance(header, Fault):
        raise RuaffectError(header.message)
    columns = column_names(header)
    needed = max((columns.index(column) + 1 for name in wanted if (column := find(columns, name))), default=0)
    width = len(columns)

    def counts(cells: Sequence[Any] | Fault) -> bool:
        # In a lone column of CSV, pandas writes a missing text as `""`, to tell it from a blank line.
        if isinstance(cells, Fault) or (is_delimited and width == 1 and cells == [""]):
            return True
        return not (_is_blank(cells) or (width > 1 and _repeats(cells, header)))

    body: Iterator[Numbered] = (row for row in rows if counts(row[1]))
    if is_delimited and len(wanted) == 1 and (text := find(columns, *wanted)):
        body = without_pieces(body, name, columns, text)

    def named() -> Iterator[tuple[int, Row | Fault]]:
        for number, cells in body:
            if isinstance(cells, Fault):
                yield number, cells
            elif len(cells) < needed or not _is_blank(cells[width:]):
                remedy = "put quotes around a text that holds the separator or a line break"
                yield number, Fault(f"{name}, row {number}: {len(cells)} cells under {width} columns; {remedy}")
            else:
                yield number, dict(zip_longest(columns, cells[:width], fillvalue=""))

    return Table(name, columns, named())


def _is_blank(cells: Iterable[Any]) -> bool:
    return not any(cell_text(cell).strip() for cell in cells)


def _repeats(cells: Sequence[Any], header: Sequence[Any]) -> bool:
    """Files that were joined repeat their header, byte order mark and all."""
    return cells[1:] == header[1:] and cell_text(cells[0]).strip('\ufeff"') == cell_text(header[0])


def _sheets(path: Path, wanted: Collection[str], name: str) -> Iterator[Table]:
    """The sheets that have a wanted column. If none has, the first, so that a message can list its columns."""
    others: list[Table] = []
    found = False
    for sheet in read_sheets(path, name):
        above, merit = find_header(sheet.rows(), wanted)
        table = _under_header(sheet.name, islice(enumerate(sheet.rows(), 1), above, None), wanted)
        table.height = sheet.height
        if merit.wanted:
            found = True
            yield table
        else:
            others.append(table)
    if not found:
        yield others.pop(0) if others else Table(name, [], iter(()))
    for table in others:
        logger.warning("%s is not read: it has no column %s", table.name, " or ".join(map(repr, wanted)))


def _json_table(stream: TextStream, suffix: str) -> Table:
    """Held in memory, since any row may bring a new column."""
    rows: list[tuple[int, Row]] = []
    for number, item in enumerate(json_items(stream, "text", suffix=suffix), 1):
        if isinstance(item, Fault):
            raise RuaffectError(item.message)
        if any(isinstance(cell, str) and BAD_BYTES in cell for cell in item.fields.values()):
            raise RuaffectError(f"{stream.name}, row {item.line or number}: {undecodable(stream.encoding)}")
        rows.append((item.line or number, {key.strip(): cell for key, cell in item.fields.items()}))
    empty = {column: None for _, row in rows for column in row}
    return Table(stream.name, list(empty), ((number, empty | row) for number, row in rows))
