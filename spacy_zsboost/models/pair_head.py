"""The pair head: whether two mentions are related, and vectors for how."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from .encoder import LAYERS

NEAR_WORDS, FAR_WORDS = 3, 20
_DISTANCES = (0, 1, 2, 3, 5, 8, 12, 20, 32)
VIEWS, HEAD_TYPE_VIEW = 10, 8


class PairFeatures(NamedTuple):
    head: Tensor  # the encoder's vectors, averaged
    child: Tensor
    between: Tensor
    layout: Tensor  # distance and order
    views: Tensor  # (pairs, VIEWS, width): unit meanings of the arguments and of what is around


def pair_features(
    vectors: Tensor, meanings: Tensor, pairs: Tensor, head_types: Tensor, child_types: Tensor
) -> PairFeatures:
    """`pairs` has rows of (head start, head end, child start, child end), among the words."""
    head_start, head_end, child_start, child_end = pairs.T[..., None]
    words = torch.arange(len(vectors), device=vectors.device)

    def zone(start: Tensor, end: Tensor) -> Tensor:
        return (words >= start) & (words < end)

    def mean(inside: Tensor, values: Tensor) -> Tensor:
        return (inside / inside.sum(dim=1, keepdim=True).clamp(min=1)) @ values

    head, child = zone(head_start, head_end), zone(child_start, child_end)
    gap = head_end.minimum(child_end), head_start.maximum(child_start)
    outside = ~(head | child)
    zones = [
        head,
        child,
        zone(*gap),
        zone(head_start - NEAR_WORDS, head_start) & outside,
        zone(head_end, head_end + NEAR_WORDS) & outside,
        zone(child_start - NEAR_WORDS, child_start) & outside,
        zone(child_end, child_end + NEAR_WORDS) & outside,
        zone(gap[0] - FAR_WORDS, gap[1] + FAR_WORDS),
    ]
    views = torch.stack([*(mean(z, meanings) for z in zones), head_types, child_types], dim=1)
    layout = torch.cat(
        [gap[1] - gap[0] > pairs.new_tensor(_DISTANCES), head_start < child_start], 1
    )
    top = vectors.chunk(len(LAYERS), dim=1)[-1]
    return PairFeatures(
        mean(head, vectors),
        mean(child, vectors),
        mean(zone(*gap), top),
        layout.float(),
        normalize(views, dim=2),
    )


class PairHead(nn.Module):
    def __init__(self, features: int, meaning: int, width: int = 128) -> None:
        super().__init__()
        self.argument = nn.Linear(features, 2 * width)
        self.between = nn.Linear(features // len(LAYERS), width)
        self.layout = nn.Linear(len(_DISTANCES) + 1, width)
        self.hidden = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(4 * width, 2 * width), nn.GELU(), nn.Dropout(0.2)
        )
        self.related = nn.Linear(2 * width, 1)
        self.to_meaning = nn.Linear(2 * width, meaning)
        self.view_weights = nn.Parameter(torch.ones(VIEWS))
        self.view_means = nn.Parameter(torch.zeros(VIEWS, meaning), requires_grad=False)

    def forward(self, pairs: PairFeatures) -> tuple[Tensor, Tensor, Tensor]:
        """The logit of being related, and two vectors for the relation:
        one that is learnt from the encoder's vectors, and one that is read off the embedder's."""
        head = self.argument(pairs.head).chunk(2, dim=1)[0]
        child = self.argument(pairs.child).chunk(2, dim=1)[1]
        context = self.between(pairs.between) + self.layout(pairs.layout)
        hidden = self.hidden(torch.cat([head, child, head * child, context], dim=1))
        read = self.view_weights @ (pairs.views - self.view_means)
        return self.related(hidden)[:, 0], self.to_meaning(hidden), read
