"""What the commands that turn posts into a table share."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.console import Console

from ruaffect.posts.dumps import read_posts
from ruaffect.posts.files import refuse_to_overwrite
from ruaffect.posts.post import Post
from ruaffect.posts.sheets import table_suffix
from ruaffect.text.cleaning import clean

logger = logging.getLogger(__name__)

_FAULTS_SHOWN = 5


def check_table_output(output: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse, before any long work, an output that could not be written or would replace an input."""
    table_suffix(output)
    refuse_to_overwrite(output, inputs)


class CleanedPosts:
    """Yields each readable post with its cleaned text. Counts the others, and names the first few."""

    def __init__(self, dumps: Sequence[str | Path], *, text_column: str | None, encoding: str, quiet: bool) -> None:
        self._posts = read_posts(dumps, text_column=text_column, encoding=encoding)
        self._console = Console(stderr=True, quiet=quiet)
        self.read = self.unreadable = 0

    def __iter__(self) -> Iterator[tuple[Post, str]]:
        with self._console.status("Reading") as status:
            for post in self._posts:
                if post.error is not None:
                    self.unreadable += 1
                    if self.unreadable <= _FAULTS_SHOWN:
                        logger.warning("Left out %s", post.error)
                    continue
                self.read += 1
                if self.read % 1000 == 0:
                    status.update(f"{self.read:,} posts")
                yield post, clean(post.text)
        if self.unreadable > _FAULTS_SHOWN:
            logger.warning("Left out %d more unreadable posts.", self.unreadable - _FAULTS_SHOWN)
