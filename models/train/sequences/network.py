"""The networks over token sequences."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

EMBEDDING = 24
HIDDEN = 32
DROPOUT = 0.3


def padded(sequences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """Tokens and lengths."""
    tokens = nn.utils.rnn.pad_sequence([torch.tensor(it) for it in sequences], batch_first=True)
    return tokens, torch.tensor([len(it) for it in sequences])


class Attention(nn.Module):
    """Pools the states by learned weights, and gives a logit for each label."""

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.energy = nn.Sequential(nn.Linear(2 * HIDDEN, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, 1, bias=False))
        self.head = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(2 * HIDDEN, labels))

    def forward(self, states: Tensor, penalty: Tensor) -> tuple[Tensor, Tensor]:
        weights = (self.energy(states)[..., 0] - penalty).softmax(1)
        return self.head((states * weights[..., None]).sum(1)), weights


class BiLstm(nn.Module):
    """Its directions are two LSTMs, since packed sequences are several times slower on a CPU."""

    def __init__(self, embeddings: Tensor, labels: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(embeddings), EMBEDDING, _weight=embeddings.clone())
        self.onward, self.backward = (nn.LSTM(EMBEDDING, HIDDEN, batch_first=True) for _ in range(2))
        self.attention = Attention(labels)

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        mirror = lengths[:, None] - 1 - torch.arange(tokens.shape[1])
        is_padding, mirror = mirror < 0, mirror.clamp(min=0)
        onward, _ = self.onward(self.embedding(tokens))
        backward, _ = self.backward(self.embedding(tokens.gather(1, mirror)))
        states = torch.cat([onward, backward.gather(1, mirror[..., None].expand_as(backward))], 2)
        logits: Tensor = self.attention(states, is_padding * 1e4)[0]
        return logits


class PlainLstm(nn.Module):
    """The paper's point of comparison: one direction, judged by its last state."""

    def __init__(self, embeddings: Tensor, labels: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(embeddings), EMBEDDING, _weight=embeddings.clone())
        self.onward = nn.LSTM(EMBEDDING, HIDDEN, batch_first=True)
        self.head = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(HIDDEN, labels))

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        states, _ = self.onward(self.embedding(tokens))
        logits: Tensor = self.head(states[torch.arange(len(tokens)), lengths - 1])
        return logits


class Shipped(nn.Module):
    """For one sequence: each label's calibrated probability, then each token's attention."""

    def __init__(self, network: BiLstm, scale: Tensor, shift: Tensor) -> None:
        super().__init__()
        self.embedding, self.attention, self.scale, self.shift = network.embedding, network.attention, scale, shift
        self.lstm = nn.LSTM(EMBEDDING, HIDDEN, batch_first=True, bidirectional=True)
        reverse = {f"{name}_reverse": weights for name, weights in network.backward.state_dict().items()}
        self.lstm.load_state_dict(network.onward.state_dict() | reverse)

    def forward(self, tokens: Tensor) -> Tensor:
        logits, weights = self.attention(self.lstm(self.embedding(tokens))[0], torch.zeros(1))
        return torch.cat([(logits * self.scale + self.shift).sigmoid(), weights], 1)
