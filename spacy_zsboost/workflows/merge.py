"""Combine exports into one file with a row for each text."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..corpus.gold import Paths, as_paths, read_merged
from ..corpus.left_out import LeftOut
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
    results = list(read_merged(exports, label_names(labels) if labels else {}, left_out))
    write_rows(Path(output), (review.row.data for review in results))
    kinds: Counter[str] = Counter()
    for review in results:
        kind = "reviewed in full" if review.complete else "reviewed in part"
        kinds["test" if review.held_out else kind if review.by_people else "machine-labelled"] += 1
    return Merged(kinds, left_out)
