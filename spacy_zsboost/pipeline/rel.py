"""The `zsboost_rel` component."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..boost.vote import Elected, majority_vote
from ..errors import ZsboostError
from ..schema import in_order
from ..scorers.protocol import Bounds, Given
from .base import COMMON_CONFIG, ZeroShotPipe
from .pairs import SCORE_WEIGHTS, near_pairs, score_relations, unordered, unrelated
from .relations import Relation, get_relations, set_relations


@Language.factory(
    "zsboost_rel",
    assigns=["doc._.zs_relations"],
    default_config={**COMMON_CONFIG, "max_distance": 40, "spans_key": None},
    default_score_weights=SCORE_WEIGHTS,
)
def make_rel(
    nlp: Language,
    name: str,
    labels: Any,
    scorer: Any,
    voters: int,
    mode: str,
    nli_model: str,
    labels_saved: bool,
    max_distance: int,
    spans_key: str | None,
) -> "ZeroShotRelations":
    if max_distance < 0:
        raise ZsboostError(f"max_distance: found {max_distance}; use 0 or more tokens")
    rel = ZeroShotRelations(nlp, name, labels, scorer, voters, mode, nli_model, labels_saved)
    rel.max_distance, rel.spans_key = max_distance, spans_key
    return rel


class ZeroShotRelations(ZeroShotPipe):
    task = "relations"
    max_distance: int
    spans_key: str | None

    @property
    def needs_spans(self) -> bool:
        return True

    def given(self, docs: Sequence[Doc]) -> Given:
        definitions = [self.definitions[key] for key in in_order(self.definitions)]

        @cache
        def labels_for(head: str, child: str) -> list[int]:
            return [row for row, label in enumerate(definitions) if label.takes(head, child)]

        return [
            {
                (head.start, head.end, child.start, child.end): labels
                for head, child in unrelated(
                    near_pairs(self._arguments(doc).values(), self.max_distance), doc
                )
                if (labels := labels_for(head.label_, child.label_))
            }
            for doc in docs
        ]

    def predict(self, docs: Sequence[Doc]) -> list[list[Relation]]:
        election = self.election
        return [
            self._one_direction(
                (majority_vote(pair, election.rules) for pair in pairs), self._arguments(doc)
            )
            for doc, pairs in zip(docs, election.candidates(docs, self.given(docs)), strict=True)
        ]

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[list[Relation]]) -> None:
        for doc, relations in zip(docs, predictions, strict=True):
            set_relations(doc, [*get_relations(doc), *relations])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_relations(examples, self.identity)

    def identity(self, label: str, arguments: Sequence[Bounds]) -> tuple[Bounds, ...]:
        """Equal for two relations of this label if they say the same."""
        is_symmetric = label in self.definitions and self.definitions[label].symmetric
        return tuple(sorted(arguments) if is_symmetric else arguments)

    def _arguments(self, doc: Doc) -> dict[Bounds, Span]:
        spans = [*doc.spans.get(self.spans_key, []), *doc.ents]
        return {(span.start, span.end): span for span in spans if span.text.strip()}

    def _one_direction(
        self, winners: Iterable[Elected | None], arguments: dict[Bounds, Span]
    ) -> list[Relation]:
        """Where a label wins both orders of a pair, the stronger one stands."""
        best: dict[tuple[object, str], Relation] = {}
        for winner in sorted(filter(None, winners), key=lambda w: (-w.score, w.bounds)):
            head, child = arguments[winner.bounds[:2]], arguments[winner.bounds[2:]]
            if self.definitions[winner.label].symmetric and child.start < head.start:
                head, child = child, head
            relation = Relation(head, child, winner.label, winner.score)
            best.setdefault((unordered(head, child), winner.label), relation)
        return sorted(best.values(), key=lambda r: (r.head.start, r.child.start, r.label))
