"""Aspects: what a column of labels is about, in a Russian phrase for the models and in keywords for selection."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ruaffect.corpora.cells import plain, read_sheet
from ruaffect.corpora.labelled import NOT_ASPECTS, LabelledTable
from ruaffect.errors import RuaffectError
from ruaffect.posts.flat import is_taken
from ruaffect.text.keywords import Keywords, split_keywords, tokens

logger = logging.getLogger(__name__)

#: The paper's four aspects.
PAPER_ASPECTS = Path(__file__).parent / "tables" / "aspects.csv"
_COLUMNS = ("name", "phrase", "keywords")


@dataclass(frozen=True)
class Aspect:
    name: str
    phrase: str
    keywords: tuple[str, ...] = ()

    def mentioned_in(self, text: str) -> bool:
        """Whether the text has a keyword in any inflection. With no keywords, the phrase serves as one."""
        return self.matcher.count(tokens(text)) > 0

    @cached_property
    def matcher(self) -> Keywords:
        return Keywords(self.keywords or split_keywords(self.phrase))


def load_aspects(path: str | Path | None = None, *, encoding: str = "utf-8") -> dict[str, Aspect]:
    """The aspects of a table with the columns `name`, `phrase` and `keywords`; with no path, the paper's four."""
    aspects: dict[str, Aspect] = {}
    path = path or PAPER_ASPECTS  # its byte order mark outranks `encoding`
    sheet = read_sheet(path, "name", optional=_COLUMNS[1:], encoding=encoding)
    # A misspelt heading would pass for an absent column, and its keywords would be lost.
    if set(_COLUMNS) - set(sheet.columns) and set(sheet.columns) - set(_COLUMNS):
        raise RuaffectError(f"{path} has the columns {', '.join(sheet.columns)}; head them {', '.join(_COLUMNS)}")
    for row in sheet.rows:
        name = plain(row["name"])
        if not name:
            raise row.fault("the aspect has no name; name it as its column of labels is named")
        if name in NOT_ASPECTS or is_taken(name):
            raise row.fault(f"a column named {name} is never an aspect; choose another name")
        if name in aspects:
            raise row.fault(f"{name} is listed twice; put all its keywords in one row")
        aspects[name] = Aspect(name, row["phrase"] or name, split_keywords(row["keywords"]))
    return aspects


def check_names(path: str | Path, table: LabelledTable, *, encoding: str = "utf-8") -> None:
    """A name that matches no column is misspelt if a column is left with no row, and its keywords would be lost."""
    listed = load_aspects(path, encoding=encoding).keys()
    if strays := [name for name in listed if name not in table.aspects]:
        message = f"{path} lists {', '.join(strays)}, but the aspects of {table.path} are {', '.join(table.aspects)}"
        # `ruaffect init` writes the paper's aspects, and their rows may well have been left in.
        has_own, has_unlisted = not load_aspects().keys() >= set(strays), not listed >= set(table.aspects)
        if has_own and has_unlisted:
            raise RuaffectError(f"{message}; spell each name as its column is headed, or delete its row")
        if has_own or has_unlisted:
            logger.warning("%s; a row that names no column is not used", message)


def describe_aspects(
    names: Iterable[str], path: str | Path | None = None, *, encoding: str = "utf-8"
) -> dict[str, Aspect]:
    """Each named aspect as the file has it, else as the paper has it, else with its name for a phrase."""
    known = load_aspects() | load_aspects(path, encoding=encoding)
    return {name: known.get(name) or Aspect(name, name.replace("_", " ")) for name in names}
