"""`doc._.zs_relations`: a view of plain data that is kept on each relation's head span.

The child's offsets are stored relative to the head, so they stay right when spaCy moves the
head's data in `Doc.from_docs` and `Span.as_doc`.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

_LINKS = "zs_links"


class Relation(NamedTuple):
    head: Span
    child: Span
    label: str
    score: float = 1.0


def get_relations(doc: Doc) -> list[Relation]:
    relations = []
    for key in sorted(_keys(doc)):
        *_, start, end = key
        for head_label, child_start, child_end, child_label, label, score in doc.user_data[key]:
            head = doc.char_span(start, end, head_label)
            child = doc.char_span(start + child_start, start + child_end, child_label)
            if head and child:  # a slice of a Doc may lack one of them
                relations.append(Relation(head, child, label, score))
    return relations


def set_relations(doc: Doc, relations: Iterable[Relation]) -> None:
    relations = [Relation(*relation) for relation in relations]
    for key in _keys(doc):
        del doc.user_data[key]
    for head, child, label, score in relations:
        offsets = child.start_char - head.start_char, child.end_char - head.start_char
        link = (head.label_, *offsets, child.label_, label, float(score))
        head._.set(_LINKS, [*(head._.get(_LINKS) or ()), link])


def _keys(doc: Doc) -> list[Any]:
    """Each is ("._.", name, start_char, end_char)."""
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", _LINKS)]


Span.set_extension(_LINKS, default=None, force=True)
Doc.set_extension("zs_relations", getter=get_relations, setter=set_relations, force=True)
