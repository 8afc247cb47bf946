"""Write a labels file again with `generated` blocks, keeping what the user typed, comments too."""

import json
from collections.abc import Mapping
from copy import deepcopy
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from .schema import SECTIONS, Label, LabelsFile


def rewritten(labels: LabelsFile, source: Path | None, as_json: bool) -> str:
    """`source` is the file that `labels` began as."""
    if as_json:
        return json.dumps(plain(labels), indent=2, ensure_ascii=False) + "\n"
    yaml = YAML()
    yaml.preserve_quotes, yaml.width, yaml.allow_unicode = True, 10_000, True
    yaml.indent(mapping=2, sequence=4, offset=2)
    if source is None or source.suffix.lower() == ".json":
        document = plain(labels)
    else:
        document = yaml.load(source.read_bytes())
        for section in SECTIONS:
            if own := getattr(labels, section):
                document[section] = _section(document[section], own)
        document.pop("state", None)
        document.update({"state": labels.state} if labels.state else {})
    yaml.dump(document, text := StringIO())
    return text.getvalue()


def plain(labels: LabelsFile) -> dict[str, Any]:
    data = labels.model_dump(exclude_defaults=True)
    for section in data.keys() & set(SECTIONS):
        for key, label in getattr(labels, section).items():
            data[section][key] |= _generated(label)
    return data


def _generated(label: Label) -> dict[str, Any]:
    """Also when it is empty, so that a later run knows that it was pruned."""
    written = "generated" in label.model_fields_set
    return {"generated": label.generated.model_dump()} if written else {}


def _section(typed: Any, labels: Mapping[str, Label]) -> CommentedMap:
    typed = typed if isinstance(typed, dict) else _as_mapping(typed, list(labels))
    typed.fa.set_block_style()
    # By position, because this parser reads a key such as `null` or `007` as no text.
    for key, label in zip(list(typed), labels.values(), strict=True):
        entry = typed[key]
        if not isinstance(entry, CommentedMap):
            text = entry if isinstance(entry, str) else label.description
            entry = CommentedMap({"description": text} if label.description else {})
        elif entry.anchor.value:
            entry = deepcopy(entry)
            entry.yaml_set_anchor(None)
        entry.fa.set_block_style()
        if "generated" not in entry:
            entry.update(_generated(label))
        typed[key] = entry
    return typed


def _as_mapping(items: Any, keys: list[str]) -> CommentedMap:
    mapping = CommentedMap()
    for row, item in enumerate(items):
        entries = item.items() if isinstance(item, dict) else [(None, None)]
        for inner, value in entries:
            key = keys[len(mapping)]
            mapping[key] = value
            if comment := items.ca.items.get(row):
                mapping.ca.items[key] = [None, comment[1], comment[0], None]
            if isinstance(item, CommentedMap) and inner in item.ca.items:
                mapping.ca.items[key] = item.ca.items[inner]
    mapping.ca.comment = items.ca.comment
    return mapping
