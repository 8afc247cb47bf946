"""A GLiNER model, from the optional package of that name."""

import json
import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from transformers.utils import cached_file

from ..errors import ZsboostError
from .hub import load_config, load_pretrained
from .text import without_surrogates
from .windows import WINDOW_PIECES, Place, Window

# A pass has room for this many pieces of labels beside a window, and for a familiar number.
LABEL_PIECES, MOST_LABELS = 160, 24
WORD_CHARACTERS = 40  # a longer token, such as a URL, is known by its beginning
LEAST_SCORE = 0.02


class GlinerModel:
    def __init__(self, name: str, device: torch.device) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # gliner imports ONNX Runtime
        try:
            from gliner import GLiNER
        except ImportError:
            raise ZsboostError(
                "The GLiNER scorer needs an extra. In a clone: pip install '.[gliner]'"
            ) from None

        def load(name: str, trust_remote_code: bool, **settings: Any) -> Any:
            _refuse_remote_code(Path(str(cached_file(name, "gliner_config.json", **settings))))
            return GLiNER.from_pretrained(name, max_length=4 * WINDOW_PIECES, **settings)

        self.model = load_pretrained(load, name).to(device).eval()
        self.tokenizer = self.model.data_processor.transformer_tokenizer

    def __call__(
        self, windows: Sequence[Window], wordings: Sequence[str], given: list[list[Place]] | None
    ) -> Iterator[tuple[int, Place, str, float]]:
        """A window's index, a place among its words, a wording, and the probability."""
        words = [[_spelling(word.text) for word in window.words] for window in windows]
        starts = [[0, *accumulate(len(word) + 1 for word in own)] for own in words]
        spans = [
            [{"start": at[first], "end": at[last] - 1} for first, last in places]
            for at, places in zip(starts, given or (), strict=False)
        ]
        for group in self._groups(wordings):
            found = self.model.inference(
                [" ".join(own) for own in words],
                list(group),
                flat_ner=False,
                multi_label=True,
                threshold=0.0 if given else LEAST_SCORE,
                input_spans=spans or None,
            )
            for row, (at, entities) in enumerate(zip(starts, found, strict=True)):
                for entity in entities:
                    place = bisect_right(at, entity["start"]) - 1, bisect_left(at, entity["end"])
                    for wording in group[entity["label"]]:
                        yield row, place, wording, entity["score"]

    def _groups(self, wordings: Sequence[str]) -> Iterator[dict[str, list[str]]]:
        """As many passes as the labels need, so that they never push the text out."""
        group: dict[str, list[str]] = {}
        size = 0
        for wording in dict.fromkeys(wordings):
            # A space keeps "<<ENT>>" and "[SEP]" from becoming special tokens.
            prompt = re.sub(r"[<\[]", r"\g<0> ", without_surrogates(wording))
            pieces = len(self.tokenizer.tokenize(prompt)) + 1
            if pieces > LABEL_PIECES:
                raise ZsboostError(
                    f"GLiNER has room for {LABEL_PIECES} word pieces of a label, and "
                    f"{wording!r:.60}... has {pieces}; shorten it"
                )
            if size + pieces > LABEL_PIECES or len(group) == MOST_LABELS:
                yield group
                group, size = {}, 0
            group.setdefault(prompt, []).append(wording)
            size += pieces
        yield group


def _spelling(word: str) -> str:
    return word[:WORD_CHARACTERS].strip() or "."


def _refuse_remote_code(config_file: Path) -> None:
    """gliner tells transformers to trust whatever code a backbone's config names."""
    config = json.loads(config_file.read_bytes())
    roles = ("model_name", "encoder"), *((key, key) for key in ("labels_encoder", "labels_decoder"))
    for key, role in roles:
        if backbone := config.get(key):
            own = config.get(f"{role}_config") or load_config(backbone).to_dict()
            if own.get("auto_map"):
                raise ValueError(f"its backbone '{backbone}' would run remote code")
