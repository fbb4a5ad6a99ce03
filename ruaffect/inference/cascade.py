"""What the one-pass model does around its encoder, the same for an archive and for an exported folder.

A text gets one row of logits: a relevance and three stances for each aspect, then the eight emotions, then neutrality.
The encoder's early layers fill the whole row. Its late layers run only for a text that may be about some aspect, and
replace the aspects' columns. Each row is then scaled and added to a linear model's row for the text's n-grams.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ruaffect.inference.ngrams import ngram_sums
from ruaffect.inference.scorer import ModelInfo, Scores
from ruaffect.labels import EMOTIONS, STANCES

Logits = NDArray[np.float32]
#: The early layers' logits for some texts, and a call that gives the late layers' for the texts at some indices.
EarlyPass = tuple[Logits, Callable[[list[int]], Logits]]

PER_ASPECT = 1 + len(STANCES)
FEELINGS = len(EMOTIONS) + 1

#: The late layers run from this share of an aspect's threshold, and so see every text that ends up relevant.
#: On dev, half this share gave them two fifths more tokens and no better F1.
SECOND_LOOK = 0.7


@dataclass(frozen=True, kw_only=True)
class Cascade:
    """The fitted arrays. `ngram_weights` is int8, of shape (buckets, columns); the others have a value a column."""

    ngram_weights: NDArray[np.int8]
    ngram_scale: Logits
    encoder_scale: Logits
    bias: Logits

    def logits(
        self,
        texts: Sequence[str],
        parts: Collection[str],
        info: ModelInfo,
        encode: Callable[[Sequence[str]], EarlyPass],
    ) -> Logits:
        offsets = ngram_sums(texts, self.ngram_weights) * self.ngram_scale + self.bias
        early, late_layers = encode(texts)
        logits = early * self.encoder_scale + offsets
        if "aspects" in parts:
            thresholds = np.array(list(info.relevance_thresholds.values()))
            maybe = sigmoid(logits[:, :-FEELINGS:PER_ASPECT]) >= SECOND_LOOK * thresholds
            if rows := np.flatnonzero(maybe.any(axis=1)).tolist():
                late = late_layers(rows) * self.encoder_scale[:-FEELINGS]
                logits[rows, :-FEELINGS] = late + offsets[rows, :-FEELINGS]
        return logits


def scores_from(logits: Logits, info: ModelInfo) -> list[Scores]:
    aspects = list(info.relevance_thresholds)
    by_aspect = logits[:, :-FEELINGS].reshape(len(logits), len(aspects), PER_ASPECT)
    stances = np.exp(by_aspect[..., 1:] - by_aspect[..., 1:].max(axis=-1, keepdims=True))
    stances /= stances.sum(axis=-1, keepdims=True)
    return [
        Scores(
            relevance=dict(zip(aspects, relevance, strict=True)),
            stances=dict(zip(aspects, stance, strict=True)),
            emotions=dict(zip(EMOTIONS, emotions, strict=True)),
            neutrality=neutrality,
        )
        for relevance, stance, emotions, neutrality in zip(
            sigmoid(by_aspect[..., 0]).tolist(),
            stances.tolist(),
            sigmoid(logits[:, -FEELINGS:-1]).tolist(),
            sigmoid(_neutrality(logits)).tolist(),
            strict=True,
        )
    ]


def _neutrality(logits: Logits) -> Logits:
    """The mean of two log-odds, which err on different texts: its own, and those that no emotion is present."""
    return (logits[:, -1] - np.logaddexp.reduce(logits[:, -FEELINGS:-1], axis=1)) / 2


def sigmoid(logits: Logits) -> Logits:
    return (1 + np.tanh(logits / 2)) / 2  # this form cannot overflow
