"""Fine-tune a small T5 to complete definitions, for the variation `zsboost.Completion.v1`."""

import random
from pathlib import Path

import torch
import typer
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM

from spacy_zsboost.boost.variations import COMPLETION_PROMPT, COMPLETION_WORDS, REWRITER
from spacy_zsboost.models.hub import load_model, load_tokenizer
from spacy_zsboost.scorers.statements import fill

from .loop import fit
from .wordnet import glosses

LEAST_WORDS, MOST_WORDS = 6, 24


def main(wordnet_folder: Path, output: Path, examples: int = 20_000, model: str = REWRITER) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    named = glosses(wordnet_folder).values()
    usable = [
        (n, g) for n, g in named if n.islower() and LEAST_WORDS <= len(g.split()) <= MOST_WORDS
    ]
    pairs = []
    for name, gloss in rng.sample(usable, min(examples, len(usable))):
        words = gloss.split()
        # Many labels have a name only.
        shown = rng.choice([0, rng.randint(1, min(COMPLETION_WORDS, len(words) - 2))])
        prompt = fill(COMPLETION_PROMPT, name=name, description=" ".join(words[:shown]))
        pairs.append((prompt.strip(), " ".join(words[shown:])))
    tokenizer, t5 = load_tokenizer(model), load_model(AutoModelForSeq2SeqLM, model)

    def loss_of(batch: list[tuple[str, str]]) -> Tensor:
        prompts, endings = map(list, zip(*batch, strict=True))
        inputs = tokenizer(prompts, text_target=endings, padding=True, return_tensors="pt")
        inputs["labels"][inputs["labels"] == tokenizer.pad_token_id] = -100
        return t5(**inputs).loss

    fit(t5.requires_grad_(True), pairs, loss_of, epochs=1, batch_size=16, rate=5e-4, decay=0.0)
    t5.save_pretrained(output)
    tokenizer.save_pretrained(output)


if __name__ == "__main__":
    typer.run(main)
