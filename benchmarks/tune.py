"""Fit the entity score by logistic regression on dev splits. It never reads test."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import typer
from torch import Tensor

from spacy_zsboost.boost.prototypes import guesses
from spacy_zsboost.scorers.entity_judge import WEIGHTS

from .accuracy import OTHER_SETS, Corpus
from .data import CROSSNER
from .memo import remember

DOMAINS = (*CROSSNER, *OTHER_SETS)
ALONE_SHARE = 0.4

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


def main(data: Path) -> None:
    print(regress([examples(Corpus(data, name, "dev")) for name in DOMAINS]))


if __name__ == "__main__":
    remember()
    typer.run(main)
