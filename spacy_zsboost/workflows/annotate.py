"""Pre-annotate a corpus."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any, TextIO

from spacy.language import Language

from ..corpus.readers import read_rows
from ..corpus.rows import check_row, to_doc
from ..corpus.tasks import annotated_row
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from .files import check_output
from .load import load_pipeline, pipes_that_assign
from .progress import Progress, with_progress


def annotate(
    labels: LabelsSource | Language,
    corpus: str | Path,
    output: str | Path,
    *,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> int:
    """Write one JSONL row for each row of `corpus`, in order. Returns the number of rows."""
    corpus, output = Path(corpus), Path(output)
    check_output(output, overwrite, corpus, labels)
    rows = annotate_rows(labels, corpus, progress=progress)
    # The output appears only when it is whole, so a failed run replaces nothing.
    unfinished = output.with_name(output.name + ".partial")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            count = write_rows(rows, file)
        unfinished.replace(output)
    except OSError as error:
        raise ZsboostError(f"{output}: cannot write ({error.strerror})") from None
    finally:
        if unfinished.is_file() and not unfinished.stat().st_size:
            unfinished.unlink()
    return count


def annotate_rows(
    labels: LabelsSource | Language, corpus: str | Path, *, progress: Progress | None = None
) -> Iterator[dict[str, Any]]:
    """The annotated rows, as a stream. The whole corpus is checked before the first is made."""
    nlp = load_pipeline(labels)
    total = check_corpus(nlp, Path(corpus))
    with_relations = bool(pipes_that_assign(nlp, "doc._.zs_relations"))
    rows, rows_again = tee(read_rows(Path(corpus)))
    docs = nlp.pipe(to_doc(nlp, row) for row in rows)
    annotated = map(partial(annotated_row, with_relations=with_relations), rows_again, docs)
    return with_progress(annotated, total, progress)


def check_corpus(nlp: Language, corpus: Path) -> int:
    """Count the rows, so that a bad one is found now and not after hours of work."""
    if corpus.exists() and not (corpus.is_file() or corpus.is_dir()):
        raise ZsboostError(f"{corpus}: a pipe cannot be read twice; save it to a file")
    count, has_spans = 0, False
    for row in read_rows(corpus):
        check_row(nlp, row)
        count += 1
        has_spans |= bool(row.data.get("spans"))
    if count and not has_spans:
        _check_arguments(nlp, corpus)
    return count


def _check_arguments(nlp: Language, corpus: Path) -> None:
    """With no spans in the corpus, each relation's arguments must be among our entities."""
    finders = pipes_that_assign(nlp, "doc.ents")
    found = [label for pipe in finders for label in getattr(pipe, "labels", ())]
    for pipe in pipes_that_assign(nlp, "doc._.zs_relations"):
        for key, relation in pipe.definitions.items():
            if not any(relation.takes(head, child) for head in found for child in found):
                raise ZsboostError(
                    f"relations.{key}: nothing can be its arguments, because {corpus} has no spans "
                    f"and the entity labels are {found}; add its head and child under entities"
                )


def write_rows(rows: Iterable[dict[str, Any]], file: TextIO) -> int:
    count = 0
    for row in rows:
        print(json.dumps(row, ensure_ascii=False), file=file, flush=True)
        count += 1
    return count
