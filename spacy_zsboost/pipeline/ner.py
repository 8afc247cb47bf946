"""The `zsboost_ner` component."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..boost.vote import Candidate, Elected, span_vote, vote_alone
from ..errors import ZsboostError
from ..scorers.protocol import Bounds, Given
from .base import COMMON_CONFIG, ZeroShotPipe

Span.set_extension("zs_score", default=None, force=True)
Span.set_extension("zs_votes", default=None, force=True)


class Prediction(NamedTuple):
    winners: list[Elected]
    runners_up: list[Elected]  # accepted on their own, but overlapped by a winner


@Language.factory(
    "zsboost_ner",
    assigns=["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type"],
    default_config={
        **COMMON_CONFIG,
        "spans_key": "zsboost",
        "overwrite": False,
        "candidates": None,
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_ner(
    nlp: Language,
    name: str,
    labels: Any,
    scorer: Any,
    voters: int,
    mode: str,
    nli_model: str,
    labels_saved: bool,
    spans_key: str | None,
    overwrite: bool,
    candidates: str | None,
) -> "ZeroShotNER":
    ner = ZeroShotNER(nlp, name, labels, scorer, voters, mode, nli_model, labels_saved)
    ner.spans_key, ner.overwrite, ner.candidates = spans_key, overwrite, candidates
    return ner


class ZeroShotNER(ZeroShotPipe):
    task = "entities"
    spans_key: str | None
    overwrite: bool
    candidates: str | None

    @property
    def needs_spans(self) -> bool:
        return bool(self.candidates)

    def given(self, docs: Sequence[Doc]) -> Given | None:
        return [self._given_bounds(doc) for doc in docs] if self.candidates else None

    def predict(self, docs: Sequence[Doc]) -> list[Prediction]:
        return [self._decide(found) for found in self.election.candidates(docs, self.given(docs))]

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Prediction]) -> None:
        for doc, (winners, runners_up) in zip(docs, predictions, strict=True):
            kept = [] if self.overwrite else list(doc.ents)
            if self.candidates == "ents":
                won = {winner.bounds for winner in winners}
                kept = [ent for ent in kept if (ent.start, ent.end) not in won]
            # Spans with equal bounds share their extensions, and a kept entity's are its own.
            kept_bounds = {(ent.start, ent.end) for ent in kept}
            spans = {
                elected.bounds: _to_span(doc, elected)
                for elected in (*winners, *runners_up)
                if elected.bounds not in kept_bounds
            }
            for ent in doc.ents if self.candidates == "ents" else ():
                if retyped := spans.get((ent.start, ent.end)):
                    retyped.kb_id, retyped.id = ent.kb_id, ent.id
            taken = {token.i for ent in kept for token in ent}
            free = [spans[w.bounds] for w in winners if taken.isdisjoint(range(*w.bounds))]
            doc.set_ents([*kept, *free])
            if self.spans_key is not None:
                earlier = [] if self.overwrite else list(doc.spans.get(self.spans_key, []))
                if self.candidates == self.spans_key:
                    earlier = [span for span in earlier if (span.start, span.end) not in spans]
                ours = [spans[bounds] for bounds in sorted(spans)]
                doc.spans[self.spans_key] = list(dict.fromkeys([*earlier, *ours]))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return get_ner_prf(examples)

    def _decide(self, candidates: list[Candidate]) -> Prediction:
        rules = self.election.rules
        winners = span_vote(candidates, rules)
        won = {winner.bounds for winner in winners}
        others = (vote_alone(span, rules) for span in candidates if span.bounds not in won)
        return Prediction(winners, list(filter(None, others)))

    def _given_bounds(self, doc: Doc) -> dict[Bounds, None]:
        if self.candidates != "ents" and self.candidates not in doc.spans:
            raise ZsboostError(
                f"candidates: the Doc has no span group '{self.candidates}'. Put the component "
                f"that fills it before '{self.name}', or use 'ents'."
            )
        spans = doc.ents if self.candidates == "ents" else doc.spans[self.candidates]
        return dict.fromkeys(sorted((span.start, span.end) for span in spans))


def _to_span(doc: Doc, elected: Elected) -> Span:
    span = Span(doc, elected.bounds[0], elected.bounds[1], label=elected.label)
    span._.zs_score = elected.score
    span._.zs_votes = elected.votes
    return span
