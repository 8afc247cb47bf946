"""One self-contained HTML page about an annotated corpus."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from spacy.language import Language

from ..corpus.readers import read_rows
from ..corpus.reviews import chosen_categories
from ..corpus.row import Json, Row
from ..corpus.rows import cats_of, char_relations, char_spans, to_doc
from ..labels_file import LabelsSource
from ..pipeline.ner import ZeroShotNER
from ..report.drawing import arc_diagrams, runs
from .evaluate import evaluate
from .files import check_output, write_text
from .load import label_names, load_pipeline

BINS = 10
GOLDEN_ANGLE = 137  # keeps any run of hues far apart


@dataclass
class _Histogram:
    count: int = 0
    bins: list[int] = field(default_factory=lambda: [0] * BINS)

    def add(self, score: Any) -> None:
        self.count += 1
        if isinstance(score, int | float) and 0 <= score <= 1:
            self.bins[min(int(score * BINS), BINS - 1)] += 1


def report(
    labels: LabelsSource | Language,
    annotated: str | Path,
    output: str | Path,
    *,
    reviewed: str | Path | None = None,
    documents: int = 100,
    overwrite: bool = False,
) -> None:
    """Counts cover the whole file, and the first `documents` are shown. With `reviewed`, the
    pipeline of `labels` is scored on those rows."""
    check_output(Path(output), overwrite, annotated, reviewed, labels)
    nlp = load_pipeline(labels)
    scores = {
        section: defaultdict(_Histogram, {key: _Histogram() for key in keys})
        for section, keys in label_names(nlp).items()
    }
    shown, count = [], 0
    for count, row in enumerate(read_rows(Path(annotated)), start=1):
        shown += [row] if count <= documents else []
        for section, key, read in (
            ("entities", "spans", char_spans),
            ("relations", "relations", char_relations),
        ):
            for (*_, label), item in zip(read(row), row.data.get(key) or [], strict=True):
                scores[section][label].add(item.get("score"))
        for label in chosen_categories(cats_of(row)):
            scores["categories"][label].add(cats_of(row)[label])
    names = dict.fromkeys(label for own in scores.values() for label in own)
    hues = {label: row * GOLDEN_ANGLE % 360 for row, label in enumerate(names)}
    pages = Environment(loader=PackageLoader("spacy_zsboost.report", "."), autoescape=True)
    page = pages.get_template("page.html").render(
        title=f"Annotations in {Path(annotated).name}",
        rows=count,
        scores=scores,
        evaluation=evaluate(nlp, reviewed) if reviewed else None,
        documents=[
            {
                "runs": runs(row),
                "diagrams": arc_diagrams(row),
                "categories": chosen_categories(cats_of(row)),
                "reasons": _reasons(row, keywords),
            }
            for row, keywords in zip(shown, _keywords(nlp, shown), strict=True)
        ],
        hue=lambda label: hues.get(label, 0),
    )
    write_text(Path(output), page)


def _keywords(nlp: Language, rows: Sequence[Row]) -> list[dict[tuple, list[str]]]:
    """For each row, by (start, end, label): the keywords of the voters who would say so."""
    found: list[dict[tuple, list[str]]] = [defaultdict(list) for _ in rows]
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, ZeroShotNER) and not pipe.candidates:
            election = pipe.election
            keywords = dict(zip(election.keys, election.panel.keywords, strict=True))
            docs = [to_doc(nlp, Row({"text": row.data["text"]}, row.place)) for row in rows]
            for doc, own, candidates in zip(docs, found, election.candidates(docs), strict=True):
                for candidate in candidates:
                    span = doc[candidate.bounds[0] : candidate.bounds[1]]
                    for voter, (label, _) in candidate.choices.items():
                        word = keywords[label][voter] or "(the label as written)"
                        own[span.start_char, span.end_char, label].append(word)
    return found


def _reasons(row: Row, keywords: dict[tuple, list[str]]) -> list[Json]:
    return [
        {
            "text": row.data["text"][start:end],
            "label": label,
            "score": span.get("score", ""),
            "votes": span["votes"] if isinstance(span.get("votes"), dict) else {},
            "keywords": list(dict.fromkeys(keywords[start, end, label])),
        }
        for (start, end, label), span in zip(
            char_spans(row), row.data.get("spans") or [], strict=True
        )
    ]
