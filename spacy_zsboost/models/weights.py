"""The format of the shipped heads: safetensors, with matrices as int8 and a scale for each row."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from ..errors import ZsboostError

ENTITY_HEADS = Path(__file__).with_name("shipped") / "entity_heads.safetensors"
ISA_HEAD = ENTITY_HEADS.with_name("isa_head.safetensors")
PAIR_HEAD = ENTITY_HEADS.with_name("pair_head.safetensors")
DOCUMENT_HEAD = ENTITY_HEADS.with_name("document_head.safetensors")
_SCALE = ":scale"


def write_weights(path: Path, tensors: Mapping[str, Tensor], facts: Mapping[str, object]) -> None:
    stored = {}
    for name, tensor in tensors.items():
        if tensor.is_floating_point() and tensor.ndim > 1:
            stored[name + _SCALE] = tensor.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            tensor = (tensor / stored[name + _SCALE]).round().to(torch.int8)
        stored[name] = tensor.contiguous()
    save_file(stored, path, {"facts": json.dumps(facts)})
    path.chmod(0o644)


def read_weights(path: Path, device: torch.device) -> dict[str, dict[str, Tensor]]:
    """The tensors of each part: "mention.output.bias" is ["mention"]["output.bias"]."""
    stored = load_file(path, device=str(device))
    parts: dict[str, dict[str, Tensor]] = {}
    for name, tensor in stored.items():
        if not name.endswith(_SCALE):
            part, _, key = name.partition(".")
            scale = stored.get(name + _SCALE)
            parts.setdefault(part, {})[key] = tensor if scale is None else tensor * scale
    return parts


@cache
def read_facts(path: Path) -> dict[str, Any]:
    """What is not a tensor: words, and the names and fingerprints of models."""
    with safe_open(path, "pt") as file:
        return json.loads(file.metadata()["facts"])


def read_terms() -> list[str]:
    return read_facts(ENTITY_HEADS)["terms"]


def check_weights(role: str, name: str, fingerprint: str) -> None:
    expected = read_facts(ENTITY_HEADS)[role]
    if fingerprint != expected["fingerprint"]:
        raise ZsboostError(
            f"The {role} '{name}' has other weights than {expected['name']}, which the heads "
            "were trained on. Give a copy of that model, or use zsboost.ClozeScorer.v1."
        )
