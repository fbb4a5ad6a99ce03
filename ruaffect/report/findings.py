"""All that a report says, gathered in one pass over the records with a few bytes kept for each."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ruaffect.posts.record import Record
from ruaffect.report.examples import Examples
from ruaffect.report.gold import Gold
from ruaffect.report.groups import Grouping
from ruaffect.report.judged import EMOTION, judged_posts, labels_of
from ruaffect.report.parts import Breakdown, BreakdownBuilder, Part, PartBuilder
from ruaffect.report.periods import by_period
from ruaffect.report.shares import MIN_CHECKED


@dataclass(kw_only=True)
class Findings:
    """`groups` go from the largest down, `periods` from the earliest on. Either may have no cells."""

    fates: Counter[str]
    models: list[str]
    aspects: list[Part]
    emotion: Part | None
    by: str | None
    groups: Breakdown
    period: str
    periods: Breakdown
    days: Breakdown
    examples: Examples | None

    @property
    def parts(self) -> list[Part]:
        return [*self.aspects, self.emotion] if self.emotion else self.aspects

    @property
    def is_checked(self) -> bool:
        return any(part.truths for part in self.parts)

    @property
    def is_corrected(self) -> bool:
        return any(len(part.truths) >= MIN_CHECKED for part in self.parts)


def gather(
    records: Iterable[Record],
    *,
    by: str | None = None,
    period: str | None = None,
    gold: Gold | None = None,
    examples: Examples | None = None,
) -> Findings:
    fates: Counter[str] = Counter()
    models: dict[str, None] = {}
    builders: dict[str, PartBuilder] = {}
    grouping = Grouping(by) if by else None
    by_day = BreakdownBuilder()
    if examples:
        records = examples.noting_authors(records)

    for number, record in enumerate(judged_posts(records, fates)):
        labels = labels_of(record)
        for part, label in labels.items():
            if part not in builders:
                builders[part] = PartBuilder(part)
            builders[part].add(number, label, record["id"])
        models[record["model"]] = None
        by_day.add((record.get("date") or "")[:10])
        if grouping:
            grouping.add(record)
        if examples:
            examples.offer(record, labels)
        if gold:
            gold.offer(number, record)

    groups = grouping.build() if grouping else Breakdown([], np.full(fates["ok"], -1, np.int64))
    truths = gold.truths() if gold else {}
    parts = {name: builder.build(fates["ok"], truths.get(name, {})) for name, builder in builders.items()}
    days = by_day.build()
    period, periods = by_period(days, period)
    return Findings(
        fates=fates,
        models=list(models),
        emotion=parts.pop(EMOTION, None),
        aspects=list(parts.values()),
        by=by,
        groups=groups.only(np.argsort(np.negative(groups.sizes), kind="stable").tolist()),
        period=period,
        periods=periods,
        days=by_period(days, "day")[1],
        examples=examples,
    )
