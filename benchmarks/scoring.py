"""Run the product on labels and rows that are held in memory."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.language import Language

from spacy_zsboost.workflows import evaluate, load_pipeline
from spacy_zsboost.workflows.evaluate import Evaluation


def pipeline(labels: dict[str, Any], mode: str = "fast") -> Language:
    with TemporaryDirectory() as folder:
        srsly.write_json(Path(folder, "labels.json"), labels)
        return load_pipeline(Path(folder, "labels.json"), mode=mode)


def score(labels: dict[str, Any], rows: list[dict[str, Any]], mode: str = "fast") -> Evaluation:
    with TemporaryDirectory() as folder:
        srsly.write_jsonl(Path(folder, "gold.jsonl"), rows)
        return evaluate(pipeline(labels, mode), Path(folder, "gold.jsonl"))
