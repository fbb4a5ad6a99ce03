"""The tables that the package carries. Their texts are model-written and their labels model-labelled."""

from pathlib import Path

from ruaffect.corpora.aspects import PAPER_ASPECTS, check_names, describe_aspects, load_aspects
from ruaffect.corpora.cells import read_sheet
from ruaffect.corpora.labelled import LabelledRow, LabelledTable
from ruaffect.labels import IRRELEVANT
from ruaffect.text.cleaning import clean

FOLDER = PAPER_ASPECTS.parent

#: 600 labelled comments and stories, balanced over the emotions and over each aspect's stances.
SAMPLE = FOLDER / "sample.csv"
#: The paper's four aspects.
ASPECTS = PAPER_ASPECTS

#: The share of off-topic rows from which a table needs none of ours.
ENOUGH_OFF_TOPIC = 0.15


def off_topic_rows(
    table: LabelledTable, aspects_file: str | Path | None = None, *, encoding: str = "utf-8"
) -> list[LabelledRow]:
    """Rows about no aspect, to add to a table's training rows if it has few of its own.

    A table selected by keyword lacks them, and a relevance model fitted on it finds its aspects in ordinary posts.
    """
    if aspects_file:
        check_names(aspects_file, table, encoding=encoding)
    labelled = [row for row in table.rows if row.aspects]
    irrelevant = dict.fromkeys(table.aspects, IRRELEVANT)
    if sum(row.aspects == irrelevant for row in labelled) >= ENOUGH_OFF_TOPIC * len(labelled):
        return []
    # The texts were labelled for the paper's aspects only, so a keyword of any other aspect rules a text out.
    paper = load_aspects().values()
    described = describe_aspects(table.aspects, aspects_file, encoding=encoding).values()
    own = [aspect for aspect in described if aspect not in paper]
    known = {row.text for row in table.rows}
    texts = (clean(row["text"]) for row in read_sheet(FOLDER / "off_topic.csv", "text").rows)
    return [
        LabelledRow(text, dict(irrelevant))
        for text in texts
        if text not in known and not any(aspect.mentioned_in(text) for aspect in own)
    ]
