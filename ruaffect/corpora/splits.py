"""Training, dev and test parts: seeded, stratified, and with no text or post on two sides."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ruaffect.corpora.labelled import LabelledRow, LabelledTable, read_labelled, write_labelled
from ruaffect.errors import RuaffectError
from ruaffect.text.lemmas import wording

TEST_SHARE = 0.3  # the paper's
DEV_SHARE = 0.1  # of the training part
SEED = 13
PARTS = ("train", "dev", "test")


@dataclass(frozen=True, slots=True)
class Splits:
    train: LabelledTable
    dev: LabelledTable
    test: LabelledTable | None

    def save(self, folder: Path) -> None:
        """Write a folder that `load_splits` reads back as the same parts."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in zip(PARTS, (self.train, self.dev, self.test), strict=True):
            if table is not None:
                write_labelled(table, folder / f"{name}.csv")


def load_splits(data: str | Path, *, seed: int = SEED, encoding: str = "utf-8") -> Splits:
    """The parts of a folder with `train.*` and optionally `dev.*` and `test.*`, or of one file split 70/30.

    Where no dev part is given, it is a slice of the training part.
    """
    data = Path(data)
    if data.is_dir():
        tables = {part: read_labelled(file, encoding=encoding) for part, file in part_files(data).items()}
        train, dev, test = tables["train"], tables.get("dev"), tables.get("test")
        # Else the run would fail only when it scores, after all of its training.
        for table in filter(None, (dev, test)):
            if train.aspects and table.aspects and set(train.aspects).isdisjoint(table.aspects):
                raise RuaffectError(
                    f"{table.path} has labels for {', '.join(table.aspects)}, but {train.path.name} for "
                    f"{', '.join(train.aspects)}; name the columns alike"
                )
    else:
        train, test = split_table(read_labelled(data, encoding=encoding), TEST_SHARE, seed=seed)
        dev = None
    if dev is None:
        train, dev = split_table(train, DEV_SHARE, seed=seed)
    return Splits(train, dev, test)


def part_files(folder: Path) -> dict[str, Path]:
    """The parts that a folder has, which include `train`."""
    files = {part: file for part in PARTS if (file := part_file(folder, part))}
    if "train" not in files:
        raise RuaffectError(f"{folder} has no train.* file; add one, such as train.csv, or name a single table")
    return files


def part_file(folder: Path, part: str) -> Path | None:
    """The folder's file for `train`, `dev` or `test`, in whatever format."""
    files = sorted(file for file in folder.iterdir() if file.name.lower().startswith(f"{part}."))
    if len(files) > 1:
        raise RuaffectError(f"{folder} has several {part} files ({', '.join(file.name for file in files)}); keep one")
    return files[0] if files else None


def split_table(table: LabelledTable, share: float, *, seed: int = SEED) -> tuple[LabelledTable, LabelledTable]:
    kept, held_out = split_rows(table.rows, share, seed=seed)
    if not held_out:
        raise RuaffectError(f"{table.path} has too few different texts or posts to split; label more rows")
    return replace(table, rows=kept), replace(table, rows=held_out)


def split_rows(
    rows: Sequence[LabelledRow], share: float, *, seed: int = SEED
) -> tuple[list[LabelledRow], list[LabelledRow]]:
    """Hold out about `share` of every class of every column. Returns the kept and the held-out rows, in order.

    This is iterative stratification: the groups with the rarest classes are dealt first, while there is still a
    choice. A class's first group is kept, so a class with one row is trained on. Only a single group cannot be split.
    """
    groups = _groups(rows)
    random.Random(seed).shuffle(groups)
    classes = [Counter(label for index in group for label in _classes(rows[index])) for group in groups]
    totals = Counter(label for counts in classes for label in counts.elements())
    rarest = [min((totals[label], label) for label in counts) for counts in classes]

    dealt: Counter[tuple[str, str]] = Counter()
    held: Counter[tuple[str, str]] = Counter()
    held_out: set[int] = set()
    order = sorted(range(len(groups)), key=rarest.__getitem__)
    for place in order:
        counts = classes[place]
        opens_a_class = any(label not in dealt for label in counts)
        dealt.update(counts)
        # Each class says how far it is short of its share; the fewer rows it has left, the more its word counts.
        shortfall = sum(
            (share * dealt[label] - held[label] - count / 2) / (totals[label] - dealt[label] + 1)
            for label, count in counts.items()
        )
        if shortfall > 0 and not opens_a_class:
            held.update(counts)
            held_out.update(groups[place])
    if not held_out and len(groups) > 1:
        held_out.update(groups[order[-1]])
    return [row for index, row in enumerate(rows) if index not in held_out], [rows[i] for i in sorted(held_out)]


def _classes(row: LabelledRow) -> list[tuple[str, str]]:
    present = [(emotion, "present") for emotion, degree in row.emotions.items() if degree >= 0.5]
    return [*row.aspects.items(), *present, ("emotion", row.emotion or "")]


def _groups(rows: Sequence[LabelledRow]) -> list[list[int]]:
    """The indices of rows that share a text or a post, directly or through other rows."""
    from scipy.cluster.hierarchy import DisjointSet

    linked = DisjointSet(range(len(rows)))
    first_with: dict[tuple[str, str], int] = {}
    for index, row in enumerate(rows):
        linked.merge(index, first_with.setdefault(("text", wording(row.text)), index))
        if row.post_id:
            linked.merge(index, first_with.setdefault(("post", row.post_id), index))
    groups = defaultdict(list)
    for index in range(len(rows)):
        groups[linked[index]].append(index)
    return list(groups.values())
