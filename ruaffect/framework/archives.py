"""Self-contained model archives, which are safe to take from a stranger.

An archive is a .tar.gz of AllenNLP's `config.json`, `meta.json` and `vocabulary/`, and of `ruaffect.json` (the format's
version, the run's name and its data), `weights.safetensors`, `pretrained/` (each encoder's config and tokenizer) and
`encoder/` (whatever the model wrote there).
"""

import gzip
import json
import shutil
import tarfile
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.checks import check_for_gpu
from allennlp.common.file_utils import cached_path
from allennlp.common.meta import META_NAME, Meta
from allennlp.common.params import parse_overrides, remove_keys_from_params, with_overrides
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.models.archival import CONFIG_NAME, Archive, _load_dataset_readers
from allennlp.predictors import Predictor

from ruaffect import __version__
from ruaffect.corpora import embedded
from ruaffect.errors import RuaffectError
from ruaffect.framework import encoders
from ruaffect.framework.configs import set_encoding, strings_in, with_strings
from ruaffect.framework.weights import load_weights, save_weights
from ruaffect.inference import loading
from ruaffect.inference.loading import ARCHIVE_NAME
from ruaffect.inference.scorer import Scorer
from ruaffect.posts.files import replacing

FORMAT = 1
MANIFEST = "ruaffect.json"
WEIGHTS = "weights.safetensors"
MODEL_FILES = "encoder"
#: Several times the largest encoder that is practical to fine-tune.
MAX_BYTES = 16 * 2**30
MAX_FILES = 1000


@dataclass
class RunMeta(Meta):
    """`Archive.meta`: AllenNLP's version, and what the manifest says of the run."""

    name: str
    trained_on_sample: bool


