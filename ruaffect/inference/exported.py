"""An exported model: a folder that ONNX Runtime runs, with no torch and no pickle.

`model.json` holds the format's version, the model's kind and settings, and a checksum of each other file:
`tokenizer.json`, `arrays.npz` and one or two int8 graphs.
"""

import json
import zlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ruaffect.errors import RuaffectError
from ruaffect.inference.exported_kinds import KINDS, Contents
from ruaffect.inference.scorer import Scores

FORMAT = 1
MANIFEST, TOKENIZER, ARRAYS = "model.json", "tokenizer.json", "arrays.npz"
SHIPPED = Path(__file__).parent / "shipped"


class ExportedModel:
    """A `Scorer`. It runs each text alone, since int8 takes one scale over all that it is given at once."""

    def __init__(self, folder: str | Path) -> None:
        try:
            manifest = json.loads(Path(folder, MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise RuaffectError(f"{folder} has model format {manifest['format']}, over {FORMAT}; upgrade ruaffect")
            self.scorer = KINDS[manifest["kind"]](_contents(Path(folder), manifest))
            self.info = replace(self.scorer.info, name=str(manifest["name"]), single_threaded=True)
        except RuaffectError:
            raise
        except Exception as error:  # a damaged file can make any library fail in any way
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
            raise RuaffectError(f"the model in {folder} is damaged ({cause}); copy or export it again") from error

    def fits(self, text: str) -> bool:
        return self.scorer.fits(text)

    def score(self, texts: Sequence[str], parts: Collection[str]) -> list[Scores]:
        return self.scorer.score(texts, parts)


def _contents(folder: Path, manifest: dict[str, Any]) -> Contents:
    def checked(name: str) -> bytes:
        content = (folder / name).read_bytes()
        if zlib.crc32(content) != manifest["crc32"][name]:
            raise ValueError(f"{name} has changed since the export")
        return content

    return Contents(
        settings=manifest["settings"],
        tokenizer=Tokenizer.from_buffer(checked(TOKENIZER)),
        arrays=dict(np.load(BytesIO(checked(ARRAYS)), allow_pickle=False)),
        graph=lambda name: open_graph(checked(f"{name}.onnx")),
    )


def open_graph(graph: bytes) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for a program that imported it before ruaffect
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a thread for each text is quicker than several on one
    options.enable_mem_pattern = False  # it would keep a plan for every length of text
    options.log_severity_level = 3
    # The fused layer normalisation is not vectorised, and would take a fifth of the time.
    slower = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower)
