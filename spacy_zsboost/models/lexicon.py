"""The type words that the span head chooses among, and how a wording maps onto them."""

from dataclasses import dataclass
from functools import cache, cached_property

import torch
from torch import Tensor
from torch.nn.functional import normalize

from .weights import ENTITY_HEADS, read_terms, read_weights

FOCUS_TEMPERATURE = 0.025
# A wording whose nearest word is further away than this cosine has no good word.
GOOD_COSINE = 0.6
# The share of likeness that comes from being said of the same mentions, not from meaning alike.
# It keeps "poet" away from "poem".
USAGE_SHARE = 0.4
MEMBER_LIKENESS, MEMBER_WIDTH = 0.72, 0.08
SYNONYM_COSINE, SYNONYM_WIDTH = 0.85, 0.02


@dataclass(frozen=True)
class Profile:
    """A wording in terms of the type words."""

    focus: Tensor  # the few words that it means; sums to 1
    members: Tensor  # for each word, 0..1: a thing called that belongs to the label
    meanings: Tensor  # (wordings, width): the embedder's vectors, for the is-a head


@dataclass(frozen=True)
class Lexicon:
    terms: list[str]  # the type words, and then broader terms that only WordNet knows
    meanings: Tensor  # the embedder's vector of each term
    usages: Tensor  # a unit vector for each type word
    links: Tensor  # rows of (term, type word that is a kind of it)

    @cached_property
    def index(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    @property
    def word_meanings(self) -> Tensor:
        return self.meanings[: len(self.usages)]

    @cached_property
    def word_vectors(self) -> Tensor:
        """Unit vectors whose products are the likeness of two type words."""
        meanings = self.word_meanings * (1 - USAGE_SHARE) ** 0.5
        return torch.cat([meanings, self.usages * USAGE_SHARE**0.5], dim=1)

    def profile(self, meaning: Tensor) -> Profile:
        cosines = self.meanings @ meaning
        of_words = cosines[: len(self.usages)]
        focus = (of_words / FOCUS_TEMPERATURE).softmax(dim=0)
        in_meaning = of_words / of_words.max().clamp(min=GOOD_COSINE)
        in_usage = self.usages @ normalize(focus @ self.usages, dim=0)
        likeness = (1 - USAGE_SHARE) * in_meaning + USAGE_SHARE * in_usage
        similar = ((likeness - MEMBER_LIKENESS) / MEMBER_WIDTH).sigmoid()
        synonyms = ((cosines - SYNONYM_COSINE) / SYNONYM_WIDTH).sigmoid()
        broader, narrower = self.links.T
        members = similar.scatter_reduce(0, narrower, synonyms[broader], "amax")
        return Profile(focus, members, meaning[None])


@cache
def shipped_lexicon(device: torch.device) -> Lexicon:
    words = read_weights(ENTITY_HEADS, device)["lexicon"]
    meanings, usages = normalize(words["meanings"]), normalize(words["usages"])
    return Lexicon(read_terms(), meanings, usages, words["links"].long())
