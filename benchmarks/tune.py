"""Fit the weights of the entity score on dev splits, and check them on domains left out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
import typer
from torch import Tensor

from spacy_zsboost.boost.prototypes import guesses
from spacy_zsboost.scorers.entity_judge import WEIGHTS

from .accuracy import OTHER_SETS, Corpus, f1
from .data import CROSSNER
from .memo import remember

DOMAINS = (*CROSSNER, *OTHER_SETS)
UNTUNED = "conll04"
ALONE_SHARE = 0.4
EDGES = np.linspace(0.2, 1, 9)

Examples = tuple[Tensor, Tensor, Tensor]


def examples(corpus: Corpus) -> Examples:
    """For each of the first voter's guesses, at a low threshold: the evidence, whether it is right,
    and its weight. Labels are asked together and alone; a last feature, which is fitted and then
    dropped, tells which, so the scores are calibrated for labels that are asked together."""
    corpus.ask(corpus.labels)
    election = corpus.ner.election
    features, right, shares = [], [], []
    for mentions, scored in zip(corpus.mentions, election.judge(corpus.docs, None), strict=True):
        evidence = election.judge.evidence(mentions)
        columns = torch.stack(torch.broadcast_tensors(*(evidence[n][..., 0] for n in WEIGHTS)), -1)
        by_label = np.split(scored.logits, len(election.keys), axis=1)
        alone = np.hstack([guesses(replace(scored, logits=own, fit=own)) for own in by_label])
        for is_alone, guessed in enumerate((guesses(scored), alone)):
            for row, label in zip(*guessed.nonzero(), strict=True):
                entity = corpus.entity(
                    scored.doc_indices[row], scored.bounds[row], election.keys[label]
                )
                if not (is_alone and entity in corpus.as_supertypes):
                    features.append([*columns[row, label].tolist(), is_alone])
                    right.append(float(entity in corpus.gold))
                    shares.append(ALONE_SHARE if is_alone else 1 - ALONE_SHARE)
    # Every domain counts alike.
    return (
        torch.tensor(features),
        torch.tensor(right),
        torch.tensor(shares) * 1500 / len(corpus.gold),
    )


def regress(domains: Sequence[Examples]) -> dict[str, float]:
    features, targets, shares = map(torch.cat, zip(*domains, strict=True))
    weights = torch.zeros(features.shape[1])
    for _ in range(15):  # Newton's method
        scores = (features @ weights).sigmoid()
        curvature = (features.T * shares * scores * (1 - scores)) @ features
        slope = features.T @ (shares * (scores - targets)) + weights
        weights -= torch.linalg.solve(curvature + torch.eye(len(weights)), slope)
    return {
        name: round(float(weight), 2) for name, weight in zip(WEIGHTS, weights[:-1], strict=True)
    }


def weights(data: Path) -> None:
    """It never reads a test split."""
    print(regress([examples(Corpus(data, name, "dev")) for name in DOMAINS]))


def calibration(data: Path, split: str = "test") -> None:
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
    app = typer.Typer()
    for command in (weights, calibration):
        app.command()(command)
    app()
