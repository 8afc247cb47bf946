"""Suggest the weights of the score by logistic regression on dev splits. It never reads test."""

from pathlib import Path

import torch
import typer
from torch import Tensor

from spacy_zsboost.scorers.entity_judge import WEIGHTS

from .accuracy import OTHER_SETS, Corpus
from .data import CROSSNER
from .memo import remember


def examples(corpus: Corpus) -> tuple[Tensor, Tensor]:
    """For each span and label: the first voter's evidence, and whether the label is right."""
    corpus.ner.set_labels(corpus.labels)
    election = corpus.ner.election
    right = corpus.gold | corpus.as_supertypes
    features, targets = [], []
    for mentions in corpus.mentions:
        evidence = election.judge.evidence(mentions)
        columns = torch.broadcast_tensors(*(evidence[name][..., 0] for name in WEIGHTS))
        features.append(torch.stack(columns, dim=-1).flatten(0, 1))
        targets += [
            corpus.entity(index, bounds, key) in right
            for index, bounds in zip(mentions.doc_indices, mentions.bounds, strict=True)
            for key in election.keys
        ]
    return torch.cat(features), torch.tensor(targets).float()


def regress(corpora: list[Corpus]) -> dict[str, float]:
    features, targets = map(torch.cat, zip(*map(examples, corpora), strict=True))
    weights = torch.zeros(len(WEIGHTS))
    for _ in range(15):  # Newton's method
        scores = (features @ weights).sigmoid()
        curvature = (features.T * scores * (1 - scores)) @ features + torch.eye(len(weights))
        weights -= torch.linalg.solve(curvature, features.T @ (scores - targets) + weights)
    return {name: round(float(weight), 2) for name, weight in zip(WEIGHTS, weights, strict=True)}


def main(data: Path) -> None:
    print(regress([Corpus(data, name, "dev") for name in (*CROSSNER, *OTHER_SETS)]))


if __name__ == "__main__":
    remember()
    typer.run(main)
