"""Cache the encoder's word vectors and the cloze teacher's mask states for the sample.

All of a sentence's clozes share one pass. Each cloze sees the sentence and itself, and the
sentence sees no cloze, so its word vectors are the ones that the encoder alone would give.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import spacy
import srsly
import torch
import typer
from safetensors.torch import load_file, save_file
from spacy.tokens import Doc
from torch import Tensor
from transformers import AutoModelForMaskedLM

from spacy_zsboost.models.encoder import LAYERS, Encoder, word_vectors
from spacy_zsboost.models.hub import load_model
from spacy_zsboost.models.runtime import batches_by_length, limit_threads_in_workers, prepare
from spacy_zsboost.models.windows import Window, cut_windows
from spacy_zsboost.scorers.prompts import TEMPLATES, cloze_ids
from spacy_zsboost.scorers.registry import ENCODER

# Asked in place of the usual ones about the empty span (0, 0), which stands for the whole text.
DOCUMENT_TEMPLATES = ("This is about {mask}.", "It is a {mask}.", "It was {mask}.")
SHARD_ROWS = 400
CPU = torch.device("cpu")


@dataclass
class Sentence:
    source: str
    doc: Doc
    spans: list[dict[str, Any]]
    vectors: Tensor  # (words, features)
    mask_states: dict[tuple[int, int], Tensor]  # (templates, width) for each mention asked about


def main(cache_folder: Path, processes: int = 2) -> None:
    todo = [shard for shard in _shards(cache_folder) if not shard[0].exists()]
    with ProcessPoolExecutor(processes) as pool:
        for done, _ in enumerate(pool.map(_write_shard, todo), start=1):
            print(f"{done}/{len(todo)} shards", flush=True)


def read_sentences(cache_folder: Path) -> Iterator[Sentence]:
    nlp = spacy.blank("en")
    for path, rows in _shards(cache_folder):
        tensors = load_file(path)
        for index, row in enumerate(rows):
            if f"words{index}" in tensors:
                masks = tensors.get(f"masks{index}", torch.empty(0))
                states = dict(zip(map(tuple, row["asked"]), masks, strict=True))
                doc = nlp.make_doc(row["text"])
                yield Sentence(row["source"], doc, row["spans"], tensors[f"words{index}"], states)


def _shards(cache_folder: Path) -> Iterator[tuple[Path, list[Any]]]:
    rows = list(srsly.read_jsonl(cache_folder / "sample.jsonl"))
    for start in range(0, len(rows), SHARD_ROWS):
        yield cache_folder / f"features{start:05}.safetensors", rows[start : start + SHARD_ROWS]


@cache
def _models() -> tuple[Encoder, Any]:
    limit_threads_in_workers()
    teacher = load_model(AutoModelForMaskedLM, ENCODER)
    prepare(teacher.base_model, CPU)
    return Encoder(ENCODER, CPU), teacher


def _write_shard(shard: tuple[Path, list[Any]]) -> None:
    path, rows = shard
    encoder, teacher = _models()
    nlp = spacy.blank("en")
    tensors = {}
    untaught = []
    for index, row in enumerate(rows):
        doc = nlp.make_doc(row["text"])
        window = cut_windows(doc, encoder.tokenizer)[0]
        if len(window.core) < len(doc):
            continue
        if row["asked"]:
            mentions = [doc[start:end].text for start, end in row["asked"]]
            taught = _teach(window, mentions, teacher, encoder.tokenizer)
            tensors[f"words{index}"], tensors[f"masks{index}"] = taught
        else:
            untaught.append((f"words{index}", window))
    for batch in batches_by_length([len(window) for _, window in untaught]):
        keys, windows = zip(*(untaught[index] for index in batch), strict=True)
        tensors.update(zip(keys, encoder(windows), strict=True))
    save_file({key: tensor.half() for key, tensor in tensors.items()}, path.with_suffix(".part"))
    path.with_suffix(".part").rename(path)


@torch.inference_mode()
def _teach(
    window: Window, mentions: list[str], teacher: Any, tokenizer: Any
) -> tuple[Tensor, Tensor]:
    ids = [tokenizer.cls_token_id, *window.ids, tokenizer.sep_token_id]
    positions, groups = list(range(len(ids))), [0] * len(ids)
    for mention in mentions:
        for template in TEMPLATES if mention else DOCUMENT_TEMPLATES:
            cloze = cloze_ids(template, mention, tokenizer)
            ids += cloze
            positions += range(len(window) + 1, len(window) + 1 + len(cloze))
            groups += [groups[-1] + 1] * len(cloze)
    group, input_ids = torch.tensor(groups), torch.tensor([ids])
    output = teacher.base_model(
        input_ids=input_ids,
        position_ids=torch.tensor([positions]) + tokenizer.pad_token_id + 1,
        attention_mask=((group == 0) | (group == group[:, None]))[None, None],
        output_hidden_states=True,
    )
    head = teacher.lm_head
    at_masks = output.last_hidden_state[input_ids == tokenizer.mask_token_id]
    states = head.layer_norm(torch.nn.functional.gelu(head.dense(at_masks)))
    kept = torch.cat([output.hidden_states[layer][0] for layer in LAYERS], dim=1)
    return word_vectors(kept, window), states.view(len(mentions), len(TEMPLATES), -1)


if __name__ == "__main__":
    typer.run(main)
