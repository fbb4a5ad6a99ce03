"""From one file to its posts: by a plugin, by its suffix or, where that says nothing, by how it begins."""

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from importlib.metadata import EntryPoint, entry_points
from operator import truediv
from pathlib import Path
from typing import Any

from ruaffect.errors import RuaffectError
from ruaffect.posts.cells import cell_text
from ruaffect.posts.columns import find
from ruaffect.posts.dates import iso_date
from ruaffect.posts.delimited import starts_with_header
from ruaffect.posts.json_items import JSON_SUFFIXES, json_items, place_of, without_replies
from ruaffect.posts.post import Post
from ruaffect.posts.rows import RowReader
from ruaffect.posts.streams import LONG_LINE, TOO_LONG, Fault, TextStream, open_text, suffix_of
from ruaffect.posts.tables import BINARY_TABLES, Table, delimited_table, read_tables
from ruaffect.posts.telegram import is_telegram, telegram_post
from ruaffect.posts.vk import is_vk, vk_post

_DELIMITED = (".csv", ".tsv")
_PLAIN = (".txt", ".text", "")
_SUFFIXES = (*JSON_SUFFIXES, *_DELIMITED, *BINARY_TABLES, ".txt")
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\d+\s*,\s*)?(?:\[\s*)*(?:\{|"(?:[^"\\]|\\.)*+"\s*,|\]\s*$))')
_MARKUP_START = re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE)


@dataclass
class Dump:
    """A file to read, under the `name` that its records and messages give it."""

    path: Path
    name: str
    encoding: str
    text_column: str | None
    #: How much of it has been read, from 0 to 1.
    share_read: Callable[[], float] = lambda: 0.0
    warned: set[str] = field(default_factory=set)

    @property
    def text_name(self) -> str:
        return self.text_column or "text"


def has_known_suffix(path: Path) -> bool:
    return suffix_of(path) in _SUFFIXES or _plugin_for(path) is not None


def known_suffixes() -> str:
    return ", ".join([*_SUFFIXES, *_plugins()])


def read_dump(dump: Dump) -> Iterator[Post | Fault]:
    suffix = suffix_of(dump.path)
    if plugin := _plugin_for(dump.path):
        yield from _plugin_posts(dump, plugin)
    elif suffix in BINARY_TABLES:
        for index, table in enumerate(read_tables(dump.path, dump.encoding, [dump.text_name], dump.name)):
            # Each sheet may number its rows afresh, so a later one is a source of its own.
            yield from _table_posts(dump, table, source=table.name if index else "")
    elif suffix in (".zip", ".rar", ".7z", ".tar", ".bz2", ".xz"):
        raise RuaffectError(f"{dump.name} is an archive: unpack it, and name the folder")
    else:
        with open_text(dump.path, dump.encoding, dump.name) as stream:
            dump.share_read = stream.share_read
            yield from _text_posts(dump, stream, suffix)


def _text_posts(dump: Dump, stream: TextStream, suffix: str) -> Iterator[Post | Fault]:
    if not stream.head.strip() and len(stream.head) < 1000:
        return iter(())
    if suffix in JSON_SUFFIXES or _JSON_START.match(stream.head):
        return _json_posts(dump, stream, suffix)
    if suffix in _DELIMITED or dump.text_column or starts_with_header(stream.head):
        return _table_posts(dump, delimited_table(stream, [dump.text_name]))
    if suffix not in _PLAIN or _MARKUP_START.match(stream.head):
        raise RuaffectError(f"{dump.name} is in no known format: save it as one of {known_suffixes()}")
    return _plain_posts(stream)


def _plain_posts(stream: TextStream) -> Iterator[Post | Fault]:
    for number, line in enumerate(stream.lines(), 1):
        if line == LONG_LINE:
            yield Fault(f"{stream.name}, line {number}: {TOO_LONG}")
        elif line.strip():
            yield Post(text=line.rstrip("\r\n"))


def _table_posts(dump: Dump, table: Table, source: str = "") -> Iterator[Post | Fault]:
    reader = RowReader(table.columns, dump.text_column, table.name, dump.warned, source)
    for number, row in table.rows_or_faults:
        if table.height:
            dump.share_read = partial(truediv, number, table.height)
        yield row if isinstance(row, Fault) else reader.post(row, f"{table.name}, row {number}")


def _json_posts(dump: Dump, stream: TextStream, suffix: str) -> Iterator[Post | Fault]:
    @lru_cache(maxsize=256)
    def reader_for(keys: tuple[str, ...]) -> RowReader:
        return RowReader(keys, dump.text_column, place, dump.warned)

    wall = ""
    for number, item in enumerate(json_items(stream, dump.text_name, suffix=suffix), 1):
        if isinstance(item, Fault):
            yield item
            continue
        text_key = find(item.fields, dump.text_name)
        lacks_chosen_text = text_key is None and "text" in item.fields
        if is_telegram(item):
            if message := telegram_post(item):
                yield message
        elif is_vk(item) and not lacks_chosen_text:
            post = vk_post(item, text_key or "text", wall)
            wall = post.extra.get("channel", "")
            yield post
        else:
            place, row = place_of(dump.name, item.line, number), without_replies(item.fields, dump.text_name)
            try:
                yield reader_for(tuple(row)).post(row, place)
            except RuaffectError as error:
                yield Fault(str(error))


@cache
def _plugins() -> dict[str, EntryPoint]:
    return {f".{entry.name.lower().lstrip('.')}": entry for entry in entry_points(group="ruaffect.formats")}


def _plugin_for(path: Path) -> EntryPoint | None:
    """The longest suffix wins, so a plugin may take ".ok.json" and leave ".json" alone."""
    matching = [suffix for suffix in _plugins() if path.name.lower().endswith(suffix)]
    return _plugins()[max(matching, key=len)] if matching else None


def _plugin_posts(dump: Dump, plugin: EntryPoint) -> Iterator[Post]:
    options: dict[str, Any] = {"encoding": dump.encoding, "text_column": dump.text_column}
    try:
        read = plugin.load()
        taken = inspect.signature(read).parameters
        for post in read(dump.path, **{name: value for name, value in options.items() if name in taken}):
            if not isinstance(post, Post):
                raise TypeError(f"it gave a {type(post).__name__}, not a Post")
            post.id, post.text = cell_text(post.id), cell_text(post.text)
            post.date = iso_date(post.date)
            yield post
    except RuaffectError:
        raise
    except Exception as error:  # another package's code may raise anything
        raise RuaffectError(f"{dump.name}: the format plugin {plugin.value} failed: {error!r}") from error
