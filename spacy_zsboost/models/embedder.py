"""The sentence embedder, which reads labels, and text for relations and categories."""

from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor
from transformers import AutoModel

from .hub import fingerprint, load_model, load_tokenizer
from .recent import RecentWindows
from .runtime import batches_by_length, pad, prepare, sum_by_word
from .text import without_surrogates
from .windows import Window

CHUNK_PIECES = 126


class Embedder:
    def __init__(self, name: str, device: torch.device) -> None:
        self.device = device
        self.tokenizer = load_tokenizer(name)
        self.model = load_model(AutoModel, name)
        self.width = self.model.config.hidden_size
        self.fingerprint = fingerprint(self.model)
        prepare(self.model, device)
        self.recent = RecentWindows(self.read_words)

    @torch.no_grad()
    def read_words(self, windows: Sequence[Window]) -> list[Tensor]:
        """A vector for each word. The sum over a run of words is that run's meaning."""
        rows, counts = [], []
        for window in windows:
            texts = [word.text for word in window.words]
            encoded = self.tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
            # Three pieces for each of the encoder's keep any window within 512 positions.
            words = [ids[: 3 * len(own)] for ids, own in zip(encoded, window.pieces, strict=True)]
            rows.append([self.tokenizer.cls_token_id, *chain(*words), self.tokenizer.sep_token_id])
            counts.append(torch.tensor(list(map(len, words)), device=self.device))
        states = self.model(**pad(rows, self.tokenizer.pad_token_id, self.device)).last_hidden_state
        return list(map(sum_by_word, states, counts))

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> Tensor:
        """Unit vectors, averaged over pieces. A long text is read whole, in chunks."""
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        sums = torch.zeros(len(rows), self.width, device=self.device)
        if not rows:
            return sums
        clean = list(map(without_surrogates, rows))
        encoded = self.tokenizer(clean, add_special_tokens=False, verbose=False)["input_ids"]
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        chunks = [
            (row, [first, *ids[start : start + CHUNK_PIECES], last])
            for row, ids in enumerate(encoded)
            for start in range(0, len(ids) or 1, CHUNK_PIECES)
        ]
        for batch in batches_by_length([len(ids) for _, ids in chunks]):
            owners, ids = zip(*(chunks[index] for index in batch), strict=True)
            inputs = pad(ids, self.tokenizer.pad_token_id, self.device)
            states = self.model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
            sums.index_add_(0, torch.tensor(owners, device=self.device), states.sum(dim=1))
        return torch.nn.functional.normalize(sums, dim=1)[[rows[text] for text in texts]]
