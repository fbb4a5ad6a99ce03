"""A post as every dump format yields it."""

from dataclasses import dataclass, field
from typing import Any

MAX_POST_CHARS = 1_000_000


@dataclass(slots=True, kw_only=True)
class Post:
    """One post, or the place of one that could not be read.

    `text` is as in the dump. `date` is ISO 8601. `error` gives the cause and the place of a failed read.
    A format may leave `id` and `source` empty: they become the post's number and the file's name.
    """

    id: str = ""
    text: str = ""
    source: str = ""
    date: str | None = None
    repost: bool = False
    extra: dict[str, Any] = field(default_factory=dict)
    error: str | None = None


def too_long(text: str) -> str:
    return f"its {len(text):,} characters are over the limit of {MAX_POST_CHARS:,}"
