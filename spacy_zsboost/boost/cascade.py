"""Accurate mode: the fast scorer shortlists, and a slow one judges only the unsure cases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from spacy.tokens import Doc

from ..scorers.protocol import Bounds, Given, Judge, Panel, Scored, Task, sigmoid


@dataclass(frozen=True)
class Policy:
    shortlist: int
    margin: float  # a label whose fit is further than this behind the best is out
    hopeless: float  # a label is out below this share of its threshold
    sure: float  # a lone label at or above this score needs no second opinion
    fast_weight: float
    slow_weight: float
    bias: float


POLICIES: dict[Task, Policy] = {
    "entities": Policy(3, 1.5, 0.5, 0.6, 0.8, 0.1, -0.2),
    "relations": Policy(3, 2.5, 0.25, 0.99, 0.35, 0.25, 0.3),
    "categories": Policy(3, 3.0, 0.0, 0.8, 0.6, 0.5, 0.0),
}
# A pair is judged only if it is among the best few of its head or of its child. The slow model's
# work then grows with the number of entities, and not with its square.
PAIRS_PER_ARGUMENT = 3
REJECTED = -5.0


def cascade(
    panel: Panel, fast: Judge, slow: Judge, docs: Sequence[Doc], given: Given | None
) -> Iterator[Scored]:
    policy = POLICIES[panel.task]
    scored = Scored.join([replace(part, views={}) for part in fast(docs, given)])
    if scored is None:
        return
    shortlists = dict(_shortlists(scored, panel, given))
    for row in _outranked(scored, shortlists) if panel.task == "relations" else ():
        del shortlists[row]
        scored.logits[row] = np.minimum(scored.logits[row], REJECTED)
    asked: list[dict[Bounds, list[int]]] = [{} for _ in docs]
    rows = {}
    for row, labels in shortlists.items():
        asked[scored.doc_indices[row]][scored.bounds[row]] = labels
        rows[scored.doc_indices[row], scored.bounds[row]] = row
    for second in slow(docs, asked):
        items = zip(second.doc_indices, second.bounds, strict=True)
        for item, opinion in zip(items, second.logits, strict=True):
            row = rows[item]
            labels = shortlists[row]
            for values in (scored.logits[row], scored.fit[row]):
                judged = policy.fast_weight * values[labels] + policy.slow_weight * opinion[labels]
                # A label must not win by having escaped the second opinion.
                np.minimum(values, judged.min(axis=0) + policy.bias - 1, out=values)
                values[labels] = judged + policy.bias
    yield scored


def _shortlists(
    scored: Scored, panel: Panel, given: Given | None
) -> Iterator[tuple[int, list[int]]]:
    """The unsure items, each with the labels that it might have."""
    policy = POLICIES[panel.task]
    scores = sigmoid(scored.logits[..., 0])
    thresholds = np.array([concept.threshold for concept in panel.concepts])
    in_play = scored.allowed(given) & (scores >= policy.hopeless * thresholds)
    is_sure = (scores >= policy.sure) | (thresholds == 0)
    for row, fit in enumerate(np.where(in_play, scored.fit.mean(axis=2), -np.inf)):
        ranking = np.argsort(-fit, kind="stable")[: policy.shortlist].tolist()
        labels = [i for i in ranking if in_play[row, i] and fit[i] >= fit.max() - policy.margin]
        if len(labels) > 1 or (labels and not is_sure[row, labels[0]]):
            yield row, labels


def _outranked(scored: Scored, shortlists: dict[int, list[int]]) -> list[int]:
    better: Counter[tuple[int, Bounds]] = Counter()
    outranked = []
    for row in sorted(shortlists, key=lambda row: -scored.logits[row, shortlists[row], 0].max()):
        index, bounds = scored.doc_indices[row], scored.bounds[row]
        arguments = (index, bounds[:2]), (index, bounds[2:])
        if all(better[argument] >= PAIRS_PER_ARGUMENT for argument in arguments):
            outranked.append(row)
        better.update(arguments)
    return outranked
