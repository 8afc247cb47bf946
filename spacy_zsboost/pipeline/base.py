"""What the three components have in common: labels, voters, and batches."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..boost.election import Election
from ..boost.fitted import Fit
from ..boost.sampling import sample_docs
from ..boost.settings import BoostSettings
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from ..scorers.protocol import Given, Scorer, scorer_name
from ..scorers.registry import HEADS_SCORER, NLI_MODEL, make_entailment_scorer
from .stored_labels import LabelledPipe

if TYPE_CHECKING:
    from ..boost.booster import Boosted

logger = logging.getLogger("spacy_zsboost")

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
        self.second_scorer = make_entailment_scorer(nli_model) if mode == "accurate" else None
        self.lang = nlp.lang or "xx"
        for own in filter(None, (scorer, self.second_scorer)):
            own.check(self.lang, self.task)
        super().__init__(nlp, name, labels, labels_saved)
        self.label_scorer = scorer
        self._host = nlp if getattr(scorer, "upstream", None) else None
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
            if self._host is not None:
                self._check_upstream(self._host)
            scorer, second = self.label_scorer, self.second_scorer
            fit = self.current_fit()
            election = Election(self.task, self.definitions, scorer, self.voters, fit, second)
            self._election = (self.definitions, election)
        return self._election[1]

    def load_models(self) -> None:
        """Now, and not when the first Doc needs them."""
        self.election  # noqa: B018
        for scorer in (self.label_scorer, self.second_scorer):
            if load := getattr(scorer, "load", None):
                load()

    @property
    def forced(self) -> bool:
        """Whether every item gets some label, whatever its scores."""
        return False

    def given(self, docs: Sequence[Doc]) -> Given | None:
        """What to score, or None to let the scorer find it."""
        return None

    def current_fit(self) -> Fit:
        fit = self.fit.current(self.definitions, scorer_name(self.label_scorer))
        unfitted = [key for key in self.fit.corrections if key not in fit.corrections]
        if stale := [key for key in unfitted if key in self.definitions]:
            logger.warning(
                "%s: the wording or the scorer of %s changed after fitting, so the fit is not "
                "used there. Run boost or learn again to fit anew.",
                self.name,
                ", ".join(stale),
            )
        return fit

    def boost(
        self,
        docs: Sequence[Doc] = (),
        settings: BoostSettings | None = None,
        reviewed: Mapping[str, Sequence[str]] | None = None,
        step: Callable[[], None] = lambda: None,
    ) -> "Boosted":
        """Add generated wordings to the labels, and fit them to these Docs."""
        from ..boost.booster import Booster

        given = self.given(docs)
        booster = Booster(self.task, self.label_scorer, self.lang, docs, given, self.forced)
        labels = booster.reword(self.definitions, settings or BoostSettings(), reviewed or {}, step)
        boosted = booster.fit(labels, self.voters)
        self.update_labels(labels, boosted.fit if docs else self.fit)
        return boosted

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        boost: bool | dict[str, Any] = True,
    ) -> None:
        """Boost on the examples' text. `boost` is False, True, or the fields of BoostSettings."""
        # A fitted component may hold what `learn` found, which boosting again would lose.
        if boost is False or not self.definitions or self.fit.corrections:
            return
        settings = BoostSettings(**boost if isinstance(boost, dict) else {})
        texts = (example.predicted for example in get_examples())
        docs = sample_docs(texts, settings.max_words, settings.seed)
        # Given no examples, spaCy passes one made-up Doc.
        if [doc.text.strip() for doc in docs] in ([], ["x y z"]):
            return
        if self.needs_spans:
            for _, earlier in takewhile(
                lambda entry: entry[1] is not self, nlp.pipeline if nlp else ()
            ):
                docs = list(map(earlier, docs))
        self.boost(docs, settings)

    @property
    def needs_spans(self) -> bool:
        return False

    def _check_upstream(self, nlp: Language) -> None:
        from ..models.upstream import check_upstream

        name = self.label_scorer.upstream  # type: ignore[attr-defined]
        if name not in nlp.pipe_names[: nlp.pipe_names.index(self.name)]:
            raise ZsboostError(f"upstream: no component '{name}' runs before '{self.name}'.")
        check_upstream(name, nlp.get_pipe(name))

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]), doc)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in batches(stream, batch_size):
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


def batches(docs: Iterable[Doc], max_docs: int) -> Iterator[list[Doc]]:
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
