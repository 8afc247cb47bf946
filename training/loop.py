"""The optimiser loop that both heads share."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from spacy.util import minibatch
from torch import Tensor, nn

Item = TypeVar("Item")


def fit(
    model: nn.Module,
    items: Sequence[Item],
    loss_of: Callable[[list[Item]], Tensor],
    *,
    epochs: int,
    batch_size: int,
    rate: float,
    decay: float,
) -> None:
    rng = random.Random(0)
    steps = -(-len(items) // batch_size)
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=epochs * steps, pct_start=0.1, anneal_strategy="linear"
    )
    model.train()
    for epoch in range(1, epochs + 1):
        total = 0.0
        for batch in minibatch(rng.sample(items, len(items)), batch_size):
            loss = loss_of(batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch}: loss {total / steps:.4f}", flush=True)
    model.eval()


def fold_scaling(layer: nn.Linear, mean: Tensor, deviation: Tensor) -> None:
    """Make a layer that was trained on standardised inputs take the raw ones."""
    layer.weight.data /= deviation
    layer.bias.data -= layer.weight.data @ mean
