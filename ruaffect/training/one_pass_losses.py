"""The one-pass model's losses. A row counts only for what it labels. Each loss is a sum over the rows."""

from collections.abc import Mapping

from torch import Tensor
from torch.nn import functional

from ruaffect.dataset_readers.one_pass import UNKNOWN
from ruaffect.inference.cascade import FEELINGS, PER_ASPECT
from ruaffect.labels import EMOTIONS

Targets = Mapping[str, Tensor]

#: In real comments `other` outnumbers both stances together, and training would spend little on them.
STANCE_WEIGHTS = (1.5, 0.75, 1.25)


def total_loss(logits: Tensor, targets: Targets, *, weighted: bool = True) -> Tensor:
    relevance, stance = aspect_losses(logits[:, :-FEELINGS], targets, weighted=weighted)
    return relevance + stance + feelings_loss(logits[:, -FEELINGS:], targets)


def aspect_losses(logits: Tensor, targets: Targets, *, weighted: bool = True) -> tuple[Tensor, Tensor]:
    """The losses of relevance and of stance."""
    by_aspect = logits.reshape(-1, PER_ASPECT)
    weights = logits.new_tensor(STANCE_WEIGHTS) if weighted else None
    stance = functional.cross_entropy(
        by_aspect[:, 1:], targets["stance"].flatten(), weights, ignore_index=UNKNOWN, reduction="sum"
    )
    return _binary_loss(by_aspect[:, 0], targets["relevant"].flatten()), stance


def feelings_loss(logits: Tensor, targets: Targets) -> Tensor:
    """Which emotions are present and whether the text is neutral; or else, which emotion is the strongest."""
    strongest = targets["strongest"].where(targets["feelings"][:, 0] == UNKNOWN, UNKNOWN)
    ranking = functional.cross_entropy(logits[:, : len(EMOTIONS)], strongest, ignore_index=UNKNOWN, reduction="sum")
    return _binary_loss(logits, targets["feelings"]) + ranking


def _binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, targets, (targets != UNKNOWN).float(), reduction="sum")
