"""From labels to a panel of voters, and from their scores to their choices."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest

import numpy as np
from spacy.tokens import Doc

from ..schema import Generated, Label, RelationLabel, in_order
from ..scorers.protocol import Concept, Given, Judge, Panel, Scored, Scorer, Task, sigmoid
from .cascade import cascade
from .cemmr import KEYWORD_WEIGHTS, choose_keywords
from .fitted import Fit
from .vote import Candidate, Rules

_NOT_GENERATED = {"generated": Generated()}


class Election:
    """The voters for one set of labels."""

    def __init__(
        self,
        task: Task,
        labels: Mapping[str, Label],
        scorer: Scorer,
        n_voters: int,
        fit: Fit | None = None,
        second_scorer: Scorer | None = None,
    ) -> None:
        concepts = concepts_of(task, labels, scorer)
        self.keys = list(concepts)
        self.rules = Rules(n_voters, {key: concept.threshold for key, concept in concepts.items()})
        self.panel = _panel(concepts, scorer, n_voters)
        self.fast_judge = (fit or Fit()).apply(scorer.judge(self.panel), self.keys)
        self.judge: Judge = self.fast_judge
        if second_scorer is not None:
            # Each description costs it a pass, so it reads only the user's own.
            own = {key: label.model_copy(update=_NOT_GENERATED) for key, label in labels.items()}
            panel = _panel(concepts_of(task, own, scorer), scorer, n_voters)
            self.judge = partial(cascade, self.panel, self.fast_judge, second_scorer.judge(panel))

    def candidates(self, docs: Sequence[Doc], given: Given | None = None) -> list[list[Candidate]]:
        """For each Doc, the mentions or pairs that at least one voter would label."""
        found: list[list[Candidate]] = [[] for _ in docs]
        for scored in self.judge(docs, given):
            for doc_index, candidate in self._choices(scored, given):
                found[doc_index].append(candidate)
        return found

    def _choices(self, scored: Scored, given: Given | None) -> Iterator[tuple[int, Candidate]]:
        scores = sigmoid(scored.logits)
        passes = scores >= np.array(list(self.rules.thresholds.values()))[:, None]
        passes &= scored.allowed(given)[..., None]
        best = np.where(passes, scored.fit, -np.inf).argmax(axis=1)
        votes = np.asarray(passes.any(axis=1))
        for row in np.flatnonzero(votes.any(axis=1)).tolist():
            choices = {
                voter: (self.keys[label], float(scores[row, label, voter]))
                for voter, label in enumerate(best[row])
                if votes[row, voter]
            }
            # Only the first voter is blind to the other labels, so its scores are reported.
            first = dict(zip(self.keys, scores[row, :, 0].tolist(), strict=True))
            yield scored.doc_indices[row], Candidate(scored.bounds[row], choices, first)


def concepts_of(task: Task, labels: Mapping[str, Label], scorer: Scorer) -> dict[str, Concept]:
    return {key: _concept(task, key, labels[key], scorer) for key in in_order(labels)}


def _concept(task: Task, key: str, label: Label, scorer: Scorer) -> Concept:
    described = [label.description] if label.description else []
    concept = Concept(
        task=task,
        name=label.wording(key),
        threshold=scorer.threshold(task) if label.threshold is None else label.threshold,
        descriptions=(*described, *label.variants),
        keywords=tuple(label.keywords),
        generated_keywords=tuple(label.generated.keywords),
        generated_variants=tuple(label.generated.variants),
        examples=tuple(label.examples),
        templates=tuple(label.templates) if isinstance(label, RelationLabel) else (),
        symmetric=isinstance(label, RelationLabel) and label.symmetric,
    )
    if concept.name_is_a_code and concept.wordings == (concept.name,):
        # The generated wordings are all that it has.
        return replace(
            concept, descriptions=concept.generated_variants, keywords=concept.generated_keywords
        )
    return concept


def _panel(concepts: dict[str, Concept], scorer: Scorer, n_voters: int) -> Panel:
    """The first voter has what the user wrote. Each of the others also has a generated wording
    or, when those run out, a CE-MMR keyword of the scorer's."""
    pools = {key: scorer.propose_keywords(concept) for key, concept in concepts.items()}
    chosen = choose_keywords(pools, n_voters - 1, KEYWORD_WEIGHTS)
    extras = []
    for key, concept in concepts.items():
        in_turn = chain(*zip_longest(concept.generated_keywords, concept.generated_variants))
        own = dict.fromkeys(filter(None, [*in_turn, *chosen[key]]))
        extras.append([None, *own, *[None] * n_voters][:n_voters])
    return Panel(list(concepts.values()), extras)
