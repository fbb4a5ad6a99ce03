"""An aspect, or the emotion: the model's label for each post, and a person's for some."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ruaffect.errors import RuaffectError
from ruaffect.labels import EMOTIONS, IRRELEVANT, NEUTRAL, RELEVANT, STANCES
from ruaffect.report.judged import EMOTION, EMOTIONAL
from ruaffect.report.shares import Share, Tally

#: For each post, the number of the group or period that it falls in, or -1 for none.
Cells = NDArray[np.int64]


@dataclass
class Part:
    """`codes` has the model's label for each post, counted from 1 in `labels`, or 0. `truths` is by post number."""

    name: str
    labels: tuple[str, ...]
    codes: NDArray[np.int16]
    truths: dict[int, str]

    @property
    def marked(self) -> tuple[str, ...]:
        """Every label but `irrelevant` or `neutral`."""
        return self.labels[:-1]

    @property
    def has_stances(self) -> bool:
        return self.marked == STANCES

    @cached_property
    def classes(self) -> dict[str, tuple[str, ...]]:
        """What a share is given for: each label, and `relevant` for any stance."""
        alone: dict[str, tuple[str, ...]] = {label: (label,) for label in self.labels}
        return {**alone, RELEVANT: STANCES} if self.has_stances else alone

    def share(self, tally: Tally, name: str) -> Share:
        """The share of a class among the judged posts."""
        return tally.share(self.classes[name])

    def tally(self) -> Tally:
        return next(self.tallies(np.zeros(len(self.codes), np.int64), 1))

    def tallies(self, cells: Cells, size: int) -> Iterator[Tally]:
        """A tally for each of `size` cells."""
        checks: defaultdict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
        for post, truth in self.truths.items():
            checks[int(cells[post])][self.labels[self.codes[post] - 1], truth] += 1
        width = len(self.labels) + 1
        counts = np.bincount((cells + 1) * width + self.codes, minlength=(size + 1) * width).reshape(-1, width)
        for cell, row in enumerate(counts[1:, 1:]):
            yield Tally(dict(zip(self.labels, row.tolist(), strict=True)), checks.get(cell, Counter()))

    def within(self, aspect: "Part") -> dict[str, dict[str, int]]:
        """This part's counts among the posts with each of the aspect's labels, and with any stance."""
        tallies = self.tallies(aspect.codes.astype(np.int64) - 1, len(aspect.labels))
        counts = {label: dict(tally.counts) for label, tally in zip(aspect.labels, tallies, strict=True)}
        relevant = {label: sum(counts[stance][label] for stance in aspect.marked) for label in self.labels}
        return {RELEVANT: relevant} | counts


class PartBuilder:
    """Keeps a byte for each post."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._labels = (*EMOTIONS, EMOTIONAL, NEUTRAL) if name == EMOTION else (*STANCES, RELEVANT, IRRELEVANT)
        self._code_of = {label: code for code, label in enumerate(self._labels, 1)}
        self._codes = bytearray()

    def add(self, number: int, label: str, post_id: str) -> None:
        if label not in self._code_of:
            raise RuaffectError(f"the post {post_id} has the unknown label {label!r} for {self._name}: correct it")
        if len(self._codes) < number:  # the posts in between lack this part
            self._codes.extend(bytes(number - len(self._codes)))
        self._codes.append(self._code_of[label])

    def build(self, posts: int, truths: dict[int, str]) -> Part:
        """Where the model says only `relevant` or `emotional`, all finer labels count as that."""
        *fine, coarse, nothing = self._labels
        labels = (coarse, nothing) if self._code_of[coarse] in self._codes else (*fine, nothing)
        kept = {label: label if label in labels else coarse for label in self._labels}
        recode = np.array([0, *(labels.index(label) + 1 if label in labels else 1 for label in self._labels)], np.int16)
        codes = recode[np.frombuffer(self._codes.ljust(posts, b"\0"), np.uint8)]
        return Part(self._name, labels, codes, {post: kept[truth] for post, truth in truths.items()})


@dataclass
class Breakdown:
    """The posts divided into named cells, such as groups or periods."""

    names: Sequence[str]
    cells: Cells

    @property
    def sizes(self) -> list[int]:
        return np.bincount(self.cells + 1, minlength=len(self.names) + 1)[1:].tolist()

    def tallies(self, part: Part) -> Iterator[Tally]:
        return part.tallies(self.cells, len(self.names))

    def only(self, kept: Sequence[int]) -> "Breakdown":
        """These cells alone, in this order."""
        renumbered = np.full(len(self.names) + 1, -1)  # the last place serves the posts that are in no cell
        renumbered[list(kept)] = range(len(kept))
        return Breakdown([self.names[cell] for cell in kept], renumbered[self.cells])


class BreakdownBuilder:
    """A name for each post, kept as a number. An empty name is no cell."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._cells = array("q")

    def __len__(self) -> int:
        return len(self._cells)

    def add(self, name: str) -> None:
        self._cells.append(self._numbers.setdefault(name, len(self._numbers)) if name else -1)

    def build(self) -> Breakdown:
        return Breakdown(list(self._numbers), np.array(self._cells, np.int64))
