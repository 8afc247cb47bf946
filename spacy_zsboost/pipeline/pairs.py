"""What both relation components do with pairs: list them, and score them against the gold."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..errors import ZsboostError
from ..scorers.protocol import Bounds
from .relations import get_relations

# In a reference Doc's user data: its relations are not all known.
PARTIAL_KEY = "zs_some_relations"
SCORE_WEIGHTS = {"rel_f": 1.0, "rel_p": 0.0, "rel_r": 0.0, "rel_per_type": None}
MAX_PAIRS = 500_000  # in one Doc


def near_pairs(spans: Iterable[Span], max_distance: int) -> list[tuple[Span, Span]]:
    """Both orders of the spans that are near and apart."""
    pairs = list(islice(_near_pairs(sorted(spans, key=bounds_of), max_distance), MAX_PAIRS + 1))
    if len(pairs) > MAX_PAIRS:
        raise ZsboostError(
            f"a document has over {MAX_PAIRS:,} pairs of entities, which is the limit; split it, "
            "or lower max_distance"
        )
    return pairs


def _near_pairs(spans: list[Span], max_distance: int) -> Iterator[tuple[Span, Span]]:
    for row, first in enumerate(spans):
        for later in range(row + 1, len(spans)):
            second = spans[later]
            if second.start - first.end > max_distance:
                break
            if second.start >= first.end:
                yield first, second
                yield second, first


def unrelated(pairs: Iterable[tuple[Span, Span]], doc: Doc) -> list[tuple[Span, Span]]:
    related = {unordered(link.head, link.child) for link in get_relations(doc)}
    return [pair for pair in pairs if not related or unordered(*pair) not in related]


def bounds_of(span: Span) -> Bounds:
    return span.start, span.end


def unordered(one: Span, other: Span) -> frozenset[Bounds]:
    return frozenset(map(bounds_of, (one, other)))


def score_relations(
    examples: Iterable[Example], identity: Callable[[str, Sequence[Bounds]], object]
) -> dict[str, Any]:
    def triples(doc: Doc) -> dict[str, set[object]]:
        by_label = defaultdict(set)
        for head, child, label, _ in get_relations(doc):
            offsets = [(span.start_char, span.end_char) for span in (head, child)]
            by_label[label].add(identity(label, offsets))
        return by_label

    per_label: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        if not example.reference.user_data.get(PARTIAL_KEY):
            found, gold = map(triples, (example.predicted, example.reference))
            for label in {*found, *gold}:
                per_label[label].score_set(found[label], gold[label])
    total = sum(per_label.values(), PRFScore())
    scores = {f"rel_{name}": value for name, value in total.to_dict().items()}
    return {**scores, "rel_per_type": {key: s.to_dict() for key, s in per_label.items()}}
