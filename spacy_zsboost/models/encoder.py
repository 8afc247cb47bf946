"""The frozen encoder: one pass over a window gives a vector for each of its words."""

from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import AutoModel

from .hub import fingerprint, load_model, load_tokenizer
from .recent import RecentWindows
from .runtime import Precision, pad, prepare, sum_by_word
from .windows import Window

LAYERS = (3, 6, 9)


class Encoder:
    def __init__(self, name: str, device: torch.device, precision: Precision = "fp32") -> None:
        self.device = device
        self.tokenizer = load_tokenizer(name)
        self.model = load_model(AutoModel, name, num_hidden_layers=max(LAYERS))
        self.model.pooler = None
        self.fingerprint = fingerprint(self.model)
        prepare(self.model, device, precision)
        self.recent = RecentWindows(self)

    @torch.no_grad()
    def __call__(self, windows: Sequence[Window]) -> list[Tensor]:
        """For each window, a tensor of (words, layers * width)."""
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        rows = [[first, *window.ids, last] for window in windows]
        inputs = pad(rows, self.tokenizer.pad_token_id, self.device)
        return word_vectors(self.model(**inputs, output_hidden_states=True).hidden_states, windows)


def word_vectors(hidden_states: Sequence[Tensor], windows: Sequence[Window]) -> list[Tensor]:
    """Average each word's pieces, with the chosen layers side by side."""
    states = torch.cat([hidden_states[layer] for layer in LAYERS], dim=-1)
    vectors = []
    for row, window in zip(states, windows, strict=True):
        counts = torch.tensor([len(word) for word in window.pieces], device=row.device)
        vectors.append(sum_by_word(row, counts) / counts[:, None])
    return vectors
