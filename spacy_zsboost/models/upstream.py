"""Take the encoder's vectors from a spacy-transformers component that has already run."""

from collections.abc import Sequence
from typing import Any

import torch
from spacy.tokens import Doc

from ..errors import ZsboostError
from .encoder import LAYERS, Encoder
from .hub import fingerprint
from .weights import check_weights
from .windows import cut_windows


def check_upstream(name: str, component: Any) -> None:
    network = getattr(getattr(component, "model", None), "transformer", None)
    if network is None:
        raise ZsboostError(
            f"upstream: '{name}' is not an initialised spacy-transformers component."
        )
    check_weights("encoder", name, fingerprint(network, max(LAYERS)))
    if not network.config.output_hidden_states:
        raise ZsboostError(
            f"upstream: '{name}' gives no hidden states. Set output_hidden_states = true in its "
            "model's transformer_config."
        )


def adopt_vectors(docs: Sequence[Doc], encoder: Encoder) -> None:
    """The component cuts off dense text. A window with such words is left to our own encoder."""
    for doc in docs:
        data = doc._.trf_data
        if not (states := data and data.model_output.get("hidden_states")):
            continue
        pieces = torch.cat([torch.as_tensor(states[layer]) for layer in LAYERS], dim=-1)
        pieces = pieces.flatten(0, 1).float().to(encoder.device)
        rows = torch.as_tensor(data.align.dataXd).flatten().long()
        by_token = rows.split(data.align.lengths.tolist())
        for window in cut_windows(doc, encoder.tokenizer):
            # Whitespace has no pieces, so a break is read as the word before it.
            own = [by_token[word.i - word.is_space] for word in window.words]
            if all(map(len, own)):
                encoder.recent.put(window, torch.stack([pieces[r].mean(dim=0) for r in own]))
