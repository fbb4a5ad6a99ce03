import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from scripts.shipped_model.pruning import strongest_inputs, write_pruned


def test_inputs_that_others_can_tell_go_at_no_cost():
    torch.manual_seed(0)
    inputs = torch.randn(2000, 40) @ torch.randn(40, 110)
    inputs, weights = torch.nn.functional.pad(inputs, (0, 1), value=1.0), torch.randn(8, 111)
    kept, refitted = strongest_inputs(weights, inputs.T @ inputs, 50)
    error = inputs[:, [*kept, -1]] @ refitted.T - inputs @ weights.T
    assert len(kept) == 50
    assert error.std() < 0.03 * (inputs @ weights.T).std()


def test_a_pruned_encoder_loads_and_encodes_alike(tiny_encoder, tmp_path):
    texts = ["Маски не помогают, я их не ношу!", "Сделала прививку и очень рада."]
    whole = AutoModel.from_pretrained(tiny_encoder)
    width = whole.config.intermediate_size * 3 // 4
    write_pruned(str(tiny_encoder), texts, tmp_path, width=width)
    pruned, tokens = AutoModel.from_pretrained(tmp_path), AutoTokenizer.from_pretrained(tmp_path)(texts[0])
    ids = torch.tensor([tokens.input_ids])
    assert pruned.encoder.layer[0].intermediate.dense.out_features == width
    assert pruned(ids)[0].numpy(force=True) == pytest.approx(whole(ids)[0].numpy(force=True), abs=0.01)
