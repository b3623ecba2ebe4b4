"""The embedding model, and its export."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

DIMENSIONS = 128
HIDDEN = 256
NAME_SCALE = 8.0
SHARED_ROWS = 4096
KINDS = 4
"""A fact's two lowest bits are its kind, and so are those of its shared row."""


class Embedding(nn.Module):
    """A weighted sum of one row for each fact, and then a small residual layer.

    Facts outside the vocabulary share rows that stay random, so that a constant never seen in training still tells
    two functions apart. Only the weight of each kind of such fact is learned.
    """

    def __init__(self, rarity: Tensor, names: int) -> None:
        super().__init__()
        self.own = nn.Parameter(torch.randn(len(rarity), DIMENSIONS) / DIMENSIONS**0.5)
        self.shared = torch.randn(SHARED_ROWS, DIMENSIONS) / DIMENSIONS**0.5
        self.own_weights = nn.Parameter(rarity.log())
        self.kind_weights = nn.Parameter(torch.full((KINDS,), float(rarity.max().log())))
        self.hidden = nn.Linear(DIMENSIONS, HIDDEN)
        self.back = nn.Linear(HIDDEN, DIMENSIONS, bias=False)
        self.names = nn.Linear(DIMENSIONS, names + 1)
        nn.init.zeros_(self.back.weight)

    def table(self) -> Tensor:
        weights = torch.cat([self.own_weights, self.kind_weights.repeat(SHARED_ROWS // KINDS)]).exp()
        return torch.cat([self.own, self.shared]) * weights[:, None]

    def forward(self, rows: Tensor, counts: Tensor, offsets: Tensor) -> Tensor:
        summed = functional.embedding_bag(rows, self.table(), offsets, mode="sum", per_sample_weights=counts.sqrt())
        summed = functional.normalize(summed)
        return functional.normalize(summed + self.back(self.hidden(summed).relu()))

    def name_scores(self, vectors: Tensor) -> Tensor:
        scores: Tensor = self.names(vectors * NAME_SCALE)
        return scores


def _save(
    path: Path, steps: list[tuple[str, str, dict[str, Any]]], inputs: list[onnx.ValueInfoProto], **weights: Tensor
) -> None:
    """Each step is an operator, its inputs and then its output, and its attributes."""
    nodes = [helper.make_node(op, names.split()[:-1], names.split()[-1:], **more) for op, names, more in steps]
    constants = [numpy_helper.from_array(np.array(value.detach().numpy()), name) for name, value in weights.items()]
    output = helper.make_tensor_value_info("output", TensorProto.FLOAT, [1, None])
    graph = helper.make_graph(nodes, path.stem, inputs, [output], constants)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)


def export(model: Embedding, folder: Path) -> None:
    """Written by hand so that rows are stored as bytes, and widened only after they are picked."""
    table = model.table()
    scales = table.abs().amax(1) / 127
    _save(
        folder / "embedding.onnx",
        [
            ("Gather", "table rows picked", {}),
            ("Cast", "picked widened", {"to": TensorProto.FLOAT}),
            ("Gather", "scales rows scale", {}),
            ("Sqrt", "counts damped", {}),
            ("Mul", "scale damped weights", {}),
            ("Unsqueeze", "weights first weight_row", {}),
            ("MatMul", "weight_row widened summed", {}),
            ("ReduceL2", "summed length", {}),
            ("Div", "summed length direction", {}),
            ("Gemm", "direction hidden bias raised", {"transB": 1}),
            ("Relu", "raised active", {}),
            ("Gemm", "active back direction output", {"transB": 1}),
        ],
        [
            helper.make_tensor_value_info("rows", TensorProto.INT32, ["facts"]),
            helper.make_tensor_value_info("counts", TensorProto.FLOAT, ["facts"]),
        ],
        table=(table / scales[:, None]).round().to(torch.int8),
        scales=scales,
        first=torch.tensor([0]),
        hidden=model.hidden.weight,
        bias=model.hidden.bias,
        back=model.back.weight,
    )
    _save(
        folder / "names.onnx",
        [
            ("Unsqueeze", "vector first row", {}),
            ("ReduceL2", "row length", {}),
            ("Div", "row length direction", {}),
            ("Gemm", "direction names bias scores", {"transB": 1}),
            ("Softmax", "scores output", {}),
        ],
        [helper.make_tensor_value_info("vector", TensorProto.FLOAT, [DIMENSIONS])],
        first=torch.tensor([0]),
        names=model.names.weight * NAME_SCALE,
        bias=model.names.bias,
    )
