"""`allennlp train`: a flag for each variable, a default run folder, and no run lost by accident."""

import argparse
import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from allennlp.commands.subcommand import Subcommand
from allennlp.commands.train import Train, train_model
from allennlp.common import Params
from allennlp.common.meta import META_NAME
from allennlp.models.archival import CONFIG_NAME

from ruaffect.errors import RuaffectError
from ruaffect.framework import configs, logs
from ruaffect.framework.runs import checkpoints_in
from ruaffect.inference.loading import ARCHIVE_NAME

logger = logging.getLogger(__name__)


@Subcommand.register("train", exist_ok=True)
class TrainCommand(Train):
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        subparser = super().add_subparser(parser)
        folder = subparser._option_string_actions["--serialization-dir"]
        folder.required, folder.help = False, f"{folder.help} (default: runs/<the config's name>)"
        group = subparser.add_argument_group("settings of ruaffect's configs; each is also a RUAFFECT_<NAME> variable")
        for variable in configs.VARIABLES:
            group.add_argument(f"--{variable.flag}", choices=variable.choices, help=variable.help)
        subparser.add_argument("--encoding", help="of the tables, such as cp1251 (default: utf-8)")
        subparser.set_defaults(func=train)
        return subparser


def train(args: argparse.Namespace) -> None:
    if "://" not in args.param_path and not Path(args.param_path).is_file():
        raise RuaffectError(f"the config {args.param_path} does not exist; `ruaffect init` writes the standard ones")
    if args.force and (args.recover or args.dry_run):
        raise RuaffectError("--force trains a run anew, so it cannot go with --recover or --dry-run; give one of them")
    chosen = {v.name: value for v in configs.VARIABLES if (value := getattr(args, v.flag) or os.environ.get(v.name))}
    try:
        params = Params.from_file(args.param_path, args.overrides, ext_vars=chosen)
    except (RuntimeError, ValueError, AttributeError) as error:
        raise RuaffectError(f"cannot apply --overrides ({' '.join(str(error).split())}); check their keys") from error
    if args.encoding:
        configs.set_encoding(params.params, args.encoding)
    folder = Path(args.serialization_dir or default_folder(args.param_path, chosen))
    check_folder(folder, params, recover=args.recover, force=args.force)
    with undone_if_fruitless(folder, recover=args.recover):
        train_model(
            params,
            str(folder),
            recover=args.recover,
            node_rank=args.node_rank,
            include_package=args.include_package,
            dry_run=args.dry_run,
            file_friendly_logging=args.file_friendly_logging,
        )
    if not args.dry_run:
        print((folder / "metrics.json").read_text(encoding="utf-8"))


def default_folder(config: str, chosen: dict[str, str]) -> Path:
    """Such as runs/sc_qa or runs/rd_aspect_vaccines. A variable that the config ignores is left out."""
    name = Path(config).stem
    for variable, other in (("RUAFFECT_ASPECT", "another"), ("RUAFFECT_CLASSIFIER", "svm")):
        if value := chosen.get(variable):
            other = "rf" if other == value else other
            ours, theirs = (Params.from_file(config, ext_vars=chosen | {variable: each}) for each in (value, other))
            if ours.params != theirs.params:
                name += "_" + "".join(letter if letter.isalnum() else "_" for letter in value)
    return Path("runs", name)


def check_folder(folder: Path, params: Params, *, recover: bool, force: bool) -> None:
    if not folder.exists() or not any(folder.iterdir()):
        if recover:
            raise RuaffectError(f"{folder} holds no run to recover; leave out --recover, or name the run with -s")
        return
    if not ((folder / CONFIG_NAME).exists() and (folder / META_NAME).exists()):
        raise RuaffectError(f"{folder} holds files that are not a training run; choose another folder with -s")
    if force:
        inputs = (Path(os.path.realpath(string)) for string in configs.strings_in(params.params) if "\0" not in string)
        if used := next((path for path in inputs if path.is_relative_to(folder.resolve())), None):
            raise RuaffectError(f"--force would delete {used}, which this run needs; choose another folder with -s")
    elif (folder / ARCHIVE_NAME).exists():
        raise RuaffectError(f"{folder} holds a finished run; choose another folder with -s, or replace it with --force")
    elif not recover:
        raise RuaffectError(f"{folder} holds an unfinished run; continue it with --recover, or replace it with --force")


@contextmanager
def undone_if_fruitless(folder: Path, *, recover: bool) -> Iterator[None]:
    """A run that fails before its first checkpoint leaves no folder behind, and the run it was to replace stays."""
    replaced = None
    if not recover and (folder / CONFIG_NAME).exists():
        replaced = Path(tempfile.mkdtemp(prefix=f"{folder.name}.replaced-", dir=folder.parent))
        move_contents(folder, replaced)
    existed, failed = folder.exists(), True
    try:
        yield
        failed = False
    finally:
        logs.close_run_log()
        if failed and (recover or checkpoints_in(folder)):
            logger.warning(
                "The run in %s is unfinished; --recover continues it, given the same config and flags.", folder
            )
        elif failed and folder.exists() and not (folder / ARCHIVE_NAME).exists():
            with tempfile.TemporaryDirectory(dir=folder.parent) as discarded:
                move_contents(folder, Path(discarded))
            if replaced:
                move_contents(replaced, folder)
            if not existed:
                folder.rmdir()
        if replaced:
            shutil.rmtree(replaced)


def move_contents(source: Path, target: Path) -> None:
    for path in list(source.iterdir()):
        shutil.move(path, target)
