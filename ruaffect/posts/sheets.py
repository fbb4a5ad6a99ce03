"""Writing a table as CSV, TSV, xlsx or Parquet. Text stays text in each of them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ruaffect.errors import RuaffectError
from ruaffect.posts.delimited import write_delimited
from ruaffect.posts.files import replacing
from ruaffect.posts.workbooks import write_xlsx

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")


def table_suffix(path: str | Path) -> str:
    if (suffix := Path(path).suffix.lower()) not in TABLE_SUFFIXES:
        raise RuaffectError(f"{path} is not a table's name; end it with {', '.join(TABLE_SUFFIXES)}")
    return suffix


def write_table(
    path: str | Path,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Write the format that the suffix names, all or nothing. In xlsx, `choices` become the columns' dropdowns."""
    suffix = table_suffix(path)
    with replacing(path) as temporary:
        if suffix == ".xlsx":
            write_xlsx(temporary, columns, rows, choices or {})
        elif suffix == ".parquet":
            from ruaffect.posts.parquet import write_parquet

            write_parquet(temporary, columns, rows)
        else:
            write_delimited(temporary, columns, rows, "\t" if suffix == ".tsv" else ",")
