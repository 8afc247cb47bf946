"""From the voters' scores for each passage to a document's categories."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from ..scorers.protocol import Floats, sigmoid, softmax
from .election import Election


def category_scores(
    election: Election, docs: Sequence[Doc], multi_label: bool
) -> list[dict[str, float]]:
    """A Doc without words gets 0 for every label."""
    passages: list[list[tuple[int, Floats]]] = [[] for _ in docs]
    for scored in election.judge(docs, None):
        values = scored.logits if multi_label else scored.fit
        for index, (start, end), own in zip(scored.doc_indices, scored.bounds, values, strict=True):
            passages[index].append((end - start, own))
    results = []
    for own in passages:
        scores: Floats = np.zeros(len(election.keys), np.float32)
        if own:
            lengths, values = map(np.array, zip(*own, strict=True))
            scores = _any_passage(values) if multi_label else _whole_text(values, lengths)
        results.append(dict(zip(election.keys, scores.tolist(), strict=True)))
    return results


def _any_passage(logits: Floats) -> Floats:
    """A label holds for the document if it holds for any passage."""
    return sigmoid(logits).mean(axis=2).max(axis=0)


def _whole_text(fits: Floats, lengths: Floats) -> Floats:
    """Each voter shares one vote among the labels, having read every passage."""
    fit = np.average(fits, axis=0, weights=lengths)
    return softmax(fit.T).mean(axis=0)
