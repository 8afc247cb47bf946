"""Fit labels to reviewed items: logistic regression on top of the zero-shot scores."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..scorers.protocol import Floats, Scored, sigmoid
from .fitted import Space
from .prototypes import guesses, principal_axes

RANK = 600
FOLDS = 3
# L2 penalties: on one label's weights, on those that all labels share, and on the priors.
OWN_PENALTY, SHARED_PENALTY, PRIOR_PENALTY = 0.1, 0.1, 0.3
CHOICE_PENALTY = 0.03
# Fewer texts than this are seldom typical of their corpus, so the penalties grow.
FEW_TEXTS = 40
# A label's own best threshold counts as much as the common one when it has this many examples.
THRESHOLD_EXAMPLES = 40
THRESHOLDS = np.linspace(0.15, 0.6, 10)


class Learnt(NamedTuple):
    weights: Floats  # (2, features, labels)
    thresholds: list[float]


def fit_reviewed(scored: Scored, space: Space, targets: Floats, are_spans: bool) -> Learnt:
    """`targets` is (items, labels): 1, 0, or NaN where it is not known. Each label has a 1."""
    features = space(scored)
    axes = principal_axes(features, RANK)
    inputs = torch.from_numpy(features[:, :-1] @ axes)
    offsets = torch.from_numpy(np.stack([scored.logits.mean(axis=2), scored.fit.mean(axis=2)]))
    wanted = torch.from_numpy(targets)

    caution = max(FEW_TEXTS / len(set(scored.doc_indices)), 1) ** 1.7

    def changes(weights: Tensor, rows: Tensor) -> Tensor:
        return inputs[rows] @ weights[:, :-1] + weights[:, -1:]

    # Thresholds and the level of the fit come from items that their weights have not seen.
    unseen = torch.zeros_like(offsets)
    fold_of = torch.from_numpy(np.unique(scored.doc_indices, return_inverse=True)[1] % FOLDS)
    for fold in range(FOLDS):
        held, rest = fold_of == fold, fold_of != fold
        unseen[:, held] = changes(
            _regress(inputs[rest], offsets[:, rest], wanted[rest], caution), held
        )
    weights = _regress(inputs, offsets, wanted, caution).numpy()
    weights[1, -1] -= float(unseen[1][wanted == 1].mean())
    in_features = np.concatenate([axes @ weights[:, :-1], weights[:, -1:]], axis=1)
    logits, fit = (offsets + unseen).numpy()[..., None]
    # A span that loses its words to another is no false find, whatever its score.
    stands = guesses(replace(scored, logits=logits, fit=fit)) if are_spans else 1
    return Learnt(in_features, _thresholds(sigmoid(logits[..., 0]) * stands, targets))


def _regress(inputs: Tensor, offsets: Tensor, targets: Tensor, caution: float) -> Tensor:
    """(2, inputs + 1, labels): whether each label holds, and which one is best where one does."""
    known, labels = ~targets.isnan(), targets.shape[1]
    truth = targets.nan_to_num()
    single = truth.sum(dim=1) == 1
    chosen, choices = inputs[single], truth[single].argmax(dim=1)

    def holds(weights: Tensor) -> Tensor:
        own, shared, priors = weights[:-1, :-1], weights[:-1, -1:], weights[-1]
        logits = offsets[0] + inputs @ (own + shared) + priors[:-1] + priors[-1]
        misfit = binary_cross_entropy_with_logits(logits, truth, known.float(), reduction="sum")
        penalties = zip(
            (OWN_PENALTY, SHARED_PENALTY, PRIOR_PENALTY), (own, shared, priors), strict=True
        )
        return (
            misfit + caution * sum(penalty * part.square().sum() for penalty, part in penalties) / 2
        )

    def is_best(weights: Tensor) -> Tensor:
        fit = offsets[1][single] + chosen @ weights[:-1] + weights[-1]
        penalty = (
            CHOICE_PENALTY * weights[:-1].square().sum()
            + PRIOR_PENALTY * weights[-1].square().sum()
        )
        return cross_entropy(fit, choices, reduction="sum") + caution * penalty / 2

    for_logits = _minimise(holds, (inputs.shape[1] + 1, labels + 1))
    for_fit = _minimise(is_best, (inputs.shape[1] + 1, labels))
    return torch.stack([for_logits[:, :-1] + for_logits[:, -1:], for_fit])


def _minimise(loss_of: Callable[[Tensor], Tensor], shape: tuple[int, int]) -> Tensor:
    weights = torch.zeros(shape, requires_grad=True)
    optimiser = torch.optim.LBFGS(
        [weights], max_iter=80, history_size=10, line_search_fn="strong_wolfe"
    )

    def step() -> Tensor:
        optimiser.zero_grad()
        (loss := loss_of(weights)).backward()
        return loss

    optimiser.step(step)
    return weights.detach()


def _thresholds(scores: Floats, targets: Floats) -> list[float]:
    """The best for F1, pulled towards the best over all labels."""
    found = (scores >= THRESHOLDS[:, None, None]) & ~np.isnan(targets)
    right = (found & (targets == 1)).sum(axis=1)
    examples = (targets == 1).sum(axis=0)
    both = found.sum(axis=1) + examples
    common = THRESHOLDS[(right.sum(axis=1) / both.sum(axis=1)).argmax()]
    own = THRESHOLDS[(right / both).argmax(axis=0)]
    return (common + (own - common) * examples / (examples + THRESHOLD_EXAMPLES)).round(2).tolist()
