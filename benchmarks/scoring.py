"""Run the product on labels and rows that are held in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.language import Language

from spacy_zsboost.workflows import boost, evaluate, load_pipeline
from spacy_zsboost.workflows.evaluate import Evaluation

Rows = list[dict[str, Any]]


@contextmanager
def as_file(rows: Rows) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        srsly.write_jsonl(path := Path(folder, "rows.jsonl"), rows)
        yield path


def pipeline(labels: dict[str, Any], mode: str = "fast") -> Language:
    with TemporaryDirectory() as folder:
        srsly.write_json(Path(folder, "labels.json"), labels)
        return load_pipeline(Path(folder, "labels.json"), mode=mode)


def unlabelled(rows: Rows, with_arguments: bool) -> Rows:
    """The text and, for relations, the spans between which they are looked for."""

    def spans(row: dict[str, Any]) -> Rows:
        roles = ("head", "child") if "head" in row else ()
        return row.get("spans") or [{**row[role], "label": role.upper()} for role in roles]

    return [{"text": row["text"], "spans": spans(row) if with_arguments else []} for row in rows]


def boosted(labels: dict[str, Any], rows: Rows, mode: str = "fast", **settings: Any) -> Language:
    with as_file(unlabelled(rows, set(labels) == {"relations"})) as corpus:
        return boost(pipeline(labels, mode), corpus=corpus if rows else None, **settings).nlp


def score(nlp: Language, rows: Rows) -> Evaluation:
    with as_file(rows) as gold:
        return evaluate(nlp, gold)


def figure(nlp: Language, rows: Rows) -> float:
    """The usual one: macro F1 for given pairs, and otherwise micro F1, which for single-label
    categories is the accuracy."""
    scores = list(score(nlp, rows).sections.values())[-1]
    return 100 * (scores.macro_f if "head" in rows[0] else scores.micro.fscore)
