"""The evaluation sets."""

import random
from pathlib import Path
from typing import Any

import srsly

CROSSNER = ("crossner_ai", "crossner_literature", "crossner_music")
DESCRIPTIONS = srsly.read_yaml(Path(__file__).with_name("descriptions.yml"))


def read_split(data: Path, name: str, split: str, most: int | None = None) -> list[dict[str, Any]]:
    """The whole split, or a seeded sample of `most` rows."""
    rows: list[Any] = list(srsly.read_jsonl(_folder(data, name) / f"{split}.jsonl"))
    return rows if most is None else random.Random(0).sample(rows, min(most, len(rows)))


def read_labels(data: Path, name: str) -> dict[str, dict[str, Any]]:
    return srsly.read_json(_folder(data, name) / "labels.json")


def _folder(data: Path, name: str) -> Path:
    return next(data.glob(f"*/{name}"))


def label_names(data: Path, name: str, split: str = "test") -> dict[str, dict[str, str]]:
    """Names only. `misc` is never offered, and MedMentions has other labels for each split."""
    return {
        key: {"name": label["name"]}
        for key, label in read_labels(data, name).items()
        if key not in ("misc", "Other")
        and label.get("split", split) == split
        and label.get("kind") != "relation"
    }


def described(data: Path, name: str, split: str = "test") -> dict[str, dict[str, Any]]:
    """Names, with the set's own descriptions or else ours."""
    own = read_labels(data, name)
    return {
        key: label | {"description": own[key]["description"] or DESCRIPTIONS.get(key)}
        for key, label in label_names(data, name, split).items()
    }
