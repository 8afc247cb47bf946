"""From a row to a Doc, with the annotations that the row already has."""

from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..errors import ZsboostError
from ..models.text import without_surrogates
from ..pipeline.relations import Relation, set_relations
from .row import Row

# The span group for all of a row's spans, which unlike entities may overlap.
GIVEN_SPANS = "zsboost_given"

Offsets = tuple[int, int]
CharSpan = tuple[int, int, str]
CharRelation = tuple[Offsets, Offsets, str]


def char_spans(row: Row) -> list[CharSpan]:
    """The row's spans by character offsets, which are trusted over its tokens."""
    return [
        (*_offsets(span, row, "spans"), _label(span, row, "spans")) for span in _list(row, "spans")
    ]


def char_relations(row: Row) -> list[CharRelation]:
    """Offsets are in Prodigy's `head_span` and `child_span`, or else in `head` and `child`."""
    relations = []
    for link in _list(row, "relations"):
        label = _label(link, row, "relations")
        head, child = (
            _offsets(link.get(f"{role}_span", link.get(role)), row, "relations")
            for role in ("head", "child")
        )
        relations.append((head, child, label))
    return relations


def between(text: str, head: Offsets, child: Offsets) -> str:
    return text[min(head[1], child[1]) : max(head[0], child[0])]


def cats_of(row: Row) -> dict[str, float]:
    cats = row.data.get("cats") or {}
    if not isinstance(cats, dict) or not all(isinstance(s, int | float) for s in cats.values()):
        raise ZsboostError(f"{row.place}: 'cats' must be {{label: score}}; found {cats!r:.80}")
    return cats


def check_row(nlp: Language, row: Row) -> tuple[list[CharSpan], list[CharRelation]]:
    length = len(row.data["text"])
    if length > nlp.max_length:
        raise ZsboostError(
            f"{row.place}: {length:,} characters is over the limit of {nlp.max_length:,}; "
            "split this document"
        )
    cats_of(row)
    return char_spans(row), char_relations(row)


def to_doc(nlp: Language, row: Row) -> Doc:
    """A token is split where a span or an argument ends inside it."""
    spans, relations = check_row(nlp, row)
    doc = nlp.make_doc(without_surrogates(row.data["text"]))
    marked = [span[:2] for span in spans] + [end for link in relations for end in link[:2]]
    cuts: dict[int, list[int]] = {}
    for offset in sorted(
        {offset for offsets in marked for offset in offsets} - {0, len(row.data["text"])}
    ):
        around = doc.char_span(offset - 1, offset + 1, alignment_mode="expand")
        if around and len(around) == 1 and around.start_char < offset < around.end_char:
            cuts.setdefault(around.start, []).append(offset - around.start_char)
    with doc.retokenize() as retokenizer:
        for index, inside in cuts.items():
            token = doc[index]
            parts = [token.text[a:b] for a, b in pairwise([0, *inside, len(token)])]
            retokenizer.split(token, parts, [(token, part) for part in range(len(parts))])
    doc.spans[GIVEN_SPANS] = [token_span(doc, *span) for span in spans]
    doc.set_ents(filter_spans(doc.spans[GIVEN_SPANS]), default="missing")
    links = [Relation(token_span(doc, *h), token_span(doc, *c), label) for h, c, label in relations]
    set_relations(doc, links)
    return doc


def token_span(doc: Doc, start: int, end: int, label: str = "") -> Span:
    tokens = doc.char_span(start, end, without_surrogates(label), alignment_mode="expand")
    assert tokens is not None  # the offsets were checked when they were read
    return tokens


def _list(row: Row, key: str) -> list[Any]:
    items = row.data.get(key) or []
    if not isinstance(items, list):
        raise ZsboostError(f"{row.place}: '{key}' must be a list; found {items!r:.80}")
    return items


def _label(item: Any, row: Row, key: str) -> str:
    match item:
        case {"label": str(label)} if label:
            return label
    raise ZsboostError(f"{row.place}: '{key}' must hold objects with a label; found {item!r:.80}")


def _offsets(span: Any, row: Row, key: str) -> Offsets:
    """Without any spaces that were dragged in."""
    text = row.data["text"]
    match span:
        case {"start": int(start), "end": int(end)} if 0 <= start < end <= len(text):
            marked = text[start:end]
            start += len(marked) - len(marked.lstrip())
            if marked.strip():
                return start, start + len(marked.strip())
    raise ZsboostError(
        f"{row.place}: '{key}' needs a start and an end that mark some of the text; "
        f"found {span!r:.80}"
    )
