"""Files and folders of every format, as one stream of posts in which nothing is dropped."""

import glob
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ruaffect.errors import RuaffectError
from ruaffect.posts.formats import Dump, has_known_suffix, known_suffixes, read_dump
from ruaffect.posts.post import MAX_POST_CHARS, Post, too_long
from ruaffect.posts.results import holds_results
from ruaffect.posts.streams import BAD_BYTES, STDIN, Fault, check_encoding, undecodable

logger = logging.getLogger(__name__)

#: An input that starts with so many faults, or has nothing else, is the wrong input.
_HOPELESS_FAULTS = 10_000
_POSTS_PER_PROGRESS = 32


def dump_files(paths: Iterable[str | Path]) -> list[Path]:
    """The files to read. A folder gives the dumps in it at any depth; "-" is standard input."""
    files: list[Path] = []
    for path in map(Path, paths):
        if path == STDIN or (path.exists() and not path.is_dir()):
            files.append(path)
        elif path.is_dir():
            files += _dumps_in(path)
        elif matches := glob.glob(str(path)):  # noqa: PTH207 (PowerShell leaves *.json to us)
            files += dump_files(sorted(matches, key=_natural))
        else:
            raise RuaffectError(f"there is no file or folder {path}")
    return files


def read_posts(
    paths: Iterable[str | Path],
    *,
    text_column: str | None = None,
    encoding: str = "utf-8",
    on_progress: Callable[[float], None] | None = None,
) -> Iterator[Post]:
    """Every post in order. What cannot be read is a post with an `error`, unless nothing at all can: that raises.

    `on_progress` is told now and then what share of the input has been read.
    """
    check_encoding(encoding)
    files = dump_files(paths)
    names = Counter(file.name for file in set(files))
    dumps = [Dump(file, _name(file, is_unique=names[file.name] == 1), encoding, text_column) for file in files]
    held: list[Post] | None = []
    for post, is_fault in _read_all(dumps, on_progress):
        if held is None:
            yield post
        elif not is_fault:
            yield from (*held, post)
            held = None
        elif len(held) < _HOPELESS_FAULTS:
            held.append(post)
        else:
            break
    if held:
        raise RuaffectError(held[0].error)


def _read_all(dumps: list[Dump], on_progress: Callable[[float], None] | None) -> Iterator[tuple[Post, bool]]:
    sizes = [1 if dump.path == STDIN else dump.path.stat().st_size + 1 for dump in dumps]
    done, total = 0, sum(sizes)
    for dump, size in zip(dumps, sizes, strict=True):
        number = 0
        for number, entry in enumerate(_entries(dump), 1):
            is_fault = isinstance(entry, Fault)
            post = Post(error=entry.message) if isinstance(entry, Fault) else _checked(entry, dump, number)
            post.id, post.source = post.id or str(number), post.source or dump.name
            if on_progress and number % _POSTS_PER_PROGRESS == 0 and not is_fault:
                on_progress((done + size * dump.share_read()) / total)
            yield post, is_fault
        if number == 0:
            logger.warning("%s holds no posts", dump.name)
        done += size
        if on_progress:
            on_progress(done / total)


def _entries(dump: Dump) -> Iterator[Post | Fault]:
    """One bad file does not stop the others."""
    try:
        yield from read_dump(dump)
    except RuaffectError as error:
        yield Fault(str(error))
    except OSError as error:
        yield Fault(f"{dump.name} cannot be read: {error.strerror or error}")


def _checked(post: Post, dump: Dump, number: int) -> Post:
    if len(post.text) > MAX_POST_CHARS:
        cause = too_long(post.text)
    elif BAD_BYTES in post.text:
        cause = undecodable(dump.encoding)
    else:
        return post
    post.text, post.error = "", f"{dump.name}, post {number}: {cause}"
    return post


def _name(file: Path, *, is_unique: bool) -> str:
    if file == STDIN:
        return "stdin"
    return file.name if is_unique else file.as_posix()


def _dumps_in(folder: Path) -> list[Path]:
    found = sorted(
        (file for file in folder.rglob("*") if file.is_file() and not _is_hidden(file, folder)), key=_natural
    )
    dumps = [file for file in found if has_known_suffix(file)]
    if not dumps:
        raise RuaffectError(f"the folder {folder} holds no dumps: their names end in {known_suffixes()}")
    if others := [file for file in found if not has_known_suffix(file)]:
        logger.warning(
            "%s: files of no known format are not read (%d, such as %s)", folder, len(others), others[0].name
        )
    # Results that lie beside their dumps would count each post twice.
    results = dict.fromkeys(filter(holds_results, dumps))
    if 0 < len(results) < len(dumps):
        logger.warning("%s: earlier results are not read (%s)", folder, ", ".join(file.name for file in results))
        return [file for file in dumps if file not in results]
    return dumps


def _is_hidden(file: Path, folder: Path) -> bool:
    """Also Excel's lock files, and what a Mac adds to a zip."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(folder).parts)


def _natural(path: str | Path) -> str:
    """Sorts page2 before page10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), Path(path).as_posix())
