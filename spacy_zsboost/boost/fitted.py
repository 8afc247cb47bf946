"""What `boost` and `learn` store: for each label, a linear correction of its scores."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save
from spacy.tokens import Doc

from ..errors import ZsboostError
from ..schema import Label
from ..scorers.protocol import Floats, Given, Judge, Scored

STATE_VERSION = 1
# Keeps a feature that hardly varies in a small corpus from being blown up.
VARIANCE_FLOOR = 0.05


@dataclass(frozen=True)
class Space:
    """Standardises each of a scorer's views over a corpus, and gives it unit length."""

    views: Mapping[str, Floats]  # (2, width): the mean and the deviation

    @classmethod
    def of(cls, scored: Scored) -> Self:
        views = {}
        for name, values in sorted(scored.views.items()):
            variance = values.var(axis=0)
            deviation = np.sqrt(variance + VARIANCE_FLOOR * variance.mean() + 1e-8)
            views[name] = np.stack([values.mean(axis=0), deviation])
        return cls(views)

    def __call__(self, scored: Scored) -> Floats:
        """(items, features). The last feature is 1, so its weight is the label's prior."""
        blocks = []
        for name, (mean, deviation) in self.views.items():
            block = (scored.views[name] - mean) / deviation
            blocks.append(block / np.linalg.norm(block, axis=1, keepdims=True).clip(min=1e-6))
        return np.hstack([*blocks, np.ones((len(scored.bounds), 1), np.float32)])

    def by_feature(self, weights: Mapping[str, float]) -> Floats:
        """Each view's weight, or 1, for each of its features; 0 for the constant."""
        blocks = [np.full(view.shape[1], weights.get(n, 1.0)) for n, view in self.views.items()]
        return np.concatenate([*blocks, [0]]).astype(np.float32)


@dataclass(frozen=True)
class Correction:
    wording: str  # a hash of what the label said when it was fitted
    weights: Floats  # (2, features): for the logit, and for the fit


@dataclass(frozen=True)
class Fit:
    """One section's state. A correction of the fit is near 0 for a label's own items, so a label
    that has none can still compete."""

    scorer: str = ""
    space: Space = Space({})
    corrections: Mapping[str, Correction] = field(default_factory=dict)

    def current(self, labels: Mapping[str, Label], scorer: str) -> Self:
        """Without the labels that were edited or removed since, or all for another scorer."""
        kept = {
            key: correction
            for key, correction in self.corrections.items()
            if scorer == self.scorer and key in labels
            if correction.wording == wording_hash(key, labels[key])
        }
        return replace(self, corrections=kept)

    def apply(self, judge: Judge, keys: Sequence[str]) -> Judge:
        if not self.corrections:
            return judge
        none = np.zeros_like(next(iter(self.corrections.values())).weights)
        own = [self.corrections[k].weights if k in self.corrections else none for k in keys]
        weights = np.stack(own, axis=2)

        def fitted(docs: Sequence[Doc], given: Given | None) -> Iterator[Scored]:
            for scored in judge(docs, given):
                yield corrected(scored, self.space(scored), weights)

        return fitted


def corrected(scored: Scored, features: Floats, weights: Floats) -> Scored:
    """`weights` is (2, features, labels)."""
    # Not matmul: NumPy's threads would spin beside torch's, and slow the encoder.
    logits, fit = np.einsum("if,klf->kil", features, weights.transpose(0, 2, 1).copy())[..., None]
    return replace(scored, logits=scored.logits + logits, fit=scored.fit + fit)


def wording_hash(key: str, label: Label) -> str:
    said = label.model_dump(exclude={"name", "threshold", "head", "child"}, exclude_defaults=True)
    return sha256(json.dumps([label.wording(key), said], sort_keys=True).encode()).hexdigest()[:16]


def state_to_bytes(fits: Mapping[str, Fit]) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    sections = {}
    for section, fit in fits.items():
        arrays |= {f"{section}.view.{name}": view for name, view in fit.space.views.items()}
        for row, correction in enumerate(fit.corrections.values()):
            arrays[f"{section}.label.{row}"] = np.ascontiguousarray(correction.weights)
        wordings = {key: correction.wording for key, correction in fit.corrections.items()}
        sections[section] = {"scorer": fit.scorer, "views": [*fit.space.views], "labels": wordings}
    index = json.dumps({"version": STATE_VERSION, "sections": sections}).encode()
    return save({**arrays, "index": np.frombuffer(index, np.uint8)})


def state_from_bytes(data: bytes, origin: str) -> dict[str, Fit]:
    try:
        arrays = load(data)
        index = json.loads(arrays["index"].tobytes())
        if index["version"] != STATE_VERSION:
            raise ZsboostError(
                f"{origin}: this release reads state of version {STATE_VERSION}; upgrade it"
            )
        return {
            section: Fit(
                entry["scorer"],
                Space({name: arrays[f"{section}.view.{name}"] for name in entry["views"]}),
                {
                    key: Correction(wording, arrays[f"{section}.label.{row}"])
                    for row, (key, wording) in enumerate(entry["labels"].items())
                },
            )
            for section, entry in index["sections"].items()
        }
    except (SafetensorError, KeyError, json.JSONDecodeError):
        raise ZsboostError(f"{origin}: not a whole state file; run `zsboost boost` again") from None
