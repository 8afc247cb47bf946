"""The frozen encoder: one pass over a window gives a vector for each of its words."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain

import torch
from torch import Tensor
from transformers import AutoModel

from .hub import fingerprint, load_model, load_tokenizer
from .packed import PackedEncoder
from .recent import RecentWindows
from .runtime import Precision, prepare, sum_by_word
from .weights import check_weights
from .windows import Window

LAYERS = (3, 6, 9)


class Encoder:
    def __init__(self, name: str, device: torch.device, precision: Precision = "fp32") -> None:
        self.name, self.device = name, device
        self.tokenizer = load_tokenizer(name)
        model = load_model(AutoModel, name, num_hidden_layers=max(LAYERS))
        self.fingerprint = fingerprint(model)
        if model.config.model_type != "roberta":
            check_weights("encoder", name, self.fingerprint)
        self.model = PackedEncoder(model, LAYERS).eval()
        prepare(self.model, device, precision)
        self.word_embeddings = self.model.embeddings.word_embeddings.weight
        self.is_half = device.type == "cuda" and precision != "fp32"
        self.recent = RecentWindows(self)

    @torch.no_grad()
    def __call__(self, windows: Sequence[Window]) -> list[Tensor]:
        """For each window, a tensor of (words, layers * width)."""
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        rows = [[first, *window.ids, last] for window in windows]
        ids = torch.tensor(list(chain(*rows)), device=self.device)
        with torch.autocast("cuda", torch.float16) if self.is_half else nullcontext():
            states = self.model(ids, ids.new_tensor(list(map(len, rows))))
        return list(map(word_vectors, states, windows))


def word_vectors(states: Tensor, window: Window) -> Tensor:
    """The mean of each word's pieces."""
    counts = torch.tensor([len(word) for word in window.pieces], device=states.device)
    return sum_by_word(states, counts) / counts[:, None]
