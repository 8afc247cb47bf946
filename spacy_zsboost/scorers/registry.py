"""The scorers' names in spaCy's registry. Their modules import torch, so they are read late."""

from typing import Literal

from spacy.util import registry

from .prompts import TEMPLATES
from .protocol import Scorer

HEADS_SCORER = "zsboost.HeadsScorer.v1"
NLI_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
ENCODER = "FacebookAI/roberta-base"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


@registry.misc(HEADS_SCORER)
def make_heads_scorer(
    encoder: str = ENCODER,
    embedder: str = EMBEDDER,
    precision: Literal["auto", "fp32", "bf16"] = "auto",
    upstream: str | None = None,
) -> Scorer:
    from .heads import HeadsScorer

    return HeadsScorer(encoder, embedder, precision, upstream)


@registry.misc("zsboost.ClozeScorer.v1")
def make_cloze_scorer(
    model: str = ENCODER, embedder: str = EMBEDDER, templates: list[str] | None = None
) -> Scorer:
    from .cloze import ClozeScorer

    return ClozeScorer(model, embedder, TEMPLATES if templates is None else templates)


@registry.misc("zsboost.EntailmentScorer.v1")
def make_entailment_scorer(model: str = NLI_MODEL, embedder: str = EMBEDDER) -> Scorer:
    from .entailment import EntailmentScorer

    return EntailmentScorer(embedder, model)


@registry.misc("zsboost.CausalScorer.v1")
def make_causal_scorer(
    model: str = "openai-community/gpt2",
    prompt: str = "{text}\nThis text is about",
    embedder: str = EMBEDDER,
) -> Scorer:
    from .causal import CausalScorer

    return CausalScorer(embedder, model, prompt)


@registry.misc("zsboost.GlinerScorer.v1")
def make_gliner_scorer(
    model: str = "urchade/gliner_medium-v2.1", passes: int = 3, embedder: str = EMBEDDER
) -> Scorer:
    from .gliner import GlinerScorer

    return GlinerScorer(embedder, model, passes)
