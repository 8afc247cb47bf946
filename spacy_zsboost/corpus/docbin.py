"""Between rows and the Docs of a DocBin. What a Doc has no place for rides in its user data."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import error as ZlibError

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..errors import ZsboostError
from ..models.text import without_surrogates
from ..pipeline.relations import get_relations
from .row import Json, Row
from .rows import GIVEN_SPANS, cats_of, char_relations, char_spans, to_doc

ROW_KEY = "zsboost_row"
ALL_SPANS = "zsboost"


def stored_doc(nlp: Language, row: Row) -> Doc:
    doc = to_doc(nlp, row)
    doc.spans[ALL_SPANS] = doc.spans.pop(GIVEN_SPANS)
    doc.set_ents(list(doc.ents), default="outside" if "spans" in row.data else "missing")
    doc.cats = dict(cats_of(row))
    doc.user_data[ROW_KEY] = json.dumps(row.data)
    return doc


def docbin_rows(path: Path) -> Iterator[tuple[Json, str]]:
    try:
        docs = DocBin(store_user_data=True).from_disk(path).get_docs(Vocab())
    except (OSError, ValueError, ZlibError):
        raise ZsboostError(f"{path}: cannot be read as a DocBin; check the path") from None
    for number, doc in enumerate(docs, start=1):
        yield _row(doc), f"{path}: document {number}"


def _row(doc: Doc) -> Json:
    """The Doc's annotations hold, since it may have been edited. The stored row adds its keys."""
    data = json.loads(doc.user_data.get(ROW_KEY, "{}"))
    data |= {k: v for k, v in doc.user_data.items() if isinstance(k, str) and _is_plain(k, v)}
    if "text" not in data:
        data["text"] = doc.text
    elif without_surrogates(data["text"]) != doc.text:
        data |= {"text": doc.text, "spans": [], "relations": []}
    old = Row(data, "")
    # A component's runners-up are in this group too, and they are not annotations.
    grouped = [s for s in doc.spans.get(ALL_SPANS, []) if not _extension(s, "zs_votes")]
    marked = [*grouped, *doc.spans.get("sc", []), *doc.ents]
    spans = dict(zip(char_spans(old), data.get("spans") or [], strict=True))
    found = {(s.start_char, s.end_char, s.label_): _span(s) for s in marked}
    if found or "spans" in data or doc.has_annotation("ENT_IOB"):
        data["spans"] = [spans.get(key, new) for key, new in found.items()]
    links = dict(zip(char_relations(old), data.get("relations") or [], strict=True))
    relations = []
    for head, child, label, score in get_relations(doc):
        key = (head.start_char, head.end_char), (child.start_char, child.end_char), label
        new = {"head_span": _place(head), "child_span": _place(child), "label": label}
        relations.append(links.get(key, new | ({"score": score} if score < 1 else {})))
    if relations or "relations" in data:
        data["relations"] = relations
    if doc.cats or "cats" in data:
        data["cats"] = doc.cats
    return data


def _is_plain(key: str, value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(k, str) and _is_plain("", v) for k, v in value.items())
    if isinstance(value, list | tuple):
        return all(_is_plain("", item) for item in value)
    return key not in (ROW_KEY, "text") and isinstance(value, str | int | float | None)


def _extension(span: Span, name: str) -> Any:
    return span._.get(name) if Span.has_extension(name) else None


def _place(span: Span) -> Json:
    return {"start": span.start_char, "end": span.end_char, "label": span.label_}


def _span(span: Span) -> Json:
    votes = _extension(span, "zs_votes")
    return _place(span) | ({"score": span._.zs_score, "votes": votes} if votes else {})
