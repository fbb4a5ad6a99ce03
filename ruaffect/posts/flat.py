"""The flat record: a record as one row of a table, and back."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ruaffect.labels import IRRELEVANT, RELEVANT, STANCES
from ruaffect.posts.cells import cell_text
from ruaffect.posts.dates import iso_date
from ruaffect.posts.record import AspectVerdict, Record, label_of

EXTRA = "extra."
_FIRST = ("id", "source", "date", "text", "status", "error", "repost")
_LAST = ("model", "schema")
_RESERVED = {*_FIRST, *_LAST, "emotion", "neutrality"}
_ASPECT_PARTS = ("relevance", *STANCES, "evidence")
_COUNTS = ("likes", "reposts", "views")


def flatten(record: Record) -> dict[str, Any]:
    fields: Mapping[str, Any] = record
    flat = {name: fields.get(name) for name in _FIRST}
    flat["repost"] = bool(flat["repost"])
    for aspect, verdict in record.get("aspects", {}).items():
        flat[_label_column(aspect)] = label_of(verdict)
        flat[f"{aspect}.relevance"] = verdict["relevance"]
        probs = verdict["probs"] or {}
        for stance in STANCES:
            flat[f"{aspect}.{stance}"] = probs.get(stance)
        flat[f"{aspect}.evidence"] = verdict["evidence"]
    if emotion := record.get("emotion"):
        flat["emotion"] = emotion["label"]
        flat["emotion.present"] = ", ".join(emotion["present"])
        for name, probability in emotion["probs"].items():
            flat[f"emotion.{name}"] = probability
    if "neutrality" in record:
        flat["neutrality"] = record["neutrality"]
    for name, value in record["extra"].items():
        is_nested = isinstance(value, dict | list)
        flat[f"{EXTRA}{name}"] = json.dumps(value, ensure_ascii=False, default=str) if is_nested else value
    flat["model"], flat["schema"] = record["model"], record["schema"]
    return flat


def flat_columns(records: Iterable[Record]) -> list[str]:
    """All the columns of these records: the post, the verdicts, the user's own, and the model."""
    found, last = dict.fromkeys((*_FIRST, *_LAST)), None
    for record in records:
        emotions = record["emotion"]["probs"] if "emotion" in record else ()
        # Most records have the columns of the one before, and need no flattening to show it.
        if (names := ([*record], [*record.get("aspects", ())], [*emotions], [*record["extra"]])) != last:
            found.update(dict.fromkeys(flatten(record)))
            last = names
    return sorted(found, key=lambda column: 2 if column in _LAST else column.startswith(EXTRA))


def _label_column(aspect: str) -> str:
    """An aspect may well be called "model" or "status"."""
    return f"{aspect}.label" if aspect in _RESERVED else aspect


def is_taken(aspect: str) -> bool:
    """Whether an aspect's columns would be read back as the user's own, an emotion's or another aspect's."""
    first, *rest = aspect.split(".")
    return f"{first}." == EXTRA or (bool(rest) and (first == "emotion" or rest[-1] in (*_ASPECT_PARTS, "label")))


def unflattener(columns: Sequence[str]) -> Callable[[Mapping[str, Any]], Record]:
    """Turns rows with these columns back into records, even after a spreadsheet has saved them again."""
    extras = {column: column.removeprefix(EXTRA) for column in columns if column.startswith(EXTRA)}
    ours = [column for column in columns if column not in extras]
    aspects = [column.removesuffix(".relevance") for column in ours if column.endswith(".relevance")]
    emotions = [column for column in ours if column.startswith("emotion.") and column != "emotion.present"]
    known = {*_RESERVED, "emotion.present", *emotions, *map(_label_column, aspects)}
    known.update(f"{aspect}.{part}" for aspect in aspects for part in _ASPECT_PARTS)
    extras |= {column: column for column in ours if column not in known}  # added by the user

    def unflatten(row: Mapping[str, Any]) -> Record:
        record: dict[str, Any] = {"schema": int(_number(row["schema"]))}
        record |= {name: cell_text(row.get(name)) for name in ("model", "id", "source", "date", "text", "status")}
        record["date"] = iso_date(record["date"]) if record["date"] else None
        if error := row.get("error"):
            record["error"] = cell_text(error)
        if is_true(row.get("repost")):
            record["repost"] = True
        if verdicts := {aspect: _verdict(row, aspect) for aspect in aspects if row[_label_column(aspect)]}:
            record["aspects"] = verdicts
        if label := _word(row.get("emotion")):
            present = _word(row.get("emotion.present")).replace(",", " ").split()
            probs = {column.removeprefix("emotion."): _number(row[column]) for column in emotions}
            record["emotion"] = {"label": label, "present": present, "probs": probs}
        if row.get("neutrality") not in (None, ""):
            record["neutrality"] = _number(row["neutrality"])
        extra = record["extra"] = {
            name: row[column] for column, name in extras.items() if row[column] not in (None, "")
        }
        for name in _COUNTS:
            if isinstance(count := extra.get(name), str) and count.isdecimal():
                extra[name] = int(count)
        return record  # type: ignore[return-value]

    return unflatten


def _verdict(row: Mapping[str, Any], aspect: str) -> AspectVerdict:
    label, relevance = _word(row[_label_column(aspect)]), _number(row[f"{aspect}.relevance"])
    if label == IRRELEVANT:
        return {"relevant": False, "relevance": relevance, "sentiment": None, "probs": None, "evidence": None}
    if label != RELEVANT and label not in STANCES:
        raise ValueError(f"{label!r} is not a label for {aspect}")
    cells = {stance: row.get(f"{aspect}.{stance}") for stance in STANCES}
    has_probs = all(cell not in (None, "") for cell in cells.values())
    return {
        "relevant": True,
        "relevance": relevance,
        "sentiment": None if label == RELEVANT else label,
        "probs": {stance: _number(cell) for stance, cell in cells.items()} if has_probs else None,
        "evidence": cell_text(row.get(f"{aspect}.evidence")) or None,
    }


def is_true(cell: Any) -> bool:
    return _word(cell) in ("true", "истина", "1")


def _number(cell: Any) -> float:
    return float(cell.replace(",", ".") if isinstance(cell, str) else cell)


def _word(cell: Any) -> str:
    return cell_text(cell).strip().lower()
