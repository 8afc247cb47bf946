"""Both models' vectors for every word of a Doc, for the heads that look beyond one window."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import torch
from spacy.tokens import Doc, Token
from torch import Tensor

from .embedder import Embedder
from .encoder import Encoder
from .runtime import batches_by_length
from .windows import cut_windows


@dataclass(frozen=True)
class Encoding:
    words: list[Token]
    vectors: Tensor  # the encoder's
    meanings: Tensor  # the embedder's
    passages: list[tuple[int, int]]  # the cores of the windows, among `words`


def encode(
    docs: Sequence[Doc], encoder: Encoder, embedder: Embedder, wanted: Container[int] | None = None
) -> list[Encoding | None]:
    """None for a Doc without words, or whose index is not wanted."""
    by_doc = [
        cut_windows(doc, encoder.tokenizer) if wanted is None or index in wanted else []
        for index, doc in enumerate(docs)
    ]
    windows = [window for own in by_doc for window in own]
    cores = {}
    for batch in batches_by_length([len(window) + 2 for window in windows]):
        chosen = [windows[row] for row in batch]
        outputs = zip(chosen, encoder.recent(chosen), embedder.recent(chosen), strict=True)
        for window, *both in outputs:
            cores[id(window)] = [values[window.core.start : window.core.stop] for values in both]
    encodings: list[Encoding | None] = []
    for own in by_doc:
        words: list[Token] = []
        passages = []
        for window in own:
            passages.append((len(words), len(words) + len(window.core)))
            words += window.words[window.core.start : window.core.stop]
        columns = [torch.cat(c) for c in zip(*(cores.pop(id(w)) for w in own), strict=True)]
        encodings.append(Encoding(words, columns[0], columns[1], passages) if own else None)
    return encodings
