"""Boost one section of labels: new wordings, then a fit to the corpus, then a summary."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from spacy.tokens import Doc

from ..schema import Generated, Label
from ..scorers.heads import HeadsScorer
from ..scorers.protocol import Given, Scored, Scorer, Task, scorer_name, sigmoid
from ..scorers.registry import EMBEDDER, ENCODER
from .election import Election, concepts_of
from .fitted import Correction, Fit, Space, corrected, wording_hash
from .prototypes import fit_items, fit_mentions
from .ranking import chances
from .settings import BoostSettings
from .wordings import Wordsmith

# Fewer items than this say nothing of what is usual in a corpus.
LEAST_ITEMS = 20
HOPELESS_LOGIT = -5.0
CLOSE_CALL = 1.0


@dataclass(frozen=True)
class Boosted:
    labels: dict[str, Label]
    fit: Fit = field(default_factory=Fit)
    matches: dict[str, int] = field(default_factory=dict)  # empty without a corpus
    # Two labels, and the share of their matches in which each was the other's close second.
    confusions: list[tuple[str, str, float]] = field(default_factory=list)


@dataclass
class Booster:
    task: Task
    scorer: Scorer
    lang: str
    docs: Sequence[Doc]
    given: Given | None
    forced: bool  # whether every item gets some label

    def reword(
        self,
        labels: Mapping[str, Label],
        settings: BoostSettings,
        reviewed: Mapping[str, Sequence[str]],
        step: Callable[[], None],
    ) -> dict[str, Label]:
        """A label that has a `generated` block keeps it, because the user may have pruned it."""
        keys = [key for key, label in labels.items() if "generated" not in label.model_fields_set]
        # The generators are English. An empty block would look pruned to a later run.
        if self.lang != "en" or not (settings.keywords or settings.variants):
            keys = []
        for _ in range(len(labels) - len(keys)):
            step()
        written: dict[str, Generated] = {}
        if keys:
            written = self.wordsmith(labels, settings).write(sorted(keys), reviewed, step)
        return {
            key: label.model_copy(update={"generated": written[key]}) if key in written else label
            for key, label in labels.items()
        }

    def wordsmith(self, labels: Mapping[str, Label], settings: BoostSettings) -> Wordsmith:
        # Hundreds of wordings are tried, which only the heads can afford.
        heads = self.scorer
        if not isinstance(heads, HeadsScorer):
            heads = HeadsScorer(ENCODER, EMBEDDER)
        concepts = concepts_of(self.task, labels, heads)
        return Wordsmith(heads, concepts, settings, self.docs, self.given, self.forced)

    def fit(self, labels: dict[str, Label], voters: int) -> Boosted:
        election = Election(self.task, labels, self.scorer, voters)
        parts = election.judge(self.docs, self.given)
        if self.task == "entities":
            parts = (p.select(p.logits.max(axis=(1, 2)) > HOPELESS_LOGIT) for p in parts)
        scored = Scored.join(list(parts))
        if scored is None:
            return Boosted(labels, matches=dict.fromkeys(labels, 0) if self.docs else {})
        fit = Fit()
        if len(scored.bounds) >= LEAST_ITEMS:
            space = Space.of(scored)
            if self.task == "entities":
                weights = fit_mentions(scored, space)
            else:
                chance = chances(scored, election.panel.concepts, self.forced)
                chance *= scored.allowed(self.given)
                # A pair's logit is mostly about whether it is related, which prototypes miss.
                weights = fit_items(scored, space, chance, on_logits=self.task == "categories")
            corrections = {
                key: Correction(wording_hash(key, labels[key]), weights[..., row])
                for row, key in enumerate(election.keys)
            }
            fit = Fit(scorer_name(self.scorer), space, corrections)
            scored = corrected(scored, space(scored), weights)
        return Boosted(labels, fit, *self._summary(election, scored))

    def _summary(
        self, election: Election, scored: Scored
    ) -> tuple[dict[str, int], list[tuple[str, str, float]]]:
        thresholds = np.array(list(election.rules.thresholds.values())) * (not self.forced)
        passes = (sigmoid(scored.logits[..., 0]) >= thresholds) & scored.allowed(self.given)
        matches = dict.fromkeys(election.keys, 0)
        close: Counter[tuple[str, ...]] = Counter()
        for fit in np.where(passes, scored.fit[..., 0], -np.inf)[passes.any(axis=1)]:
            best, *others = np.argsort(-fit, kind="stable")[:2]
            matches[election.keys[best]] += 1
            if others and fit[best] - fit[others[0]] < CLOSE_CALL:
                close[tuple(election.keys[row] for row in sorted((best, *others)))] += 1
        confusions = [(a, b, n / (matches[a] + matches[b])) for (a, b), n in close.most_common()]
        return matches, confusions
