"""The `zsboost_rel_trainable` component, which `spacy train` trains."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import Any
from zlib import crc32

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import ZsboostError
from ..models.relation_model import LAYOUTS, Pairs
from ..scorers.protocol import Bounds
from .pairs import PARTIAL_KEY, SCORE_WEIGHTS, near_pairs, score_relations, unrelated
from .relations import Relation, get_relations, set_relations

# In a reference Doc's user data: the labels whose direction means nothing.
SYMMETRIC_KEY = "zs_symmetric"
OWN_TOK2VEC = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    **{"width": 96, "depth": 4, "embed_size": 2000, "window_size": 1, "maxout_pieces": 3},
    **{"subword_features": True, "pretrained_vectors": None},
}

PairsByDoc = list[list[tuple[Span, Span]]]


@Language.factory(
    "zsboost_rel_trainable",
    assigns=["doc._.zs_relations"],
    requires=["doc.ents"],
    default_config={
        "model": {"@architectures": "zsboost.RelationModel.v1", "tok2vec": OWN_TOK2VEC},
        "threshold": 0.5,
        "max_distance": 40,
    },
    default_score_weights=SCORE_WEIGHTS,
)
def make_rel_trainable(
    nlp: Language, name: str, model: Model, threshold: float, max_distance: int
) -> "TrainableRelations":
    component = TrainableRelations(nlp.vocab, model, name, labels=[], arguments=[], symmetric=[])
    component.threshold, component.max_distance = threshold, max_distance
    return component


class TrainableRelations(TrainablePipe):
    threshold: float
    max_distance: int

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Only the kinds of entity that are related in the examples will be paired."""
        labels, arguments, symmetric = set(), set(), set()
        docs: list[Doc] = []
        for example in get_examples():
            docs += [example.predicted] if len(docs) < 10 and len(example.predicted) else []
            symmetric.update(example.reference.user_data.get(SYMMETRIC_KEY, ()))
            kinds = {(ent.start, ent.end): ent.label_ for ent in example.reference.ents}
            for head, child, label, _ in get_relations(example.reference):
                labels.add(label)
                pair = tuple(kinds.get((span.start, span.end), "") for span in (head, child))
                arguments |= {pair, pair[::-1]} if label in symmetric else {pair}
        if not labels:
            raise ZsboostError(f"'{self.name}' found no doc._.zs_relations in the training data.")
        self.cfg.update(labels=sorted(labels), symmetric=sorted(symmetric))
        self.cfg["arguments"] = sorted(map(list, arguments))
        self.model.set_dim("nO", len(labels))
        self.model.initialize(X=docs)

    def predict(self, docs: Iterable[Doc]) -> list[list[Relation]]:
        docs = list(docs)
        pairs = [unrelated(self._pairs(doc.ents), doc) for doc in docs]
        if not any(pairs):
            return [[] for _ in docs]
        logits = self.model.predict(_inputs(docs, pairs))
        scores = iter(self.model.ops.to_numpy(self.model.ops.sigmoid(logits)).tolist())
        results = []
        for own in pairs:
            found = [
                Relation(head, child, label, score)
                for head, child in own
                for label, score in zip(self.labels, next(scores), strict=True)
                if score >= self.threshold
            ]
            best: dict[Any, Relation] = {}
            for link in sorted(found, key=lambda link: -link.score):
                best.setdefault(self._key(*link[:3]), link)
            results.append(list(best.values()))
        return results

    def set_annotations(self, docs: Iterable[Doc], predictions: list[list[Relation]]) -> None:
        for doc, relations in zip(docs, predictions, strict=True):
            set_relations(doc, [*get_relations(doc), *relations])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """It learns from pairs of the reference's entities."""
        losses = {} if losses is None else losses
        examples = list(examples)
        set_dropout_rate(self.model, drop)
        pairs, truths = zip(*map(self._truths, examples), strict=True)
        docs = [example.predicted for example in examples]
        logits, backprop = self.model.begin_update(_inputs(docs, list(pairs)))
        truth = self.model.ops.asarray2f(np.concatenate(truths))
        errors = self.model.ops.xp.nan_to_num(self.model.ops.sigmoid(logits) - truth)
        backprop(errors / len(examples))
        if sgd not in (None, False):
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + float((errors**2).sum())
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_relations(examples, self.identity)

    def identity(self, label: str, arguments: Sequence[Bounds]) -> tuple[Bounds, ...]:
        return tuple(sorted(arguments) if label in self.cfg["symmetric"] else arguments)

    def _key(self, head: Span, child: Span, label: str) -> Any:
        return label, self.identity(label, [(s.start_char, s.end_char) for s in (head, child)])

    def _pairs(self, entities: Iterable[Span]) -> list[tuple[Span, Span]]:
        kinds = set(map(tuple, self.cfg["arguments"]))
        pairs = near_pairs(entities, self.max_distance)
        return [(head, child) for head, child in pairs if (head.label_, child.label_) in kinds]

    def _truths(self, example: Example) -> tuple[list[tuple[Span, Span]], np.ndarray]:
        """The pairs in the predicted Doc's tokens, and for each label 1, 0 or, if unknown, NaN."""
        doc, reference = example.predicted, example.reference
        aligned = (doc.char_span(e.start_char, e.end_char, e.label) for e in reference.ents)
        pairs = self._pairs(filter(None, aligned))
        gold = {self._key(*link[:3]) for link in get_relations(reference)}
        otherwise = np.nan if reference.user_data.get(PARTIAL_KEY) else 0
        truths = [
            1 if self._key(*pair, label) in gold else otherwise
            for pair in pairs
            for label in self.labels
        ]
        return pairs, np.array(truths, np.float32).reshape(len(pairs), len(self.labels))


def _inputs(docs: list[Doc], pairs: PairsByDoc) -> Pairs:
    zones, layouts, offset = [], [], 0
    for doc, own in zip(docs, pairs, strict=True):
        starts = sorted({span.start for pair in own for span in pair})
        for head, child in own:
            first, second = (head, child) if head.start < child.start else (child, head)
            ends = [
                (head.start, head.end),
                (child.start, child.end),
                (first.end - 1, second.start + 1),
            ]
            zones += [(offset + start, offset + end) for start, end in ends]
            between = bisect_left(starts, second.start) - bisect_left(starts, first.end)
            facts = (
                (head.label_, child.label_),
                (second.start - first.end).bit_length(),
                min(between, 3),
            )
            layouts.append([crc32(f"{fact} {head is first}".encode()) for fact in facts])
        offset += len(doc)
    return Pairs(docs, zones, np.array(layouts, np.uint64).reshape(-1, LAYOUTS))
