"""Train the span head to say what the teacher says, corrected by the training sets' classes."""

from pathlib import Path

import srsly
import torch
import typer
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import normalize

from spacy_zsboost.models.lexicon import Lexicon
from spacy_zsboost.models.span_head import SHARPNESS, SpanHead, span_features

from .classes import Classes
from .features import read_sentences
from .loop import fit, fold_scaling

RIDGE = 5000.0
LOSS_WORDS = 3000  # and the classes' own; the error of the state keeps the others in line
CLASS_WEIGHT = 1.0
# The projection is trained at this multiple of its size, so that Adam moves it slowly.
PROJECTION_SCALE = 30.0


class Mentions:
    """The mentions that the teacher typed, or whose class is known, or both."""

    def __init__(self, cache_folder: Path, classes: Classes) -> None:
        features, states, class_rows = [], [], []
        for sentence in read_sentences(cache_folder):
            known = classes.of(sentence)
            spans = sorted({*known, *sentence.mask_states})
            features.append(span_features(sentence.vectors.float(), spans))
            states += [sentence.mask_states.get(span) for span in spans]
            class_rows += [known.get(span, 0) for span in spans]
        self.features = torch.cat(features)
        self.classes = torch.tensor(class_rows)
        self.taught = torch.tensor([state is not None for state in states])
        taught_states = torch.stack([state for state in states if state is not None])
        self.states = torch.zeros(len(states), taught_states.shape[2])
        self.states[self.taught] = taught_states.float().mean(dim=1)


def main(cache_folder: Path, wordnet_folder: Path, epochs: int = 5) -> None:
    torch.manual_seed(0)
    words = load_file(cache_folder / "lexicon.safetensors")
    weight, bias = words["teacher_weight"], words["teacher_bias"]
    classes = Classes(wordnet_folder)
    mentions = Mentions(cache_folder, classes)
    usages = _usage_vectors(weight, mentions.states[mentions.taught])
    terms = srsly.read_json(cache_folder / "terms.json")
    lexicon = Lexicon(terms, words["vectors"], usages, words["links"])
    named = {row for word in classes.words() if (row := lexicon.index[word]) < len(bias)}
    in_loss = sorted(named.union(range(LOSS_WORDS)))
    log_fit = (classes.fits(lexicon)[:, in_loss] + 0.01).log()
    loss_words = weight[in_loss], bias[in_loss]

    mean, deviation = mentions.features.mean(dim=0), mentions.features.std(dim=0)
    features = mentions.features.sub_(mean).div_(deviation)
    head, spread = _from_ridge(features[mentions.taught], mentions.states[mentions.taught])

    def loss_of(batch: list[int]) -> Tensor:
        blocks = features[batch].unflatten(1, (-1, weight.shape[1]))
        projection = head.project(torch.nn.functional.dropout1d(blocks, 0.15).flatten(1))
        noise = 0.25 * spread * torch.randn_like(projection)
        states = head.from_projection(projection / PROJECTION_SCALE + noise)
        taught, fits = mentions.taught[batch], log_fit[mentions.classes[batch]]
        wanted = mentions.states[batch][taught]
        ours, teachers = (type_log_probs(s, *loss_words) for s in (states, wanted))
        corrected = (teachers + CLASS_WEIGHT * fits[taught]).softmax(dim=1)
        return (
            -(corrected * ours[taught]).sum()
            - 0.7 * CLASS_WEIGHT * (ours + fits)[~taught].logsumexp(dim=1).sum()
            + 5 * (states[taught] - wanted).square().mean(dim=1).sum()
        ) / len(batch)

    fit(head, range(len(features)), loss_of, epochs=epochs, batch_size=256, rate=2e-3, decay=0.05)
    head.requires_grad_(False)
    for parameter in head.project.parameters():
        parameter.div_(PROJECTION_SCALE)
    prior = type_log_probs(head(features[mentions.taught]), weight, bias).exp().mean(dim=0)
    fold_scaling(head.project, mean, deviation)
    save_file(head.state_dict(), cache_folder / "span_head.safetensors")
    save_file({"usages": usages, "log_prior": prior.log()}, cache_folder / "usage.safetensors")


def type_log_probs(states: Tensor, word_weights: Tensor, word_bias: Tensor) -> Tensor:
    return (SHARPNESS * torch.addmm(word_bias, states, word_weights.T)).log_softmax(dim=1)


def _usage_vectors(weight: Tensor, states: Tensor, size: int = 128) -> Tensor:
    """Two words get close vectors when their logits rise and fall together over the mentions."""
    variances, axes = torch.linalg.eigh(states.T.cov())
    centred = weight - weight[:LOSS_WORDS].mean(dim=0)
    return normalize(centred @ (axes * variances.clamp(min=0).sqrt())[:, -size:])


def _from_ridge(features: Tensor, states: Tensor) -> tuple[SpanHead, Tensor]:
    """Start as the best low-rank linear map. Also gives the scale of each projected value."""
    head = SpanHead(features.shape[1], states.shape[1])
    features = features - features.mean(dim=0)
    gram = features.T @ features + RIDGE * torch.eye(features.shape[1])
    linear = torch.linalg.solve(gram, features.T @ states)
    variances, axes = torch.linalg.eigh((features @ linear).T.cov())
    rank = head.project.out_features
    spread, axes = variances[-rank:] ** 0.25, axes[:, -rank:]
    with torch.no_grad():
        head.project.weight.copy_((linear @ axes / spread).T * PROJECTION_SCALE)
        head.project.bias.zero_()
        head.to_state.weight.copy_(axes * spread)
        head.to_state.bias.copy_(states.mean(dim=0))
        for parameter in head.refine[-1].parameters():
            parameter.zero_()
    return head, spread


if __name__ == "__main__":
    typer.run(main)
