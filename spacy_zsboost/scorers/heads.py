"""The default scorer: one pass of a frozen encoder, and the shipped heads."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc

from ..errors import ZsboostError
from ..models.entity_heads import EntityHeads
from ..models.runtime import Precision
from ..models.shared import shared
from ..models.upstream import adopt_vectors
from .category_judge import CategoryJudge, category_keywords
from .entity_judge import EntityJudge, type_keywords
from .keywords import nearest_words
from .protocol import Concept, Given, Judge, KeywordPool, Panel, Scored, Task
from .relation_judge import RelationJudge

THRESHOLDS = {"entities": 0.25, "relations": 0.5, "categories": 0.5}


@dataclass
class HeadsScorer:
    encoder: str
    embedder: str
    precision: Precision = "auto"
    upstream: str | None = None  # the name of a spacy-transformers component

    @property
    def heads(self) -> EntityHeads:
        return shared(EntityHeads, self.encoder, self.embedder, self.precision)

    def check(self, lang: str, task: Task) -> None:
        if lang != "en":
            other = "Cloze" if task == "entities" else "Entailment"
            raise ZsboostError(
                f"This pipeline's language is '{lang}', and the shipped heads read English only. "
                f'Use config={{"scorer": {{"@misc": "zsboost.{other}Scorer.v1", "model": ...}}}}, '
                "with a model and wordings for your language; docs/scorers.md shows how."
            )

    def threshold(self, task: Task) -> float:
        return THRESHOLDS[task]

    def propose_keywords(self, concept: Concept) -> KeywordPool:
        if concept.task == "relations":
            return nearest_words(concept, self.heads.embedder)
        propose = type_keywords if concept.task == "entities" else category_keywords
        return propose(concept, self.heads)

    def judge(self, panel: Panel) -> Judge:
        kinds: dict[Task, Callable[..., Judge]] = {
            "entities": EntityJudge,
            "relations": RelationJudge,
            "categories": CategoryJudge,
        }
        judge = kinds[panel.task](panel, self.heads)

        def with_upstream(docs: Sequence[Doc], given: Given | None) -> Iterator[Scored]:
            self.heads.begin_batch(docs)
            adopt_vectors(docs, self.heads.encoder)
            return judge(docs, given)

        return with_upstream if self.upstream else judge
