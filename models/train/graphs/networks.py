"""DR-GCN and TMP. Each gives two logits for a graph: that its site is a flaw, and that it is a textbook match."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..binary import Graph
from ..learning import HEADS

HIDDEN = 32


@dataclass(frozen=True)
class Vocabulary:
    features: tuple[str, ...]
    edge_kinds: tuple[str, ...]

    @staticmethod
    def of(graphs: Sequence[Graph]) -> "Vocabulary":
        features = {name for graph in graphs for node in graph.nodes for group in node for name in group}
        return Vocabulary(tuple(sorted(features)), tuple(sorted({kind for it in graphs for *_, kind in it.edges})))

    def encode(self, graphs: Sequence[Graph]) -> list[Tensor]:
        """Nodes, and for each time step its sender, receiver and edge type, one-hot and padded with zeros."""
        count, steps = max(len(it.nodes) for it in graphs), max(len(it.edges) for it in graphs)
        columns, kinds = ({name: at for at, name in enumerate(names)} for names in (self.features, self.edge_kinds))
        nodes = torch.zeros(len(graphs), count, 3 * len(columns)).numpy()
        senders, receivers, types = (torch.zeros(len(graphs), steps, n).numpy() for n in (count, count, len(kinds)))
        for row, graph in enumerate(graphs):
            for index, node in enumerate(graph.nodes):
                ones = [part * len(columns) + columns[it] for part in range(3) for it in node[part] if it in columns]
                nodes[row, index, ones] = 1
            for step, (sender, receiver, kind) in enumerate(graph.edges):
                senders[row, step, sender] = receivers[row, step, receiver] = 1
                if kind in kinds:
                    types[row, step, kinds[kind]] = 1
        return [torch.from_numpy(array) for array in (nodes, senders, receivers, types)]


def _present(nodes: Tensor) -> Tensor:
    return nodes.sum(2, keepdim=True).clamp(max=1.0)


class DrGcn(nn.Module):
    """Graph convolution with self-loops and no degree matrix."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.first = nn.Linear(3 * len(vocabulary.features), HIDDEN)
        self.second = nn.Linear(HIDDEN, HIDDEN)
        self.head = nn.Sequential(nn.Linear(HIDDEN, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, len(HEADS)))

    def forward(self, nodes: Tensor, senders: Tensor, receivers: Tensor, types: Tensor) -> Tensor:
        links = senders.transpose(1, 2) @ receivers
        links = (links + links.transpose(1, 2)).clamp(max=1.0)
        present = _present(nodes)
        state = self.first(nodes) * present
        state = torch.relu(links @ state + state)
        state = self.second(state) * present
        state = torch.relu(links @ state + state)
        logits: Tensor = self.head(state.max(1).values)
        return logits


class Tmp(nn.Module):
    """Temporal message propagation: one message for each edge, in the order of time."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.embed = nn.Linear(3 * len(vocabulary.features), HIDDEN)
        self.message = nn.Linear(HIDDEN + len(vocabulary.edge_kinds), HIDDEN)
        self.mix = nn.Linear(2 * HIDDEN, HIDDEN)
        self.update = nn.Linear(HIDDEN, HIDDEN)
        self.gate = nn.Sequential(nn.Linear(2 * HIDDEN, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, HIDDEN), nn.Softmax(2))
        self.output = nn.Sequential(nn.Linear(2 * HIDDEN, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, HIDDEN), nn.Softmax(2))
        self.head = nn.Linear(HIDDEN, len(HEADS))
        # A softmax's entries average 1/HIDDEN. Without this gain, states and gates are too faint to train.
        self.gain = float(HIDDEN)

    def forward(self, nodes: Tensor, senders: Tensor, receivers: Tensor, types: Tensor) -> Tensor:
        first = torch.tanh(self.embed(nodes))
        state = first
        for step in range(senders.size(1)):
            sender, receiver = senders[:, step].unsqueeze(1), receivers[:, step].unsqueeze(1)
            message = self.message(torch.cat([sender @ state, types[:, step].unsqueeze(1)], 2))
            old = receiver @ state
            mixed = torch.tanh(self.mix(torch.cat([message, old], 2)))
            new = torch.softmax(self.update(mixed), 2) * self.gain / 4
            state = state + receiver.transpose(1, 2) @ (new - old)
        both = torch.cat([state, first], 2)
        votes = torch.sigmoid(self.gate(both) * self.output(both) * self.gain * 4) - 0.5
        logits: Tensor = self.head((votes * _present(nodes)).sum(1) * 4)
        return logits


class Calibrated(nn.Module):
    """Turns logits into probabilities by Platt scaling."""

    def __init__(self, network: nn.Module, scale: Tensor, shift: Tensor) -> None:
        super().__init__()
        self.network = network
        self.scale = nn.Parameter(scale, requires_grad=False)
        self.shift = nn.Parameter(shift, requires_grad=False)

    def forward(self, nodes: Tensor, senders: Tensor, receivers: Tensor, types: Tensor) -> Tensor:
        return torch.sigmoid(self.network(nodes, senders, receivers, types) * self.scale + self.shift)
