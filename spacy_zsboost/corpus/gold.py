"""Read gold annotations from JSONL or a DocBin."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..errors import ZsboostError
from ..pipeline.relations import get_relations
from .readers import Row, read_rows
from .rows import cats_of

ONE_PAIR = "_one_pair"


def read_gold(path: Path) -> Iterator[Row]:
    if path.suffix.lower() != ".spacy":
        yield from map(_with_given_pair, read_rows(path))
        return
    try:
        docs = DocBin().from_disk(path).get_docs(Vocab())
    except (OSError, ValueError):
        raise ZsboostError(f"{path}: cannot be read as a DocBin; check the path") from None
    for number, doc in enumerate(docs, start=1):
        yield Row(_from_doc(doc), f"{path}: document {number}")


def is_partial(row: Row) -> bool:
    """A Prodigy row that says yes or no to one suggested span or label, and nothing of the rest."""
    if "label" in row.data and row.data.get("answer") == "reject":
        return True
    is_suggestion = any("rank" in span for span in row.data.get("spans") or [])
    return row.data.get("_view_id") == "ner" or (is_suggestion and "tokens" not in row.data)


def gold_categories(row: Row) -> set[str]:
    """From `cats`, from Prodigy's `accept`, or from one `label`."""
    if "cats" in row.data:
        return {label for label, score in cats_of(row).items() if score >= 0.5}
    if isinstance(row.data.get("accept"), list):
        return set(map(str, row.data["accept"]))
    return {str(row.data["label"])} if row.data.get("label") is not None else set()


def _with_given_pair(row: Row) -> Row:
    """A row of {head, child, label} asks about that one pair."""
    data = row.data
    if "relations" in data or not all(isinstance(data.get(r), dict) for r in ("head", "child")):
        return row
    spans = [{"label": role.upper(), **data[role]} for role in ("head", "child")]
    link = {key: data.get(key) for key in ("head", "child", "label")}
    return Row(
        {"text": data["text"], "spans": spans, "relations": [link], ONE_PAIR: True}, row.place
    )


def _from_doc(doc: Doc) -> dict[str, Any]:
    def place(span: Span) -> dict[str, Any]:
        return {"start": span.start_char, "end": span.end_char, "label": span.label_}

    relations = [
        {"head": place(head), "child": place(child), "label": label}
        for head, child, label, _ in get_relations(doc)
    ]
    spans = list(map(place, doc.ents))
    return {"text": doc.text, "spans": spans, "relations": relations, "cats": doc.cats}
