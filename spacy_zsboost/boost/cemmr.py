"""CE-MMR (REDEX, algorithm 1): keywords near their class, unlike each other and other classes'."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..schema import in_order
from ..scorers.protocol import Floats, KeywordPool


class Weights(NamedTuple):
    relevance: float
    diversity: float
    exclusivity: float


KEYWORD_WEIGHTS = Weights(relevance=0.6, diversity=0.1, exclusivity=0.3)


def choose_keywords(
    pools: Mapping[str, KeywordPool], count: int, weights: Weights
) -> dict[str, list[str]]:
    """Let the classes take turns in sorted order, each picking its best remaining candidate."""
    classes = {key: _Class(pools[key]) for key in in_order(pools)}
    picks: list[Floats] = []
    for _ in range(count):
        for picker in classes.values():
            picker.take_turn(picks, weights)
    return {key: picker.chosen for key, picker in classes.items()}


class _Class:
    def __init__(self, pool: KeywordPool) -> None:
        self.pool = pool
        self.chosen: list[str] = []
        self.free = np.ones(len(pool.words), dtype=bool)
        self.folded = np.array([word.casefold() for word in pool.words])
        # Each candidate's similarity to the nearest pick of this class, and of any other.
        self.own, self.other = np.full((2, len(pool.words)), -np.inf)
        self.picks_seen = 0

    def take_turn(self, picks: list[Floats], weights: Weights) -> None:
        if not self.free.any():
            return
        vectors = self.pool.vectors
        if unseen := picks[self.picks_seen :]:
            self.other = np.maximum(self.other, (vectors @ np.array(unseen).T).max(axis=1))
        merit = (
            weights.relevance * (vectors @ self.pool.label_vector)
            - weights.diversity * np.nan_to_num(self.own, neginf=0.0)
            - weights.exclusivity * np.nan_to_num(self.other, neginf=0.0)
        )
        best = int(np.where(self.free, merit, -np.inf).argmax())
        self.chosen.append(self.pool.words[best])
        self.free &= self.folded != self.folded[best]
        self.own = np.maximum(self.own, vectors @ vectors[best])
        picks.append(vectors[best])
        self.picks_seen = len(picks)
