"""A few confident and a few random posts for each label, gathered in one pass."""

import heapq
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ruaffect.labels import IRRELEVANT
from ruaffect.posts.record import Record
from ruaffect.report.anonymity import Anonymiser
from ruaffect.report.judged import EMOTION, confidence

SHOWN = 3
_CONTEXT_CHARS, _POST_CHARS = 160, 400


class Example(NamedTuple):
    """A post in three pieces. The middle one decided the label."""

    before: str
    evidence: str
    after: str
    confidence: float


class _Best:
    """The records with the highest scores, no two with the same text."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._heap: list[tuple[float, str, Record]] = []
        self.floor = -1.0

    def add(self, score: float, record: Record) -> None:
        if all(text != record["text"] for _, text, _ in self._heap):
            heapq.heappush(self._heap, (score, record["text"], record))
            if len(self._heap) > self._size:
                self.floor = heapq.heappop(self._heap)[0]

    @property
    def records(self) -> list[Record]:
        return [record for _, _, record in sorted(self._heap, reverse=True)]


class Examples:
    def __init__(self) -> None:
        self._anonymiser = Anonymiser()
        self._random = random.Random("examples").random
        # Twice the random ones that are shown, as some may be among the confident.
        self._kept: dict[tuple[str, str], tuple[_Best, _Best]] = defaultdict(lambda: (_Best(SHOWN), _Best(2 * SHOWN)))

    def noting_authors(self, records: Iterable[Record]) -> Iterator[Record]:
        """Give it the unjudged records too: others may name an author who posted only a picture."""
        for record in records:
            self._anonymiser.learn(record)
            yield record

    def offer(self, record: Record, labels: dict[str, str]) -> None:
        for part, label in labels.items():
            if label != IRRELEVANT:
                confident, drawn = self._kept[part, label]
                if (score := confidence(record, part, label)) > confident.floor:
                    confident.add(score, record)
                if (lot := self._random()) > drawn.floor:
                    drawn.add(lot, record)

    def of(self, part: str, label: str) -> tuple[list[Example], list[Example]]:
        """The confident posts, and the random ones."""
        confident, drawn = (best.records for best in self._kept[part, label])
        others = [record for record in drawn if all(record["text"] != shown["text"] for shown in confident)]
        return (
            [self._example(record, part, label) for record in confident],
            [self._example(record, part, label) for record in others[:SHOWN]],
        )

    def _example(self, record: Record, part: str, label: str) -> Example:
        sure = confidence(record, part, label)
        text = self._anonymiser(record["text"], post=record["text"])
        evidence = "" if part == EMOTION else record["aspects"][part]["evidence"]
        if not evidence:
            return Example(_head(text, _POST_CHARS), "", "", sure)
        evidence = self._anonymiser(evidence, post=record["text"])
        before, found, after = text.partition(evidence)
        if not found:
            before = ""
        return Example(
            _head(before[::-1], _CONTEXT_CHARS)[::-1], _head(evidence, _POST_CHARS), _head(after, _CONTEXT_CHARS), sure
        )


def _head(text: str, chars: int) -> str:
    """The start of a text, cut between words where it has any."""
    return text if len(text) <= chars else f"{text[:chars].rpartition(' ')[0] or text[:chars]} …"
