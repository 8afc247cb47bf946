"""Put the entity heads and the lexicon into one file for the package."""

from pathlib import Path

import srsly
import torch
import typer
from safetensors.torch import load_file

from spacy_zsboost.models.embedder import Embedder
from spacy_zsboost.models.encoder import Encoder
from spacy_zsboost.models.weights import write_weights
from spacy_zsboost.scorers.registry import EMBEDDER, ENCODER

from .features import CPU


def main(cache_folder: Path, output: Path) -> None:
    words = load_file(cache_folder / "lexicon.safetensors")
    parts = {
        "mention": load_file(cache_folder / "mention_head.safetensors"),
        "span": load_file(cache_folder / "span_head.safetensors"),
        "lexicon": {
            "meanings": words["vectors"],
            "links": words["links"].to(torch.int16),
            "pieces": words["pieces"],
            "bias": words["teacher_bias"],
            **load_file(cache_folder / "usage.safetensors"),
        },
    }
    facts = {
        "version": 1,
        "terms": srsly.read_json(cache_folder / "terms.json"),
        "encoder": {"name": ENCODER, "fingerprint": Encoder(ENCODER, CPU).fingerprint},
        "embedder": {"name": EMBEDDER, "fingerprint": Embedder(EMBEDDER, CPU).fingerprint},
    }
    tensors = {f"{part}.{key}": value for part in parts for key, value in parts[part].items()}
    write_weights(output, tensors, facts)


if __name__ == "__main__":
    typer.run(main)
