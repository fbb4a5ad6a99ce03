"""From torch to an int8 ONNX graph that takes one text of any length."""

import logging
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxscript.rewriter import RewriteRule, rewrite
from torch import Tensor, nn

#: A matrix with fewer columns gives logits or attention scores. It costs nothing, so it stays exact.
_NARROWEST = 32


class _Call(nn.Module):
    """A copy of a module, with int8 embeddings and another of its methods as `forward`."""

    def __init__(self, owner: nn.Module, method: str) -> None:
        super().__init__()
        self.owner, self._method = deepcopy(owner), method
        for name, module in list(self.owner.named_modules()):
            if isinstance(module, nn.Embedding):
                self.owner.set_submodule(name, _Int8Embedding(module.weight.detach()))

    def forward(self, inputs: list[Tensor]) -> Any:
        return getattr(self.owner, self._method)(*inputs)


class _Int8Embedding(nn.Module):
    """A scale for each row. ONNX Runtime would take one for the table, which leaves most rows a dozen levels."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        scale = table.abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127
        self.scale, self.table = nn.Buffer(scale), nn.Buffer((table / scale).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.table).float() * nn.functional.embedding(ids, self.scale)


class Graph:
    """A module's method, traced. `example` gives its inputs by name, each of shape (1, tokens, ...)."""

    def __init__(self, owner: nn.Module, method: str, example: Mapping[str, Tensor]) -> None:
        with _quiet():
            program = torch.onnx.export(
                _Call(owner, method).eval(),
                (list(example.values()),),
                input_names=list(example),
                dynamic_shapes=([{1: torch.export.Dim.DYNAMIC}] * len(example),),
                verbose=False,
            )
        assert program is not None
        rewrite(program.model, [RewriteRule(_attention, _portable_attention)])
        self._program, nodes = program, list(program.model.graph)
        for node in nodes:
            node.metadata_props.clear()  # stack traces, with the paths of this machine
        self._narrow = [node.name for node in nodes if node.op_type == "MatMul" and _is_narrow(node.inputs[1])]

    def int8(self, *, by_block: bool = False) -> bytes:
        """A layer's inputs get one scale for the text or, `by_block`, one for every 128 numbers, which is closer."""
        with tempfile.TemporaryDirectory(prefix="ruaffect-") as scratch, _quiet():
            exact, quantized = Path(scratch, "float.onnx"), Path(scratch, "int8.onnx")
            self._program.save(exact)
            (_quantize_by_block if by_block else _quantize_by_text)(exact, quantized, self._narrow)
            return quantized.read_bytes()


def _attention(op: Any, scores: Any, values: Any) -> Any:
    return op.MatMul(op.Softmax(scores, axis=-1), values)


def _portable_attention(op: Any, scores: Any, values: Any) -> Any:
    """Softmax sums in another order with AVX2 than with AVX-512, and int8 rounding would magnify that last bit."""
    last = op.Constant(value_ints=[-1])
    weights = op.Exp(op.Sub(scores, op.ReduceMax(scores, last)))
    return op.Div(op.MatMul(weights, values), op.ReduceSum(weights, last))


def _quantize_by_text(exact: Path, quantized: Path, left_exact: list[str | None]) -> None:
    quantize_dynamic(
        exact,
        quantized,
        op_types_to_quantize=["MatMul"],
        nodes_to_exclude=left_exact,
        weight_type=QuantType.QInt8,
        per_channel=True,
        # Without VNNI, x86 sums pairs of products in 16 bits, which only 7-bit weights cannot overflow.
        reduce_range=True,
    )


def _quantize_by_block(exact: Path, quantized: Path, left_exact: list[str | None]) -> None:
    # Imported late, since it sets up the root logger.
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    int8_inputs = 4
    quantizer = MatMulNBitsQuantizer(
        str(exact), bits=8, block_size=128, is_symmetric=True, accuracy_level=int8_inputs, nodes_to_exclude=left_exact
    )
    quantizer.process()
    quantized.write_bytes(quantizer.model.model.SerializeToString())


def _is_narrow(matrix: Any) -> bool:
    return matrix.const_value is not None and matrix.const_value.shape[-1] < _NARROWEST


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser give advice on things that these graphs do not have."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
