"""Relation accuracy, through the same function as `zsboost evaluate`."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import srsly
import typer
from spacy.scorer import PRFScore

from .data import label_names, read_labels, read_split
from .memo import remember
from .scoring import pipeline, score

DEFINITIONS = srsly.read_yaml(Path(__file__).with_name("relations.yml"))
CROSSRE = ("crossre_ai", "crossre_literature", "crossre_music")


def relation_labels(data: Path, name: str) -> dict[str, dict[str, Any]]:
    return {
        key: {"name": label["name"], "description": label["description"]}
        | DEFINITIONS.get(name, {}).get(key, {})
        for key, label in read_labels(data, name).items()
        if label.get("kind") != "entity"
    }


def fewrel_labels(data: Path) -> dict[str, dict[str, Any]]:
    """Every row has a relation, between its two given spans."""
    forced = {"head": ["HEAD"], "child": ["CHILD"], "threshold": 0}
    return {key: label | forced for key, label in relation_labels(data, "fewrel_wiki").items()}


def neighbours_by_type(rows: list[dict[str, Any]], labels: dict[str, Any]) -> float:
    """A baseline that reads no words: link neighbours whose types fit, left to right first."""
    by_types = {(label["head"][0], label["child"][0]): key for key, label in labels.items()}
    total = PRFScore()
    for row in rows:
        found = set()
        for pair in pairwise(sorted(row["spans"], key=lambda span: span["start"])):
            for head, child in (pair, pair[::-1]):
                if key := by_types.get((head["label"], child["label"])):
                    found.add((head["start"], child["start"], key))
                    break
        gold = {(r["head"]["start"], r["child"]["start"], r["label"]) for r in row["relations"]}
        total.score_set(found, gold)
    return 100 * total.fscore


def main(
    data: Path, runs: list[str], mode: str = "fast", split: str = "test", rows: int = 1600
) -> None:
    """RUNS: fewrel, conll04, conll04-untyped, conll04-end-to-end, crossre."""

    def show(title: str, name: str, labels: dict[str, Any]) -> None:
        sample = read_split(data, name, split, rows)
        scores = score(pipeline(labels, mode), sample).sections["relations"]
        figures = f"micro F1 {100 * scores.micro.fscore:.1f}, macro F1 {100 * scores.macro_f:.1f}"
        print(f"{title}, {mode}, {len(sample)} rows: {figures}", flush=True)

    typed = relation_labels(data, "conll04")
    if "fewrel" in runs:
        show("FewRel", "fewrel_wiki", {"relations": fewrel_labels(data)})
    if "conll04" in runs:
        baseline = neighbours_by_type(read_split(data, "conll04", split, rows), typed)
        print(f"CoNLL04, neighbours by type: micro F1 {baseline:.1f}")
        show("CoNLL04, gold entities", "conll04", {"relations": typed})
    if "conll04-untyped" in runs:
        untyped: dict[str, Any] = {
            key: label | {"head": [], "child": []} for key, label in typed.items()
        }
        show("CoNLL04, gold entities, no types", "conll04", {"relations": untyped})
    if "conll04-end-to-end" in runs:
        labels = {"entities": label_names(data, "conll04"), "relations": typed}
        show("CoNLL04, end to end", "conll04", labels)
    for name in CROSSRE if "crossre" in runs else ():
        show(name, name, {"relations": relation_labels(data, name)})


if __name__ == "__main__":
    remember()
    typer.run(main)
