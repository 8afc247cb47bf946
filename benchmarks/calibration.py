"""Whether an entity's score is its chance of being right, on domains that were left out."""

from pathlib import Path
from unittest.mock import patch

import numpy as np
import typer

from spacy_zsboost.scorers.entity_judge import WEIGHTS

from .accuracy import Corpus, f1
from .memo import remember
from .tune import DOMAINS, examples, regress

UNTUNED = "conll04"
EDGES = np.linspace(0.2, 1, 9)


def main(data: Path, split: str = "test") -> None:
    """Each domain with weights fitted without it; and one that set no weight, with ours."""
    dev = {name: examples(Corpus(data, name, "dev")) for name in DOMAINS}
    pooled = []
    for name in DOMAINS:
        with patch.dict(WEIGHTS, regress([dev[other] for other in dev if other != name])):
            pooled += _outcomes(Corpus(data, name, split), name)
    _table("All six", pooled)
    _table(UNTUNED, _outcomes(Corpus(data, UNTUNED, split), UNTUNED))


def _outcomes(corpus: Corpus, name: str) -> list[tuple[float, bool]]:
    found = corpus.find_with_scores(corpus.labels)
    outcomes = [(score, entity in corpus.gold) for entity, score in found.items()]
    print(f"{name}: F1 {f1(set(found), corpus.gold):.1f}, ECE {_error(outcomes):.3f}", flush=True)
    return outcomes


def _bins(outcomes: list[tuple[float, bool]]) -> list[tuple[float, int, float, float]]:
    """The lower edge, the count, the mean score and the share that is right."""
    scores, right = np.array(outcomes).T
    bins = np.digitize(scores, EDGES[1:-1])
    return [
        (EDGES[b], int((bins == b).sum()), scores[bins == b].mean(), right[bins == b].mean())
        for b in np.unique(bins)
    ]


def _error(outcomes: list[tuple[float, bool]]) -> float:
    """The expected calibration error."""
    return sum(n * abs(score - right) for _, n, score, right in _bins(outcomes)) / len(outcomes)


def _table(title: str, outcomes: list[tuple[float, bool]]) -> None:
    print(f"{title}, ECE {_error(outcomes):.3f}")
    for edge, count, score, right in _bins(outcomes):
        print(f"  from {edge:.1f}: {count} spans, mean score {score:.2f}, {right:.2f} right")


if __name__ == "__main__":
    remember()
    typer.run(main)
