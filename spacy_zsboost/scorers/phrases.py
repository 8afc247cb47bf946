"""Candidate mentions by rule, from capitals and stop words. They need no trained model."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from spacy.tokens import Token

MAX_WORDS = 6


def rule_phrases(words: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """Runs of capitalised words, and runs of other content words, as (start, end) in `words`."""
    start = 0
    for kind, run in groupby(words, key=_kind):
        end = start + len(list(run))
        if kind is not None and end - start <= MAX_WORDS:
            yield start, end
        start = end


def _kind(word: Token) -> str | None:
    if word.is_stop or not any(map(str.isalpha, word.text)):
        return None
    return "capitalised" if word.text[0].isupper() else "plain"
