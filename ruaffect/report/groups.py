"""The column of `--by`."""

from collections.abc import Mapping
from typing import Any

from ruaffect.errors import RuaffectError
from ruaffect.posts.cells import cell_text
from ruaffect.posts.columns import normalise
from ruaffect.posts.record import Record
from ruaffect.report.parts import Breakdown, BreakdownBuilder

NO_GROUP = "(none)"
_OWN_COLUMNS = ("source", "model", "repost")


class Grouping:
    """Puts each post in a group. The column is found however it is spelt, with or without `extra.` before it."""

    def __init__(self, column: str) -> None:
        self._column = column
        self._wanted = normalise(column)
        self._is_wanted: dict[str, bool] = {}  # for each key of `extra` met so far
        self._is_extra = False
        self._groups = BreakdownBuilder()

    def add(self, record: Record) -> None:
        group = cell_text(self._cell(record)).strip() or NO_GROUP  # first, as it may start the groups afresh
        self._groups.add(group)

    def build(self) -> Breakdown:
        """Raise if no record had the column."""
        if self._groups and not self._is_extra and self._wanted not in _OWN_COLUMNS:
            columns = ", ".join(dict.fromkeys([*_OWN_COLUMNS, *self._is_wanted]))
            raise RuaffectError(f"--by {self._column}: the results have no such column; choose one of {columns}")
        return self._groups.build()

    def _cell(self, record: Mapping[str, Any]) -> Any:
        # Where the user's table has a column called `source`, that is the one that they mean.
        for key, cell in record.get("extra", {}).items():
            if key not in self._is_wanted:
                self._is_wanted[key] = self._wanted in (normalise(key), normalise(f"extra.{key}"))
            if self._is_wanted[key]:
                if not self._is_extra:
                    self._turn_to_extra()
                return cell
        return record.get(self._wanted, False) if self._wanted in _OWN_COLUMNS and not self._is_extra else None

    def _turn_to_extra(self) -> None:
        """The posts so far had nothing in the user's column, whatever our own of that name holds."""
        earlier, self._groups, self._is_extra = len(self._groups), BreakdownBuilder(), True
        for _ in range(earlier):
            self._groups.add(NO_GROUP)
