"""The span head: from a span's vectors to what the cloze teacher would call it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .encoder import LAYERS

CONTEXT_WORDS = 20
SHARPNESS = 1.3


def span_features(vectors: Tensor, spans: Sequence[tuple[int, int]]) -> Tensor:
    """A span's mean in each layer; and from the top one its first word, last word and context."""
    starts, ends = torch.tensor(spans, dtype=torch.long, device=vectors.device).view(-1, 2).T
    words = torch.arange(len(vectors), device=vectors.device)
    top = vectors.chunk(len(LAYERS), dim=1)[-1]

    def mean(values: Tensor, margin: int) -> Tensor:
        inside = (words >= starts[:, None] - margin) & (words < ends[:, None] + margin)
        return (inside / inside.sum(dim=1, keepdim=True)) @ values

    return torch.cat([mean(vectors, 0), top[starts], top[ends - 1], mean(top, CONTEXT_WORDS)], 1)


class SpanHead(nn.Module):
    def __init__(self, features: int, state: int, rank: int = 320, hidden: int = 768) -> None:
        super().__init__()
        self.project = nn.Linear(features, rank)
        self.refine = nn.Sequential(
            nn.Linear(rank, hidden), nn.GELU(), nn.Dropout(0.2), nn.Linear(hidden, rank)
        )
        self.to_state = nn.Linear(rank, state)

    def forward(self, features: Tensor) -> Tensor:
        """The state that the teacher would have at its mask."""
        return self.from_projection(self.project(features))

    def from_projection(self, projection: Tensor) -> Tensor:
        return self.to_state(projection + self.refine(projection))

    def fold_words(self, word_weights: Tensor, word_bias: Tensor) -> None:
        """From now on give the words' logits, in one product of the head's own low rank."""
        layer = self.to_state
        layer.bias.data = SHARPNESS * (word_weights @ layer.bias.data + word_bias)
        layer.weight.data = SHARPNESS * word_weights @ layer.weight.data
