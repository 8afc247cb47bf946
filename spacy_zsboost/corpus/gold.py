"""Read gold entities from JSONL or a DocBin."""

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..errors import ZsboostError
from .readers import Row, read_rows


def read_gold(path: Path) -> Iterator[Row]:
    if path.suffix.lower() != ".spacy":
        yield from read_rows(path)
        return
    try:
        docs = DocBin().from_disk(path).get_docs(Vocab())
    except (OSError, ValueError):
        raise ZsboostError(f"{path}: cannot be read as a DocBin; check the path") from None
    for number, doc in enumerate(docs, start=1):
        spans = [{"start": e.start_char, "end": e.end_char, "label": e.label_} for e in doc.ents]
        yield Row({"text": doc.text, "spans": spans}, f"{path}: document {number}")


def is_partial(row: Row) -> bool:
    """A Prodigy row that says yes or no to one suggested span, and nothing of the rest."""
    is_suggestion = any("rank" in span for span in row.data.get("spans") or [])
    return row.data.get("_view_id") == "ner" or (is_suggestion and "tokens" not in row.data)
