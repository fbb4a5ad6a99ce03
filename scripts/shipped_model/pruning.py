"""Narrow an encoder's feed-forward layers to what Russian posts need.

They are two thirds of its arithmetic, and on one language half of their neurons can be told from the others.
"""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

BATCH, MAX_TOKENS = 32, 192
#: So many neurons go at once. After each step the others take over their work, and all are ranked anew.
STEP = 32
RIDGE = 1e-3


@torch.no_grad()
def write_pruned(encoder: str, texts: Sequence[str], folder: Path, *, width: int) -> None:
    """Save the encoder with `width` neurons a layer, refitted to give the same outputs on `texts`."""
    model, tokenizer = AutoModel.from_pretrained(encoder).eval(), AutoTokenizer.from_pretrained(encoder)
    tokenizer.save_pretrained(folder)  # before use, which sets its padding
    for layer, gram in zip(model.encoder.layer, _gram_matrices(model, tokenizer, texts), strict=True):
        inner, outer = layer.intermediate.dense, layer.output.dense
        kept, refitted = strongest_inputs(torch.cat([outer.weight, outer.bias[:, None]], dim=1), gram, width)
        inner.weight, inner.bias = nn.Parameter(inner.weight[kept]), nn.Parameter(inner.bias[kept])
        outer.weight, outer.bias = nn.Parameter(refitted[:, :-1].clone()), nn.Parameter(refitted[:, -1].clone())
    model.config.intermediate_size = width
    model.save_pretrained(folder)


def strongest_inputs(weights: Tensor, gram: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """The inputs that a linear layer can least spare, and its least-squares weights for them (Hassibi and Stork, 1993).

    The last column of `weights` and of `gram` is that of the bias, which stays.
    """
    gram, weights, kept = gram.double(), weights.double(), torch.arange(len(gram))
    inverse = torch.linalg.inv(gram + RIDGE * gram.diag()[:-1].mean() * torch.eye(len(gram)))
    while count := min(STEP, len(kept) - 1 - width):
        damage = (weights.square().sum(dim=0) / inverse.diag())[:-1]
        gone = damage.argsort()[:count]
        left = torch.ones(len(kept), dtype=torch.bool).index_fill(0, gone, False)
        takeover = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, left])
        weights = weights[:, left] - weights[:, gone] @ takeover
        inverse = inverse[left][:, left] - inverse[left][:, gone] @ takeover
        kept = kept[left]
    return kept[:-1], weights.float()


def _gram_matrices(model: nn.Module, tokenizer: AutoTokenizer, texts: Sequence[str]) -> Tensor:
    """For each layer, the products of its neurons' outputs and a constant 1, summed over all tokens."""
    size, outputs = model.config.intermediate_size + 1, []
    grams = torch.zeros(len(model.encoder.layer), size, size)
    for layer in model.encoder.layer:
        layer.intermediate.register_forward_hook(lambda _layer, _inputs, output: outputs.append(output))
    by_length = sorted(texts, key=len)
    for start in range(0, len(texts), BATCH):
        batch = by_length[start : start + BATCH]
        tokens = tokenizer(batch, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        model(**tokens)
        for gram, output in zip(grams, outputs, strict=True):
            neurons = nn.functional.pad(output[tokens["attention_mask"].bool()], (0, 1), value=1.0)
            gram.addmm_(neurons.T, neurons)
        outputs.clear()
    return grams
