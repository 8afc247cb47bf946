"""Any causal language model, asked how likely some continuations of a prompt are."""

from collections.abc import Sequence
from copy import deepcopy

import torch
from spacy.util import minibatch
from torch import Tensor
from transformers import AutoModelForCausalLM

from .hub import load_model, load_tokenizer
from .runtime import pad
from .text import without_surrogates


class CausalLM:
    def __init__(self, name: str, device: torch.device) -> None:
        self.device = device
        self.tokenizer = load_tokenizer(name)
        self.model = load_model(AutoModelForCausalLM, name).to(device)

    @torch.no_grad()
    def __call__(self, prompt: str, continuations: Sequence[str]) -> Tensor:
        """Each continuation's log-likelihood per piece. The prompt is read once."""
        inputs = self.tokenizer(without_surrogates(prompt), return_tensors="pt").to(self.device)
        read = self.model(**inputs, use_cache=True, logits_to_keep=1)
        spaced = [f" {without_surrogates(text)}" for text in continuations]
        rows = self.tokenizer(spaced, add_special_tokens=False)["input_ids"]
        totals = read.logits[0, -1].log_softmax(dim=0)[[row[0] for row in rows]]
        for batch in minibatch([i for i, row in enumerate(rows) if len(row) > 1], 16):
            cache = deepcopy(read.past_key_values)
            cache.batch_repeat_interleave(len(batch))
            # Padding comes last, where a causal model cannot look, so it needs no mask.
            ids, real = pad([rows[i] for i in batch], 0, self.device).values()
            logits = self.model(input_ids=ids[:, :-1], past_key_values=cache).logits
            steps = logits.log_softmax(dim=2).gather(2, ids[:, 1:, None])[..., 0]
            totals[batch] += (steps * real[:, 1:]).sum(dim=1)
        return totals.cpu() / torch.tensor([len(row) for row in rows])
