"""Any NLI model, asked whether a premise entails a hypothesis."""

from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import AutoModelForSequenceClassification

from ..errors import ZsboostError
from .hub import load_model, load_tokenizer
from .runtime import batches_by_length, prepare
from .text import without_surrogates

MAX_PIECES = 512


class NLIModel:
    def __init__(self, name: str, device: torch.device) -> None:
        self.device = device
        self.tokenizer = load_tokenizer(name)
        self.model = load_model(AutoModelForSequenceClassification, name)
        classes = self.model.config.id2label
        entailed = [row for row, label in classes.items() if label.lower().startswith("entail")]
        if not entailed:
            raise ZsboostError(
                f"'{name}' is not an NLI model: its classes are {list(classes.values())}, and one "
                "must be 'entailment'. Use one such as cross-encoder/nli-deberta-v3-small."
            )
        self.is_entailed = torch.arange(len(classes), device=device) == entailed[0]
        self.model.to(device)
        prepare(self.model.base_model, device, "auto")

    @torch.no_grad()
    def __call__(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        """The log-odds of entailment."""
        encoded = [self.tokenizer(*map(without_surrogates, pair), verbose=False) for pair in pairs]
        lengths = [len(inputs["input_ids"]) for inputs in encoded]
        if max(lengths, default=0) > MAX_PIECES:
            premise, hypothesis = pairs[lengths.index(max(lengths))]
            raise ZsboostError(
                f"The NLI model reads {MAX_PIECES} word pieces, too few for {premise!r:.60} with "
                f"{hypothesis!r:.60}. Shorten the label's wording or the given span."
            )
        odds = torch.empty(len(pairs), device=self.device)
        for batch in batches_by_length(lengths):
            inputs = self.tokenizer.pad([encoded[row] for row in batch], return_tensors="pt")
            logits = self.model(**inputs.to(self.device)).logits
            odds[batch] = logits[:, self.is_entailed][:, 0] - logits[
                :, ~self.is_entailed
            ].logsumexp(1)
        return odds.cpu()
