"""Read the rows of a JSONL or text file, one at a time."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import ZsboostError

JSONL_SUFFIXES = (".jsonl", ".ndjson")
TEXT_SUFFIXES = (".txt", ".text", ".md", "")


@dataclass(frozen=True)
class Row:
    data: dict[str, Any]
    place: str  # file and line, for messages


def read_rows(path: Path) -> Iterator[Row]:
    """A row for each line that is not blank."""
    suffix = path.suffix.lower()
    if suffix not in (*JSONL_SUFFIXES, *TEXT_SUFFIXES):
        raise ZsboostError(
            f"{path}: cannot read {suffix} files; give .jsonl with a 'text' key on each line, "
            "or .txt with a document on each line"
        )
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                place = f"{path}: line {number}"
                if "\0" in line:
                    raise ZsboostError(f"{place}: this is not UTF-8 text; save the file as UTF-8")
                if not line.strip():
                    continue
                text = line.removesuffix("\n")
                yield Row(
                    _parse(text, place) if suffix in JSONL_SUFFIXES else {"text": text}, place
                )
    except OSError as error:
        raise ZsboostError(f"{path}: {error.strerror}; give a .jsonl or .txt file") from None
    except UnicodeDecodeError:
        raise ZsboostError(f"{path}: this is not UTF-8 text; save the file as UTF-8") from None


def _parse(line: str, place: str) -> dict[str, Any]:
    # Not srsly: it changes floats and refuses long ids, and the user's keys must pass unchanged.
    try:
        data = json.loads(line)
    except json.JSONDecodeError as error:
        raise ZsboostError(
            f"{place}: not valid JSON ({error.msg}); write one whole object on each line"
        ) from None
    if not isinstance(data, dict):
        raise ZsboostError(f'{place}: expected an object such as {{"text": "..."}}')
    if not isinstance(data.get("text"), str):
        found = f"it is {data['text']!r:.40}" if "text" in data else f"the keys are {list(data)}"
        raise ZsboostError(f"{place}: the document must be a string under 'text', but {found}")
    return data
