"""The part of scoring entities that does not depend on the labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc
from torch import Tensor

from ..models.entity_heads import EntityHeads
from ..models.runtime import batches_by_length
from ..models.windows import Place, Window, cut_windows, place_spans
from .protocol import Bounds, Given


@dataclass(frozen=True)
class Mentions:
    """Spans from several Docs, with all that can be known of them without labels."""

    doc_indices: list[int]
    bounds: list[Bounds]
    texts: list[str]
    kinds: Tensor
    types: Tensor
    features: Tensor
    given: bool


def window_batches(
    docs: Sequence[Doc], given: Given | None, tokenizer: Any
) -> Iterator[tuple[Sequence[int], Sequence[Window], Sequence[dict[Bounds, Place]]]]:
    """Windows of like length, with their Docs' indices and the places of their given spans."""
    jobs: list[tuple[int, Window, dict[Bounds, Place]]] = []
    for index, doc in enumerate(docs):
        windows = cut_windows(doc, tokenizer)
        placed = place_spans(windows, given[index] if given else [])
        jobs += [(index, w, p) for w, p in zip(windows, placed, strict=True) if p or not given]
    for batch in batches_by_length([len(window) + 2 for _, window, _ in jobs]):
        indices, own_windows, spans = zip(*(jobs[row] for row in batch), strict=True)
        yield indices, own_windows, spans


def read_mentions(
    heads: EntityHeads, docs: Sequence[Doc], given: Given | None
) -> Iterator[Mentions]:
    heads.begin_batch(docs)
    for indices, windows_read, spans in window_batches(docs, given, heads.encoder.tokenizer):
        reading = heads.read(windows_read, [list(s.values()) for s in spans] if given else None)
        found = [
            (index, bounds)
            for index, window, own, places in zip(
                indices, windows_read, spans, reading.places, strict=True
            )
            for bounds in own or [window.token_bounds(*place) for place in places]
        ]
        if found:
            yield Mentions(
                [index for index, _ in found],
                [bounds for _, bounds in found],
                [docs[index][start:end].text for index, (start, end) in found],
                reading.kinds,
                reading.types,
                reading.features,
                bool(given),
            )
