"""From reviews to the reference Docs of `spacy train`. What is not known is marked as missing."""

from collections.abc import Mapping, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..pipeline.pairs import PARTIAL_KEY
from .left_out import LeftOut
from .reviews import SOURCE_KEY, Review
from .row import Row
from .rows import GIVEN_SPANS, to_doc

INCORRECT_SPANS = "incorrect_spans"


def reference_doc(
    nlp: Language,
    review: Review,
    labels: Mapping[str, Sequence[str]],
    exclusive: bool,
    left_out: LeftOut,
) -> Doc:
    def place(start: int, end: int) -> dict[str, int]:
        return {"start": start, "end": end}

    data = {
        "text": review.text,
        "spans": [place(a, b) | {"label": label} for a, b, label in review.holding("entities")],  # type: ignore[operator]
        "relations": [
            {"head": place(*head), "child": place(*child), "label": label}
            for head, child, label in review.holding("relations")
        ],
    }
    doc = to_doc(nlp, Row(data, review.row.place))
    overlapped = len(doc.spans.pop(GIVEN_SPANS)) - len(doc.ents)
    left_out.add("spans inside or across a longer one", count=overlapped)
    doc.set_ents(list(doc.ents), default="outside" if "entities" in review.complete else "missing")
    wrong = (span for span, holds in review.verdicts["entities"].items() if not holds)
    doc.spans[INCORRECT_SPANS] = list(filter(None, (doc.char_span(*span) for span in wrong)))
    verdicts = review.verdicts["categories"]
    if "categories" in review.complete or (exclusive and any(verdicts.values())):
        verdicts = dict.fromkeys(labels["categories"], False) | verdicts
    if exclusive and sum(verdicts.values()) != 1:
        left_out.add("rows that do not say which one category holds", count=bool(verdicts))
        verdicts = {}
    doc.cats = {label: float(holds) for label, holds in verdicts.items()}
    doc.user_data[PARTIAL_KEY] = "relations" not in review.complete
    doc.user_data[SOURCE_KEY] = "people" if review.by_people else "machine"
    return doc
