"""The posts that count: each judged post once, with one label for each part."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ruaffect.labels import NEUTRAL
from ruaffect.posts.cells import cell_text
from ruaffect.posts.columns import normalise
from ruaffect.posts.record import Record, label_of

EMOTION = "emotion"

#: What a model that judges only neutrality says of a post that is not neutral.
EMOTIONAL = "emotional"

_WALLS = {"ownerid", "groupid", "channel", "channelid", "chat", "chatid", "peerid", "канал", "чат", "сообщество"}


def judged_posts(records: Iterable[Record], fates: Counter[str]) -> Iterator[Record]:
    """Each judged post once. `fates` counts the records: ok, empty, error, repeated, and changed among the repeated."""
    seen: set[int] = set()  # hashes, which take a third of the memory of the ids
    for record in records:
        post_id, status = record["id"], record["status"]
        if status == "error":  # its id is often a line's number, and must not hide the post that has this id
            fates[status] += 1
            continue
        wall, file = (_wall(record), record["source"]) if is_local(post_id) else ((), "")
        by_text = hash((post_id, status, wall, record["text"], None))
        by_id = hash((post_id, status, wall, file))
        if by_text in seen or by_id in seen:
            fates["repeated"] += 1
            fates["changed"] += by_text not in seen
            continue
        seen.add(by_text)
        seen.add(by_id)
        fates[status] += 1
        if status == "ok":
            yield record


def is_local(post_id: str) -> bool:
    """A bare number may be a row's number, which other files give to other posts."""
    return post_id.isdigit()


def _wall(record: Record) -> tuple[str, ...]:
    """In a table from VK or Telegram, the wall or the chat: each numbers its posts from 1."""
    cells = (cell_text(cell) for name, cell in record.get("extra", {}).items() if normalise(name) in _WALLS)
    return tuple(filter(None, cells))


def labels_of(record: Record) -> dict[str, str]:
    """The model's label for each aspect and for `emotion`, as far as it judged them."""
    labels = {aspect: label_of(verdict) for aspect, verdict in record.get("aspects", {}).items()}
    if "emotion" in record:
        labels[EMOTION] = record["emotion"]["label"]
    elif "neutrality" in record:
        labels[EMOTION] = NEUTRAL if record["neutrality"] >= 0.5 else EMOTIONAL
    return labels


def confidence(record: Record, part: str, label: str) -> float:
    """How sure the model is of a label other than `irrelevant`."""
    if part != EMOTION:
        verdict = record["aspects"][part]
        return verdict["relevance"] * (verdict["probs"] or {}).get(label, 1.0)
    if "emotion" not in record:
        return abs(record["neutrality"] - 0.5) + 0.5
    probs = record["emotion"]["probs"]
    return 1 - max(probs.values(), default=0.0) if label == NEUTRAL else probs.get(label, 0.0)
