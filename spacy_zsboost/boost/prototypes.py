"""Fit labels to an unlabelled corpus: class prototypes and priors, from the scorer's own guesses.

Nothing here assumes that the classes are equally common. Every constant was tuned on dev splits,
with classes made rare or absent and with small samples as well as whole ones.
"""

from collections import defaultdict

import numpy as np
import torch

from ..scorers.protocol import Floats, Scored, sigmoid, softmax
from .fitted import Space
from .vote import Candidate, own_spans

VIEW_WEIGHTS = {"kind": 0.0, "layout": 0.0, "head": 0.25, "meanings": 5.0}

# Passages and pairs.
ROUNDS = 6
PULL = 21.0
ITEMS_FOR_HALF_PULL = 7  # for each label
# Above 0.5, this favours a diffuse class over a tight one.
COHESION_COST = 0.7
CROWDING_COST = 0.4
LOGIT_PULL = 0.6

# Mentions. Each pair of weights is for the logit and for the fit.
LEAST_GUESS = 0.12
LIKENESS, RIDGE, STRENGTH = np.array([[4.0, 6.0], [3.25, 4.0], [-0.75, -0.6]], np.float32)
LOGIT_COST = 1.25
RIDGE_PENALTY, RIDGE_RANK = 6.0, 400


def fit_items(scored: Scored, space: Space, chance: Floats, on_logits: bool) -> Floats:
    """Weights of (2, features, labels). `chance` is (items, labels): that the label can apply."""
    features, fit = space(scored), scored.fit.mean(axis=2)
    labels = fit.shape[1]
    scales = space.by_feature(VIEW_WEIGHTS)
    scales /= sum(VIEW_WEIGHTS.get(name, 1.0) for name in space.views) or 1
    pull = PULL * chance.max(axis=1).sum() * (labels / 10) ** -0.15
    pull /= chance.max(axis=1).sum() + ITEMS_FOR_HALF_PULL * labels
    fit = np.where(chance > 0, fit, -1e4)
    mass = (softmax(fit) * chance).sum(axis=0)
    crowding = CROWDING_COST * np.log((mass + 3) / (mass.mean() + 3)).clip(min=0)
    lengths = (features**2 @ scales)[:, None]
    change = np.zeros_like(fit)
    for _ in range(ROUNDS):
        shares = (softmax(fit + change) * chance) ** 2
        shares /= shares.sum(axis=0) + 1
        weights = pull * scales[:, None] * (features.T @ shares)
        # An item is compared with prototypes that leave it out, or it would confirm itself.
        likeness = features @ weights - pull * lengths * shares
        weights[-1] = -COHESION_COST * (shares * likeness).sum(axis=0).clip(min=0) - crowding
        change = likeness + weights[-1]
    for_logits = weights * (LOGIT_PULL if on_logits else 0)
    for_logits[-1] += crowding * (LOGIT_PULL if on_logits else 0)
    weights[-1] -= (shares * change).sum() / max(shares.sum(), 1)
    return np.stack([for_logits, weights])


def fit_mentions(scored: Scored, space: Space) -> Floats:
    """As `fit_items`, but most candidates have no label, and the others compete for their words."""
    features, logits, fit = space(scored), scored.logits[..., 0], scored.fit[..., 0]
    guessed = guesses(scored)
    # A label that matched little is left as it was: its few matches may all be wrong.
    support = (guessed * sigmoid(logits + 0.5) ** 2).sum(axis=0)
    trust = support**2 / (support**2 + 4)

    shares = (softmax(1.5 * fit) * sigmoid(logits + 1)) ** 0.7 * guessed.max(axis=1, keepdims=True)
    means = features.T @ shares / (shares.sum(axis=0) + 3) * space.by_feature(VIEW_WEIGHTS)[:, None]
    cohesion = (means**2).sum(axis=0)
    likeness = means / np.sqrt(cohesion + 0.01)
    likeness[-1] = -0.2 * np.sqrt(cohesion)

    targets = guessed * sigmoid(logits + 0.5)
    ridge = _ridge(features, targets)
    ridge /= (targets * (features @ ridge)).sum(axis=0) / (targets.sum(axis=0) + 1) + 0.3

    # A label whose best matches score low is worded less like what the span head says.
    best = np.sort(logits, axis=0)[-max(3, int(guessed.sum()) // 70) :].mean(axis=0)
    strength = (best - best @ trust / max(trust.sum(), 1e-6)).clip(min=-2)

    weights = LIKENESS[:, None, None] * likeness + RIDGE[:, None, None] * ridge
    weights[:, -1] += STRENGTH[:, None] * strength
    weights[0, -1] -= LOGIT_COST if space.views else 0
    weights[1, -1] -= 0.5 * (targets * (features @ weights[1])).sum() / max(targets.sum(), 1)
    return (weights * trust).astype(np.float32)


def principal_axes(features: Floats, rank: int) -> Floats:
    """(features, at most `rank`), for all but the constant feature."""
    matrix = torch.from_numpy(features[:, :-1])
    if not min(matrix.shape):
        return np.zeros((matrix.shape[1], 0), np.float32)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        return torch.svd_lowrank(matrix, min(rank, *matrix.shape), niter=1)[2].numpy()


def _ridge(features: Floats, targets: Floats) -> Floats:
    axes = principal_axes(features, RIDGE_RANK)
    reduced = features[:, :-1] @ axes
    gram = reduced.T @ reduced + RIDGE_PENALTY * np.eye(axes.shape[1], dtype=np.float32)
    return np.vstack([axes @ np.linalg.solve(gram, reduced.T @ targets), targets.mean(axis=0)])


def guesses(scored: Scored) -> Floats:
    """(items, labels): 1 where the first voter, with a low threshold, would mark the span."""
    scores = sigmoid(scored.logits[..., 0])
    best = np.where(scores >= LEAST_GUESS, scored.fit[..., 0], -np.inf).argmax(axis=1)
    by_doc = defaultdict(list)
    rows = {}
    for row in np.flatnonzero(scores.max(axis=1) >= LEAST_GUESS).tolist():
        index, bounds = scored.doc_indices[row], scored.bounds[row]
        by_doc[index].append(Candidate(bounds, {0: ("", scores[row, best[row]])}, {}))
        rows[index, bounds] = row
    marked = [rows[i, span.bounds] for i, spans in by_doc.items() for span in own_spans(spans, 0)]
    guessed = np.zeros_like(scores)
    guessed[marked, best[marked]] = 1
    return guessed
