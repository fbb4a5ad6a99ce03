"""`ruaffect export`: write the folder aside, check it against the archive, and only then put it in place."""

import json
import shutil
import tempfile
import zlib
from collections.abc import Sequence
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.predictors import Predictor

from ruaffect import __version__
from ruaffect.corpora import embedded
from ruaffect.errors import RuaffectError
from ruaffect.export.agreement import Agreement, agreement
from ruaffect.export.kinds import Exportable, exportable
from ruaffect.framework.archives import load_archive
from ruaffect.inference.exported import ARRAYS, FORMAT, MANIFEST, TOKENIZER, ExportedModel
from ruaffect.posts.dumps import read_posts
from ruaffect.text.cleaning import clean

CHECKED_TEXTS = 300
#: The graphs of all kinds of model. A new model may lack some of the one that it replaces.
GRAPHS = ("early.onnx", "late.onnx", "classifier.onnx")


def export(
    archive_path: Path, folder: Path, *, name: str | None = None, check: Sequence[Path] = (), force: bool = False
) -> Agreement:
    """`check` names dumps whose first posts serve for the check, in place of the embedded sample."""
    _check_folder(folder, force)
    cleaned = (clean(post.text) for post in read_posts(check or [embedded.SAMPLE]))
    if not (texts := list(islice(filter(None, cleaned), CHECKED_TEXTS))):
        raise RuaffectError("the dumps to check on hold no text; name others, or leave out --check")
    archive = load_archive(archive_path)
    parts = exportable(archive)
    original = getattr(archive.model, "scorer", None) or Predictor.from_archive(archive)
    if not (texts := list(filter(original.fits, texts))):
        raise RuaffectError(
            "the texts to check on are all too long for this model; give --check a dump of shorter ones"
        )

    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch, torch.no_grad():
        staged = Path(scratch, "model")
        for by_block in (False, True):
            manifest = _write(parts, staged, name or folder.name, by_block=by_block)
            if (found := agreement(original, ExportedModel(staged).scorer, texts)).is_enough:
                break
        else:
            raise RuaffectError(f"int8 changes this model too much ({found}); use the archive as it is")
        write_manifest(staged, manifest | {"agreement": found._asdict()})
        for graph in GRAPHS:
            (folder / graph).unlink(missing_ok=True)
        shutil.copytree(staged, folder, dirs_exist_ok=True, copy_function=shutil.move)
    return found


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _check_folder(folder: Path, force: bool) -> None:
    if (folder / MANIFEST).is_file():
        if not force:
            raise RuaffectError(f"{folder} holds an exported model; name another folder, or replace it with --force")
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RuaffectError(f"{folder} exists and is not an exported model; name a new or empty folder")


def _write(parts: Exportable, folder: Path, name: str, *, by_block: bool) -> dict[str, Any]:
    arrays = BytesIO()
    np.savez_compressed(arrays, allow_pickle=False, **parts.arrays)
    files = {TOKENIZER: parts.tokenizer.to_str().encode(), ARRAYS: arrays.getvalue()}
    files |= {f"{stem}.onnx": graph.int8(by_block=by_block) for stem, graph in parts.graphs.items()}
    folder.mkdir(exist_ok=True)
    for file, content in files.items():
        (folder / file).write_bytes(content)
    manifest = {
        "format": FORMAT,
        "ruaffect": __version__,
        "name": name,
        "kind": parts.kind,
        "settings": parts.settings,
        "crc32": {file: zlib.crc32(content) for file, content in files.items()},
    }
    write_manifest(folder, manifest)
    return manifest
