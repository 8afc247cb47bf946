"""Relations and categories beside an NLI model, and the cost of all three components."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import transformers
import typer
from spacy.language import Language

from spacy_zsboost.corpus.readers import Row
from spacy_zsboost.corpus.rows import to_doc
from spacy_zsboost.scorers.registry import NLI_MODEL, make_entailment_scorer

from .data import label_names, read_split
from .relations import fewrel_labels, relation_labels
from .scoring import pipeline
from .speed import compare


def main(data: Path, slow_rows: int = 8, rows: int = 64, rounds: int = 3) -> None:
    pairs = [
        {"text": row["text"], "spans": [row[r] | {"label": r.upper()} for r in ("head", "child")]}
        for row in read_split(data, "fewrel_wiki", "test", slow_rows)
    ]
    fast, slow = (pipeline({"relations": fewrel_labels(data)}) for _ in range(2))
    slow.pipeline[0][1].label_scorer = make_entailment_scorer()  # type: ignore[attr-defined]
    runs = {"relations": _timer(fast, pairs), "NLI over 16 labels": _timer(slow, pairs)}
    compare(runs, len(pairs), rounds)

    labels = label_names(data, "dbpedia")
    texts = read_split(data, "dbpedia", "test", slow_rows)
    peer = transformers.pipeline("zero-shot-classification", NLI_MODEL, dtype="float32")

    def time_peer() -> float:
        start = time.perf_counter()
        names = [label["name"] for label in labels.values()]
        peer([row["text"] for row in texts], names, batch_size=len(names))
        return time.perf_counter() - start

    runs = {
        "categories": _timer(pipeline({"categories": labels}), texts),
        "transformers": time_peer,
    }
    compare(runs, len(texts), rounds)

    texts = [{"text": row["text"]} for row in read_split(data, "conll04", "test", rows)]
    entities = {"entities": label_names(data, "conll04")}
    everything = {**entities, "relations": relation_labels(data, "conll04"), "categories": labels}
    runs = {
        "entities": _timer(pipeline(entities), texts),
        "all": _timer(pipeline(everything), texts),
    }
    compare(runs, len(texts), rounds)


def _timer(nlp: Language, rows: list[dict[str, Any]]) -> Callable[[], float]:
    def seconds(rows: list[dict[str, Any]] = rows) -> float:
        start = time.perf_counter()
        list(nlp.pipe(to_doc(nlp, Row(row, "")) for row in rows))
        return time.perf_counter() - start

    seconds(rows[:1])
    return seconds


if __name__ == "__main__":
    typer.run(main)
