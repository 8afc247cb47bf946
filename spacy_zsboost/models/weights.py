"""The format of the shipped heads: safetensors, with matrices as int8 and a scale for each row."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

SHIPPED = Path(__file__).with_name("shipped") / "entity_heads.safetensors"
_SCALE = ":scale"


def write_weights(path: Path, tensors: Mapping[str, Tensor], facts: Mapping[str, object]) -> None:
    stored = {}
    for name, tensor in tensors.items():
        if tensor.is_floating_point() and tensor.ndim > 1:
            stored[name + _SCALE] = tensor.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            tensor = (tensor / stored[name + _SCALE]).round().to(torch.int8)
        stored[name] = tensor.contiguous()
    save_file(stored, path, {"facts": json.dumps(facts)})


def read_weights(device: torch.device) -> dict[str, dict[str, Tensor]]:
    """The tensors of each part: "mention.output.bias" is ["mention"]["output.bias"]."""
    stored = load_file(SHIPPED, device=str(device))
    parts: dict[str, dict[str, Tensor]] = {}
    for name, tensor in stored.items():
        if not name.endswith(_SCALE):
            part, _, key = name.partition(".")
            scale = stored.get(name + _SCALE)
            parts.setdefault(part, {})[key] = tensor if scale is None else tensor * scale
    return parts


def read_facts() -> dict[str, Any]:
    """The lexicon's terms, and the names and fingerprints of the models that the heads fit."""
    with safe_open(SHIPPED, "pt") as file:
        return json.loads(file.metadata()["facts"])


def read_terms() -> list[str]:
    return read_facts()["terms"]
