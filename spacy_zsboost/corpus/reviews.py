"""What each row of an export says, and who says it. docs/review.md states the rules."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import ZsboostError
from ..schema import SECTIONS
from .row import Json, Row
from .rows import cats_of, char_relations, char_spans

SOURCE_KEY = "_source"  # "people" or "machine", in merged rows
SECTIONS_KEY = "_sections"  # the sections that the row covers in full
QUESTION_KEY = "_question"  # the section of a yes/no task of ours
SPLIT_KEY = "_split"  # "test" for a text that nothing may be trained on
SKIPPED_KEY = "_skipped"
ONE_PAIR = "_one_pair"

_KEYS = {"entities": ["spans"], "relations": ["relations"], "categories": ["cats", "accept"]}
# What Prodigy's views let a person change. A view can be wrong, so it decides only about the
# machine's annotations that rode along.
_EDITS = {
    **dict.fromkeys(("ner_manual", "spans_manual", "ner"), ("entities",)),
    **dict.fromkeys(("choice", "classification"), ("categories",)),
    "relations": ("entities", "relations"),
}
_NO_RELATION = re.compile(r"no[-_ ]?rel(ation)?", re.IGNORECASE)


@dataclass
class Review:
    row: Row
    by_people: bool
    # For each section, whether each span, relation or category holds.
    verdicts: dict[str, dict[Any, bool]] = field(default_factory=lambda: {s: {} for s in SECTIONS})
    complete: set[str] = field(default_factory=set)  # where all that is not listed is false
    dropped: str | None = None  # why the row says nothing

    @property
    def text(self) -> str:
        return self.row.data["text"]

    @property
    def held_out(self) -> bool:
        return self.row.data.get(SPLIT_KEY) == "test"

    def holding(self, section: str) -> list[Any]:
        return [item for item, holds in self.verdicts[section].items() if holds]


def plain_text(text: str) -> str:
    """Texts that are equal in this form are duplicates."""
    return " ".join(text.casefold().split())


def chosen_categories(cats: Mapping[str, float]) -> list[str]:
    """Scores that sum to 1 are a single-label choice."""
    if len(cats) > 1 and abs(sum(cats.values()) - 1) < 1e-4 * len(cats):
        return [max(cats, key=cats.__getitem__)]
    return [label for label, score in cats.items() if score >= 0.5]


def gold_categories(row: Row) -> set[str]:
    """From Prodigy's `accept`, from `cats`, or from one `label`."""
    if isinstance(row.data.get("accept"), list):
        return set(map(str, row.data["accept"]))
    if "cats" in row.data:
        return set(chosen_categories(cats_of(row)))
    return {str(row.data["label"])} if row.data.get("label") is not None else set()


def question(row: Row) -> str | None:
    """The section of a row that says yes or no to a suggested span or label, and nothing more."""
    data = row.data
    if SECTIONS_KEY in data or "answer" not in data:
        return data.get(QUESTION_KEY)
    is_suggestion = any("rank" in span for span in data.get("spans") or [])
    if data.get("_view_id") == "ner" or (is_suggestion and "tokens" not in data):
        return "entities"
    whole = "accept" in data or data.get("_view_id") in ("ner_manual", "spans_manual", "relations")
    return "categories" if data.get("label") is not None and not whole else None


def reviews_of(read: Callable[[], Iterable[Row]]) -> Iterator[Review]:
    """One file's rows. It is read twice: a row that lacks `spans` has no entities only if the file
    is about entities, and one that lacks `answer` is gold only if no row shows a model."""
    shown: dict[Any, set[str]] = defaultdict(set)
    guessed: dict[Any, set[str]] = defaultdict(set)
    is_gold = True
    for row in read():
        view = str(row.data.get("_view_id"))
        if not question(row):
            shown[view] |= {s for s, keys in _KEYS.items() if any(k in row.data for k in keys)}
        guessed[view] |= _machine_sections(row.data)
        is_gold &= not ("answer" in row.data or guessed[view] or SPLIT_KEY in row.data)
    for row in read():
        view = str(row.data.get("_view_id"))
        by_people = is_gold or "answer" in row.data
        by_people = row.data.get(SOURCE_KEY, "people") != "machine" and by_people
        edits = _EDITS.get(view, SECTIONS)
        sections = {s for s in shown[view] if s in edits or s not in guessed[view]}
        if view in ("ner_manual", "spans_manual", "relations") and not question(row):
            sections |= {edits[-1]}
        if not by_people:
            sections = {s for s, keys in _KEYS.items() if any(key in row.data for key in keys)}
        elif is_gold and "label" in row.data and not sections:
            sections = {"categories"}
        yield _review(row, by_people, set(row.data.get(SECTIONS_KEY, sections)))


def _machine_sections(data: Json) -> set[str]:
    def has(key: str, mark: str) -> bool:
        items = data.get(key)
        return isinstance(items, list) and any(isinstance(i, dict) and mark in i for i in items)

    cats = data.get("cats")
    marks = {
        "entities": has("spans", "votes") or has("spans", "score"),
        "relations": has("relations", "score"),
        "categories": isinstance(cats, dict) and any(s not in (0, 1) for s in cats.values()),
    }
    return {section for section, is_marked in marks.items() if is_marked}


def _review(row: Row, by_people: bool, sections: set[str]) -> Review:
    review = Review(row, by_people)
    answer, asked = row.data.get("answer", "accept"), question(row)
    if answer not in ("accept", "reject", "ignore"):
        raise ZsboostError(f"{row.place}: 'answer' is accept, reject or ignore, not {answer!r:.40}")
    if answer == "ignore":
        review.dropped = "skipped rows" if row.data.get(SKIPPED_KEY) else "ignored rows"
    elif asked and not by_people:
        review.dropped = "unanswered rows"
    elif asked == "categories":
        review.verdicts[asked][str(row.data["label"])] = answer == "accept"
    elif asked:
        for span, marked in zip(row.data.get("spans") or [], char_spans(row), strict=True):
            review.verdicts["entities"][marked] = span.get("answer", answer) == "accept"
    elif answer == "reject":
        review.dropped = "rejected rows"
    else:
        _read_whole(review, sections)
        if not review.complete and not any(review.verdicts.values()):
            review.dropped = "rows without annotations"
    return review


def _read_whole(review: Review, sections: set[str]) -> None:
    row = review.row
    listed = {*map(str, cats_of(row)), *(str(o["id"]) for o in row.data.get("options") or ())}
    chosen = gold_categories(row) if listed or "categories" in sections else set()
    rejected = Row({"text": review.text, "spans": row.data.get("rejected_spans")}, row.place)
    said: dict[str, dict[Any, bool]] = {
        "entities": dict.fromkeys(char_spans(rejected), False)
        | dict.fromkeys(char_spans(row), True),
        "relations": {link: not _NO_RELATION.fullmatch(link[2]) for link in char_relations(row)},
        "categories": {label: label in chosen for label in sorted(listed | chosen)},
    }
    # A merged row lists what is known of a section, even where that is not all.
    is_partial = SOURCE_KEY in row.data or ONE_PAIR in row.data
    review.verdicts |= {s: said[s] for s in SECTIONS if s in sections or is_partial}
    review.complete = set() if ONE_PAIR in row.data else sections
