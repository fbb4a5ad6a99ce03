"""How a command ends: its exit status, and a one-line cause in place of a traceback."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path

from ruaffect.errors import RuaffectError

DONE, FAILED, SOME_RECORDS_FAILED = 0, 1, 3
INTERRUPTED, PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def exit_status(command: Callable[[], int]) -> int:
    """Run a command with UTF-8 output, whatever the locale."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115 (open until the exit)
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = command()
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except (RuaffectError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return FAILED
    finally:
        try:
            sys.stdout.flush()
        except OSError:  # Python flushes once more on its way out, and would complain again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status
