"""From labels to a panel of voters, and from their scores to their choices."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from spacy.tokens import Doc

from ..schema import Label
from ..scorers.protocol import Bounds, Concept, EntityScorer, Panel, Scored
from .cemmr import Weights, choose_keywords
from .vote import Candidate, Rules

KEYWORD_WEIGHTS = Weights(relevance=0.6, diversity=0.1, exclusivity=0.3)


class Election:
    """The voters for one set of labels."""

    def __init__(self, labels: Mapping[str, Label], scorer: EntityScorer, n_voters: int) -> None:
        # Sorted, so that neither the order nor the case of the keys decides a tie.
        self.keys = sorted(labels, key=lambda key: (key.casefold(), key))
        own = {key: labels[key].threshold for key in self.keys}
        thresholds = {key: scorer.threshold if t is None else t for key, t in own.items()}
        self.rules = Rules(n_voters, thresholds)
        concepts = {key: _concept(key, labels[key]) for key in self.keys}
        self.panel = _panel(concepts, scorer, n_voters)
        self.judge = scorer.judge(self.panel)

    def candidates(
        self, docs: Sequence[Doc], given: Sequence[Sequence[Bounds]] | None = None
    ) -> list[list[Candidate]]:
        """For each Doc, the spans that at least one voter would label."""
        found: list[list[Candidate]] = [[] for _ in docs]
        for scored in self.judge(docs, given):
            for doc_index, candidate in self._choices(scored):
                found[doc_index].append(candidate)
        return found

    def _choices(self, scored: Scored) -> Iterator[tuple[int, Candidate]]:
        passes = scored.scores >= np.array(list(self.rules.thresholds.values()))[:, None]
        best = np.where(passes, scored.fit, -np.inf).argmax(axis=1)
        votes = np.asarray(passes.any(axis=1))
        for row in np.flatnonzero(votes.any(axis=1)).tolist():
            scores = scored.scores[row]
            choices = {
                voter: (self.keys[label], float(scores[label, voter]))
                for voter, label in enumerate(best[row])
                if votes[row, voter]
            }
            # Only the first voter is blind to the other labels, so its scores are the span's.
            first = dict(zip(self.keys, scores[:, 0].tolist(), strict=True))
            yield scored.doc_indices[row], Candidate(scored.bounds[row], choices, first)


def _concept(key: str, label: Label) -> Concept:
    described = [label.description] if label.description else []
    return Concept(
        name=label.wording(key),
        descriptions=(*described, *label.variants, *label.generated.variants),
        keywords=(*label.keywords, *label.generated.keywords),
        examples=tuple(label.examples),
    )


def _panel(concepts: dict[str, Concept], scorer: EntityScorer, n_voters: int) -> Panel:
    """The first voter has what the user wrote. Each of the others also has a CE-MMR keyword."""
    pools = {key: scorer.propose_keywords(concept) for key, concept in concepts.items()}
    chosen = choose_keywords(pools, n_voters - 1, KEYWORD_WEIGHTS)
    keywords = [[None, *chosen[key], *[None] * n_voters][:n_voters] for key in concepts]
    return Panel(list(concepts.values()), keywords)
