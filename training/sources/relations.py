"""The sources with relations."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from .tagged import Row

ROWS_PER_RELATION = 124


def fewrel(by_relation: Mapping[str, Sequence[Any]]) -> Iterator[Row]:
    for label, rows in by_relation.items():
        for row in rows[:ROWS_PER_RELATION]:
            tokens, first_mentions = row["tokens"], (row[role][2][0] for role in "ht")
            head, child = (_offsets(tokens, own[0], own[-1] + 1) for own in first_mentions)
            yield {"text": " ".join(tokens), "head": head, "child": child, "label": label}


def docred(text: str, held_out: set[str], named: set[str]) -> Iterator[Row]:
    """Sentences with the facts whose entities both occur in them, unless the evidence is elsewhere.
    A sentence with a held-out relation is left out, and so is a relation that has no name."""
    for document in json.loads(text):
        for number, tokens in enumerate(document["sents"]):
            entities = [
                [
                    _offsets(tokens, *m["pos"]) | {"label": m["type"]}
                    for m in own
                    if m["sent_id"] == number
                ]
                for own in document["vertexSet"]
            ]
            links = []
            for fact in document["labels"]:
                pairs = list(product(entities[fact["h"]], entities[fact["t"]]))
                if pairs and number in (fact.get("evidence") or [number]):
                    head, child = min(pairs, key=lambda p: abs(p[0]["start"] - p[1]["start"]))
                    links.append({"head": head, "child": child, "label": fact["r"]})
            if held_out.isdisjoint(link["label"] for link in links):
                yield {
                    "text": " ".join(tokens),
                    "spans": [span for own in entities for span in own],
                    "relations": [link for link in links if link["label"] in named],
                }


def _offsets(tokens: Sequence[str], first: int, end: int) -> Row:
    start = sum(len(token) + 1 for token in tokens[:first])
    return {"start": start, "end": start + len(" ".join(tokens[first:end]))}
