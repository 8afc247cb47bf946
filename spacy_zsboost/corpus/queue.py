"""Order annotated rows by what a review of them would teach."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from .row import Json, Row
from .rows import between, cats_of, char_relations, char_spans

# Even an annotation that all voters agree on teaches something.
BASE_DOUBT = 0.3
NEW_WORDS_WEIGHT = 0.3
# Past this length, a row must be worth more, for it takes longer to review.
SHORT_WORDS = 60


@dataclass(frozen=True)
class Lesson:
    """A row's annotations as (label, words, doubt), and the words of its text."""

    items: list[tuple[Hashable, str, float]]
    words: frozenset[int]
    cost: float

    @classmethod
    def of(cls, row: Row, voters: int) -> Self:
        text = row.data["text"]
        items: list[tuple[Hashable, str, float]] = []
        for (start, end, label), span in zip(
            char_spans(row), row.data.get("spans") or [], strict=True
        ):
            items.append((("span", label), text[start:end].casefold(), doubt(span, voters)))
        links = zip(char_relations(row), row.data.get("relations") or [], strict=True)
        for (head, child, label), link in links:
            items.append(
                (("relation", label), between(text, head, child).casefold(), doubt(link, voters))
            )
        if cats := cats_of(row):
            first, second, *_ = (*sorted(cats.values(), reverse=True), 0.5)
            unsure = 1 - min(abs(first - second), 2 * abs(first - 0.5) + (len(cats) > 1))
            items.append((("category", max(cats, key=cats.__getitem__)), text, 2 * unsure))
        words = re.findall(r"\w+", text.casefold())
        return cls(items, frozenset(map(hash, words)), max(len(words) / SHORT_WORDS, 1))


def doubt(annotation: Json, voters: int) -> float:
    """From 0 to 2: the share of the voters who were against it, and what its score lacks of 1."""
    votes, score = annotation.get("votes"), annotation.get("score")
    against = 1 - max(votes.values()) / voters if isinstance(votes, dict) and votes else 0
    return against + (1 - score if isinstance(score, float) else 0)


def most_votes(row: Row) -> int:
    votes = (span.get("votes") for span in row.data.get("spans") or () if isinstance(span, dict))
    return max((max(own.values()) for own in votes if isinstance(own, dict) and own), default=1)


def best_first(lessons: Sequence[Lesson]) -> Iterator[int]:
    """Greedily. A label, a mention or a word is worth less each time that it has been taken, which
    brings in the rare labels and keeps the queue varied."""
    taken: Counter[Hashable] = Counter()
    seen_words: set[int] = set()

    def worth(lesson: Lesson) -> float:
        own: Counter[Hashable] = Counter()
        total = NEW_WORDS_WEIGHT * len(lesson.words - seen_words) / max(len(lesson.words), 1)
        for label, words, unsure in lesson.items:
            repeats = taken[label, words] + own[label, words]
            total += (
                (BASE_DOUBT + unsure) / math.sqrt(1 + taken[label] + own[label]) / (1 + 2 * repeats)
            )
            own.update([label, (label, words)])
        return total / lesson.cost

    # Worth only falls, so a row that is still ahead once it is weighed again is the best.
    heap = [(-worth(lesson), row) for row, lesson in enumerate(lessons)]
    heapq.heapify(heap)
    while heap:
        _, row = heapq.heappop(heap)
        entry = (-worth(lessons[row]), row)
        if heap and entry > heap[0]:
            heapq.heappush(heap, entry)
            continue
        for label, words, _ in lessons[row].items:
            taken.update([label, (label, words)])
        seen_words |= lessons[row].words
        yield row
