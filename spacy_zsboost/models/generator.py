"""Any generative model, causal or encoder-decoder, asked to continue some prompts."""

from collections.abc import Mapping, Sequence
from typing import Any
from zlib import crc32

import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM

from ..errors import ZsboostError
from .hub import load_config, load_model, load_tokenizer, quiet
from .runtime import prepare
from .text import without_surrogates

MAX_PROMPT_PIECES = 512


class Generator:
    def __init__(self, name: str, device: torch.device) -> None:
        self.device = device
        self.is_causal = not load_config(name).is_encoder_decoder
        kind = AutoModelForCausalLM if self.is_causal else AutoModelForSeq2SeqLM
        self.model = load_model(kind, name)
        if not any(
            part in saved
            for saved in self.model.config.architectures or ["CausalLM"]
            for part in ("CausalLM", "LMHead", "ConditionalGeneration", "EncoderDecoder")
        ):
            raise ZsboostError(f"'{name}' was not saved as a model that writes text.")
        self.tokenizer = load_tokenizer(name)
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        self.tokenizer.padding_side = "left" if self.is_causal else "right"
        prepare(self.model, device)

    @torch.no_grad()
    def __call__(self, prompts: Sequence[str], decoding: Mapping[str, Any], seed: int) -> list[str]:
        """The new text of each sequence. It depends on the arguments only, not on earlier calls."""
        texts = list(map(without_surrogates, prompts))
        inputs = self.tokenizer(texts, padding=True, return_tensors="pt", verbose=False)
        length = inputs["input_ids"].shape[1]
        if length > MAX_PROMPT_PIECES:
            raise ZsboostError(
                f"A generator reads {MAX_PROMPT_PIECES} word pieces, too few for "
                f"{max(texts, key=len)!r:.80}. Shorten the label's wording."
            )
        settings = {"pad_token_id": self.tokenizer.pad_token_id, **decoding}
        with torch.random.fork_rng(), quiet(progress_bars=False):
            torch.manual_seed(crc32(repr((seed, texts)).encode()))
            ids = self.model.generate(**inputs.to(self.device), **settings)
        written = ids[:, length:] if self.is_causal else ids
        return self.tokenizer.batch_decode(written, skip_special_tokens=True)
