"""After the one-pass encoder has trained: its n-gram model, how the two combine, and the thresholds."""

from collections.abc import Iterable
from typing import Any

import torch
from sklearn.metrics import precision_recall_curve
from torch import Tensor
from torch.nn import functional

from ruaffect.dataset_readers.one_pass import UNKNOWN
from ruaffect.inference.cascade import FEELINGS, PER_ASPECT
from ruaffect.labels import EMOTIONS, STANCES
from ruaffect.training.one_pass_losses import Targets, total_loss

#: How firmly calibration holds to its start, which a small dev part should hardly move.
_HOLD = 5.0
_START = (0.6, 0.5)  # the encoder's weight and the n-gram model's
#: With fewer positive rows, a threshold would fit their noise.
_ENOUGH_ROWS = 20
_DEFAULT_THRESHOLD = 0.4


def gathered(batches: Iterable[dict[str, Any]]) -> tuple[list[str], Targets]:
    """All the batches' texts and targets."""
    texts, targets = [], []
    for batch in batches:
        texts += batch["text"]
        targets.append(batch["targets"])
    return texts, {name: torch.cat([each[name] for each in targets]).cpu() for name in targets[0]}


def marks(targets: Targets) -> Tensor:
    """For each row and column of logits: 1 if the row is of that class, 0 if not, else UNKNOWN."""
    aspects = torch.cat([targets["relevant"].unsqueeze(-1), _one_hot(targets["stance"], len(STANCES))], dim=-1)
    feelings = targets["feelings"].round()
    strongest = _one_hot(targets["strongest"], len(EMOTIONS))
    feelings[:, :-1] = feelings[:, :-1].where(feelings[:, :-1] != UNKNOWN, strongest)
    return torch.cat([aspects.flatten(1), feelings], dim=1)


def calibrate(encoder: Tensor, ngrams: Tensor, targets: Targets) -> tuple[Tensor, Tensor, Tensor]:
    """Each column's weight for the encoder's logit, its weight for the n-gram model's, and its bias.

    Columns of one kind share their weights: relevance, stance, emotion, neutrality.
    """
    aspects = (encoder.shape[1] - FEELINGS) // PER_ASPECT
    kinds = torch.tensor([0, *[1] * len(STANCES)] * aspects + [2] * len(EMOTIONS) + [3])
    start = torch.tensor(_START).unsqueeze(1)
    shifts, bias = torch.zeros(2, 4, requires_grad=True), torch.zeros(len(kinds), requires_grad=True)
    optimizer = torch.optim.LBFGS([shifts, bias], max_iter=100, line_search_fn="strong_wolfe")

    def objective() -> Tensor:
        optimizer.zero_grad()
        weights = (start * shifts.exp())[:, kinds]
        # Unweighted, so that a stance's probability is its frequency.
        loss = total_loss(weights[0] * encoder + weights[1] * ngrams + bias, targets, weighted=False)
        loss = loss + _HOLD * (shifts.square().sum() + bias.square().sum())
        loss.backward()
        return loss.detach()

    optimizer.step(objective)
    weights = (start * shifts.detach().exp())[:, kinds]
    return weights[0], weights[1], bias.detach()


def choose_thresholds(logits: Tensor, targets: Targets) -> Tensor:
    """For each aspect's relevance, then each emotion: the middle of the thresholds whose F1 is near the best."""
    probabilities = torch.cat([logits[:, :-FEELINGS:PER_ASPECT], logits[:, -FEELINGS:-1]], dim=1).sigmoid()
    golds = torch.cat([targets["relevant"], targets["feelings"][:, :-1].round()], dim=1)
    return torch.tensor([_threshold(gold, guess) for gold, guess in zip(golds.T, probabilities.T, strict=True)])


def _threshold(gold: Tensor, probability: Tensor) -> float:
    if min((gold == 1).sum(), (gold == 0).sum()) < _ENOUGH_ROWS:
        return _DEFAULT_THRESHOLD
    known = gold != UNKNOWN
    precision, recall, thresholds = precision_recall_curve(gold[known], probability[known])
    f1 = (2 * precision * recall / (precision + recall + 1e-9))[:-1]
    good = thresholds[f1 >= f1.max() - 0.01]
    return min(max(float(good.min() + good.max()) / 2, 0.2), 0.6)


def _one_hot(classes: Tensor, count: int) -> Tensor:
    return functional.one_hot(classes.clamp(min=0), count).float().where(classes.unsqueeze(-1) != UNKNOWN, UNKNOWN)
