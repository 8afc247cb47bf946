"""Choose what people should review."""

from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from pathlib import Path

from ..corpus.gold import Paths, as_paths, read_reviews
from ..corpus.left_out import LeftOut
from ..corpus.queue import Lesson, best_first, most_votes
from ..corpus.readers import read_rows
from ..corpus.reviews import SOURCE_KEY, SPLIT_KEY, plain_text
from ..corpus.row import Json, Row
from ..errors import ZsboostError
from .files import check_output, write_rows

FILES = ("queue", "test", "pool")


@dataclass(frozen=True)
class Selected:
    rows: dict[Path, int]
    left_out: LeftOut


def select(
    annotated: str | Path,
    folder: str | Path,
    *,
    size: int = 100,
    test_size: int = 100,
    answered: Paths = (),
    seed: int = 0,
    overwrite: bool = False,
) -> Selected:
    """Write queue.jsonl, test.jsonl and pool.jsonl, which has the machine's rows to train on."""
    annotated, left_out = Path(annotated), LeftOut()
    paths = {name: Path(folder, f"{name}.jsonl") for name in FILES}
    if min(size, test_size) < 0:
        raise ZsboostError("The size and the test size must be 0 or more.")
    for path in paths.values():
        check_output(path, overwrite, annotated, *as_paths(answered))

    def digest(text: str) -> bytes:
        return sha256(f"{seed} {plain_text(text)}".encode(errors="replace")).digest()

    done, held_out = set(), set()
    for review in read_reviews(answered, LeftOut()):
        done |= {digest(review.text)} if review.by_people else set()
        held_out |= {digest(review.text)} if review.held_out else set()
    first: dict[bytes, int] = {}
    voters = 1
    for number, row in enumerate(read_rows(annotated)):
        key = digest(row.data["text"])
        voters = max(voters, most_votes(row))
        done |= {key} if "answer" in row.data else set()
        held_out |= {key} if row.data.get(SPLIT_KEY) == "test" else set()
        if not row.data["text"].strip():
            left_out.add("empty texts")
        elif first.setdefault(key, number) != number:
            left_out.add("duplicates")
    left_out.add("texts already answered", count=len(done & first.keys()))
    # The lowest hashes are a random sample that stays the same from round to round.
    fresh = sorted(first.keys() - done - held_out)
    wanted = max(test_size - len(held_out), 0)
    if wanted and wanted >= len(fresh):
        raise ZsboostError(
            f"{annotated}: a test set of {test_size} would leave none of its {len(fresh)} new "
            "texts to review or train on; give a smaller --test-size"
        )
    held_out |= set(fresh[:wanted])
    tests = {first[key] for key in held_out & first.keys() - done}
    open_rows = {first[key] for key in fresh[wanted:]}

    numbers, lessons = [], []
    for number, row in enumerate(read_rows(annotated)):
        if number in open_rows:
            numbers.append(number)
            lessons.append(Lesson.of(row, voters))
    ranks = {numbers[row]: rank for rank, row in enumerate(islice(best_first(lessons), size))}
    chosen = {n: row for n, row in enumerate(read_rows(annotated)) if n in ranks or n in tests}
    test_rows = [_blank(chosen[number]) for number in sorted(tests)]
    # The pool names the test texts too, so that training on it alone leaves them out.
    pool = (
        {**_blank(row), SOURCE_KEY: "machine"} if digest(row.data["text"]) in held_out else row.data
        for number, row in enumerate(read_rows(annotated))
        if number in tests or (number in open_rows and number not in ranks)
    )
    contents = {"queue": [chosen[number].data for number in ranks], "test": test_rows, "pool": pool}
    return Selected({paths[n]: write_rows(paths[n], contents[n]) for n in FILES}, left_out)


def _blank(row: Row) -> Json:
    kept = {k: v for k, v in row.data.items() if k not in ("spans", "relations", "cats")}
    return {**kept, SPLIT_KEY: "test"}
