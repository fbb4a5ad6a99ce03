"""Text from a file or standard input, gzipped or not, within the limits that keep memory bounded."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruaffect.errors import RuaffectError

STDIN = Path("-")
#: The longest line, table row or JSON value. A post at its own limit fits even with every character escaped.
MAX_LINE_CHARS = 16_000_000
#: Stands in the text for bytes that the encoding does not allow. No valid text holds it.
BAD_BYTES = "\udcff\udcff"
#: Stands in for a line over the limit.
LONG_LINE = "\udcfe\udcfe\n"
TOO_LONG = f"a line is over the limit of {MAX_LINE_CHARS:,} characters"

_ENDLESS_LINE = 10 * MAX_LINE_CHARS
_HEAD_CHARS = 1 << 18
_GZIP_MAGIC = b"\x1f\x8b"
_RUSSIAN_IN_UTF8 = re.compile(rb"(?:[\xd0\xd1][\x80-\xbf]){4}")
_NOT_ASCII = re.compile("[\x80-\ud7ff]{3}")

codecs.register_error("ruaffect.mark", lambda error: (BAD_BYTES, error.end))  # type: ignore[attr-defined]


@dataclass(frozen=True, slots=True)
class Fault:
    """Stands in for a row, a line or an item that cannot be read. The message gives the place and the cause."""

    message: str


def suffix_of(path: Path) -> str:
    """The suffix that tells the format: ".csv" for both posts.CSV and posts.csv.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def undecodable(encoding: str) -> str:
    return f"the text is not {encoding}; name its encoding, such as --encoding cp1251 or --encoding utf-16"


class _Unzipped(io.RawIOBase):
    """Ends quietly at a damaged place, so that the buffers above it do not lose what came before."""

    def __init__(self, file: Any) -> None:
        self._file = gzip.GzipFile(fileobj=file)
        self.damage: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return 0 if self.damage else self._file.readinto1(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            self.damage = error
            return 0


class TextStream:
    """A text whose beginning, `head`, can be looked at before it is read."""

    def __init__(self, file: Any, name: str, encoding: str) -> None:
        self._binary = file
        self._unzipped = _Unzipped(file) if file.peek(2).startswith(_GZIP_MAGIC) else None
        unzipped = io.BufferedReader(self._unzipped) if self._unzipped else file
        # One --encoding serves all inputs, and cp1251 would take the UTF-8 ones too, as nonsense.
        start = unzipped.peek(_HEAD_CHARS)
        self.name, self.encoding = name, "utf-8" if start.startswith(codecs.BOM_UTF8) else encoding
        if _RUSSIAN_IN_UTF8.search(start) and not codecs.lookup(self.encoding).name.startswith("utf-8"):
            raise RuaffectError(f"{name} is UTF-8, not {encoding}: save all inputs as UTF-8, with no --encoding")
        self._text = io.TextIOWrapper(unzipped, self.encoding, errors="ruaffect.mark", newline="")
        self.head = ""
        self._unread = io.StringIO()

    def read_head(self) -> None:
        self.head = self._take(self._text.read, _HEAD_CHARS).lstrip("\ufeff")
        self._unread = io.StringIO(self.head, newline="")
        # A few bad bytes spoil only their own rows. A wrong encoding would spoil them all.
        bad = self.head.count(BAD_BYTES)
        if (bad and bad > 10 * len(_NOT_ASCII.findall(self.head))) or self.head.count("\0", 0, 1000) > 2:
            raise RuaffectError(f"{self.name}: {undecodable(self.encoding)}")

    def read(self, size: int) -> str:
        """Up to `size` characters, and none at the end."""
        return self._unread.read(size) or self._take(self._text.read, size)

    def lines(self) -> Iterator[str]:
        """The lines with their endings."""
        *whole, last = self._unread.readlines() or [""]
        yield from whole
        # The head may end anywhere, even between the two characters of a line ending.
        if last.endswith("\n"):
            yield last
        else:
            yield from map(self._whole, io.StringIO(last + self._take(self._text.readline, MAX_LINE_CHARS), newline=""))
        while line := self._take(self._text.readline, MAX_LINE_CHARS):
            yield self._whole(line)

    def share_read(self) -> float:
        if self._binary.closed:
            return 1.0
        size = os.fstat(self._binary.fileno()).st_size if self._binary.seekable() else 0
        return self._binary.tell() / size if size else 0.0

    def release(self) -> None:
        """Leave the file open: it may be standard input."""
        if not self._text.closed:
            self._text.detach()

    def _whole(self, line: str) -> str:
        if len(line) < MAX_LINE_CHARS:
            return line
        for _ in range(_ENDLESS_LINE // MAX_LINE_CHARS):
            if line.endswith(("\n", "\r")) or not (line := self._take(self._text.readline, MAX_LINE_CHARS)):
                return LONG_LINE
        raise RuaffectError(f"{self.name}: {TOO_LONG}")

    def _take(self, read: Callable[[int], str], size: int) -> str:
        try:
            text = read(size)
        except UnicodeError as error:  # UTF-16 without its byte order mark
            raise RuaffectError(f"{self.name}: {undecodable(self.encoding)}") from error
        if not text and self._unzipped and self._unzipped.damage:
            raise RuaffectError(f"{self.name}: the compressed file is cut off or damaged ({self._unzipped.damage})")
        return text


def check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise RuaffectError(f"unknown encoding {encoding!r}: try utf-8, cp1251 or utf-16") from error


@contextmanager
def open_text(path: Path, encoding: str, name: str | None = None) -> Iterator[TextStream]:
    check_encoding(encoding)
    if path == STDIN and sys.stdin is None:
        raise RuaffectError("standard input is closed: pipe the posts in, or name a file in place of -")
    with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
        stream = TextStream(file, name or str(path), encoding)
        try:
            stream.read_head()
            yield stream
        finally:
            stream.release()
