"""Where messages go: the few that a user needs to stderr, and all of them to the run's log."""

import logging
import os
import sys
from collections.abc import Mapping
from pathlib import Path

import transformers
from allennlp.common import tqdm

#: Ours, and those of the stock commands that have no other output.
SHOWN = ("ruaffect", "allennlp.commands.test_install", "allennlp.commands.find_learning_rate")
#: Stock warnings that are true of nearly every run and ask nothing of the user.
ROUTINE = (
    "You provided a validation dataset but patience",
    "completed its entire epoch",
    "vocabulary serialization directory",
    "Parameter local_rank",
)


def log_to_console() -> None:
    """ALLENNLP_LOG_LEVEL and ALLENNLP_DEBUG bring back AllenNLP's own messages."""
    asked = "DEBUG" if os.environ.get("ALLENNLP_DEBUG") else os.environ.get("ALLENNLP_LOG_LEVEL", "").upper()
    level = logging.getLevelNamesMapping().get(asked, logging.INFO)
    console = logging.StreamHandler(sys.stderr)
    if not asked:
        console.addFilter(_concerns_the_user)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
    logging.basicConfig(level=level, format="%(message)s", handlers=[console], force=True)


def log_to_run_folder(serialization_dir: str | Path, rank: int = 0, world_size: int = 1) -> None:
    log_to_console()
    if rank > 0:
        logging.root.handlers[0].setLevel(logging.ERROR)
    name = "out.log" if world_size == 1 else f"out_worker{rank}.log"
    log = logging.FileHandler(Path(serialization_dir, name), encoding="utf-8", errors="backslashreplace")
    log.setFormatter(logging.Formatter("%(asctime)s - %(levelname)s - %(name)s - %(message)s"))
    logging.root.addHandler(log)
    tqdm.logger.handlers = [log]


def close_run_log() -> None:
    """Let go of the file, so that its folder can be moved or removed on Windows too."""
    tqdm.logger.handlers = []
    log_to_console()


def describe_progress(metrics: Mapping[str, float]) -> str:
    return f"loss {metrics['loss']:.4f}"


def _concerns_the_user(record: logging.LogRecord) -> bool:
    if record.name.startswith(SHOWN):
        return True
    if record.name.startswith("huggingface_hub"):  # it prints them itself
        return False
    return record.levelno >= logging.WARNING and not any(text in record.getMessage() for text in ROUTINE)
