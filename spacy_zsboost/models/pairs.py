"""Read pairs of mentions with the shipped pair head."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor

from .entity_heads import EntityHeads
from .pair_head import HEAD_TYPE_VIEW, PairFeatures, PairHead, pair_features
from .weights import PAIR_HEAD, read_weights


class PairReading(NamedTuple):
    related: Tensor
    learnt: Tensor
    read: Tensor
    head_type: Tensor  # in the embedder's space, like `learnt` and `read`
    between: Tensor  # the words between the arguments, in the encoder's space
    roles: Tensor  # the head less the child, which tells a subject from an object
    types: Tensor  # the span head's log-probabilities for each distinct argument
    child_rows: list[int]  # each pair's row in `types`
    features: PairFeatures


@torch.no_grad()
def features_of_pairs(
    vectors: Tensor, meanings: Tensor, pairs: Sequence[Sequence[int]], heads: EntityHeads
) -> tuple[PairFeatures, Tensor, list[int]]:
    """Also gives the arguments' types, and each child's row among them."""
    spans = sorted({(pair[i], pair[i + 1]) for pair in pairs for i in (0, 2)})
    types = heads.type_spans([vectors], [spans])
    typical = types.exp() @ heads.lexicon.word_meanings
    rows = {span: row for row, span in enumerate(spans)}
    head, child = ([rows[pair[i], pair[i + 1]] for pair in pairs] for i in (0, 2))
    places = torch.tensor(pairs, device=vectors.device)
    return pair_features(vectors, meanings, places, typical[head], typical[child]), types, child


class PairReader:
    def __init__(self, heads: EntityHeads) -> None:
        parts = read_weights(PAIR_HEAD, heads.embedder.device)
        self.heads = heads
        self.mean, self.deviation = parts["scale"]["between_mean"], parts["scale"]["deviation"]
        self.head = PairHead(len(self.deviation), heads.embedder.width)
        self.head.load_state_dict(parts["pair"])
        self.head.to(heads.embedder.device).eval().requires_grad_(False)

    def __call__(
        self, vectors: Tensor, meanings: Tensor, pairs: Sequence[Sequence[int]]
    ) -> PairReading:
        features, types, child_rows = features_of_pairs(vectors, meanings, pairs, self.heads)
        related, learnt, read = self.head(features)
        return PairReading(
            related,
            learnt,
            read,
            features.views[:, HEAD_TYPE_VIEW] - self.head.view_means[HEAD_TYPE_VIEW],
            (features.between - self.mean) / self.deviation[-len(self.mean) :],
            (features.head - features.child) / self.deviation,
            types,
            child_rows,
            features,
        )


pair_reader = cache(PairReader)
