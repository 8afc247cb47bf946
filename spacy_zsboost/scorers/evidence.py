from collections.abc import Mapping
from functools import reduce

import torch
from torch import Tensor


def weigh(evidence: Mapping[str, Tensor], weights: Mapping[str, float]) -> Tensor:
    """The weighted sum, broadcast to (items, labels, voters)."""
    return reduce(torch.add, (weight * evidence[name] for name, weight in weights.items()))
