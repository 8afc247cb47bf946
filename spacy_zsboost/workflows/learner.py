"""Adapt one component to people's answers, which may come a few at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..boost.fitted import Correction, Fit, Space, wording_hash
from ..boost.supervised import fit_reviewed
from ..corpus.reviews import Review
from ..corpus.row import Row
from ..corpus.rows import to_doc
from ..pipeline.base import ZeroShotPipe, batches
from ..scorers.protocol import Bounds, Floats, Scored, scorer_name

# Past this many, a candidate that is surely and rightly nothing is not kept.
PLENTY_OF_ITEMS, HOPELESS_LOGIT = 20_000, -4.0


class Learner:
    """Each text is encoded once. Each `fit` starts again from the component as it was."""

    def __init__(self, nlp: Language, pipe: ZeroShotPipe) -> None:
        self.nlp, self.pipe = nlp, pipe
        self.labels, self.base, self.election = pipe.definitions, pipe.current_fit(), pipe.election
        self.parts: list[Scored] = []
        self.targets: list[Floats] = []
        self.texts = 0
        self.marked = 0  # annotations, including those that the component would never consider

    def add(self, reviews: Sequence[Review]) -> None:
        task = self.pipe.task
        reviews = [r for r in reviews if task in r.complete or r.verdicts[task]]
        own = iter(reviews)
        docs = map(self._doc, reviews)
        for batch in batches(docs, len(reviews)):
            answers = [next(own) for _ in batch]
            given = self.pipe.given(batch)
            for scored in self.election.fast_judge(batch, given):
                items = zip(scored.doc_indices, scored.bounds, strict=True)
                targets = np.array([self._targets(answers[i], batch[i], b) for i, b in items], "f")
                targets[~scored.allowed(given)] = np.nan
                kept = ~np.isnan(targets).all(axis=1)
                if sum(map(len, self.targets)) > PLENTY_OF_ITEMS:
                    kept &= (targets == 1).any(axis=1) | (
                        scored.logits.max(axis=(1, 2)) > HOPELESS_LOGIT
                    )
                indices = [self.texts + index for index in scored.doc_indices]
                self.parts.append(replace(scored, doc_indices=indices).select(kept))
                self.targets.append(targets[kept])
            self.texts += len(batch)
            self.marked += sum(len(answer.holding(task)) for answer in answers)

    def fit(self) -> Counter[str]:
        """Update the component, and count each label's examples. A label with none is untouched."""
        keys, scored = self.election.keys, Scored.join(self.parts)
        if scored is None:
            return Counter()
        targets = np.concatenate(self.targets)
        examples = (targets == 1).sum(axis=0)
        if not len(seen := np.flatnonzero(examples)):
            return Counter()
        space = self.base.space if self.base.corrections else Space.of(scored)
        own = replace(scored, logits=scored.logits[:, seen], fit=scored.fit[:, seen])
        learnt = fit_reviewed(own, space, targets[:, seen], self.pipe.task == "entities")
        labels, corrections = dict(self.labels), dict(self.base.corrections)
        for column, key in enumerate(keys[row] for row in seen):
            earlier = corrections[key].weights if key in corrections else 0
            weights = (earlier + learnt.weights[..., column]).astype(np.float32)
            corrections[key] = Correction(wording_hash(key, labels[key]), weights)
            if labels[key].threshold is None and not self.pipe.forced:
                labels[key] = labels[key].model_copy(
                    update={"threshold": learnt.thresholds[column]}
                )
        self.pipe.update_labels(
            labels, Fit(scorer_name(self.pipe.label_scorer), space, corrections)
        )
        return +Counter(dict(zip(keys, examples.tolist(), strict=True)))

    def _doc(self, review: Review) -> Doc:
        """A component that works on given spans gets the person's; no other sees an answer."""
        spans = review.row.data.get("spans") if self.pipe.needs_spans else None
        return to_doc(self.nlp, Row({"text": review.text, "spans": spans}, review.row.place))

    def _targets(self, review: Review, doc: Doc, bounds: Bounds) -> list[float]:
        task, verdicts = self.pipe.task, review.verdicts[self.pipe.task]
        spans = [doc[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
        ends = [(span.start_char, span.end_char) for span in spans]

        def verdict(key: str) -> bool | None:
            item: Any = {"entities": (*ends[0], key), "relations": (*ends, key)}.get(task, key)
            if task == "relations" and self.labels[key].symmetric and not verdicts.get(item):
                return verdicts.get((*ends[::-1], key))
            return verdicts.get(item)

        said = list(map(verdict, self.election.keys))
        # One yes rules out the other labels, except among categories that may hold together.
        is_whole = task in review.complete or (
            any(said) and (task != "categories" or self.pipe.forced)
        )
        return [np.nan if holds is None and not is_whole else float(bool(holds)) for holds in said]
