"""Combine exports into one file with a row for each text."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..corpus.gold import Paths, as_paths, read_reviews
from ..corpus.left_out import LeftOut
from ..corpus.merging import merged, only_labels
from .files import check_output, write_rows
from .load import label_names


@dataclass(frozen=True)
class Merged:
    rows: Counter[str]  # "reviewed in full", "reviewed in part", "machine-labelled", "test"
    left_out: LeftOut


def merge(
    exports: Paths, output: str | Path, *, labels: str | Path | None = None, overwrite: bool = False
) -> Merged:
    """With `labels`, people's annotations that have other labels are left out."""
    check_output(Path(output), overwrite, *as_paths(exports), labels)
    left_out = LeftOut()
    reviews = read_reviews(exports, left_out)
    if labels:
        names = label_names(labels)
        reviews = (only_labels(r, names, left_out) if r.by_people else r for r in reviews)
    results = list(merged(reviews, left_out))
    write_rows(Path(output), (review.row.data for review in results))
    kinds: Counter[str] = Counter()
    for review in results:
        kind = "reviewed in full" if review.complete else "reviewed in part"
        kinds["test" if review.held_out else kind if review.by_people else "machine-labelled"] += 1
    return Merged(kinds, left_out)
