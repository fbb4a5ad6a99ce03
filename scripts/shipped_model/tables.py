"""Lay out the shipped model's data sets, each as a folder with train.csv and dev.csv. No test row is among them."""

import csv
import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from shipped_model.frames import read_frames, spelt_out

from ruaffect.corpora.aspects import load_aspects
from ruaffect.corpora.labelled import ASPECT_LABELS, LabelledRow, LabelledTable, read_labelled, write_labelled
from ruaffect.corpora.published import read_emotion_set
from ruaffect.labels import IRRELEVANT
from ruaffect.text.cleaning import clean
from ruaffect.text.lemmas import words

OWN_DATA = Path(__file__).parents[2] / "data"
ASPECTS = load_aspects()
#: These are seldom meant without a keyword. Government often is.
NAMED_ASPECTS = ("masks", "quarantine", "vaccines")
#: The percentage of invented texts in dev. It is small since they are easy, and dev calibrates the model for real ones.
INVENTED_DEV = 1

Rows = list[LabelledRow]


def write_tables(data: Path, folder: Path) -> None:
    """`data` holds the public and the unlabelled sets."""
    # The sets overlap, and a model may write a test sentence by chance.
    held_out = {_key(row.text) for row in _test_rows(data)}
    data_sets = dict(_data_sets(data))
    in_dev = {_key(row.text) for _, dev in data_sets.values() for row in dev}
    for name, (train, dev) in data_sets.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for part, rows, barred in (("train", train, held_out | in_dev), ("dev", dev, held_out)):
            path = folder / name / f"{part}.csv"
            kept = [row for row in rows if _key(row.text) not in barred]
            write_labelled(LabelledTable(path, tuple(ASPECTS), kept), path)
            print(f"{name}/{part}: {len(kept)} rows, {len(rows) - len(kept)} left out as held-out texts")


def _data_sets(data: Path) -> Iterator[tuple[str, tuple[Rows, Rows]]]:
    with (OWN_DATA / "model_labelled/comments.csv").open(encoding="utf-8", newline="") as file:
        labels = {row["text_sha1"]: row for row in csv.DictReader(file)}

    with (data / "covid/train.csv").open(encoding="utf-8", newline="") as file:
        emotions = {row["id"]: labels.get(_sha1(row["text"]), {}).get("emotion") for row in csv.DictReader(file)}
    covid = [replace(row, emotion=emotions[row.id or ""]) for row in _rows(data / "covid/train.csv")]
    yield "covid", (covid, _rows(data / "covid/dev.csv"))

    yield "model_labelled", (_rows(data / "model_labelled/train.csv"), _rows(data / "model_labelled/dev.csv"))
    yield "comments", _sliced(list(_labelled_comments(data, labels)), 10)
    paths = [data / "model_written/train.csv", *sorted((OWN_DATA / "model_written").glob("*.csv"))]
    written = {path.stem: _off_topic(_rows(path)) for path in paths}
    # A set apart: like the real stories, these say only which emotion is the strongest.
    yield "written_stories", _sliced(written.pop("stories"), INVENTED_DEV)
    yield "model_written", _sliced([row for rows in written.values() for row in rows], INVENTED_DEV)

    # Held out by frame, so that dev has wordings that training lacks.
    frames = read_frames(OWN_DATA / "frames.csv")
    parts = ([frame for frame in frames if _is_dev(frame["text"], INVENTED_DEV) == in_dev] for in_dev in (False, True))
    yield "frames", (spelt_out(next(parts)), spelt_out(next(parts)))

    stories = (_off_topic(_rows(data / f"stories/{part}.csv")) for part in ("train", "dev"))
    yield "stories", (next(stories), next(stories))
    for name in ("cedr", "brighter"):
        yield name, _sliced(_off_topic(read_emotion_set(data / name / "train.csv")), 10)


def _labelled_comments(data: Path, labels: dict[str, dict[str, str]]) -> Iterator[LabelledRow]:
    for name in ("comments", "community_posts"):
        with (data / f"unlabelled/{name}.jsonl").open(encoding="utf-8") as file:
            for post in map(json.loads, file):
                if (row := labels.get(_sha1(post["text"]))) and row["source"] == name and not post.get("reserved"):
                    aspects = {aspect: ASPECT_LABELS[row[aspect]] for aspect in ASPECTS}
                    yield LabelledRow(clean(post["text"]), aspects, row["emotion"])


def _test_rows(data: Path) -> Iterator[LabelledRow]:
    for path in (data / "cedr/test.csv", data / "brighter/dev.csv"):
        yield from read_emotion_set(path)
    for path in (
        *(data / name / "test.csv" for name in ("covid", "stories", "model_labelled")),
        OWN_DATA / "behaviour.csv",
    ):
        yield from _rows(path)


def _off_topic(rows: Rows) -> Rows:
    """Label a text that has no aspect's label irrelevant to the named aspects whose keywords it lacks."""

    def unmentioned(text: str) -> dict[str, str]:
        return {name: IRRELEVANT for name in NAMED_ASPECTS if not ASPECTS[name].mentioned_in(text)}

    return [replace(row, aspects=row.aspects or unmentioned(row.text)) for row in rows]


def _sliced(rows: Rows, dev_percent: int) -> tuple[Rows, Rows]:
    train: Rows = []
    dev: Rows = []
    for row in rows:
        (dev if _is_dev(row.text, dev_percent) else train).append(row)
    return train, dev


def _is_dev(text: str, percent: int) -> bool:
    return crc32(f"dev {text}".encode()) % 100 < percent


def _rows(path: Path) -> Rows:
    return read_labelled(path).rows


def _key(text: str) -> str:
    return " ".join(words(text)) or text


def _sha1(text: str) -> str:
    return hashlib.sha1(text.encode()).hexdigest()[:16]
