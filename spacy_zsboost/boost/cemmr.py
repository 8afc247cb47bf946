"""CE-MMR (REDEX, algorithm 1): keywords near their class, unlike each other and other classes'."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..scorers.protocol import Floats


class Weights(NamedTuple):
    relevance: float = 0.6
    diversity: float = 0.1
    exclusivity: float = 0.3


def choose_keywords(
    class_vectors: Mapping[str, Floats],
    candidates: Mapping[str, Sequence[str]],
    embed: Callable[[Sequence[str]], Floats],
    count: int,
    weights: Weights = Weights(),  # noqa: B008
) -> dict[str, list[str]]:
    """Let the classes take turns, each picking its best remaining candidate. Vectors are unit."""
    keys = sorted(candidates, key=lambda key: (key.casefold(), key))
    pools = {
        key: list({word.casefold(): word for word in candidates[key]}.values()) for key in keys
    }
    words = [word for key in keys for word in pools[key]]
    chosen: dict[str, list[str]] = {key: [] for key in keys}
    if not words:
        return chosen
    vectors = embed(words)
    owner = np.repeat(np.arange(len(keys)), [len(pools[key]) for key in keys])
    relevance = np.einsum("wd,wd->w", vectors, np.stack([class_vectors[k] for k in keys])[owner])
    # Row 0: similarity to the nearest pick of the word's own class. Row 1: of any other class.
    nearest = np.full((2, len(words)), -np.inf)
    free = np.ones(len(words), dtype=bool)
    for _ in range(count):
        for index, key in enumerate(keys):
            options = np.flatnonzero(free & (owner == index))
            if not len(options):
                continue
            own, other = np.nan_to_num(nearest[:, options], neginf=0.0)
            merit = (
                weights.relevance * relevance[options]
                - weights.diversity * own
                - weights.exclusivity * other
            )
            pick = options[merit.argmax()]
            free[pick] = False
            chosen[key].append(words[pick])
            slots = ((owner != index).astype(int), np.arange(len(words)))
            nearest[slots] = np.maximum(nearest[slots], vectors @ vectors[pick])
    return chosen
