"""Keep the large models' outputs on disk, so that only a first accuracy run pays for them."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load, save
from torch import Tensor

from spacy_zsboost.models.embedder import Embedder
from spacy_zsboost.models.encoder import Encoder
from spacy_zsboost.models.generator import Generator
from spacy_zsboost.models.nli import NLIModel

FILE = Path("cache/memo.sqlite")


def remember() -> None:
    """Call it before any model loads, and never where time is measured."""
    FILE.parent.mkdir(exist_ok=True)
    store = sqlite3.connect(FILE, timeout=600, isolation_level=None)
    store.execute("PRAGMA journal_mode=WAL")
    store.execute("PRAGMA synchronous=OFF")
    store.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value BLOB)")

    def patch(kind: type, method: str, describe: Callable, gather: Callable = list) -> None:
        compute = getattr(kind, method)

        def remembered(model: Any, inputs: Sequence[Any]) -> Any:
            name = getattr(model, "name", None) or model.model.name_or_path
            keys = [sha256(repr((name, describe(one))).encode()).digest() for one in inputs]
            query = "SELECT value FROM outputs WHERE key = ?"
            rows = [store.execute(query, (key,)).fetchone() for key in keys]
            outputs: dict[int, Tensor] = {i: load(r[0])["x"] for i, r in enumerate(rows) if r}
            if missing := [i for i, row in enumerate(rows) if not row]:
                for i, output in zip(
                    missing, compute(model, [inputs[i] for i in missing]), strict=True
                ):
                    outputs[i] = output.cpu().clone()
                    entry = keys[i], save({"x": outputs[i]})
                    store.execute("INSERT OR REPLACE INTO outputs VALUES (?, ?)", entry)
            return gather([outputs[i] for i in range(len(inputs))])

        setattr(kind, method, remembered)

    write = Generator.__call__

    def written(model: Generator, *arguments: Any) -> list[str]:
        key = sha256(repr((model.model.name_or_path, arguments)).encode()).digest()
        if row := store.execute("SELECT value FROM outputs WHERE key = ?", (key,)).fetchone():
            return json.loads(row[0])
        texts = write(model, *arguments)
        store.execute("INSERT OR REPLACE INTO outputs VALUES (?, ?)", (key, json.dumps(texts)))
        return texts

    Generator.__call__ = written  # type: ignore[assignment, method-assign]
    patch(Encoder, "__call__", lambda window: window.pieces)
    patch(Embedder, "read_words", lambda window: [word.text for word in window.words])
    patch(NLIModel, "__call__", tuple, torch.tensor)
