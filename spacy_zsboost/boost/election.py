"""From labels to a panel of voters, and from their scores to their choices."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from spacy.tokens import Doc

from ..schema import Label, RelationLabel
from ..scorers.protocol import Concept, Given, Panel, Scored, Scorer, Task, sigmoid
from .cemmr import Weights, choose_keywords
from .vote import Candidate, Rules

KEYWORD_WEIGHTS = Weights(relevance=0.6, diversity=0.1, exclusivity=0.3)


class Election:
    """The voters for one set of labels."""

    def __init__(
        self, task: Task, labels: Mapping[str, Label], scorer: Scorer, n_voters: int
    ) -> None:
        # Sorted, so that neither the order nor the case of the keys decides a tie.
        self.keys = sorted(labels, key=lambda key: (key.casefold(), key))
        concepts = {key: _concept(task, key, labels[key], scorer) for key in self.keys}
        self.rules = Rules(n_voters, {key: concept.threshold for key, concept in concepts.items()})
        self.panel = _panel(concepts, scorer, n_voters)
        self.judge = scorer.judge(self.panel)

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


def _concept(task: Task, key: str, label: Label, scorer: Scorer) -> Concept:
    described = [label.description] if label.description else []
    return Concept(
        task=task,
        name=label.wording(key),
        threshold=scorer.threshold(task) if label.threshold is None else label.threshold,
        descriptions=(*described, *label.variants, *label.generated.variants),
        keywords=(*label.keywords, *label.generated.keywords),
        examples=tuple(label.examples),
        templates=tuple(label.templates) if isinstance(label, RelationLabel) else (),
        symmetric=isinstance(label, RelationLabel) and label.symmetric,
    )


def _panel(concepts: dict[str, Concept], scorer: Scorer, n_voters: int) -> Panel:
    """The first voter has what the user wrote. Each of the others also has a CE-MMR keyword."""
    pools = {key: scorer.propose_keywords(concept) for key, concept in concepts.items()}
    chosen = choose_keywords(pools, n_voters - 1, KEYWORD_WEIGHTS)
    keywords = [[None, *chosen[key], *[None] * n_voters][:n_voters] for key in concepts]
    return Panel(list(concepts.values()), keywords)
