"""What each kind of model puts in an exported folder. `inference.exported_kinds` reads it back."""

from dataclasses import asdict
from typing import Any, NamedTuple

import torch
from allennlp.models.archival import Archive
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ruaffect.errors import RuaffectError
from ruaffect.export.graphs import Graph
from ruaffect.inference.exported_kinds import PAIR_INPUTS
from ruaffect.models.emotion import EmotionModel
from ruaffect.models.one_pass import OnePass
from ruaffect.models.pair_model import PairModel
from ruaffect.models.transformer_classifier import TransformerClassifier

_EXAMPLE_TEXT = "Любой текст из нескольких слов."


class Exportable(NamedTuple):
    kind: str
    settings: dict[str, Any]
    tokenizer: Tokenizer
    arrays: dict[str, NDArray[Any]]
    graphs: dict[str, Graph]


def exportable(archive: Archive) -> Exportable:
    model = archive.model
    if isinstance(model, OnePass):
        return _one_pass(model, archive.dataset_reader)
    if isinstance(model, PairModel) and isinstance(model.classifier, TransformerClassifier):
        settings = model.fitted.settings | {"gate_aspects": model.fitted_gate.settings.get("aspects")}
        return _classifier("aspect_pairs", model.classifier, settings, model.fitted_gate.arrays)
    if isinstance(model, EmotionModel):
        return _classifier("emotion", model.classifier, model.fitted.settings, model.fitted.arrays)
    raise RuaffectError(f"{archive.meta.name} is not one of our transformer models; use its archive as it is")


def _one_pass(model: OnePass, reader: Any) -> Exportable:
    info, ids = model.info(), _example(reader.tokenizer)
    graphs = {"early": Graph(model.encoder, "early", {"input_ids": ids})}
    if info.relevance_thresholds:
        graphs["late"] = Graph(model.encoder, "late", {"states": model.encoder.early(ids)[1].detach()})
    settings = {"info": asdict(info), "max_tokens": reader.max_tokens}
    return Exportable("one_pass", settings, reader.tokenizer, asdict(model.cascade()), graphs)


def _classifier(
    kind: str,
    classifier: TransformerClassifier,
    settings: dict[str, Any],
    arrays: dict[str, NDArray[Any]],
) -> Exportable:
    tokenizer = classifier.tokenizer.backend_tokenizer
    ids = _example(tokenizer)
    example = dict(zip(PAIR_INPUTS, (ids, torch.zeros_like(ids), torch.ones_like(ids)), strict=True))
    return Exportable(kind, settings, tokenizer, arrays, {"classifier": Graph(classifier, "logits", example)})


def _example(tokenizer: Tokenizer) -> torch.Tensor:
    return torch.tensor([tokenizer.encode(_EXAMPLE_TEXT).ids])
