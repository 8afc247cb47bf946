"""Rank a label's candidate wordings on an unlabelled corpus. Higher is better."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from spacy.tokens import Doc

from ..scorers.protocol import Concept, Floats, Given, Panel, Scored, Scorer, sigmoid, softmax


@dataclass(frozen=True)
class Trial:
    """One pass over a corpus, with a column for each label and then for each rewording."""

    scored: Scored
    chance: Floats  # (items, columns): that the column's label applies at all
    columns: list[list[int]]  # for each label, its rewordings

    def probabilities(self, label: int, column: int) -> Floats:
        """(items, labels), with that column in the place of the label. The rest is "none"."""
        chosen = [column if other == label else other for other in range(len(self.columns))]
        chance = self.chance[:, chosen]
        return softmax(self.scored.fit[:, chosen, 0] + np.log(chance + 1e-12)) * chance


def try_wordings(
    scorer: Scorer,
    concepts: Sequence[Concept],
    rewordings: Sequence[Sequence[Concept]],
    docs: Sequence[Doc],
    given: Given | None,
    forced: bool,
) -> Trial | None:
    """None if the corpus has nothing to score. With `forced`, every item gets some label."""
    everything = [*concepts, *(concept for own in rewordings for concept in own)]
    owners = [*range(len(concepts)), *(row for row, own in enumerate(rewordings) for _ in own)]
    judge = scorer.judge(Panel(everything, [[None]] * len(everything)))
    unrestricted = given and [dict.fromkeys(own) for own in given]
    scored = Scored.join([replace(part, views={}) for part in judge(docs, unrestricted)])
    if scored is None:
        return None
    chance = chances(scored, everything, forced) * scored.allowed(given)[:, owners]
    first = len(concepts)
    columns = [[c for c in range(first, len(owners)) if owners[c] == row] for row in range(first)]
    return Trial(scored, chance, columns)


def chances(scored: Scored, concepts: Sequence[Concept], forced: bool) -> Floats:
    never_abstains = np.array([forced or not concept.threshold for concept in concepts])
    return np.maximum(sigmoid(scored.logits[..., 0]), never_abstains)


def entropy(trial: Trial, label: int, columns: Sequence[int]) -> Floats:
    """UDEBO, section 3.2: the wording that leaves the model least unsure, on average."""
    merits = []
    for column in columns:
        shares = trial.probabilities(label, column)
        outcomes = np.hstack([shares, 1 - shares.sum(axis=1, keepdims=True)]).clip(min=1e-9)
        merits.append((outcomes * np.log(outcomes)).sum(axis=1).mean())
    return np.array(merits)


def agreement(trial: Trial, label: int, columns: Sequence[int]) -> Floats:
    """A soft F1 between what one wording finds, and what the label and its other wordings find."""
    found = np.array([trial.probabilities(label, c)[:, label] for c in (label, *columns)])
    own = found[1:]
    others = (found.sum(axis=0) - own) / max(len(own), 1)
    return 2 * (own * others).sum(axis=1) / ((own**2 + others**2).sum(axis=1) + 1e-9)


RANKINGS = {"agreement": agreement, "entropy": entropy}
