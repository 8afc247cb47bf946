"""Score passages against categories, with the shipped heads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import normalize

from ..models.document_head import document_head
from ..models.encoding import Encoding, encode
from ..models.entity_heads import EntityHeads
from ..models.mention_head import word_shapes
from .evidence import as_scored, weigh
from .keywords import meanings_of, nearest_in, voter_meanings
from .profiles import merge, profiles_of
from .protocol import Concept, Given, KeywordPool, Panel, Scored

# A label's fit is this weighted sum. Tuned on dev.
FIT_WEIGHTS = {
    "meaning": 16.5,
    "mentions": 1.4,
    "opinion": 5.0,
    "usual_meaning": 5.0,
    "commonness": -2.0,
    "wordlike": -3.0,
}
# The log-odds that it holds, whatever the other labels, are this one.
LOGIT_WEIGHTS = {"bias": -5.0, "meaning": 10.0, "mentions": 1.2, "opinion": 2.0, "wordlike": 2.8}
# Evidence from single words counts for a label as its nearest word's cosine rises through these.
WORDLIKE = (0.6, 0.85)
COMMON_WORDS = 3000


class Passages(NamedTuple):
    vectors: Tensor  # the encoder's, averaged
    meanings: Tensor
    types: Tensor  # (passages, 2, type words): of the first mention, and of the average one


def category_keywords(concept: Concept, heads: EntityHeads) -> KeywordPool:
    head = document_head(heads)
    return nearest_in(head.words, head.meanings, meanings_of(concept, heads.embedder))


class CategoryJudge:
    def __init__(self, panel: Panel, heads: EntityHeads) -> None:
        self.heads, self.head = heads, document_head(heads)
        head = self.head
        self.meanings = voter_meanings(panel, heads.embedder, head.index, head.meanings)
        cosines = self.meanings[:, 0] @ head.meanings.T
        low, high = WORDLIKE
        self.wordlike = ((cosines.amax(dim=1, keepdim=True) - low) / (high - low)).clamp(0, 1)
        self.opinion_share = (cosines / 0.02).softmax(dim=1) @ head.opinion_share[:, None]
        near_words = ((cosines + 0.01 * head.log_prior) / 0.06).softmax(dim=1)
        self.word_vectors = normalize(near_words @ head.word_vectors)
        self.members = torch.stack([merge(profiles_of(c, heads)).members for c in panel.concepts])
        self.breadth = (self.members @ heads.log_prior.exp()).log()
        # These stand in for the priors that a corpus would give.
        self.priors = {
            "bias": self.meanings.new_ones(1, 1, 1),
            "usual_meaning": self.meanings @ head.usual_meaning,
            "commonness": self.meanings @ head.meanings[:COMMON_WORDS].mean(dim=0),
            "wordlike": self.wordlike,
        }

    def __call__(self, docs: Sequence[Doc], given: Given | None) -> Iterator[Scored]:
        self.heads.begin_batch(docs)
        for index, encoding in enumerate(encode(docs, self.heads.encoder, self.heads.embedder)):
            if encoding is not None:
                passages = self._read(encoding)
                evidence = self.evidence(passages)
                logits, fit = weigh(evidence, LOGIT_WEIGHTS), weigh(evidence, FIT_WEIGHTS)
                words = encoding.words
                bounds = [(words[a].i, words[b - 1].i + 1) for a, b in encoding.passages]
                views = {"words": passages.vectors, "meaning": passages.meanings}
                yield as_scored([index] * len(bounds), bounds, logits, fit, views)

    def evidence(self, passages: Passages) -> dict[str, Tensor]:
        """Each value broadcasts to (passages, labels, voters)."""
        mentions = (passages.types @ self.members.T).log().mean(dim=1) - self.breadth
        opinions = self.head(passages.vectors) @ self.word_vectors.T
        as_opinion = self.wordlike * self.opinion_share
        return {
            "meaning": torch.einsum("pd,lvd->plv", passages.meanings, self.meanings),
            "mentions": (self.wordlike - as_opinion) * mentions[..., None],
            "opinion": as_opinion * opinions[..., None],
            **self.priors,
        }

    def _read(self, encoding: Encoding) -> Passages:
        parts = [slice(*passage) for passage in encoding.passages]
        return Passages(
            torch.stack([encoding.vectors[part].mean(dim=0) for part in parts]),
            normalize(torch.stack([encoding.meanings[part].sum(dim=0) for part in parts])),
            torch.stack([self._mention_types(encoding, part) for part in parts]),
        )

    def _mention_types(self, encoding: Encoding, part: slice) -> Tensor:
        vectors = encoding.vectors[part]
        shapes = word_shapes(encoding.words[part]).to(vectors.device)
        likely = self.heads.mention_head([vectors], [shapes])[0].amax(dim=2) > 0
        spans = [(start, start + extra + 1) for start, extra in likely.nonzero().tolist()]
        types = self.heads.type_spans([vectors], [spans or [(0, 1)]]).exp()
        return torch.stack([types[0], types.mean(dim=0)])
