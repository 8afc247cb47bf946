"""Measure labels against gold entities, relations and categories."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc

from ..corpus.gold import read_gold
from ..corpus.reviews import (
    ONE_PAIR,
    SECTIONS_KEY,
    SOURCE_KEY,
    SPLIT_KEY,
    chosen_categories,
    gold_categories,
    question,
)
from ..corpus.row import Row
from ..corpus.rows import char_relations, char_spans, check_row, to_doc
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from ..pipeline.relations import get_relations
from .load import ASSIGNED, load_pipeline, pipes_that_assign
from .progress import Progress, with_progress

Items = list[tuple[Hashable, str]]  # what is labelled, and its label


@dataclass
class Scores:
    per_label: dict[str, PRFScore]
    # Gold items that were left out because the pipeline lacks their label.
    unasked: Counter[str] = field(default_factory=Counter)
    # (gold label, found label) for the items that were found with the wrong one.
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def micro(self) -> PRFScore:
        return sum(self.per_label.values(), PRFScore())

    @property
    def macro_f(self) -> float:
        """Over the labels that occur, in the gold or in the predictions."""
        return mean(s.fscore for s in self.per_label.values() if s.tp + s.fp + s.fn)

    def key_of(self, label: str) -> str | None:
        if label in self.per_label:
            return label
        return next((key for key in self.per_label if key.casefold() == label.casefold()), None)

    def add(self, found: Items, gold: Items, identity: Callable[[str, Any], Hashable]) -> None:
        keyed = [(item, label, self.key_of(label)) for item, label in gold]
        self.unasked.update(label for _, label, key in keyed if key is None)
        right = {(item, key) for item, _, key in keyed}
        wrong = {item: label for item, label in found if (item, label) not in right}
        self.confusions.update(
            (key, wrong[item])
            for item, _, key in keyed
            if key and item in wrong and (item, key) not in found
        )
        for key, score in self.per_label.items():
            score.score_set(
                {identity(key, item) for item, label in found if label == key},
                {identity(key, item) for item, _, own in keyed if own == key},
            )


@dataclass(frozen=True)
class Evaluation:
    sections: dict[str, Scores]  # "entities", "relations", "categories"
    without_gold: list[str]  # sections of the labels about which the gold says nothing
    unaccepted: int  # rows left out because the reviewer rejected or ignored them
    rows: int  # that were scored
    on_test: bool  # whether those are the file's test rows
    unused: int  # machine-labelled rows, and those that are not test rows in a file that has some


def evaluate(
    labels: LabelsSource | Language, gold: str | Path, *, progress: Progress | None = None
) -> Evaluation:
    """Precision, recall and F1 on exact offsets and label. Labels match whatever their case.

    A pipeline that finds no entities is given the gold spans, as its relations' arguments.
    """
    nlp = load_pipeline(labels)
    all_rows = list(read_gold(Path(gold)))
    for row in all_rows:
        check_row(nlp, row)
    if any(question(row) == "entities" or (question(row) and _is_no(row)) for row in all_rows):
        raise ZsboostError(
            f"{gold}: yes/no answers cover only one span or label of each text; "
            "give fully annotated rows"
        )
    accepted = [row for row in all_rows if row.data.get("answer", "accept") == "accept"]
    rows = [row for row in accepted if row.data.get(SOURCE_KEY) != "machine"]
    # The other rows of such a file may have been learnt from.
    if on_test := any(row.data.get(SPLIT_KEY) == "test" and "answer" in row.data for row in rows):
        rows = [row for row in rows if row.data.get(SPLIT_KEY) == "test" and "answer" in row.data]
    pipes = {name: pipes_that_assign(nlp, attribute) for name, attribute in ASSIGNED.items()}
    asked = {
        name: Scores({key: PRFScore() for pipe in own for key in getattr(pipe, "labels", ())})
        for name, own in pipes.items()
        if own
    }
    marked = {name: {label for row in rows for _, label in _gold(name, row)} for name in asked}
    sections = {name: s for name, s in asked.items() if any(map(s.key_of, marked[name]))}
    if not sections:
        wanted = [key for scores in asked.values() for key in scores.per_label]
        raise ZsboostError(
            f"{gold}: nothing has one of the labels {wanted}; "
            f"its labels are {sorted(set().union(*marked.values()))}"
        )

    shown = ("text",) if pipes["entities"] else ("text", "spans")
    inputs = (Row({key: row.data.get(key) for key in shown}, row.place) for row in rows)
    docs = nlp.pipe(to_doc(nlp, row) for row in inputs)
    for doc, row in zip(with_progress(docs, len(rows), progress), rows, strict=True):
        for name, scores in sections.items():
            if name not in row.data.get(SECTIONS_KEY, [name]):
                continue
            pipe = pipes[name][-1]
            identity = getattr(pipe, "identity", lambda label, item: item)
            scores.add(_found(name, doc, row, pipe), _gold(name, row), identity)
    without_gold = [name for name in asked if name not in sections]
    unaccepted, unused = len(all_rows) - len(accepted), len(accepted) - len(rows)
    return Evaluation(sections, without_gold, unaccepted, len(rows), on_test, unused)


def _is_no(row: Row) -> bool:
    return row.data.get("answer") == "reject"


def _gold(section: str, row: Row) -> Items:
    if section == "entities":
        return [((start, end), label) for start, end, label in char_spans(row)]
    if section == "relations":
        return [((head, child), label) for head, child, label in char_relations(row)]
    return [(None, label) for label in gold_categories(row)]


def _found(section: str, doc: Doc, row: Row, pipe: Any) -> Items:
    if section == "entities":
        return [((ent.start_char, ent.end_char), ent.label_) for ent in doc.ents]
    if section == "categories":
        chosen = getattr(pipe, "chosen", chosen_categories)
        return [(None, label) for label in chosen(doc.cats)]
    found: Items = [
        (((head.start_char, head.end_char), (child.start_char, child.end_char)), label)
        for head, child, label, _ in get_relations(doc)
    ]
    if ONE_PAIR in row.data:
        ((pair, _),) = _gold(section, row)
        return [(p, key) for p, key in found if pipe.identity(key, p) == pipe.identity(key, pair)]
    return found
