"""Score pairs of mentions against relations, with the shipped heads."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

import torch
from spacy.tokens import Doc
from spacy.util import minibatch
from torch import Tensor
from torch.nn.functional import normalize

from ..models.encoding import Encoding, encode
from ..models.entity_heads import EntityHeads
from ..models.pair_head import FAR_WORDS
from ..models.pairs import PairReading, pair_reader
from .evidence import as_scored, weigh
from .keywords import voter_meanings
from .profiles import english, merge, profiles_of
from .protocol import Bounds, Concept, Given, Panel, Scored
from .statements import ends_sentence, fill, relation_templates

# A label's fit is this weighted sum. Tuned on dev.
FIT_WEIGHTS = {
    "read": 0.05,
    "learnt": 0.3,
    "head_type": 8.0,
    "child_type": 0.5,
    "like_template": 2.0,
    "same_wording": 7.5,
    "same_roles": 4.0,
}
# The log-odds that it holds are this one, with the bias set for the best F1 at a score of 0.5.
LOGIT_WEIGHTS = {
    "bias": -0.8,
    "fit": 0.6,
    "related": 0.3,
    "distance": -0.3,
    "reversed": 3.0,
    "sentence_ends": -2.0,
}
PAIRS_PER_CALL = 512
ROLES = ("head", "child")
# Names that say nothing of what they name, to stand for the arguments of a template.
STAND_INS = (("X", "Y"), ("Morgan", "Jordan"))


class RelationJudge:
    def __init__(self, panel: Panel, heads: EntityHeads) -> None:
        self.heads, self.read = heads, pair_reader(heads)
        lexicon = heads.lexicon
        self.meanings = voter_meanings(panel, heads.embedder, lexicon.index, lexicon.meanings)
        names = [Concept("entities", concept.name, 0) for concept in panel.concepts]
        self.focus = torch.stack([merge(profiles_of(name, heads)).focus for name in names])
        self.directed = self.focus.new_tensor([not c.symmetric for c in panel.concepts])[:, None]
        # Each voter compares a pair with one template of each label, or with all that are guessed.
        prototypes = []
        prototype = cache(self._prototype)
        for concept in panel.concepts:
            own = [prototype(templates) for templates in relation_templates(concept)]
            prototypes += [own[voter % len(own)] for voter in range(panel.voters)]
        self.prototypes = [torch.stack(column) for column in zip(*prototypes, strict=True)]

    def __call__(self, docs: Sequence[Doc], given: Given | None) -> Iterator[Scored]:
        self.heads.begin_batch(docs)
        for index, bounds, pairs, evidence in self.evidence(docs, given or []):
            features = pairs.features
            views = {
                "head": features.head,
                "child": features.child,
                "between": features.between,
                "layout": features.layout,
                "meanings": features.views.flatten(1),
                "learnt": pairs.learnt,
            }
            logits = weigh(evidence, LOGIT_WEIGHTS)
            yield as_scored([index] * len(bounds), bounds, logits, evidence["fit"], views)

    def evidence(
        self, docs: Sequence[Doc], given: Given
    ) -> Iterator[tuple[int, list[Bounds], PairReading, dict[str, Tensor]]]:
        """Each value broadcasts to (pairs, labels, voters)."""
        indices = [index for index, pairs in enumerate(given) if pairs]
        encodings = encode(docs, self.heads.encoder, self.heads.embedder, set(indices))
        for index in indices:
            encoding = encodings[index]
            assert encoding is not None  # its arguments are words
            tokens = [word.i for word in encoding.words]
            ends = [0, *accumulate(map(ends_sentence, docs[index]))]
            for bounds in minibatch(sorted(given[index], key=min), PAIRS_PER_CALL):
                places = [[bisect_left(tokens, edge) for edge in pair] for pair in bounds]
                pairs = self._read_near(encoding, places)
                evidence = self._compare(pairs)
                gaps = [(min(b[1], b[3]), max(b[0], b[2])) for b in bounds]
                layout = self.focus.new_tensor([(b - a, ends[b] - ends[a]) for a, b in gaps])
                evidence["distance"] = layout[:, :1, None].log1p()
                evidence["sentence_ends"] = layout[:, 1:, None]
                yield index, bounds, pairs, evidence

    def _read_near(self, encoding: Encoding, places: list[list[int]]) -> PairReading:
        """Only the words near the pairs are read, so a long Doc costs in proportion."""
        start = max(min(map(min, places)) - FAR_WORDS, 0)
        near = slice(start, max(map(max, places)) + FAR_WORDS)
        shifted = [[edge - start for edge in place] for place in places]
        return self.read(encoding.vectors[near], encoding.meanings[near], shifted)

    def _compare(self, pairs: PairReading) -> dict[str, Tensor]:
        def by_voter(vectors: Tensor, of_labels: Tensor) -> Tensor:
            return (vectors @ of_labels.T).unflatten(1, self.meanings.shape[:2])

        meanings = self.meanings.flatten(0, 1)
        learnt, between, roles = self.prototypes
        child_surprise = (pairs.types - self.heads.log_prior) @ self.focus.T
        evidence = {
            "read": by_voter(pairs.read, meanings),
            "learnt": by_voter(pairs.learnt, meanings),
            "head_type": by_voter(pairs.head_type, meanings),
            "child_type": child_surprise[pairs.child_rows, :, None],
            "like_template": by_voter(normalize(pairs.learnt), learnt),
            "same_wording": by_voter(normalize(pairs.between), between),
            "same_roles": by_voter(normalize(pairs.roles), roles) * self.directed,
            "related": pairs.related.clamp(max=3)[:, None, None],
        }
        fit = weigh(evidence, FIT_WEIGHTS)
        reverse = evidence["same_roles"].clamp(max=0)
        return {**evidence, "fit": fit, "reversed": reverse, "bias": fit.new_ones(1, 1, 1)}

    def _prototype(self, templates: Sequence[str]) -> list[Tensor]:
        """How the pair head reads a sentence that states the relation and nothing else."""
        readings = []
        for template in templates:
            for head, child in STAND_INS:
                doc, slots = _filled(template, head=head, child=child)
                (encoding,) = encode([doc], self.heads.encoder, self.heads.embedder)
                assert encoding is not None
                tokens = [word.i for word in encoding.words]
                place = [tokens.index(slots[role]) + end for role in ROLES for end in (0, 1)]
                readings.append(self.read(encoding.vectors, encoding.meanings, [place]))
        columns = zip(*((r.learnt, r.between, r.roles) for r in readings), strict=True)
        return [normalize(torch.cat(column).mean(dim=0), dim=0) for column in columns]


def _filled(template: str, **names: str) -> tuple[Doc, dict[str, int]]:
    """The sentence, and the token in each slot. Spaces around a slot keep its name one token."""
    spaced = {role: f" {name} " for role, name in names.items()}
    slots = {r: len(english(fill(template.partition(f"{{{r}}}")[0], **spaced))) for r in names}
    return english(fill(template, **spaced)), slots
