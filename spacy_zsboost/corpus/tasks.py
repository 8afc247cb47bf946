"""From an annotated Doc back to its row, in Prodigy's format."""

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..pipeline.relations import get_relations
from .row import Json, Row
from .rows import cats_of, char_relations, char_spans, token_span


def annotated_row(row: Row, doc: Doc, with_relations: bool) -> Json:
    """The row with all of its keys and annotations, the Doc's tokens, and what the Doc adds."""
    text = row.data["text"]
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
    annotated = {**row.data, "tokens": tokens, "spans": _spans(row, doc)}
    if with_relations or row.data.get("relations"):
        annotated["relations"] = _relations(row, doc)
    if doc.cats:
        annotated["cats"] = {key: round(score, 4) for key, score in doc.cats.items()} | cats_of(row)
    return annotated


def span_json(span: Span, row: Row) -> Json:
    data = {**_place(span), "text": row.data["text"][span.start_char : span.end_char]}
    if span._.zs_score is not None:
        data.update(score=round(span._.zs_score, 3), votes=span._.zs_votes)
    return data


def finds_relations(nlp: Language) -> bool:
    return any("doc._.zs_relations" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names)


def _spans(row: Row, doc: Doc) -> list[Json]:
    own = [token_span(doc, *span) for span in char_spans(row)]
    given = row.data.get("spans") or []
    spans = [{**old, **_tokens(span)} for old, span in zip(given, own, strict=True)]
    taken = {token.i for span in own for token in span}
    for ent in doc.ents:
        if taken.isdisjoint(range(ent.start, ent.end)):
            spans.append(span_json(ent, row))
    return sorted(spans, key=lambda span: (span["start"], span["end"]))


def _relations(row: Row, doc: Doc) -> list[Json]:
    """Prodigy's `head` and `child` are each argument's last token, and the tokens are new."""
    own = char_relations(row)
    relations = []
    for old, (*arguments, _) in zip(row.data.get("relations") or [], own, strict=True):
        link = dict(old)
        for role, offsets in zip(("head", "child"), arguments, strict=True):
            span = token_span(doc, *offsets)
            link[f"{role}_span"] = {**old.get(f"{role}_span", old.get(role)), **_tokens(span)}
            link[role] = span.end - 1
        relations.append(link)
    known = set(own)
    for head, child, label, score in get_relations(doc):
        offsets_of = [(span.start_char, span.end_char) for span in (head, child)]
        if (*offsets_of, label) not in known:
            ends = {"head": head.end - 1, "child": child.end - 1}
            spans = {"head_span": _place(head), "child_span": _place(child)}
            relations.append({**ends, **spans, "label": label, "score": round(score, 3)})
    return relations


def _tokens(span: Span) -> Json:
    return {"token_start": span.start, "token_end": span.end - 1}


def _place(span: Span) -> Json:
    return {"start": span.start_char, "end": span.end_char, **_tokens(span), "label": span.label_}
