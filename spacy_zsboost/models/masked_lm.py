"""Any masked language model, asked what belongs in a gap."""

from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import AutoModelForMaskedLM

from ..errors import ZsboostError
from .hub import load_model, load_tokenizer
from .runtime import batches_by_length, pad, prepare


class MaskedLM:
    def __init__(self, name: str, device: torch.device) -> None:
        self.device = device
        self.tokenizer = load_tokenizer(name)
        self.model = load_model(AutoModelForMaskedLM, name)
        if not any("MaskedLM" in kind for kind in self.model.config.architectures or ["MaskedLM"]):
            raise ZsboostError(
                f"'{name}' was not saved as a masked language model, so it cannot fill a cloze. "
                "Use one such as FacebookAI/roberta-base."
            )
        prepare(self.model.base_model, device)
        self.model.to(device)

    @torch.no_grad()
    def __call__(self, rows: Sequence[Sequence[int]]) -> Tensor:
        """Log-probabilities over the vocabulary, at the one mask in each row."""
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        filled = torch.empty(len(rows), self.model.config.vocab_size, device=self.device)
        for batch in batches_by_length([len(row) + 2 for row in rows]):
            ids = [[first, *rows[index], last] for index in batch]
            inputs = pad(ids, self.tokenizer.pad_token_id, self.device)
            at_mask = inputs["input_ids"] == self.tokenizer.mask_token_id
            filled[batch] = self.model(**inputs).logits[at_mask].log_softmax(dim=1)
        return filled
