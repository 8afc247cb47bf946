"""A RoBERTa layer over sequences that lie end to end, so that only attention sees any padding."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from .runtime import LinearGELU


class Layout(NamedTuple):
    real: Tensor  # (sequences, longest): whether a position holds a piece
    source: Tensor  # the same shape: each position's row among the packed pieces
    target: Tensor  # each packed piece's position among the padded ones
    places: Tensor  # each packed piece's place in its sequence


def layout_of(lengths: Tensor) -> Layout:
    places = torch.arange(int(lengths.max()), device=lengths.device)
    real = places < lengths[:, None]
    source = (real.flatten().cumsum(dim=0) - 1).view_as(real)
    return Layout(real, source, real.flatten().nonzero()[:, 0], places.expand_as(real)[real])


class PackedLayer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        parts = attention.query, attention.key, attention.value
        self.heads = attention.num_attention_heads
        self.project = nn.Linear(1, 1)
        self.project.weight = nn.Parameter(torch.cat([part.weight for part in parts]), False)
        self.project.bias = nn.Parameter(torch.cat([part.bias for part in parts]), False)
        self.mix, self.mix_norm = layer.attention.output.dense, layer.attention.output.LayerNorm
        self.widen = LinearGELU(layer.intermediate.dense)
        self.narrow, self.norm = layer.output.dense, layer.output.LayerNorm

    def forward(self, states: Tensor, layout: Layout) -> Tensor:
        padded = self.project(states).index_select(0, layout.source.flatten())
        padded = padded.view(*layout.real.shape, 3, self.heads, -1)
        query, key, value = padded.permute(2, 0, 3, 1, 4)
        attended = scaled_dot_product_attention(query, key, value, layout.real[:, None, None])
        attended = attended.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, layout.target)
        states = self.mix_norm(self.mix(attended) + states)
        return self.norm(self.narrow(self.widen(states)) + states)


class PackedEncoder(nn.Module):
    def __init__(self, model: Any, kept_layers: tuple[int, ...]) -> None:
        super().__init__()
        self.embeddings, self.kept_layers = model.embeddings, kept_layers
        self.layers = nn.ModuleList(map(PackedLayer, model.encoder.layer))

    def forward(self, ids: Tensor, lengths: Tensor) -> tuple[Tensor, ...]:
        """For each sequence, (pieces, kept layers * width)."""
        layout = layout_of(lengths)
        positions = layout.places + self.embeddings.padding_idx + 1
        kinds = torch.zeros_like(ids)[None]
        states = self.embeddings(ids[None], token_type_ids=kinds, position_ids=positions[None])[0]
        kept = []
        for number, layer in enumerate(self.layers, start=1):
            states = layer(states, layout)
            kept += [states] if number in self.kept_layers else []
        return torch.cat(kept, dim=1).float().split(lengths.tolist())
