"""Read annotated rows, from any format."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from .left_out import LeftOut
from .merging import merged, only_labels
from .readers import read_rows
from .reviews import ONE_PAIR, Review, reviews_of
from .row import Row

Paths = str | Path | Iterable[str | Path]


def read_gold(path: Path, left_out: LeftOut | None = None) -> Iterator[Row]:
    return map(_with_given_pair, read_rows(path, left_out=left_out))


def read_reviews(paths: Paths, left_out: LeftOut) -> Iterator[Review]:
    for path in as_paths(paths):
        # Faults are counted in the second of the two readings.
        counters = iter([LeftOut(), left_out])
        yield from reviews_of(lambda: read_gold(path, next(counters)))  # noqa: B023


def read_merged(
    paths: Paths, labels: Mapping[str, Sequence[str]], left_out: LeftOut
) -> Iterator[Review]:
    """One review for each text, with people's annotations kept to these labels."""
    reviews = read_reviews(paths, left_out)
    return merged(
        (only_labels(r, labels, left_out) if r.by_people else r for r in reviews), left_out
    )


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))


def _with_given_pair(row: Row) -> Row:
    """A row of {head, child, label} asks about that one pair."""
    data = row.data
    if "relations" in data or not all(isinstance(data.get(r), dict) for r in ("head", "child")):
        return row
    spans = [{"label": role.upper(), **data[role]} for role in ("head", "child")]
    link = {key: data.get(key) for key in ("head", "child", "label")}
    return Row(
        {"text": data["text"], "spans": spans, "relations": [link], ONE_PAIR: True}, row.place
    )
