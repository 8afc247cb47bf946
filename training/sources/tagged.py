"""The sources whose spans are tags or brackets."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from spacy_zsboost.corpus.conll import conll_rows

Row = dict[str, Any]


def columns(text: str) -> Iterator[Row]:
    return (row for row, _ in conll_rows(text.split("\n"), "a source"))


def uner(text: str) -> Iterator[Row]:
    """Weblogs are left out."""
    for sentence in text.split("\n\n"):
        if "sent_id = weblog" not in sentence:
            cells = (line.split("\t") for line in sentence.split("\n") if line[:1].isdigit())
            yield from columns("\n".join(f"{word} {tag}" for _, word, tag, *_ in cells))


def snips(text: str) -> Iterator[Row]:
    for queries in json.loads(text).values():
        for query in queries:
            yield _joined((part["text"], part.get("entity")) for part in query["data"])


def slurp(text: str) -> Iterator[Row]:
    """A slot is written "[time : five am]"."""
    for line in text.splitlines():
        parts = re.findall(r"\[(\w+) : ([^]]+)]|([^[]+)", json.loads(line)["sentence_annotation"])
        yield _joined((value or plain, label) for label, value, plain in parts)


def _joined(parts: Iterable[tuple[str, str | None]]) -> Row:
    text, spans = "", []
    for part, label in parts:
        if label and part.strip():
            start = len(text) + len(part) - len(part.lstrip())
            spans.append({"start": start, "end": start + len(part.strip()), "label": label})
        text += part
    return {"text": text.rstrip(), "spans": spans}
