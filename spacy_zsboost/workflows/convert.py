"""Convert annotations between Prodigy's JSONL, Label Studio's JSON and DocBin."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from ..corpus.docbin import stored_doc
from ..corpus.gold import read_reviews
from ..corpus.label_studio import ARGUMENT, labelling_config, to_task
from ..corpus.left_out import LeftOut
from ..corpus.reviews import Review
from ..corpus.rows import char_relations, char_spans, to_doc
from ..corpus.tasks import annotated_row
from ..errors import ZsboostError
from ..schema import SECTIONS
from .files import check_output, replacing, write_rows, write_text
from .load import is_multi_label, label_names, load_pipeline


@dataclass(frozen=True)
class Converted:
    rows: int
    files: list[Path]
    left_out: LeftOut


def convert(
    source: str | Path,
    output: str | Path,
    *,
    labels: str | Path | None = None,
    overwrite: bool = False,
) -> Converted:
    """The name of `output` gives its format: .jsonl, .json (with its .xml config) or .spacy.
    `labels` adds to the config the labels that the rows lack."""
    output = Path(output)
    kind = output.suffix.lower()
    if kind not in (".jsonl", ".json", ".spacy"):
        raise ZsboostError(
            f"{output}: end the name in .jsonl for Prodigy, .json for Label Studio, or .spacy"
        )
    files = [output, output.with_suffix(".xml")] if kind == ".json" else [output]
    for path in files:
        check_output(path, overwrite, source, labels)
    left_out, nlp = LeftOut(), spacy.blank("en")
    reviews = list(read_reviews(source, left_out))
    rows = [review.row for review in reviews]
    if kind == ".jsonl":
        # Prodigy needs tokens that fit the spans.
        tasks = (annotated_row(row, to_doc(nlp, row), False) for row in rows)
        write_rows(
            output, (_without_added_spans(t, r) for t, r in zip(tasks, reviews, strict=True))
        )
    elif kind == ".spacy":
        with replacing(output) as path:
            DocBin(docs=(stored_doc(nlp, row) for row in rows), store_user_data=True).to_disk(path)
    else:
        names, multi_label = _names(reviews, labels)
        config = labelling_config(names, multi_label)
        sections = [section for section in SECTIONS if names[section]]
        tasks_of_rows = [to_task(review.row, review, sections) for review in reviews]
        write_text(output, json.dumps(tasks_of_rows, ensure_ascii=False, indent=1))
        write_text(files[1], config)
    return Converted(len(rows), files, left_out)


def _without_added_spans(task: dict, review: Review) -> dict:
    """An empty list would say that the text has no entities."""
    return {key: value for key, value in task.items() if key != "spans" or key in review.row.data}


def _names(
    reviews: Sequence[Review], labels: str | Path | None
) -> tuple[dict[str, list[str]], bool]:
    nlp = load_pipeline(labels) if labels else None
    given = label_names(nlp) if nlp else {}
    names = {section: dict.fromkeys(given.get(section, ())) for section in SECTIONS}
    for review in reviews:
        spans, links = char_spans(review.row), char_relations(review.row)
        names["entities"] |= dict.fromkeys(label for *_, label in spans)
        names["relations"] |= dict.fromkeys(label for *_, label in links)
        names["categories"] |= dict.fromkeys(review.verdicts["categories"])
        if {end for link in links for end in link[:2]} - {span[:2] for span in spans}:
            names["entities"][ARGUMENT] = None
    if not any(names.values()):
        raise ZsboostError("The rows have no labels to offer in Label Studio; give --labels.")
    counts = {len(r.holding("categories")) for r in reviews if "categories" in r.complete}
    multi_label = not counts <= {1}
    if nlp and given["categories"]:
        multi_label = max(counts, default=0) > 1 or is_multi_label(nlp)
    return {section: list(own) for section, own in names.items()}, multi_label
