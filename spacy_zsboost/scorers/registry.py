"""The scorers' names in spaCy's registry. Their modules import torch, so they are read late."""

from typing import Literal

from spacy.util import registry

from .prompts import TEMPLATES
from .protocol import EntityScorer

HEADS_SCORER = "zsboost.HeadsScorer.v1"
ENCODER = "FacebookAI/roberta-base"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


@registry.misc(HEADS_SCORER)
def make_heads_scorer(
    encoder: str = ENCODER,
    embedder: str = EMBEDDER,
    precision: Literal["auto", "fp32", "bf16"] = "auto",
) -> EntityScorer:
    from .heads import HeadsScorer

    return HeadsScorer(encoder, embedder, precision)


@registry.misc("zsboost.ClozeScorer.v1")
def make_cloze_scorer(
    model: str = ENCODER, embedder: str = EMBEDDER, templates: list[str] | None = None
) -> EntityScorer:
    from .cloze import ClozeScorer

    return ClozeScorer(model, embedder, TEMPLATES if templates is None else templates)
