"""What the three components have in common: labels, voters, and batches."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..boost.cascade import Cascade
from ..boost.election import Election
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from ..scorers.protocol import Scorer
from ..scorers.registry import HEADS_SCORER, NLI_MODEL, make_entailment_scorer
from .stored_labels import LabelledPipe

# Enough to sort into well-filled encoder batches. The first is small, so that a Doc comes soon.
FIRST_BATCH_TOKENS, BATCH_TOKENS = 200, 3200

COMMON_CONFIG: dict[str, Any] = {
    "labels": None,
    "scorer": {"@misc": HEADS_SCORER},
    "voters": 12,
    "mode": "fast",
    "nli_model": NLI_MODEL,
    "labels_saved": False,
}


class ZeroShotPipe(LabelledPipe):
    def __init__(
        self,
        nlp: Language,
        name: str,
        labels: LabelsSource | None,
        scorer: Scorer,
        voters: int,
        mode: str,
        nli_model: str,
        labels_saved: bool,
    ) -> None:
        if not isinstance(scorer, Scorer):
            raise ZsboostError(f'scorer: expected one such as {{"@misc": "{HEADS_SCORER}"}}')
        if voters < 1:
            raise ZsboostError(f"voters: found {voters}; use 1 or more")
        if mode not in ("fast", "accurate"):
            raise ZsboostError(f"mode: found {mode!r}; use 'fast' or 'accurate'")
        if mode == "accurate":
            scorer = Cascade(scorer, make_entailment_scorer(nli_model))
        scorer.check(nlp.lang or "xx", self.task)
        super().__init__(nlp, name, labels, labels_saved)
        self.label_scorer = scorer
        self.voters = voters
        self._election: tuple[object, Election] | None = None

    @property
    def election(self) -> Election:
        """The voters for the current labels. The first use loads the models."""
        if not self.definitions:
            raise ZsboostError(
                f"'{self.name}' has no labels. Add it with config={{'labels': [...]}}, "
                "or call set_labels()."
            )
        if self._election is None or self._election[0] is not self.definitions:
            election = Election(self.task, self.definitions, self.label_scorer, self.voters)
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

    def predict(self, docs: Sequence[Doc]) -> Sequence[Any]:
        raise NotImplementedError

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Any]) -> None:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        """A spawned worker loads its own models. spaCy's Pipe would ignore __getstate__."""
        return _blank, (type(self),), {**self.__dict__, "_election": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)


def _blank(kind: type[ZeroShotPipe]) -> ZeroShotPipe:
    return kind.__new__(kind)


def _batches(docs: Iterable[Doc], max_docs: int) -> Iterator[list[Doc]]:
    """Every component cuts a stream at the same places, so each finds the last one's encoding."""
    batch: list[Doc] = []
    tokens, limit = 0, FIRST_BATCH_TOKENS
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if tokens >= limit or len(batch) >= max_docs:
            yield batch
            batch, tokens, limit = [], 0, min(4 * limit, BATCH_TOKENS)
    if batch:
        yield batch
