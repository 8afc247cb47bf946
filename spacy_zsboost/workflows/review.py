"""Prodigy's tasks and the parts of its recipes. None of this needs Prodigy."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..corpus.left_out import LeftOut
from ..corpus.merging import only_labels
from ..corpus.queue import doubt
from ..corpus.readers import read_rows
from ..corpus.reviews import (
    QUESTION_KEY,
    SECTIONS_KEY,
    SOURCE_KEY,
    SPLIT_KEY,
    gold_categories,
    reviews_of,
)
from ..corpus.row import Json, Row
from ..corpus.rows import to_doc
from ..corpus.tasks import annotated_row, span_json
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from .files import check_output, write_rows
from .learner import Learner
from .load import is_multi_label, label_names, load_pipeline, zero_shot_pipes

# For each kind of task: Prodigy's view, and the sections that an answer covers.
VIEWS = {
    "ner": ("ner_manual", ["entities"]),
    "spans": ("spans_manual", ["entities"]),
    "rel": ("relations", ["entities", "relations"]),
    "textcat": ("choice", ["categories"]),
}
BATCH_ROWS = 32
# Of each batch of texts, `teach` asks this many questions.
QUESTIONS = 8


class Reviewer:
    def __init__(self, labels: LabelsSource | Language, source: str | Path) -> None:
        self.nlp, self.source = load_pipeline(labels), Path(source)
        self.names = label_names(self.nlp)
        # Prodigy reads the stream and sends the answers from different threads.
        self.lock = Lock()

    def correct(self, kind: str) -> dict[str, Any]:
        """A recipe's parts, but for its dataset."""
        if kind not in VIEWS:
            raise ZsboostError(f"The kinds of task are {list(VIEWS)}, not {kind!r}.")
        view, sections = VIEWS[kind]
        config: Json = {"exclude_by": "input", "labels": self._labels(sections[-1])}
        if kind == "rel":
            config |= {"relations_span_labels": self.names["entities"], "wrap_relations": True}
        if kind == "textcat":
            style = "multiple" if is_multi_label(self.nlp) else "single"
            config = {"exclude_by": "input", "choice_style": style}
        stream = (self._task(kind, row, doc) for batch in self._batches() for row, doc in batch)
        return {"view_id": view, "stream": stream, "config": config}

    def teach(self, section: str) -> dict[str, Any]:
        """The most disputed of each batch: yes/no questions, or for relations whole texts."""
        self._labels(section)
        learner = Learner(self.nlp, zero_shot_pipes(self.nlp)[section])

        def stream() -> Iterator[Json]:
            for batch in self._batches():
                usable = [(row, doc) for row, doc in batch if row.data.get(SPLIT_KEY) != "test"]
                asked = [one for row, doc in usable for one in self._questions(section, row, doc)]
                for _, task in sorted(asked, key=lambda one: -one[0])[:QUESTIONS]:
                    yield task

        def update(answers: Sequence[Json]) -> None:
            reviews = reviews_of(lambda: (Row(answer, "an answer") for answer in answers))
            with self.lock:
                learner.add([only_labels(review, self.names, LeftOut()) for review in reviews])
                learner.fit()

        parts: Json = {"view_id": "ner" if section == "entities" else "classification"}
        parts = self.correct("rel") if section == "relations" else parts
        # A text may be asked about again, with another span or label.
        return {"config": {"exclude_by": "task"}, **parts, "stream": stream(), "update": update}

    def _labels(self, section: str) -> list[str]:
        if not self.names.get(section):
            raise ZsboostError(f"The labels have no {section} to review.")
        return self.names[section]

    def _batches(self) -> Iterator[list[tuple[Row, Doc]]]:
        """A test text gets no pre-annotations, which would sway its reviewer."""
        for rows in minibatch(read_rows(self.source), BATCH_ROWS):
            with self.lock:
                docs = [to_doc(self.nlp, row) for row in rows]
                wanted = [i for i, row in enumerate(rows) if row.data.get(SPLIT_KEY) != "test"]
                for index, doc in zip(wanted, self.nlp.pipe(docs[i] for i in wanted), strict=True):
                    docs[index] = doc
            yield list(zip(rows, docs, strict=True))

    def _task(self, kind: str, row: Row, doc: Doc) -> Json:
        task = _unanswered(annotated_row(row, doc, kind == "rel"))
        task[SECTIONS_KEY] = VIEWS[kind][1]
        spans: list[Json] = task["spans"]
        if kind == "spans":
            known = {(span["start"], span["end"]) for span in spans}
            others = (span_json(span, row) for span in doc.spans.get("zsboost", []))
            spans += [span for span in others if (span["start"], span["end"]) not in known]
        elif kind == "textcat":
            task["options"] = [{"id": key, "text": key} for key in self.names["categories"]]
            chosen = gold_categories(
                Row({k: task[k] for k in ("cats", "accept") if k in task}, row.place)
            )
            task["accept"] = [key for key in self.names["categories"] if key in chosen]
        elif any(one["end"] > other["start"] for one, other in pairwise(spans)):
            raise ZsboostError(f"{row.place}: this view cannot show overlapping spans; use 'spans'")
        return task

    def _questions(self, section: str, row: Row, doc: Doc) -> Iterator[tuple[float, Json]]:
        if section == "relations":
            task = self._task("rel", row, doc)
            if task["relations"]:
                yield max(doubt(link, 1) for link in task["relations"]), task
            return
        task = annotated_row(row, doc, with_relations=False)
        asked = {
            k: v for k, v in _unanswered(task).items() if k not in ("spans", "relations", "cats")
        }
        asked |= {SECTIONS_KEY: [], QUESTION_KEY: section}
        if section == "entities":
            voters = zero_shot_pipes(self.nlp)[section].voters
            for span in (span for span in task["spans"] if "votes" in span):
                yield doubt(span, voters), asked | {"spans": [span]}
        elif row.data["text"].strip():
            label = min(self.names[section], key=lambda key: abs(doc.cats[key] - 0.5))
            yield -abs(doc.cats[label] - 0.5), asked | {"label": label}


def write_tasks(
    labels: LabelsSource | Language,
    source: str | Path,
    output: str | Path,
    *,
    kind: str = "ner",
    overwrite: bool = False,
) -> int:
    """What a correct recipe would stream. Its view and config go to a file beside the tasks."""
    output = Path(output)
    settings = output.with_suffix(".prodigy.json")
    for path in (output, settings):
        check_output(path, overwrite, source, labels)
    parts = Reviewer(labels, source).correct(kind)
    count = write_rows(output, parts["stream"])
    srsly.write_json(settings, {"view_id": parts["view_id"], **parts["config"]})
    return count


def _unanswered(task: Json) -> Json:
    return {key: value for key, value in task.items() if key not in ("answer", SOURCE_KEY)}
