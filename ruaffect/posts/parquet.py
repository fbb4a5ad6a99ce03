"""Parquet files, in and out, a batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ruaffect.errors import RuaffectError
from ruaffect.posts.cells import cell_text, encodable, plain

#: Few rows are held as Python's objects. Arrow's are compact, and are gathered into a row group of a fair size.
_READ_ROWS, _WRITE_ROWS, _GROUP_BYTES = 1024, 256, 2**22
_DAMAGE = (pa.ArrowException, OSError, ValueError, OverflowError)
_TYPES: dict[Any, set[type]] = {pa.null(): set(), pa.bool_(): {bool}, pa.int64(): {int}, pa.float64(): {int, float}}


def read_parquet(path: Path, name: str) -> tuple[list[str], int, Iterator[Sequence[Any]]]:
    """The columns, the number of rows, and the rows."""

    def damaged(error: Exception) -> RuaffectError:
        return RuaffectError(f"{name} cannot be read as Parquet: {' '.join(str(error).split())}")

    def rows() -> Iterator[Sequence[Any]]:
        try:
            with file:
                for batch in file.iter_batches(_READ_ROWS, use_threads=False):
                    yield from zip(*map(_cells, batch.columns), strict=True)
        except _DAMAGE as error:
            raise damaged(error) from error

    try:
        file = pq.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False)
        return file.schema_arrow.names, file.metadata.num_rows, rows()
    except _DAMAGE as error:
        raise damaged(error) from error


def _cells(column: Any) -> list[Any]:
    kind = column.type
    if pa.types.is_timestamp(kind):  # Python's times have no nanoseconds
        column = column.cast(pa.timestamp("us", "UTC" if kind.tz else None), safe=False)
    cells = column.to_pylist()
    is_plain = pa.types.is_string(kind) or pa.types.is_integer(kind) or pa.types.is_floating(kind)
    return cells if is_plain else list(map(plain, cells))


def write_parquet(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Reads the rows twice, first for the columns' types. So only an iterator has to be held in memory."""
    if isinstance(rows, Iterator):
        rows = list(rows)
    kinds: list[set[type]] = [set() for _ in columns]
    for batch in _by_columns(rows):
        for found, cells in zip(kinds, batch, strict=True):
            found.update(map(type, cells))
            if int in found and any(type(cell) is int and abs(cell) >= 2**63 for cell in cells):
                found.add(str)
    schema = pa.schema(zip(map(encodable, columns), map(_column_type, kinds), strict=True))
    with pq.ParquetWriter(path, schema) as writer:
        for group in _row_groups(rows, schema):
            writer.write_table(pa.Table.from_batches(group))


def _row_groups(rows: Iterable[Sequence[Any]], schema: Any) -> Iterator[list[Any]]:
    group, size = [], 0
    for batch in _by_columns(rows):
        group.append(pa.record_batch(list(map(_array, batch, schema.types)), schema=schema))
        size += group[-1].get_total_buffer_size()
        if size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _by_columns(rows: Iterable[Sequence[Any]]) -> Iterator[list[tuple[Any, ...]]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, _WRITE_ROWS)):
        yield list(zip(*batch, strict=True))


def _column_type(kinds: set[type]) -> Any:
    """A column of mixed kinds is text."""
    return next((column_type for column_type, held in _TYPES.items() if kinds - {type(None)} <= held), pa.string())


def _array(cells: Sequence[Any], column_type: Any) -> Any:
    """From Arrow's buffers, since `pa.array` imports pandas, which takes longer than writing thousands of rows."""
    if column_type == pa.null():
        return pa.nulls(len(cells))
    if column_type == pa.string():
        texts = [b"" if cell is None else encodable(cell_text(cell)).encode() for cell in cells]
        values = [np.cumsum([0, *map(len, texts)], dtype=np.int32), b"".join(texts)]
    elif column_type == pa.bool_():
        values = [np.packbits(np.array(cells, bool), bitorder="little")]
    else:
        values = [
            np.array(
                [0 if cell is None else cell for cell in cells], float if column_type == pa.float64() else np.int64
            )
        ]
    present = np.packbits([cell is not None for cell in cells], bitorder="little")
    return pa.Array.from_buffers(column_type, len(cells), list(map(pa.py_buffer, (present, *values))))
