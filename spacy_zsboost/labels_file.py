"""Read labels from a YAML or JSON file."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from .errors import ZsboostError
from .schema import LabelsFile, parse_labels

LabelsSource = str | Path | Sequence[str] | Mapping[str, Any]


def load_section(source: LabelsSource, section: str) -> LabelsFile:
    """One section's labels, from a list of names, a mapping or a labels file."""
    if isinstance(source, str | Path):
        origin, labels = str(source), read_labels(Path(source))
    else:
        origin, labels = "labels", parse_labels({section: source}, "labels")
    if not getattr(labels, section):
        raise ZsboostError(f"{origin}: {section}: there are none; name at least one label")
    return labels


def read_labels(path: Path) -> LabelsFile:
    try:
        if path.suffix.lower() == ".json":
            data = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
        else:
            data = yaml.load(path.read_bytes(), _TextLoader)
    except OSError as error:
        raise ZsboostError(f"{path}: {error.strerror}; give the path of a labels file") from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise ZsboostError(
            f"{path}: line {mark.line + 1 if mark else 1}: {error.problem}; indent with spaces, "
            "and put quotes around text that holds ': ' or begins with punctuation"
        ) from None
    except (UnicodeDecodeError, yaml.reader.ReaderError) as error:
        raise ZsboostError(f"{path}: {error.reason}; save the file as UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise ZsboostError(
            f"{path}: line {error.lineno}: {error.msg}; check the JSON's quotes and commas"
        ) from None
    except _RepeatedKey as error:
        raise ZsboostError(f"{path}: {error}: this key is there twice; remove one") from None
    return parse_labels(data or {}, str(path))


class _RepeatedKey(Exception):
    pass


def _without_repeats(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    mapping = {}
    for key, value in pairs:
        if str(key) in mapping:
            raise _RepeatedKey(key)
        mapping[str(key)] = value
    return mapping


class _TextLoader(yaml.BaseLoader):
    """Reads scalars as text, so that NO, 007 and a label called null stay as they were typed."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        return _without_repeats(
            (self.construct_object(key), None if _is_null(value) else self.construct_object(value))
            for key, value in node.value
        )


def _is_null(node: yaml.Node) -> bool:
    is_plain = isinstance(node, yaml.ScalarNode) and not node.style
    return is_plain and re.fullmatch("|~|null|Null|NULL", node.value) is not None
