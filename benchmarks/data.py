"""The evaluation sets."""

from pathlib import Path
from typing import Any

import srsly

CROSSNER = ("crossner_ai", "crossner_literature", "crossner_music")


def read_split(data: Path, name: str, split: str) -> list[dict[str, Any]]:
    return list(srsly.read_jsonl(data / "entities" / name / f"{split}.jsonl"))


def label_names(data: Path, name: str, split: str = "test") -> dict[str, dict[str, str]]:
    """Names only. `misc` is never offered, and MedMentions has other labels for each split."""
    labels = srsly.read_json(data / "entities" / name / "labels.json")
    return {
        key: {"name": label["name"]}
        for key, label in labels.items()
        if key != "misc" and label.get("split", split) == split
    }
