"""Writing files so that a failure loses nothing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from ruaffect.errors import RuaffectError


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` if the block succeeds. It has the same suffix."""
    target = Path(path).resolve()  # a link stays a link
    if target.exists() and not target.is_file():
        raise RuaffectError(f"{path} is a folder or a device: name a file to write")
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.stem[:80]}.{os.getpid()}{target.suffix}")
    try:
        yield temporary
        if target.exists():
            temporary.chmod(target.stat().st_mode)  # a private file stays private
        try:
            temporary.replace(target)
        except PermissionError as error:
            raise RuaffectError(f"cannot replace {path}: close it if it is open in another program") from error
    finally:
        temporary.unlink(missing_ok=True)


def locked(lock: Path, output: Path) -> AbstractContextManager[object]:
    """Keep other runs from writing `output` until the block ends."""
    from filelock import FileLock, Timeout  # slow to import, and most commands need no lock

    try:
        return FileLock(lock, timeout=0).acquire()
    except Timeout:
        raise RuaffectError(f"another run is writing {output}: wait for it, or name another file") from None


def refuse_to_overwrite(output: str | Path | None, inputs: Iterable[str | Path]) -> None:
    """Raise if `output` is one of `inputs` under any name. None is standard output, and "-" standard input."""
    written = output or 1
    if not os.path.isfile(written):  # noqa: PTH113 (pathlib takes no descriptors)
        return
    for path in inputs:
        read = 0 if str(path) == "-" else path
        if os.path.exists(read) and os.path.samefile(read, written):  # noqa: PTH110, PTH121
            raise RuaffectError(f"the output {output or path} is also an input: write the output somewhere else")
