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

from ..corpus.gold import ONE_PAIR, gold_categories, is_partial, read_gold
from ..corpus.readers import Row
from ..corpus.rows import char_relations, char_spans, check_row, to_doc
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from ..pipeline.relations import get_relations
from .load import load_pipeline, pipes_that_assign
from .progress import Progress, with_progress

Items = list[tuple[Hashable, str]]  # what is labelled, and its label


@dataclass
class Scores:
    per_label: dict[str, PRFScore]
    # Gold items that were left out because the pipeline lacks their label.
    unasked: Counter[str] = field(default_factory=Counter)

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


ASSIGNED = {"entities": "doc.ents", "relations": "doc._.zs_relations", "categories": "doc.cats"}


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
    if any(map(is_partial, all_rows)):
        raise ZsboostError(
            f"{gold}: yes/no answers cover only one span or label of each text; "
            "give fully annotated rows"
        )
    rows = [row for row in all_rows if row.data.get("answer", "accept") == "accept"]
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
            pipe = pipes[name][-1]
            identity = getattr(pipe, "identity", lambda label, item: item)
            scores.add(_found(name, doc, row, pipe), _gold(name, row), identity)
    return Evaluation(sections, [n for n in asked if n not in sections], len(all_rows) - len(rows))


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
        chosen = getattr(pipe, "chosen", lambda cats: [k for k, s in cats.items() if s >= 0.5])
        return [(None, label) for label in chosen(doc.cats)]
    found: Items = [
        (((head.start_char, head.end_char), (child.start_char, child.end_char)), label)
        for head, child, label, _ in get_relations(doc)
    ]
    if ONE_PAIR in row.data:
        ((pair, _),) = _gold(section, row)
        return [(p, key) for p, key in found if pipe.identity(key, p) == pipe.identity(key, pair)]
    return found
