"""Keyword candidates by meaning alone, from the shipped lexicon."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn.functional import normalize

from ..models.embedder import Embedder
from ..models.lexicon import shipped_lexicon
from ..models.shared import shared
from ..models.weights import check_weights
from .protocol import Concept, KeywordPool, Panel, Task
from .statements import fill

KEYWORD_CANDIDATES = 20
LEANING = 0.2


@lru_cache(maxsize=1024)
def meanings_of(concept: Concept, embedder: Embedder) -> Tensor:
    """A unit vector for each thing that is said about the label."""
    templates = [fill(template, head="", child="") for template in concept.templates]
    return embedder([*concept.wordings, *templates])


def nearest_in(words: Sequence[str], vectors: Tensor, meanings: Tensor) -> KeywordPool:
    label_vector = normalize(meanings.sum(dim=0), dim=0)
    rows = (vectors @ label_vector).topk(KEYWORD_CANDIDATES).indices
    nearest = [words[row] for row in rows.tolist()]
    return KeywordPool(label_vector.cpu().numpy(), nearest, vectors[rows].cpu().numpy())


def nearest_words(concept: Concept, embedder: Embedder) -> KeywordPool:
    lexicon = shipped_lexicon(embedder.device)
    return nearest_in(lexicon.terms, lexicon.word_meanings, meanings_of(concept, embedder))


def voter_meanings(
    panel: Panel, embedder: Embedder, rows: Mapping[str, int], vectors: Tensor
) -> Tensor:
    """(labels, voters, width). A voter with a keyword leans on it, and on one of the wordings."""
    labels = []
    for concept, keywords in zip(panel.concepts, panel.keywords, strict=True):
        meanings = meanings_of(concept, embedder)
        voters = normalize(meanings.sum(dim=0), dim=0).repeat(len(keywords), 1)
        for voter, keyword in enumerate(keywords):
            if keyword is not None:
                own = vectors[rows[keyword]] if keyword in rows else embedder([keyword])[0]
                voters[voter] += LEANING * (meanings[voter % len(meanings)] + own)
        labels.append(voters)
    return normalize(torch.stack(labels), dim=2)


@dataclass
class LexiconKeywords:
    """The common part of the scorers that bring a model of their own but no keywords."""

    embedder: str
    in_english: bool = field(default=True, init=False)

    def check(self, lang: str, task: Task) -> None:
        self.in_english = lang == "en"

    def threshold(self, task: Task) -> float:
        # NLI models are strict about a type that the text leaves to common knowledge.
        return 0.2 if task == "entities" else 0.5

    def propose_keywords(self, concept: Concept) -> KeywordPool:
        embedder = shared(Embedder, self.embedder)
        check_weights("embedder", self.embedder, embedder.fingerprint)
        pool = nearest_words(concept, embedder)
        return pool if self.in_english else KeywordPool(pool.label_vector, [], pool.vectors[:0])
