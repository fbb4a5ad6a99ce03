"""From the name of a model to a scorer."""

from pathlib import Path

from ruaffect.errors import RuaffectError
from ruaffect.inference.scorer import Scorer

SHIPPED_NAME = "shipped"
ARCHIVE_NAME = "model.tar.gz"


def model_path(model: str | Path) -> Path:
    """The archive or exported folder that `model` names. A run folder stands for its archive."""
    from ruaffect.inference.exported import MANIFEST, SHIPPED

    if model == SHIPPED_NAME:
        return SHIPPED
    path = Path(model).expanduser()
    for candidate in (path, path / ARCHIVE_NAME):
        if candidate.is_file() or (candidate / MANIFEST).is_file():
            return candidate
    cause = f"holds neither {MANIFEST} nor {ARCHIVE_NAME}" if path.is_dir() else "does not exist"
    raise RuaffectError(f"the model {model} {cause}: give a trained archive, an exported folder or `{SHIPPED_NAME}`")


def load_scorer(model: str | Path = SHIPPED_NAME, *, relevance_model: str | Path | None = None) -> Scorer:
    """Load a model. Only an archive brings in torch."""
    path = model_path(model)
    if path.is_file():
        gate = model_path(relevance_model) if relevance_model else None
        from ruaffect.framework import archives

        return archives.load_scorer(path, relevance_model=gate)
    if relevance_model:
        raise RuaffectError(f"the model {model} judges relevance itself: give a relevance model only with an archive")
    from ruaffect.inference.exported import ExportedModel

    return ExportedModel(path)
