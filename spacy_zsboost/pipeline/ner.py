"""The `zsboost_ner` component."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..boost.election import Election
from ..boost.vote import Candidate, Elected, span_vote, vote_alone
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from ..schema import Label
from ..scorers.protocol import Bounds, EntityScorer
from ..scorers.registry import HEADS_SCORER
from .stored_labels import LabelledPipe

SPANS_KEY = "zsboost"
# Enough to sort into well-filled encoder batches, and few enough for the first Doc to come soon.
BATCH_TOKENS = 2000

Span.set_extension("zs_score", default=None, force=True)
Span.set_extension("zs_votes", default=None, force=True)


class Prediction(NamedTuple):
    winners: list[Elected]
    runners_up: list[Elected]  # accepted on their own, but overlapped by a winner


@Language.factory(
    "zsboost_ner",
    assigns=["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type"],
    default_config={
        "labels": None,
        "scorer": {"@misc": HEADS_SCORER},
        "voters": 12,
        "spans_key": SPANS_KEY,
        "overwrite": False,
        "candidates": None,
        "labels_saved": False,
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_ner(
    nlp: Language,
    name: str,
    labels: Any,
    scorer: Any,
    voters: int,
    spans_key: str | None,
    overwrite: bool,
    candidates: str | None,
    labels_saved: bool,
) -> "ZeroShotNER":
    return ZeroShotNER(
        nlp, name, labels, scorer, voters, spans_key, overwrite, candidates, labels_saved
    )


class ZeroShotNER(LabelledPipe):
    def __init__(
        self,
        nlp: Language,
        name: str,
        labels: LabelsSource | None,
        scorer: EntityScorer,
        voters: int,
        spans_key: str | None,
        overwrite: bool,
        candidates: str | None,
        labels_saved: bool,
    ) -> None:
        if not isinstance(scorer, EntityScorer):
            raise ZsboostError('scorer: expected one such as {"@misc": "zsboost.ClozeScorer.v1"}')
        if voters < 1:
            raise ZsboostError(f"voters: found {voters}; use 1 or more")
        scorer.check_language(nlp.lang or "xx")
        super().__init__(nlp, name, labels, labels_saved)
        self.entity_scorer = scorer
        self.voters = voters
        self.spans_key = spans_key
        self.overwrite = overwrite
        self.candidates = candidates
        self._election: tuple[dict[str, Label], Election] | None = None

    @property
    def election(self) -> Election:
        """The voters for the current labels. The first use loads the models."""
        if not self.definitions:
            raise ZsboostError(
                f"'{self.name}' has no labels. Add it with config={{'labels': [...]}}, "
                "or call set_labels()."
            )
        if self._election is None or self._election[0] is not self.definitions:
            election = Election(self.definitions, self.entity_scorer, self.voters)
            self._election = (self.definitions, election)
        return self._election[1]

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]), doc)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[Prediction]:
        given = [self._given_bounds(doc) for doc in docs] if self.candidates else None
        return [self._decide(found) for found in self.election.candidates(docs, given)]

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

    def __getstate__(self) -> dict[str, Any]:
        """A spawned worker loads its own models."""
        return {**self.__dict__, "_election": None}

    def _decide(self, candidates: list[Candidate]) -> Prediction:
        rules = self.election.rules
        winners = span_vote(candidates, rules)
        won = {winner.bounds for winner in winners}
        others = (vote_alone(span, rules) for span in candidates if span.bounds not in won)
        return Prediction(winners, list(filter(None, others)))

    def _given_bounds(self, doc: Doc) -> list[Bounds]:
        if self.candidates != "ents" and self.candidates not in doc.spans:
            raise ZsboostError(
                f"candidates: the Doc has no span group '{self.candidates}'. Put the component "
                f"that fills it before '{self.name}', or use 'ents'."
            )
        spans = doc.ents if self.candidates == "ents" else doc.spans[self.candidates]
        return sorted({(span.start, span.end) for span in spans})


def _to_span(doc: Doc, elected: Elected) -> Span:
    span = Span(doc, *elected.bounds, label=elected.label)
    span._.zs_score = elected.score
    span._.zs_votes = elected.votes
    return span


def _batches(docs: Iterable[Doc], max_docs: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if tokens >= BATCH_TOKENS or len(batch) >= max_docs:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
