"""What a scorer must offer, so that keywords, the vote and the cascade work with any of them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

Floats = NDArray[np.float32]
Task = Literal["entities", "relations", "categories"]
# Token indices, ends exclusive: (start, end) of a mention or of a passage to classify, or
# (head start, head end, child start, child end) of a pair.
Bounds = tuple[int, ...]
# For each Doc: what to score, and the indices of the labels that it may get (None for all).
Given = Sequence[Mapping[Bounds, Sequence[int] | None]]

# Words of a name that do not say what is meant, as in "restaurant name", "T1" and "class b".
EMPTY_WORD = re.compile(
    r"(name|type|entity|mention|term|label|class|category|tag|thing|item|target)s?|.?\d*"
)


@dataclass(frozen=True)
class Concept:
    """Everything that is said about one label."""

    task: Task
    name: str
    threshold: float
    descriptions: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    templates: tuple[str, ...] = ()
    symmetric: bool = False
    # What a program wrote is noisy, so it reaches the heads only through single voters.
    generated_keywords: tuple[str, ...] = ()
    generated_variants: tuple[str, ...] = ()

    @property
    def name_is_a_code(self) -> bool:
        return all(map(EMPTY_WORD.fullmatch, self.name.lower().split()))

    @property
    def wordings(self) -> tuple[str, ...]:
        said = (*self.descriptions, *self.keywords, *self.examples)
        return said if said and self.name_is_a_code else (self.name, *said)


@dataclass(frozen=True)
class KeywordPool:
    """One label's candidate keywords. The vectors have unit length."""

    label_vector: Floats
    words: Sequence[str]
    vectors: Floats


@dataclass(frozen=True)
class Panel:
    """The labels, and the keyword or variant that each voter adds. The first voter adds none."""

    concepts: Sequence[Concept]
    keywords: Sequence[Sequence[str | None]]  # [label][voter]

    @property
    def task(self) -> Task:
        return self.concepts[0].task

    @property
    def voters(self) -> int:
        return len(self.keywords[0])


@dataclass(frozen=True)
class Scored:
    """Some mentions, pairs or passages. The arrays are (items, labels, voters)."""

    doc_indices: Sequence[int]
    bounds: Sequence[Bounds]
    logits: Floats  # that the label holds, whatever the other labels are
    fit: Floats  # of two labels that both hold, the one with the higher fit is the better
    # Named (items, width) vectors that depend on no label, from which `boost` and `learn` fit.
    views: Mapping[str, Floats] = field(default_factory=dict)

    @staticmethod
    def join(parts: "Sequence[Scored]") -> "Scored | None":
        if not any(part.bounds for part in parts):
            return None
        return Scored(
            [index for part in parts for index in part.doc_indices],
            [bounds for part in parts for bounds in part.bounds],
            np.concatenate([part.logits for part in parts]),
            np.concatenate([part.fit for part in parts]),
            {name: np.concatenate([p.views[name] for p in parts]) for name in parts[0].views},
        )

    def select(self, kept: NDArray[np.bool_]) -> "Scored":
        return Scored(
            list(compress(self.doc_indices, kept)),
            list(compress(self.bounds, kept)),
            self.logits[kept],
            self.fit[kept],
            {name: view[kept] for name, view in self.views.items()},
        )

    def allowed(self, given: Given | None) -> NDArray[np.bool_]:
        """(items, labels): whether the item may get the label."""
        allowed = np.ones(self.logits.shape[:2], dtype=bool)
        for row, (index, bounds) in enumerate(zip(self.doc_indices, self.bounds, strict=True)):
            if given and (labels := given[index][bounds]) is not None:
                allowed[row] = False
                allowed[row, list(labels)] = True
        return allowed


class Judge(Protocol):
    def __call__(self, docs: Sequence[Doc], given: Given | None) -> Iterator[Scored]:
        """Score what is given or, with None, the mentions or passages that the scorer finds."""


@runtime_checkable
class Scorer(Protocol):
    def check(self, lang: str, task: Task) -> None:
        """Raise a ZsboostError if the scorer cannot do this task in this language."""

    def threshold(self, task: Task) -> float:
        """For the labels that have none of their own."""

    def propose_keywords(self, concept: Concept) -> KeywordPool:
        """Candidates for CE-MMR."""

    def judge(self, panel: Panel) -> Judge:
        """Do once whatever depends on the labels alone."""


def scorer_name(scorer: Scorer) -> str:
    """Fitted state holds for scorers of one name."""
    return type(scorer).__name__


def softmax(fit: Floats) -> Floats:
    """Over the labels, which are the second axis."""
    shares = np.exp(fit - fit.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


def sigmoid(logits: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logits))
