"""Candidate keywords (REDEX, section 2.3): from a language model, reviewed rows and the corpus."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from spacy.lang.en.stop_words import STOP_WORDS

from ..models.generator import Generator
from ..models.shared import shared
from ..scorers.statements import fill

# Appendices A.2 and A.3.
TEMPLATES = ("{name} such as", "{name}:", "examples of {name} are", "{name} also", "{name} and")
IN_CONTEXT_TEMPLATES = TEMPLATES[:3]
SEQUENCES = 20
SAMPLING = {"do_sample": True, "temperature": 0.9, "top_p": 0.8, "max_new_tokens": 16}
SHOWN_CLASSES, SHOWN_KEYWORDS = 4, 4
MAX_PHRASE_WORDS = 3


def sampled_keywords(
    name: str, seen: Mapping[str, Sequence[str]], model: str, count: int, seed: int
) -> list[str]:
    """The commonest phrases in what the model writes. The keywords of `seen` classes, by name, go
    before the question, and show the model what the task is."""
    shown = sorted((other, words) for other, words in seen.items() if words and other != name)
    prompts = []
    for turn, template in enumerate(IN_CONTEXT_TEMPLATES if shown else TEMPLATES):
        lines = [
            f"{fill(template, name=other)} {', '.join(words[:SHOWN_KEYWORDS])}"
            for other, words in (shown[turn:] + shown[:turn])[:SHOWN_CLASSES]
        ]
        prompts.append("\n".join([*lines, fill(template, name=name)]))
    settings = SAMPLING | {"num_return_sequences": math.ceil(SEQUENCES / len(prompts))}
    texts = shared(Generator, model)(prompts, settings, seed)
    counts = Counter(p for text in texts for p in phrases(text.strip().partition("\n")[0]))
    return [phrase for phrase, _ in counts.most_common(count)]


def class_tfidf(counts: Mapping[str, Mapping[str, float]], most: int) -> dict[str, list[str]]:
    """Each class's most telling words, by class-based TF-IDF (Grootendorst 2022)."""
    overall: Counter[str] = Counter()
    for own in counts.values():
        overall.update(own)
    average = overall.total() / max(len(counts), 1)
    return {
        key: sorted(own, key=lambda w: (-own[w] * math.log1p(average / overall[w]), w))[:most]
        for key, own in counts.items()
    }


def content_words(text: str) -> list[str]:
    return [word for word in _tokens(text) if _is_content(word)]


def phrases(text: str) -> Iterator[str]:
    """Short runs of content words, and the words of longer runs."""
    run: list[str] = []
    for word in (*_tokens(text), "."):
        if _is_content(word):
            run.append(word)
        elif run:
            yield from [" ".join(run)] if len(run) <= MAX_PHRASE_WORDS else run
            run = []


def _tokens(text: str) -> list[str]:
    return re.findall(r"[@#]?\w+(?:['’-]\w+)*|\S", text.lower())


def _is_content(word: str) -> bool:
    return len(word) > 2 and word.replace("-", "").isalpha() and word not in STOP_WORDS
