"""The is-a head's examples: annotated mentions, WordNet's terms, and its words in running text."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from spacy.tokens import Span
from torch import Tensor

from spacy_zsboost.models.span_head import span_features
from spacy_zsboost.models.windows import Place

from .classes import Classes
from .features import Sentence, read_sentences
from .senses import Senses, Shares
from .wordnet import ADJECTIVE, NOUN

# How often one string may be an example.
MOST_MENTIONS, MOST_WORDS = 8, 4


class Example(NamedTuple):
    text: str
    senses: Shares  # empty for a mention, whose type comes from the span head and its class
    class_row: int = 0


def read_examples(
    cache_folder: Path, classes: Classes, senses: Senses
) -> tuple[list[Example], Tensor]:
    """The examples, and the features of their spans."""
    examples: list[Example] = []
    features = []
    seen: Counter[tuple[str, int]] = Counter()

    def add(sentence: Sentence, found: dict[Place, Example]) -> None:
        kept = []
        for place, example in found.items():
            seen[key := (example.text, example.class_row)] += 1
            if seen[key] <= (MOST_WORDS if example.senses else MOST_MENTIONS):
                kept.append(place)
        examples.extend(found[place] for place in kept)
        features.append(span_features(sentence.vectors.float(), kept).half())

    for sentence in read_sentences(cache_folder):
        known = dict.fromkeys(sentence.mask_states, 0) | classes.of(sentence)
        mentions = {(a, b): Example(sentence.doc[a:b].text, {}, c) for (a, b), c in known.items()}
        add(sentence, dict(_in_wordnet(sentence, senses)) | mentions)
    for sentence in read_sentences(cache_folder / "terms"):
        terms = {(span["start"], span["end"]): span["label"] for span in sentence.spans}
        doc = sentence.doc
        add(sentence, {(a, b): Example(doc[a:b].text, {t: 1.0}) for (a, b), t in terms.items()})
    return examples, torch.cat(features)


def _in_wordnet(sentence: Sentence, senses: Senses) -> Iterator[tuple[Place, Example]]:
    doc = sentence.doc
    marked = {(span["start"], span["end"]) for span in sentence.spans}
    in_names = {i for a, b in marked if not doc[a:b].text.islower() for i in range(a, b)}
    for start, end in sorted(marked):
        phrase = doc[start:end]
        is_common = 1 < len(phrase) < 5 and phrase.text.islower()
        if shares := is_common and (
            senses.of_noun(phrase[-2:].text) or senses.of_noun(phrase[-1].text)
        ):
            yield (start, end), Example(phrase[-1].text, shares)
    for word in doc:
        is_common = word.is_lower or (word.i == 0 and word.is_title)
        if is_common and word.is_alpha and len(word) > 2 and not word.is_stop:
            for span in () if word.i in in_names else (doc[word.i : word.i + n] for n in (1, 2)):
                if shares := _senses_of(span, (span.start, span.end) in marked, senses):
                    yield (span.start, span.end), Example(span.text.lower(), shares)


def _senses_of(span: Span, is_marked: bool, senses: Senses) -> Shares:
    """Nothing here tags words, so an unmarked one must nearly always be a noun or an adjective."""
    text = span.text.lower()
    is_noun = is_marked or (senses.is_mostly(text, NOUN) and not text.endswith(("ing", "ed")))
    if is_noun and (shares := senses.of_noun(text)):
        return shares
    return senses.of_adjective(text) if senses.is_mostly(text, ADJECTIVE) else {}
