"""The GLiNER scorer: a pass over the text for each of a label's few wordings."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from spacy.tokens import Doc

from ..errors import ZsboostError
from ..models.gliner import GlinerModel
from ..models.shared import shared
from ..models.windows import Place
from .keywords import LexiconKeywords
from .mentions import window_batches
from .protocol import Concept, Floats, Given, Judge, Panel, Scored, Task

NOT_FOUND = -8.0


@dataclass
class GlinerScorer(LexiconKeywords):
    model: str
    passes: int

    def load(self) -> GlinerModel:
        return shared(GlinerModel, self.model)

    def check(self, lang: str, task: Task) -> None:
        if task != "entities":
            raise ZsboostError(f"The GLiNER scorer finds entities, and not {task}.")
        if self.passes < 1:
            raise ZsboostError(f"passes: found {self.passes}; use 1 or more")
        super().check(lang, task)

    def threshold(self, task: Task) -> float:
        return 0.5

    def judge(self, panel: Panel) -> Judge:
        options = list(map(_wordings, panel.concepts, panel.keywords))
        passes = [
            tuple(own[turn] if turn < len(own) else own[0] for own in options)
            for turn in range(self.passes)
        ]
        by_voter = [passes[voter % self.passes] for voter in range(panel.voters)]
        return partial(self._judge, by_voter)

    def _judge(
        self, by_voter: list[tuple[str, ...]], docs: Sequence[Doc], given: Given | None
    ) -> Iterator[Scored]:
        model = self.load()
        blank = partial(np.full, (len(by_voter[0]), len(by_voter)), NOT_FOUND, np.float32)
        for indices, windows, placed in window_batches(docs, given, model.tokenizer):
            places = [list(own.values()) for own in placed] if given else None
            logits: dict[tuple[int, Place], Floats] = defaultdict(blank)
            for row, own in enumerate(placed):
                logits |= {(row, place): blank() for place in own.values()}
            for wordings in dict.fromkeys(by_voter):
                voters = np.array([own == wordings for own in by_voter])
                for row, place, wording, score in model(windows, wordings, places):
                    if (row, place) in logits or (not given and windows[row].owns(*place)):
                        cells = np.outer([own == wording for own in wordings], voters)
                        odds = (score + 1e-6) / (1 - score + 1e-6)
                        logits[row, place][cells] = max(math.log(odds), NOT_FOUND)
            # Every given span is scored, found or not.
            items = [(row, b, place) for row, own in enumerate(placed) for b, place in own.items()]
            items = items or [(row, windows[row].token_bounds(*p), p) for row, p in sorted(logits)]
            if items:
                values = np.stack([logits[row, place] for row, _, place in items])
                owners = [indices[row] for row, *_ in items]
                yield Scored(owners, [bounds for _, bounds, _ in items], values, values.copy())


def _wordings(concept: Concept, chosen: Sequence[str | None]) -> list[str]:
    """The name alone, then with each thing that the user said, then with each voter's keyword."""
    own = concept.wordings[1:] if concept.wordings[0] == concept.name else concept.wordings
    if concept.name_is_a_code and own:
        return list(own)
    return [concept.name, *(f"{concept.name}: {more}" for more in (*own, *chosen) if more)]
