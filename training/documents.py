"""Train the document head: from a text's mean vector to the teacher's word for "It was ..."."""

from pathlib import Path

import torch
import typer
from safetensors.torch import load_file
from transformers import AutoModelForMaskedLM

from spacy_zsboost.models.embedder import Embedder
from spacy_zsboost.models.hub import load_model, load_tokenizer
from spacy_zsboost.models.weights import read_terms, write_weights
from spacy_zsboost.scorers.registry import EMBEDDER, ENCODER

from .features import CPU, read_sentences
from .lexicon import whole_words

OPINION = 2  # among the document templates
RIDGE = 2500.0
RANK = 192
EXTRA_WORDS = 800


def main(cache_folder: Path, output: Path) -> None:
    sentences = list(read_sentences(cache_folder / "documents"))
    states = torch.stack([sentence.mask_states[0, 0] for sentence in sentences]).float()
    opinions = states[:, OPINION] - states[:, OPINION].mean(dim=0)
    means = torch.stack([sentence.vectors.float().mean(dim=0) for sentence in sentences])
    mean, deviation = means.mean(dim=0), means.std(dim=0)
    inputs = (means - mean) / deviation
    linear = torch.linalg.solve(
        inputs.T @ inputs + RIDGE * torch.eye(len(mean)), inputs.T @ opinions
    )
    variances, axes = torch.linalg.eigh(opinions.T.cov())
    spread, axes = variances[-RANK:].sqrt(), axes[:, -RANK:]
    weight = (linear @ axes / spread).T / deviation

    # The lexicon has nouns only. The teacher's favourite other words are mostly adjectives.
    decoder = load_model(AutoModelForMaskedLM, ENCODER).lm_head.decoder
    noun_pieces = load_file(cache_folder / "lexicon.safetensors")["pieces"]
    nouns = set(read_terms()[: len(noun_pieces)])
    others = {
        w: piece for w, piece in whole_words(load_tokenizer(ENCODER)).items() if w not in nouns
    }
    other_pieces = torch.tensor(list(others.values()))
    liked = decoder(states[:, OPINION])[:, other_pieces].softmax(dim=1).mean(dim=0)
    kept = liked.topk(EXTRA_WORDS).indices
    words = [list(others)[row] for row in kept]
    pieces = torch.cat([noun_pieces, other_pieces[kept]])
    embedder = Embedder(EMBEDDER, CPU)
    log_priors = decoder(states.mean(dim=0))[:, pieces].log_softmax(dim=1)
    tensors = {
        "weight": weight,
        "bias": -weight @ mean,
        "word_basis": (axes * spread).T,
        "pieces": pieces,
        "extra_meanings": embedder(words),
        "usual_meaning": embedder([sentence.doc.text for sentence in sentences[:400]]).mean(dim=0),
        "log_prior": log_priors.logsumexp(dim=0) - torch.tensor(len(log_priors)).log(),
        "opinion_share": log_priors.softmax(dim=0)[OPINION],
    }
    write_weights(output, {f"document.{k}": v for k, v in tensors.items()}, {"words": words})


if __name__ == "__main__":
    typer.run(main)