def write_archive(model: Model, run_folder: Path) -> Path:
    config = _read_json(run_folder / CONFIG_NAME)
    strings = set(strings_in(config))
    manifest = {
        "format": FORMAT,
        "ruaffect": __version__,
        "name": run_folder.resolve().name,
        "trained_on_sample": uses_sample(config),
        "encoders": encoders.save(strings, run_folder),
    }
    (run_folder / MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")
    save_weights(model, run_folder / WEIGHTS)
    patterns = [MANIFEST, CONFIG_NAME, META_NAME, "vocabulary", encoders.FOLDER, MODEL_FILES, WEIGHTS]
    patterns += config.get("include_in_archive") or []
    # Weights hardly compress, so more effort would only cost time.
    with (
        replacing(run_folder / ARCHIVE_NAME) as partial,
        tarfile.open(partial, "w:gz", compresslevel=1, dereference=True) as archive,
    ):
        for path in dict.fromkeys(path for pattern in patterns for path in run_folder.glob(pattern)):
            archive.add(path, path.relative_to(run_folder).as_posix(), filter=_without_owner)
    (run_folder / WEIGHTS).unlink()
    shutil.rmtree(run_folder / encoders.FOLDER, ignore_errors=True)
    return run_folder / ARCHIVE_NAME


def uses_sample(config: Mapping[str, Any]) -> bool:
    return any(str(embedded.SAMPLE) in string for string in strings_in(config))


def load_archive(
    archive_file: str | Path,
    cuda_device: int = -1,
    overrides: str | Mapping[str, Any] = "",
    weights_file: str | Path | None = None,
    *,
    encoding: str | None = None,
) -> Archive:
    """AllenNLP's `load_archive`. It takes an archive, its URL, or the folder of a finished run.

    `encoding` is for the tables that its readers will read. That of the training tables is forgotten.
    """
    check_for_gpu(cuda_device)
    path = find_archive(archive_file)
    with _explained("the overrides are not valid", "give a JSON object"):
        changes = parse_overrides(overrides) if isinstance(overrides, str) else dict(overrides)
    with tempfile.TemporaryDirectory(prefix="ruaffect-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        with _explained(f"{path} is damaged or is not a model archive", "copy or train it again"):
            _unpack(path, folder)
            manifest = _read_manifest(path, folder)
            meta = RunMeta(Meta.from_path(folder / META_NAME).version, manifest["name"], manifest["trained_on_sample"])
            # Read as JSON: as jsonnet, it could import any file of this machine.
            config = _read_json(folder / CONFIG_NAME)
        with (
            _explained(f"the model in {path} cannot be built", "check the archive, its plugins and any overrides"),
            encoders.archived_in(folder),
        ):
            set_encoding(config, encoding)
            config = with_overrides(config, changes)
            local = Params(with_strings(config, {name: str(folder / at) for name, at in manifest["encoders"].items()}))
            readers = _load_dataset_readers(local.duplicate(), scratch)
            model = _build_model(local, folder)
            load_weights(model, Path(weights_file or folder / WEIGHTS))
    model = model.cuda(cuda_device) if cuda_device >= 0 else model
    return Archive(model.eval(), Params(config), *readers, meta)


def default_device() -> int:
    return 0 if torch.cuda.is_available() else -1


def load_scorer(path: str | Path, *, relevance_model: str | Path | None = None) -> Scorer:
    """An archive's predictor, on the GPU if there is one."""
    archive = load_archive(path, default_device())
    predictor = Predictor.from_archive(archive)
    if not is_scorer(predictor):
        raise RuaffectError(f"{path} holds a model that gives no records of posts; run it with `allennlp predict`")
    return as_scorer(predictor, archive, relevance_model=relevance_model)


def is_scorer(predictor: Predictor) -> bool:
    return hasattr(predictor, "score") and hasattr(predictor, "fits")


def as_scorer(predictor: Predictor, archive: Archive, *, relevance_model: str | Path | None = None) -> Scorer:
    predictor.name = archive.meta.name
    if relevance_model is not None:
        predictor.replace_gate(loading.load_scorer(relevance_model))
    return predictor


def find_archive(archive_file: str | Path) -> Path:
    path = Path(cached_path(archive_file) if "://" in str(archive_file) else archive_file)
    path = path / ARCHIVE_NAME if path.is_dir() else path
    if not path.is_file():
        raise RuaffectError(f"{path} does not exist; name the {ARCHIVE_NAME} of a finished `allennlp train`")
    return path


def _unpack(path: Path, folder: Path) -> None:
    with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        size = 0
        for count, member in enumerate(archive, 1):
            size += member.size
            if size > MAX_BYTES or count > MAX_FILES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 30} GB or {MAX_FILES} files")
            if not (member.isfile() or member.isdir()):
                raise ValueError(f"{member.name} is not a plain file")
            archive.extract(member, folder, filter="data")
        # gzip checks its sum at the very end, which tar never reaches. Changed weights would pass unseen.
        stream.read(2**20)


def _read_manifest(path: Path, folder: Path) -> dict[str, Any]:
    if (folder / "weights.th").exists():
        raise RuaffectError(f"{path} keeps its weights in a pickle, which can run code; train it again with ruaffect")
    manifest = _read_json(folder / MANIFEST)
    if manifest["format"] > FORMAT:
        raise RuaffectError(f"{path} has archive format {manifest['format']}, newer than {FORMAT}; upgrade ruaffect")
    return manifest


def _build_model(config: Params, folder: Path) -> Model:
    options = config.get("vocabulary", Params({}))
    kind, _ = Vocabulary.resolve_class_name(options.get("type", Vocabulary.default_implementation))
    vocab = kind.from_files(folder / "vocabulary", options.get("padding_token"), options.get("oov_token"))
    remove_keys_from_params(config["model"])  # the sources of initial weights, which the saved ones replace
    model = Model.from_params(config["model"], vocab=vocab, serialization_dir=str(folder))
    model.extend_embedder_vocab()
    return model


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


@contextmanager
def _explained(what: str, remedy: str) -> Iterator[None]:
    """A damaged file can make any library fail in any way."""
    try:
        yield
    except RuaffectError:
        raise
    except Exception as error:
        raise RuaffectError(f"{what} ({' '.join(str(error).split())[:300]}); {remedy}") from error
