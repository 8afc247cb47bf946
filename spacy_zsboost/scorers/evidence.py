from collections.abc import Mapping, Sequence
from functools import reduce

import torch
from torch import Tensor

from .protocol import Bounds, Scored


def weigh(evidence: Mapping[str, Tensor], weights: Mapping[str, float]) -> Tensor:
    """The weighted sum, broadcast to (items, labels, voters)."""
    return reduce(torch.add, (weight * evidence[name] for name, weight in weights.items()))


def as_scored(
    doc_indices: Sequence[int],
    bounds: Sequence[Bounds],
    logits: Tensor,
    fit: Tensor,
    views: Mapping[str, Tensor],
) -> Scored:
    arrays = {name: view.cpu().numpy() for name, view in views.items()}
    return Scored(doc_indices, bounds, logits.cpu().numpy(), fit.cpu().numpy(), arrays)
