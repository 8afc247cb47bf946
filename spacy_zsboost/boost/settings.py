from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..errors import ZsboostError
from .cemmr import KEYWORD_WEIGHTS
from .variations import DEFAULT_VARIATIONS, LANGUAGE_MODEL, Variation


@dataclass(frozen=True)
class BoostSettings:
    keywords: int = 5  # at most, for each label
    variants: int = 3
    # Each is a registered name, a block such as {"@misc": NAME, "model": ...}, or a function.
    variations: Sequence[str | Mapping[str, Any] | Variation] = DEFAULT_VARIATIONS
    keyword_model: str = LANGUAGE_MODEL
    weights: tuple[float, float, float] = KEYWORD_WEIGHTS
    ranking: Literal["agreement", "entropy"] = "agreement"
    max_words: int = 40_000  # of the corpus; a larger one is sampled
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.keywords, self.variants, *self.weights) < 0 or self.max_words < 1:
            raise ZsboostError(
                "keywords, variants and weights must be 0 or more, max_words 1 or more"
            )
        if self.ranking not in ("agreement", "entropy"):
            raise ZsboostError(f"ranking: found {self.ranking!r}; use 'agreement' or 'entropy'")
