"""Records on their way to an output file, kept so that a broken run can go on."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import orjson

from ruaffect import __version__
from ruaffect.errors import RuaffectError
from ruaffect.inference.progress import Progress
from ruaffect.posts.files import locked
from ruaffect.posts.record import Record
from ruaffect.posts.results import dump_line, write_results
from ruaffect.posts.streams import STDIN

#: Given how many posts are done already, it opens the records of the rest.
RecordsAfter = Callable[[int], AbstractContextManager[Iterable[Record]]]


def digest(files: Iterable[Path]) -> str | None:
    """Of the files' names and content. Standard input and pipes have none: they can be read only once."""
    total = hashlib.sha256()
    for path in files:
        if path == STDIN or not path.is_file():
            return None
        with path.open("rb") as file:
            total.update(ascii(path.name).encode() + hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


class Spool:
    """The folder `OUTPUT.partial`. The output itself is not touched until every record is here.

    `fingerprint` is all that the records depend on, under the words that tell a user of a change.
    """

    def __init__(self, output: Path, fingerprint: Mapping[str, str | None]) -> None:
        self._output = output
        self._fingerprint = {"version of ruaffect": __version__, **fingerprint}
        self._folder = output.with_name(f"{output.name}.partial")
        # With no suffixes, these are not taken for dumps when the output lies in the folder being read.
        self._records, self._settings, self._lock = (self._folder / name for name in ("records", "settings", "lock"))

    def write(self, records_after: RecordsAfter, progress: Progress, *, resume: bool) -> None:
        with self._held():
            if resuming := resume and self._has_records():
                self._check_unchanged()
                for record in self._recovered():
                    progress.summary.count(record)
                progress.tell(f"Resuming after {progress.summary.posts:,} posts.")
            with self._told_what_is_kept(progress):
                with records_after(progress.summary.posts) as records:
                    if not resuming:  # only now, so that a model that fails to load costs no earlier work
                        self._restart(progress)
                    with self._records.open("ab") as file:
                        file.writelines(map(dump_line, records))
                write_results(self._records, self._output)
            self._records.unlink()

    def _has_records(self) -> bool:
        return self._records.is_file() and self._records.stat().st_size > 0

    @contextmanager
    def _held(self) -> Iterator[None]:
        """Keep other runs out, and leave nothing behind unless there is something to resume."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = locked(self._lock, self._output)
        try:
            with lock:
                yield
        finally:
            if not self._has_records():
                with suppress(OSError):
                    for file in (self._records, self._settings, self._lock):
                        file.unlink(missing_ok=True)
                    self._folder.rmdir()

    @contextmanager
    def _told_what_is_kept(self, progress: Progress) -> Iterator[None]:
        note = f"The records so far are kept in {self._folder} for --resume."
        try:
            yield
        except KeyboardInterrupt:
            if self._has_records():
                progress.tell(note)
            raise
        except (RuaffectError, OSError) as error:
            if self._has_records():
                raise RuaffectError(f"{str(error).rstrip('.')}. {note}") from error
            raise

    def _restart(self, progress: Progress) -> None:
        if self._has_records():
            progress.tell(f"Starting afresh: without --resume, the broken run in {self._folder} is dropped.")
        self._records.unlink(missing_ok=True)
        self._settings.write_text(json.dumps(self._fingerprint), encoding="utf-8")

    def _recovered(self) -> Iterator[Record]:
        """The whole records of the broken run. What follows them, such as half a line, is cut off."""
        with self._records.open("r+b") as file:
            end = 0
            with suppress(orjson.JSONDecodeError):
                for line in file:
                    if line.endswith(b"\n"):
                        yield orjson.loads(line)
                        end += len(line)
            file.truncate(end)

    def _check_unchanged(self) -> None:
        remedy = "leave out --resume to start afresh"
        try:
            earlier = dict(json.loads(self._settings.read_bytes()))
        except (OSError, TypeError, ValueError):
            raise RuaffectError(f"cannot resume, since {self._settings} is missing or damaged: {remedy}") from None
        for what, value in self._fingerprint.items():
            if value is None:
                raise RuaffectError(f"cannot resume, since the {what} is a stream and may have changed: {remedy}")
            if value != earlier.get(what):
                raise RuaffectError(f"cannot resume, since the {what} has changed: {remedy}")
