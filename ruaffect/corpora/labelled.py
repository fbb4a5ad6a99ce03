"""The labelled table: a `text` column, a column of labels for each aspect, and optionally emotions."""

import logging
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ruaffect.corpora.cells import Row, Sheet, plain, read_sheet
from ruaffect.errors import RuaffectError
from ruaffect.labels import ANNOTATIONS, EMOTIONS, IRRELEVANT, NEGATIVE, NEUTRAL, OTHER, POSITIVE
from ruaffect.posts.flat import is_taken
from ruaffect.posts.sheets import write_table
from ruaffect.text.cleaning import clean

logger = logging.getLogger(__name__)

#: What an aspect's cell may hold, and the label that it counts as.
ASPECT_LABELS = {
    label: label if label in (IRRELEVANT, NEGATIVE, POSITIVE) else OTHER for label in (*ANNOTATIONS, OTHER)
}
#: Lövheim names each corner twice, and the public sets call distress sadness.
EMOTION_LABELS = {label: label for label in (*EMOTIONS, NEUTRAL)} | {
    "excitement": "interest",
    "enjoyment": "joy",
    "startle": "surprise",
    "anguish": "distress",
    "sadness": "distress",
    "rage": "anger",
    "terror": "fear",
    "contempt": "disgust",
    "humiliation": "shame",
}
OPTIONAL_COLUMNS = ("post_id", "id", "emotion", "annotator")
#: Columns that are never aspects, even where a cell says `other` or `unclear`.
NOT_ASPECTS = (
    *("text", *OPTIONAL_COLUMNS, "context", "source", "date", "author", "channel", "comment", "note", "notes"),
    *("контекст", "источник", "дата", "автор", "канал", "комментарий", "заметки", "примечание", "примечания"),
)


@dataclass(frozen=True, slots=True)
class LabelledRow:
    """A cleaned text and what is known of it. Whatever is not labelled is absent.

    `aspects` holds `irrelevant` or a stance. `emotion` is the one emotion, or `neutral`. `emotions` serves sets that
    label each emotion apart, from 0 (absent) to 1 (present).
    """

    text: str
    aspects: dict[str, str] = field(default_factory=dict)
    emotion: str | None = None
    emotions: dict[str, float] = field(default_factory=dict)
    id: str | None = None
    post_id: str | None = None


@dataclass(frozen=True, slots=True)
class LabelledTable:
    path: Path
    aspects: tuple[str, ...]
    rows: list[LabelledRow]


def read_labelled(path: str | Path, *, encoding: str = "utf-8") -> LabelledTable:
    """A table in any of the table formats. Aspects are named by their columns, in lower case."""
    sheet = read_sheet(path, "text", optional=OPTIONAL_COLUMNS, encoding=encoding)
    aspects = aspect_columns(sheet)
    degrees = {emotion: f"emotion.{emotion}" for emotion in EMOTIONS if f"emotion.{emotion}" in sheet.columns}
    rows = [
        LabelledRow(
            text=clean(row["text"]),
            aspects={aspect: row.label(aspect, ASPECT_LABELS) for aspect in aspects if row[aspect]},
            emotion=row.label("emotion", EMOTION_LABELS) if row["emotion"] else None,
            emotions={emotion: _degree(row, column) for emotion, column in degrees.items() if row[column]},
            id=row["id"] or None,
            post_id=row["post_id"] or None,
        )
        for row in sheet.rows
    ]
    if textless := [row.number for row, read in zip(sheet.rows, rows, strict=True) if not read.text]:
        logger.warning("%s: left out %d rows with no text, the first at row %d", path, len(textless), textless[0])
    rows = [row for row in rows if row.text]
    if not any(row.aspects or row.emotion or row.emotions for row in rows):
        raise RuaffectError(
            f"{path} has no labelled text (its columns: {', '.join(sheet.columns)}); fill in an emotion column, "
            f"or a column for each aspect with {', '.join(ASPECT_LABELS)}"
        )
    return LabelledTable(sheet.path, aspects, rows)


def aspect_columns(sheet: Sheet) -> tuple[str, ...]:
    """The columns that hold labels: in half of their filled cells, or `irrelevant` in any."""
    aspects = []
    for column in sheet.columns:
        if column == "text":
            continue
        cells = Counter(plain(row[column]) for row in sheet.rows if row[column])
        labels = sum(cells[label] for label in ASPECT_LABELS)
        if column in NOT_ASPECTS:
            if IRRELEVANT in cells:
                logger.warning("%s: a column named %s is never an aspect; rename it to make it one", sheet.path, column)
        elif labels and (2 * labels >= cells.total() or IRRELEVANT in cells):
            if is_taken(column):
                raise RuaffectError(
                    f"{sheet.path}: results use the name {column} already; rename or delete that column"
                )
            aspects.append(column)
        elif labels:
            logger.warning("%s: column %s is not an aspect, as most of its cells are not labels", sheet.path, column)
    return tuple(aspects)


def _degree(row: Row, column: str) -> float:
    try:
        degree = float(row[column].replace(",", "."))
        if 0 <= degree <= 1:
            return degree
    except ValueError:
        pass
    raise row.fault(f"{column} is {row[column]!r}; write a number from 0 to 1, or leave the cell empty")


def write_labelled(table: LabelledTable, path: str | Path) -> None:
    """Write a file that `read_labelled` reads back as the same rows."""
    cells = [_cells(row) for row in table.rows]
    order = ("id", "post_id", "text", "emotion", *(f"emotion.{emotion}" for emotion in EMOTIONS), *table.aspects)
    columns = [column for column in order if any(row.get(column) is not None for row in cells)]
    write_table(Path(path), columns, ([row.get(column) for column in columns] for row in cells))


def _cells(row: LabelledRow) -> dict[str, object]:
    degrees = {f"emotion.{emotion}": degree for emotion, degree in row.emotions.items()}
    return {"id": row.id, "post_id": row.post_id, "text": row.text, "emotion": row.emotion, **degrees, **row.aspects}
