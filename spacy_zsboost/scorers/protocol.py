"""What a scorer must offer, so that keywords and the vote work with any of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

Floats = NDArray[np.float32]
Bounds = tuple[int, int]  # token indices; the end is exclusive


@dataclass(frozen=True)
class Concept:
    """Everything that is said about one label."""

    name: str
    descriptions: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class KeywordPool:
    """One label's candidate keywords. The vectors have unit length."""

    label_vector: Floats
    words: Sequence[str]
    vectors: Floats


@dataclass(frozen=True)
class Panel:
    """The labels, and the keyword that each voter adds to each. The first voter adds none."""

    concepts: Sequence[Concept]
    keywords: Sequence[Sequence[str | None]]  # [label][voter]


@dataclass(frozen=True)
class Scored:
    """Some candidate spans. The arrays are (spans, labels, voters)."""

    doc_indices: Sequence[int]
    bounds: Sequence[Bounds]
    scores: Floats  # 0..1: is the span a member of the label, whatever the other labels are
    fit: Floats  # of two labels that both hold, the one with the higher fit is the better


class Judge(Protocol):
    def __call__(
        self, docs: Sequence[Doc], given: Sequence[Sequence[Bounds]] | None
    ) -> Iterator[Scored]:
        """Score the given spans of each Doc or, with None, the spans that the scorer finds."""


@runtime_checkable
class EntityScorer(Protocol):
    threshold: float

    def check_language(self, lang: str) -> None:
        """Raise a ZsboostError if the scorer cannot read this language."""

    def propose_keywords(self, concept: Concept) -> KeywordPool:
        """Candidates for CE-MMR."""

    def judge(self, panel: Panel) -> Judge:
        """Do once whatever depends on the labels alone."""
