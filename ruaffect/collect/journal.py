"""An output that grows a line at a time, and a hidden file beside it that says how far the collecting has come.

The lines are the truth, and the cursors only save requests. So a kill between the two writes loses nothing.
"""

import json
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import orjson

from ruaffect.collect.service import Json
from ruaffect.errors import RuaffectError
from ruaffect.posts.cells import plain
from ruaffect.posts.files import locked, replacing

FORMAT = 1


class Journal:
    """`job` says, in a user's words, what is collected; only the same job may add to the file.

    `key` tells repeats. `on_item` is told of every item in the file, old or new.
    """

    def __init__(
        self, output: Path, job: str, key: Callable[[Json], Hashable], on_item: Callable[[Json], None]
    ) -> None:
        if output.suffix.lower() not in (".jsonl", ".ndjson"):
            raise RuaffectError(f"{output} is to hold JSON Lines; end its name with .jsonl")
        self.cursors: dict[str, Json] = {}
        self._output, self._job, self._key, self._on_item = output, job, key, on_item
        self._progress = output.with_name(f".{output.name}.progress")
        self._keys: set[Hashable] = set()
        self._file: BinaryIO

    def __len__(self) -> int:
        return len(self._keys)

    def has(self, item: Json) -> bool:
        return self._key(item) in self._keys

    def add(self, item: Json) -> None:
        if not self.has(item):
            self._file.write(orjson.dumps(plain(item), option=orjson.OPT_APPEND_NEWLINE))
            self._note(item)

    def save(self) -> None:
        self._file.flush()
        progress = {"format": FORMAT, "job": self._job, "bytes": self._file.tell(), "cursors": self.cursors}
        with replacing(self._progress) as file:
            file.write_text(json.dumps(progress), encoding="utf-8")

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Go on from the last run. One that fails says what it keeps, or leaves nothing behind."""
        with self._locked(), self._output.open("a+b") as self._file:
            if self._file.tell():
                self._recover()
            try:
                self.save()
                yield
            except (RuaffectError, OSError) as error:
                if self._keys:
                    kept = f"{self._output} keeps the {len(self):,} texts so far, and the same command goes on"
                    raise RuaffectError(f"{error}. {kept}") from None
                self._file.close()
                self._output.unlink()
                self._progress.unlink(missing_ok=True)
                raise
            finally:
                if not self._file.closed:
                    self.save()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self._output.parent.mkdir(parents=True, exist_ok=True)
        with locked(self._progress.with_suffix(".lock"), self._output):
            yield

    def _recover(self) -> None:
        try:
            progress = json.loads(self._progress.read_bytes())
            if progress["format"] > FORMAT:
                raise RuaffectError(f"{self._progress} has a newer format than {FORMAT}; upgrade ruaffect")
            if progress["job"] != self._job:
                raise RuaffectError(f"{self._output} holds {progress['job']}; ask for the same, or name another file")
            self._file.seek(0)
            end = 0
            for line in self._file:
                # Only a line that came after the last save can have been cut short by a kill.
                if line.endswith(b"\n") or end < progress["bytes"]:
                    self._note(orjson.loads(line))
                    end += len(line)
            # A shorter file has lost lines that the cursors have passed.
            self.cursors = progress["cursors"] if end >= progress["bytes"] else {}
        except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
            raise RuaffectError(
                f"{self._output} exists, and is not a collection that can go on; delete it, or name another file"
            ) from None
        self._file.truncate(end)
        self._file.seek(end - 1 if end else 0)
        if self._file.read() not in (b"", b"\n"):
            self._file.write(b"\n")

    def _note(self, item: Json) -> None:
        self._keys.add(self._key(item))
        self._on_item(item)
