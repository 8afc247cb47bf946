"""Where and how the networks run: device, precision, threads and batches."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from typing import Literal, cast

import torch
from thinc.api import get_torch_default_device
from torch import Tensor, nn

Precision = Literal["auto", "fp32", "bf16"]

BATCH_PIECES, GPU_BATCH_PIECES = 768, 16_384


def current_device() -> torch.device:
    """The device that `spacy.prefer_gpu()` chose, or the CPU."""
    return get_torch_default_device()


def limit_threads_in_workers() -> None:
    """A forked worker hangs in the thread pool that it inherited, unless it uses one thread."""
    if multiprocessing.parent_process() is not None and torch.get_num_threads() > 1:
        torch.set_num_threads(1)


def batches_by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Group indices so that each batch, once padded, is small and mostly real pieces."""
    batch: list[int] = []
    most = BATCH_PIECES if current_device().type == "cpu" else GPU_BATCH_PIECES
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > most:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def pad(rows: Sequence[Sequence[int]], pad_id: int, device: torch.device) -> dict[str, Tensor]:
    width = max(map(len, rows))
    ids = torch.tensor([[*row, *[pad_id] * (width - len(row))] for row in rows])
    mask = torch.arange(width) < torch.tensor([len(row) for row in rows])[:, None]
    return {"input_ids": ids.to(device), "attention_mask": mask.long().to(device)}


def sum_by_word(states: Tensor, piece_counts: Tensor) -> Tensor:
    """Add up each word's rows in one sequence, which begins with a special token."""
    owners = torch.repeat_interleave(piece_counts)
    sums = states.new_zeros(len(piece_counts), states.shape[1])
    return sums.index_add_(0, owners, states[1 : len(owners) + 1])


def prepare(model: nn.Module, device: torch.device, precision: Precision = "fp32") -> None:
    """Move a frozen model to its device. On a CPU, give its matrix products to oneDNN."""
    model.to(device)
    if device.type != "cpu" or not torch.backends.mkldnn.is_available():
        return
    # Nearly every batch has a new shape, and by default 1,024 of its kernels are kept: 300 MB.
    for cache in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "32")
    if precision == "auto":
        precision = "bf16" if torch.cpu._is_avx512_bf16_supported() else "fp32"
    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    _freeze(model, dtype)


class LinearGELU(nn.Sequential):
    """`prepare` makes one step of these two."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__(layer, nn.GELU())


def _freeze(parent: nn.Module, dtype: torch.dtype) -> None:
    for name, child in parent.named_children():
        if isinstance(child, LinearGELU):
            setattr(parent, name, _FrozenLinear(cast(nn.Linear, child[0]), dtype, gelu=True))
        elif isinstance(child, nn.Linear):
            setattr(parent, name, _FrozenLinear(child, dtype, gelu=False))
        else:
            _freeze(child, dtype)


class _FrozenLinear(nn.Module):
    """A linear layer whose weights are laid out once. Only the product runs in `dtype`."""

    def __init__(self, layer: nn.Linear, dtype: torch.dtype, gelu: bool) -> None:
        super().__init__()
        self.dtype, self.gelu = dtype, gelu
        self.weight = layer.weight.detach().to(dtype)
        self.bias = None if layer.bias is None else layer.bias.detach().to(dtype)
        if dtype == torch.float32:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, BATCH_PIECES)

    def forward(self, inputs: Tensor) -> Tensor:
        if self.dtype == torch.float32:
            step, algorithm = ("gelu", "none") if self.gelu else ("none", "")
            return torch.ops.mkldnn._linear_pointwise(
                inputs, self.weight, self.bias, step, [], algorithm
            )
        outputs = nn.functional.linear(inputs.to(self.dtype), self.weight, self.bias)
        return (nn.functional.gelu(outputs) if self.gelu else outputs).float()
