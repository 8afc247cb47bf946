"""The is-a head: a span and a label's wording become vectors, whose product says if it is one."""

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor, nn

from .runtime import prepare
from .weights import ISA_HEAD, read_weights

BIAS = -6.0
BEST_SPANS = 5


class Tower(nn.Module):
    def __init__(self, inputs: int, hidden: int, width: int = 288) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, width)
        self.refine = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, hidden),
            nn.GELU(),
            nn.Dropout(0.1),
            nn.Linear(hidden, width),
        )

    def forward(self, inputs: Tensor) -> Tensor:
        projection = self.project(inputs)
        return projection + self.refine(projection)


class IsAHead(nn.Module):
    """The log-odds are `span(features) @ label(meanings).T + BIAS`."""

    def __init__(self, features: int, meaning: int) -> None:
        super().__init__()
        self.span, self.label = Tower(features, 768), Tower(meaning, 512)


class IsAJudge:
    """The shipped head for some labels, each with the embedder's vectors of its wordings."""

    def __init__(self, meanings: Sequence[Tensor]) -> None:
        device = meanings[0].device
        self.head, usual_spans = _shipped(device)
        self.wordings = torch.cat([self.head.label(own) for own in meanings])
        self.counts = torch.tensor(list(map(len, meanings)), device=device)
        # Spans from the training data show what to expect of each label.
        fits = self._fits(usual_spans)
        self.ceiling = fits.topk(BEST_SPANS, dim=0).values.mean(dim=0)
        self.breadth = fits.exp().mean(dim=0).log()

    def __call__(self, features: Tensor) -> Tensor:
        """(spans, labels): log-probabilities."""
        return self._fits(self.head.span(features))

    def _fits(self, spans: Tensor) -> Tensor:
        chances = (spans @ self.wordings.T + BIAS).sigmoid().clamp(min=1e-12)
        sums = chances.new_zeros(len(spans), len(self.counts))
        return (
            sums.index_add_(1, torch.repeat_interleave(self.counts), chances) / self.counts
        ).log()


@cache
def _shipped(device: torch.device) -> tuple[IsAHead, Tensor]:
    parts = read_weights(ISA_HEAD, device)
    head = IsAHead(*(parts["isa"][f"{side}.project.weight"].shape[1] for side in ("span", "label")))
    head.load_state_dict(parts["isa"])
    prepare(head.eval().requires_grad_(False), device)
    return head, parts["usual"]["spans"]
