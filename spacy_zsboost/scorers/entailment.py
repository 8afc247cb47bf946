"""The entailment scorer: an NLI model judges a statement for each item and label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from spacy.tokens import Doc
from spacy.util import minibatch

from ..models.nli import NLIModel
from ..models.shared import shared
from .items import find_items
from .keywords import LexiconKeywords
from .protocol import Bounds, Concept, Given, Judge, Panel, Scored, Task
from .statements import fill, relation_templates, sentence_around, with_article

ITEMS_PER_CALL = 64
SUCH_AS = 4
NOT_ASKED = -30.0


@dataclass
class EntailmentScorer(LexiconKeywords):
    model: str

    def load(self) -> NLIModel:
        return shared(NLIModel, self.model)

    def judge(self, panel: Panel) -> Judge:
        # A pass is dear, so the voters share out the label's few hypotheses.
        hypotheses = [
            [options[voter % len(options)] for voter in range(panel.voters)]
            for options in map(self._hypotheses, panel.concepts, panel.keywords)
        ]
        return partial(self._judge, panel.task, hypotheses)

    def _hypotheses(self, concept: Concept, chosen: Sequence[str | None]) -> list[tuple[str, ...]]:
        """Each voter's options. Where a voter has several, the best one counts."""
        if concept.task == "relations":
            return relation_templates(concept)
        keywords = [*concept.keywords, *concept.examples, *concept.generated_keywords]
        descriptions = [*concept.descriptions, *concept.generated_variants]
        if concept.task == "categories" and not keywords:
            others = (concept.name, *descriptions)
            keywords = [word for word in chosen if word and word not in others][:SUCH_AS]
        listed = ", ".join(keywords)
        if concept.name_is_a_code and (keywords or descriptions):
            wordings = [*filter(None, [" or ".join(keywords)]), *descriptions]
        else:
            name = f"{concept.name} such as {listed}" if keywords else concept.name
            wordings = [
                with_article(name) if concept.task == "entities" else name,
                *concept.descriptions,
            ]
        opening = "{mention} is " if concept.task == "entities" else "This text is about "
        return [(f"{opening}{wording.rstrip('.')}.",) for wording in wordings]

    def _judge(
        self,
        task: Task,
        hypotheses: list[list[tuple[str, ...]]],
        docs: Sequence[Doc],
        given: Given | None,
    ) -> Iterator[Scored]:
        model = self.load()
        given = given or find_items(docs, task, model.tokenizer)
        items = [(index, bounds) for index, own in enumerate(given) for bounds in own]
        for batch in minibatch(items, ITEMS_PER_CALL):
            questions = []
            for row, (index, bounds) in enumerate(batch):
                premise, slots = _premise(task, docs[index], bounds)
                labels = given[index][bounds]
                questions += [
                    (row, label, voter, (premise, fill(option, **slots)))
                    for label in (range(len(hypotheses)) if labels is None else labels)
                    for voter, options in enumerate(hypotheses[label])
                    for option in options
                ]
            pairs = list(dict.fromkeys(pair for *_, pair in questions))
            odds = dict(zip(pairs, model(pairs).tolist(), strict=True))
            logits = np.full((len(batch), len(hypotheses), len(hypotheses[0])), NOT_ASKED, "f")
            for row, label, voter, pair in questions:
                logits[row, label, voter] = max(logits[row, label, voter], odds[pair])
            yield Scored([index for index, _ in batch], [b for _, b in batch], logits, logits)


def _premise(task: Task, doc: Doc, bounds: Bounds) -> tuple[str, dict[str, str]]:
    first = doc[bounds[0] : bounds[1]].text
    if task == "categories":
        return first, {}
    premise = sentence_around(doc, min(bounds), max(bounds)).text
    if task == "entities":
        return premise, {"mention": first}
    return premise, {"head": first, "child": doc[bounds[2] : bounds[3]].text}
