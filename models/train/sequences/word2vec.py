"""Skip-gram embeddings with negative sampling (Mikolov, Sutskever, Chen, Corrado and Dean, 2013)."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

WINDOW = 4
NEGATIVES = 5
STEPS = 600
BATCH = 1024


def embeddings(sequences: Sequence[Sequence[int]], tokens: int, width: int) -> Tensor:
    torch.manual_seed(0)
    text = torch.tensor([token for sequence in sequences for token in sequence])
    owner = torch.arange(len(sequences)).repeat_interleave(torch.tensor([len(it) for it in sequences]))
    noise = text.bincount(minlength=tokens).float() ** 0.75
    centres, contexts = nn.Embedding(tokens, width), nn.Embedding(tokens, width)
    nn.init.normal_(centres.weight, std=0.1)
    nn.init.zeros_(contexts.weight)
    optimizer = torch.optim.Adam([centres.weight, contexts.weight], 0.02)
    signs = torch.tensor([1.0] + [-1.0] * NEGATIVES)
    for _ in range(STEPS):
        at = torch.randint(len(text), (BATCH,))
        near = (at + torch.randint(-WINDOW, WINDOW + 1, (BATCH,))).clamp(0, len(text) - 1)
        is_pair = (near != at) & (owner[near] == owner[at])
        others = torch.cat([text[near, None], noise.multinomial(BATCH * NEGATIVES, True).view(BATCH, -1)], 1)
        agreement = (contexts(others) * centres(text[at])[:, None]).sum(-1)
        optimizer.zero_grad()
        torch.autograd.backward(-nn.functional.logsigmoid(agreement * signs)[is_pair].mean())
        optimizer.step()
    return nn.functional.normalize(centres.weight.detach()) * math.sqrt(width) / 2
