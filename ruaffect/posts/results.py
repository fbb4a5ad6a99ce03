"""Result files: records as JSON Lines, or flat as CSV, TSV, xlsx or Parquet."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from ruaffect.errors import RuaffectError
from ruaffect.labels import PARTS
from ruaffect.posts.cells import cell_text, plain
from ruaffect.posts.dates import iso_date
from ruaffect.posts.files import replacing
from ruaffect.posts.flat import EXTRA, flat_columns, flatten, unflattener
from ruaffect.posts.json_items import JSON_SUFFIXES
from ruaffect.posts.record import SCHEMA, Record
from ruaffect.posts.sheets import TABLE_SUFFIXES, write_table
from ruaffect.posts.streams import open_text, suffix_of
from ruaffect.posts.tables import BINARY_TABLES, read_table

RESULT_SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES)

_REQUIRED = {"schema": int, "model": str, "source": str, "text": str, "status": str, "extra": dict}
_SHORT_NUMBER = re.compile(r"0|-?[1-9]\d{0,8}|-?(?:0|[1-9]\d{0,8})\.\d{0,5}[1-9]", re.ASCII)
_NAMES_AN_ID = re.compile(r"(?:id|channel|author|reply_to)$", re.IGNORECASE)


def check_output(path: str | Path) -> None:
    """Raise now for an output that could not be written after the run."""
    if Path(path).is_dir():
        raise RuaffectError(f"{path} is a folder: name a file, such as {Path(path) / 'results.xlsx'}")
    if Path(path).suffix.lower() not in RESULT_SUFFIXES:
        raise RuaffectError(f"cannot tell the format of {path}: end its name with .jsonl, .csv, .xlsx or .parquet")


def dump_line(record: Record) -> bytes:
    try:
        return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
    except TypeError:
        return orjson.dumps(plain(record), option=orjson.OPT_APPEND_NEWLINE)


def write_results(records_jsonl: Path, output: Path) -> None:
    """Convert a file of `dump_line`s to the format that the output's suffix names."""
    check_output(output)
    if output.suffix.lower() in JSON_SUFFIXES:
        with replacing(output) as temporary:
            shutil.copyfile(records_jsonl, temporary)
    else:
        columns = flat_columns(_spooled(records_jsonl))
        write_table(output, columns, _Rows(records_jsonl, columns, for_excel=output.suffix.lower() == ".xlsx"))


def _spooled(path: Path) -> Iterator[Record]:
    with path.open("rb") as lines:
        yield from map(orjson.loads, lines)


@dataclass
class _Rows:
    """The flat records of a file, as often as they are needed."""

    path: Path
    columns: list[str]
    for_excel: bool

    def __iter__(self) -> Iterator[list[Any]]:
        # The likes of a CSV dump are text, which Excel would not add up.
        own = [name for name in self.columns if self.for_excel and name.startswith(EXTRA)]
        amounts = [name for name in own if not _NAMES_AN_ID.search(name)]
        for flat in map(flatten, _spooled(self.path)):
            for name in amounts:
                if isinstance(cell := flat.get(name), str) and _SHORT_NUMBER.fullmatch(cell):
                    flat[name] = float(cell)
            yield list(map(flat.get, self.columns))


def read_results(path: str | Path, *, encoding: str = "utf-8") -> Iterator[Record]:
    """The records of any result file."""
    path = Path(path)
    is_table = suffix_of(path) in (*TABLE_SUFFIXES, *BINARY_TABLES)
    return _table_records(path, encoding) if is_table else _line_records(path, encoding)


def holds_results(path: Path) -> bool:
    try:
        return next(read_results(path), None) is not None
    except (RuaffectError, OSError):
        return False


def _line_records(path: Path, encoding: str) -> Iterator[Record]:
    with open_text(path, encoding) as stream:
        for number, line in enumerate(stream.lines(), 1):
            if line.isspace():
                continue
            try:
                record = orjson.loads(line)
                _check_schema(record["schema"], path)
                _check_shape(record)
            except (ValueError, TypeError, KeyError, AttributeError) as error:
                raise _not_results(f"{path}, line {number}", error) from error
            yield record


def _table_records(path: Path, encoding: str) -> Iterator[Record]:
    table = read_table(path, encoding=encoding, wanted=("status", "schema"))
    if missing := [column for column in ("schema", "status", "text") if column not in table.columns]:
        raise _not_results(str(path), KeyError(missing[0]))
    unflatten = unflattener(table.columns)
    for number, row in table.rows:
        try:
            _check_schema(float(row["schema"]), path)
            record = unflatten(row)
            _check_status(record)
        except (ValueError, TypeError, KeyError) as error:
            raise _not_results(f"{table.name}, row {number}", error) from error
        yield record


def _check_schema(schema: float, path: Path) -> None:
    if schema > SCHEMA:
        raise RuaffectError(f"{path} has results of schema {schema:g}, newer than {SCHEMA}: upgrade ruaffect")


def _check_status(record: Record) -> None:
    if record["status"] not in ("ok", "empty", "error"):
        raise ValueError(f"{record['status']!r} is not a status")


def _check_shape(record: Any) -> None:
    """Also undo what pandas does on saving records again: nulls for absent parts, numbers for ids and dates."""
    for name in ("error", "repost", *PARTS):
        if record.get(name) is None:
            record.pop(name, None)
    record["id"] = cell_text(record["id"])
    if not isinstance(date := record.get("date"), str):
        record["date"] = None if date is None else iso_date(date)
    for name, kind in _REQUIRED.items():
        if not isinstance(record[name], kind):
            raise TypeError(f"{name!r} is of the wrong type")
    _check_status(record)
    for verdict in record.get("aspects", {}).values():
        _ = verdict["relevant"], verdict["relevance"], verdict["sentiment"], verdict["probs"], verdict["evidence"]
    if "emotion" in record:
        _ = record["emotion"]["label"], record["emotion"]["present"], record["emotion"]["probs"]


def _not_results(place: str, error: Exception) -> RuaffectError:
    cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
    return RuaffectError(f"{place} is not a result of `ruaffect analyze` ({cause}): analyse the dump first")
