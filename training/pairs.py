"""Train the pair head on the relations of FewRel's training set and Re-DocRED."""

import random
from itertools import permutations
from pathlib import Path
from typing import Any

import srsly
import torch
import typer
from spacy.tokens import Doc
from spacy.util import minibatch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout, normalize

from spacy_zsboost.models.entity_heads import EntityHeads
from spacy_zsboost.models.pair_head import PairFeatures, PairHead
from spacy_zsboost.models.pairs import features_of_pairs
from spacy_zsboost.models.weights import write_weights
from spacy_zsboost.models.windows import cut_windows
from spacy_zsboost.scorers.registry import EMBEDDER, ENCODER

from .features import CPU, read_sentences
from .loop import fit, fold_scaling
from .sample import read_source

FOLDERS = {"fewrel_train": "relations/fewrel_train", "redocred": "joint/redocred"}
UNRELATED_PER_SENTENCE = 4
MOST_PER_RELATION = 250

Pair = tuple[int, ...]


def main(data: Path, cache_folder: Path, output: Path, epochs: int = 5) -> None:
    torch.manual_seed(0)
    heads = EntityHeads(ENCODER, CPU, EMBEDDER, "fp32")
    labels = {
        key: label
        for folder in FOLDERS.values()
        for key, label in srsly.read_json(data / folder / "labels.json").items()
        if label.get("kind") != "entity"
    }
    features, found, in_fewrel = _examples(data, cache_folder, heads)
    keys = sorted({key for key in found if key})
    names = heads.embedder([labels[key]["name"] for key in keys])
    described = heads.embedder([labels[key]["description"] or labels[key]["name"] for key in keys])
    wordings = torch.stack([names, described, normalize(names + described)])
    classes = torch.tensor([keys.index(key) if key else -1 for key in found])
    counts = torch.bincount(classes + 1)[1:].float()
    weights = (MOST_PER_RELATION / counts).clamp(max=1)

    mean, deviation = features.child.mean(dim=0), features.child.std(dim=0)
    top = slice(-features.between.shape[1], None)
    between_mean = features.between.mean(dim=0)
    features.head.sub_(mean).div_(deviation)
    features.child.sub_(mean).div_(deviation)
    features.between.sub_(mean[top]).div_(deviation[top])
    head = PairHead(len(mean), names.shape[1])
    head.view_means.copy_(features.views.mean(dim=0))
    log_counts = (counts * weights).log()

    def loss_of(batch: list[int]) -> Tensor:
        chosen = PairFeatures(*(values[batch] for values in features))
        noisy = {key: dropout(getattr(chosen, key), 0.2) for key in ("head", "child", "between")}
        related, learnt, _ = head(chosen._replace(**noisy))
        linked, complete = classes[batch] >= 0, ~in_fewrel[batch]
        logits = learnt[linked] @ wordings[batch[0] % len(wordings)].T * 4 + log_counts
        # FewRel has related pairs only, so it says less about relatedness.
        return cross_entropy(logits, classes[batch][linked], weights) + 2 * (
            binary_cross_entropy_with_logits(related, linked.float(), 0.3 + 0.7 * complete)
        )

    fit(head, range(len(found)), loss_of, epochs=epochs, batch_size=128, rate=1e-3, decay=0.2)
    linked = classes >= 0
    cosines = (features.views[linked] - head.view_means) @ wordings[-1].T
    head.view_weights.data = _view_weights(cosines, classes[linked], weights, log_counts)
    print("view weights", head.view_weights.data.round(decimals=1).tolist())
    fold_scaling(head.argument, mean, deviation)
    fold_scaling(head.between, mean[top], deviation[top])
    tensors = {f"pair.{key}": value for key, value in head.state_dict().items()}
    write_weights(
        output, {**tensors, "scale.between_mean": between_mean, "scale.deviation": deviation}, {}
    )


def _view_weights(cosines: Tensor, classes: Tensor, weights: Tensor, log_counts: Tensor) -> Tensor:
    """Fitted apart from the learnt vector, which would hide their worth for new relations."""
    view_weights = torch.ones(cosines.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS([view_weights], max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = cross_entropy(view_weights @ cosines + log_counts, classes, weights)
        value.backward()
        return value

    optimiser.step(loss)
    return view_weights.detach()


def _examples(
    data: Path, cache_folder: Path, heads: EntityHeads
) -> tuple[PairFeatures, list[str | None], Tensor]:
    rng = random.Random(0)
    rows = {
        name: {row["text"]: row for row in read_source(data / folder)}
        for name, folder in FOLDERS.items()
    }
    # This also leaves out the sentences with made-up amounts.
    sentences = [s for s in read_sentences(cache_folder) if s.doc.text in rows.get(s.source, ())]
    sentences.sort(key=lambda sentence: len(sentence.doc))
    features, in_fewrel = [], []
    found: list[str | None] = []
    for batch in minibatch(sentences, 24):
        windows = [cut_windows(sentence.doc, heads.encoder.tokenizer)[0] for sentence in batch]
        for sentence, meanings in zip(batch, heads.embedder.read_words(windows), strict=True):
            pairs = _pairs(sentence.doc, rows[sentence.source][sentence.doc.text], rng)
            if pairs:
                vectors = sentence.vectors.float()
                features.append(features_of_pairs(vectors, meanings, list(pairs), heads)[0])
                found += pairs.values()
                in_fewrel += [sentence.source == "fewrel_train"] * len(pairs)
    joined = PairFeatures(*map(torch.cat, zip(*features, strict=True)))
    return joined, found, torch.tensor(in_fewrel)


def _pairs(doc: Doc, row: dict[str, Any], rng: random.Random) -> dict[Pair, str | None]:
    """Each relation, and some of the unrelated pairs with None."""

    def bounds(*spans: dict[str, int]) -> Pair:
        found = [doc.char_span(s["start"], s["end"], alignment_mode="expand") for s in spans]
        return tuple(index for span in found if span for index in (span.start, span.end))

    links = row.get("relations", [row])
    pairs: dict[Pair, str | None] = {
        bounds(link["head"], link["child"]): link["label"] for link in rng.sample(links, len(links))
    }
    others = [
        pair
        for head, child in permutations(row["spans"], 2)
        if (pair := bounds(head, child)) not in pairs and pair[2:] + pair[:2] not in pairs
    ]
    return pairs | dict.fromkeys(rng.sample(others, min(UNRELATED_PER_SENTENCE, len(others))))


if __name__ == "__main__":
    typer.run(main)
