"""UDEBO's four ways to vary a description (section 3.1), as registered functions."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from spacy.util import registry

from ..scorers.protocol import Concept
from ..scorers.statements import fill, with_article

# From a label and a seed to new descriptions.
Variation = Callable[[Concept, int], list[str]]
Decoding = Literal["sample", "paper"] | dict[str, Any]

LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M"
REWRITER = "google/flan-t5-small"
COMPLETION_PROMPT = "define {name}: {description}"
COMPLETION_WORDS = 10
DEFAULT_VARIATIONS = ("zsboost.Extension.v1", "zsboost.Summary.v1", "zsboost.Paraphrase.v1")

SAMPLING = {"do_sample": True, "temperature": 0.8, "top_p": 0.9, "max_new_tokens": 24}
# Appendix B. Its lengths are each strategy's own.
BEAMS = {"do_sample": False, "num_beams": 8, "no_repeat_ngram_size": 2}


@dataclass(frozen=True)
class _Writer:
    model: str
    count: int
    decoding: Decoding
    paper_lengths: tuple[int, int]

    def __call__(self, prompt: str, seed: int, opening: str = "") -> list[str]:
        """What the model writes, each as the continuation of `opening`."""
        from ..models.generator import Generator
        from ..models.shared import shared

        settings: Mapping[str, Any] = SAMPLING
        if self.decoding == "paper":
            shortest, longest = self.paper_lengths
            beams = max(self.count, BEAMS["num_beams"])
            settings = BEAMS | {"min_length": shortest, "max_length": longest, "num_beams": beams}
        elif isinstance(self.decoding, dict):
            settings = self.decoding
        settings = {"num_return_sequences": self.count, **settings}
        written = shared(Generator, self.model)([prompt], settings, seed)
        if self.decoding != "paper":
            written = list(map(_first_sentence, written))
        return [_tidy(f"{opening} {new}") for new in written if _tidy(new)]


@registry.misc("zsboost.Extension.v1")
def make_extension(
    model: str = LANGUAGE_MODEL, count: int = 4, decoding: Decoding = "sample"
) -> Variation:
    """A pre-trained language model carries on from the description, or else from the name."""
    write = _Writer(model, count, decoding, (80, 120))

    def extend(concept: Concept, seed: int) -> list[str]:
        opening = _description(concept)
        subject = {
            "entities": f"{with_article(concept.name).capitalize()} is",
            "relations": f'The relation "{concept.name}" means',
            "categories": f'The category "{concept.name}" covers',
        }[concept.task]
        opening += "," * bool(opening)
        return write(f"{subject} {opening}".strip(), seed, opening)

    return extend


@registry.misc("zsboost.Completion.v1")
def make_completion(model: str, count: int = 4, decoding: Decoding = "sample") -> Variation:
    """A model that was fine-tuned to write a definition, from a name and the first words of one."""
    write = _Writer(model, count, decoding, (80, 120))

    def complete(concept: Concept, seed: int) -> list[str]:
        opening = " ".join(_description(concept).split()[:COMPLETION_WORDS])
        prompt = fill(COMPLETION_PROMPT, name=concept.name, description=opening)
        return write(prompt.strip(), seed, opening)

    return complete


@registry.misc("zsboost.Summary.v1")
def make_summary(
    model: str = REWRITER,
    count: int = 4,
    decoding: Decoding = "sample",
    prompt: str = "summarize: {name}: {description}",
) -> Variation:
    return _rewriting(_Writer(model, count, decoding, (80, 512)), prompt)


@registry.misc("zsboost.Paraphrase.v1")
def make_paraphrase(
    model: str = REWRITER,
    count: int = 4,
    decoding: Decoding = "sample",
    prompt: str = "Say this in other words: {description}",
) -> Variation:
    return _rewriting(_Writer(model, count, decoding, (10, 60)), prompt)


def _rewriting(write: _Writer, prompt: str) -> Variation:
    def rewrite(concept: Concept, seed: int) -> list[str]:
        if not concept.descriptions:
            return []
        return write(fill(prompt, name=concept.name, description=_description(concept)), seed)

    return rewrite


def _description(concept: Concept) -> str:
    return " ".join(concept.descriptions[0].split()).rstrip(".") if concept.descriptions else ""


def _tidy(text: str) -> str:
    return " ".join(text.split()).strip(" ,;:")


def _first_sentence(text: str) -> str:
    """Sampled text wanders once its first sentence ends."""
    return _tidy(re.split(r"(?<=\w\w)[.!?](?:\s|$)|\n", text.strip())[0])
