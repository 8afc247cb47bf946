"""A seeded sample of a corpus that is small enough to stay encoded while it is boosted on."""

import heapq
import random
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

from spacy.tokens import Doc, Span

from ..scorers.statements import ends_sentence

Item = TypeVar("Item")
PIECE_TOKENS = 300


def sample(items: Iterable[Item], size: Callable[[Item], int], most: int, seed: int) -> list[Item]:
    """Random items, in their order, whose sizes add up to `most` or just over. It streams."""
    rng = random.Random(seed)
    kept: list[tuple[float, int, int, Item]] = []
    total = 0
    for index, item in enumerate(items):
        heapq.heappush(kept, (rng.random(), index, own := size(item), item))
        total += own
        while total - kept[0][2] >= most:
            total -= heapq.heappop(kept)[2]
    return [item for *_, item in sorted(kept, key=lambda entry: entry[1])]


def sample_docs(docs: Iterable[Doc], max_words: int, seed: int) -> list[Doc]:
    return sample((piece for doc in docs for piece in _pieces(doc)), len, max_words, seed)


def _pieces(doc: Doc) -> Iterator[Doc]:
    """Copies. A long Doc is cut at sentence ends, so that no one document fills the sample."""
    cuts = [0]
    for token in doc[:-1]:
        length = token.i + 1 - cuts[-1]
        if length >= 2 * PIECE_TOKENS or (length >= PIECE_TOKENS and ends_sentence(token)):
            cuts.append(token.i + 1)
    if len(cuts) == 1:
        yield from [doc.copy()] if doc.text.strip() else []
        return
    # Without these, each piece would convert the whole Doc again.
    head: Any = doc._get_array_attrs()
    arrays: Any = {"array_head": head, "array": doc.to_array(head)}
    for start, end in pairwise([*cuts, len(doc)]):
        piece = doc[start:end].as_doc(**arrays)
        for key, spans in doc.spans.items():
            inside = [span for span in spans if start <= span.start and span.end <= end]
            piece.spans[key] = [
                Span(piece, span.start - start, span.end - start, span.label) for span in inside
            ]
        yield piece
