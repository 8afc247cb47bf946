"""Convert between rows in Prodigy's format and Docs."""

from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..errors import ZsboostError
from ..models.text import without_surrogates
from .readers import Row

CharSpan = tuple[int, int, str]


def char_spans(row: Row) -> list[CharSpan]:
    """The row's spans by character offsets, which are trusted over its tokens."""
    text, spans = row.data["text"], row.data.get("spans") or []
    checked = []
    for span in spans if isinstance(spans, list) else [None]:
        match span:
            case {"start": int(start), "end": int(end), "label": str(label)} if (
                label and 0 <= start < end <= len(text) and text[start:end].strip()
            ):
                marked = text[start:end]
                start += len(marked) - len(marked.lstrip())
                checked.append((start, start + len(marked.strip()), label))
            case _:
                raise ZsboostError(
                    f"{row.place}: 'spans' must be a list of objects with a label, and a start "
                    f"and an end that mark some of the text; found {span or spans!r:.80}"
                )
    return checked


def check_length(nlp: Language, row: Row) -> None:
    text = row.data["text"]
    if len(text) > nlp.max_length:
        raise ZsboostError(
            f"{row.place}: {len(text):,} characters is over the limit of {nlp.max_length:,}; "
            "split this document"
        )


def plain_doc(nlp: Language, row: Row) -> Doc:
    check_length(nlp, row)
    return nlp.make_doc(without_surrogates(row.data["text"]))


def doc_with_spans(nlp: Language, row: Row) -> Doc:
    """The row's spans become entities. A token is split where a span ends inside it."""
    doc, spans = plain_doc(nlp, row), char_spans(row)
    cuts = sorted({offset for start, end, _ in spans for offset in (start, end)})
    with doc.retokenize() as retokenizer:
        for token in doc if cuts else ():
            inside = [cut - token.idx for cut in cuts if token.idx < cut < token.idx + len(token)]
            if inside:
                parts = [token.text[a:b] for a, b in pairwise([0, *inside, len(token)])]
                retokenizer.split(token, parts, [(token, index) for index in range(len(parts))])
    doc.set_ents(filter_spans([_token_span(doc, span) for span in spans]), default="missing")
    return doc


def annotated_row(row: Row, doc: Doc) -> dict[str, Any]:
    """The row with all of its keys and spans, the Doc's tokens, and the Doc's new entities."""
    text = row.data["text"]
    own = [_token_span(doc, span) for span in char_spans(row)]
    spans = [
        {**given, "token_start": span.start, "token_end": span.end - 1}
        for given, span in zip(row.data.get("spans") or [], own, strict=True)
    ]
    taken = {token.i for span in own for token in span}
    for ent in doc.ents:
        if taken.isdisjoint(range(ent.start, ent.end)):
            spans.append(_span_dict(ent, text))
    tokens = [
        {
            "text": text[token.idx : token.idx + len(token)],
            "start": token.idx,
            "end": token.idx + len(token),
            "id": token.i,
            "ws": bool(token.whitespace_),
        }
        for token in doc
    ]
    spans.sort(key=lambda span: (span["start"], span["end"]))
    annotated = {**row.data, "tokens": tokens, "spans": spans}
    if isinstance(row.data.get("relations"), list):
        annotated["relations"] = [_retokenized(link, row, doc) for link in row.data["relations"]]
    return annotated


def _retokenized(relation: Any, row: Row, doc: Doc) -> Any:
    """Prodigy's relations point at tokens, and the tokens have been rebuilt."""
    for role in ("head", "child") if isinstance(relation, dict) else ():
        match relation.get(f"{role}_span"):
            case {"start": int(start), "end": int(end)} as argument:
                span = doc.char_span(start, end, alignment_mode="expand")
                if not span:
                    raise ZsboostError(f"{row.place}: a relation's {role}_span is outside the text")
                indices = {"token_start": span.start, "token_end": span.end - 1}
                relation = {**relation, role: span.end - 1, f"{role}_span": {**argument, **indices}}
    return relation


def _token_span(doc: Doc, span: CharSpan) -> Span:
    start, end, label = span
    tokens = doc.char_span(start, end, without_surrogates(label), alignment_mode="expand")
    assert tokens is not None  # char_spans() has checked the offsets
    return tokens


def _span_dict(ent: Span, text: str) -> dict[str, Any]:
    span = {
        "start": ent.start_char,
        "end": ent.end_char,
        "token_start": ent.start,
        "token_end": ent.end - 1,
        "text": text[ent.start_char : ent.end_char],
        "label": ent.label_,
    }
    if ent._.zs_score is not None:
        span.update(score=round(ent._.zs_score, 3), votes=ent._.zs_votes)
    return span
