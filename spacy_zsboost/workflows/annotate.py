"""Pre-annotate a corpus."""

import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib.metadata import version
from itertools import islice, tee
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout
from spacy.language import Language

from ..corpus.chunks import annotate_chunk, chunks_of
from ..corpus.cluster import on_ray
from ..corpus.journal import Journal
from ..corpus.processes import in_processes
from ..corpus.readers import files_of, scan_rows
from ..corpus.row import BadRow, Row
from ..corpus.rows import check_row, to_doc
from ..corpus.tasks import annotated_row, finds_relations
from ..errors import RowsSetAside, ZsboostError
from ..labels_file import LabelsSource
from .files import check_output
from .load import load_pipeline, pipes_that_assign
from .progress import Progress, with_progress

OnBadRow = Callable[[str], None]


def annotate(
    labels: LabelsSource | Language,
    corpus: str | Path,
    output: str | Path,
    *,
    overwrite: bool = False,
    progress: Progress | None = None,
    text_column: str | None = None,
    input_format: str | None = None,
    processes: int = 1,
    ray: str | None = None,
    on_bad_row: OnBadRow | None = None,
) -> int:
    """Write one JSONL row for each row of `corpus`, in order, and return their number. A stopped
    run goes on where it was. With bad rows, it finishes and then raises RowsSetAside."""
    journal = Journal(output := Path(output))
    if processes < 1 or (ray and processes > 1):
        raise ZsboostError("Use 1 or more processes, or else Ray.")
    if Path(corpus).is_dir() and output.resolve().is_relative_to(Path(corpus).resolve()):
        raise ZsboostError(f"{output}: this is inside the input folder; write it elsewhere")
    for path in (output, journal.partial, journal.rejected, journal.record):
        check_output(path, overwrite or path != output or journal.record.exists(), corpus, labels)
    nlp = load_pipeline(labels)
    with _readable_twice(corpus, input_format) as source:
        total = sum(_check_corpus(nlp, source, text_column, lambda problem: None))
        with _alone_at(output):
            at = journal.start(_pipeline_hash(nlp), _corpus_hash(source, text_column), overwrite)
            report = progress or (lambda done, total: None)
            report(at.rows + at.rejected_rows, total)
            chunks = islice(chunks_of(scan_rows(source, text_column)), at.chunks, None)
            results: Iterable[Any] = map(partial(annotate_chunk, nlp), chunks)
            if ray or processes > 1:
                results = on_ray(nlp, chunks, ray) if ray else in_processes(nlp, chunks, processes)
            for done in results:
                journal.append(done)
                for bad in done.rejected if on_bad_row else ():
                    on_bad_row(bad.problem)  # type: ignore[misc]
                report(at.rows + at.rejected_rows, total)
            if _corpus_hash(source, text_column) != at.corpus:
                raise ZsboostError(
                    f"{corpus}: it changed during the run; run again with --overwrite"
                )
            journal.finish(overwrite)
    if at.rejected_rows:
        raise RowsSetAside(
            f"Wrote {at.rows:,} rows to {output}, and set aside {at.rejected_rows:,} bad ones in "
            f"{journal.rejected}"
        )
    return at.rows


def annotate_rows(
    labels: LabelsSource | Language,
    corpus: str | Path,
    *,
    progress: Progress | None = None,
    text_column: str | None = None,
    input_format: str | None = None,
    on_bad_row: OnBadRow | None = None,
) -> Iterator[dict[str, Any]]:
    """The annotated rows, as a stream. Without `on_bad_row`, a bad row is an error, which is
    raised before any row is made."""
    nlp = load_pipeline(labels)
    with _readable_twice(corpus, input_format) as source:
        total, _ = _check_corpus(nlp, source, text_column, on_bad_row or _refuse)
        rows, again = tee(row for row in _checked(nlp, source, text_column) if isinstance(row, Row))
        docs = nlp.pipe(to_doc(nlp, row) for row in rows)
        annotated = map(partial(annotated_row, with_relations=finds_relations(nlp)), again, docs)
        yield from with_progress(annotated, total, progress)


def _refuse(problem: str) -> None:
    raise ZsboostError(problem)


def _checked(nlp: Language, corpus: Path, column: str | None) -> Iterator[Row | BadRow]:
    for row in scan_rows(corpus, column):
        if isinstance(row, Row):
            try:
                check_row(nlp, row)
            except ZsboostError as error:
                row = BadRow(str(error), row.data)
        yield row


def _check_corpus(
    nlp: Language, corpus: Path, column: str | None, on_bad_row: OnBadRow
) -> tuple[int, int]:
    """Count the good and the bad rows. A fault of the whole file is found now, not after hours."""
    good, bad, has_spans = 0, 0, False
    untold: list[str] = []  # until a good row shows that the file is readable at all
    for row in _checked(nlp, corpus, column):
        if isinstance(row, BadRow):
            bad += 1
            untold.append(row.problem)
        else:
            good, has_spans = good + 1, has_spans or bool(row.data.get("spans"))
        if good:
            for problem in untold:
                on_bad_row(problem)
            untold.clear()
    if untold:
        raise ZsboostError(untold[0])
    if good and not has_spans:
        _check_arguments(nlp, corpus)
    return good, bad


def _check_arguments(nlp: Language, corpus: Path) -> None:
    """With no spans in the corpus, each relation's arguments must be among our entities."""
    finders = pipes_that_assign(nlp, "doc.ents")
    found = [label for pipe in finders for label in getattr(pipe, "labels", ())]
    for pipe in pipes_that_assign(nlp, "doc._.zs_relations"):
        for key, relation in getattr(pipe, "definitions", {}).items():
            if not any(relation.takes(head, child) for head in found for child in found):
                raise ZsboostError(
                    f"relations.{key}: nothing can be its arguments, because {corpus} has no spans "
                    f"and the entity labels are {found}; add its head and child under entities"
                )


@contextmanager
def _readable_twice(corpus: str | Path, input_format: str | None) -> Iterator[Path]:
    """A copy of standard input or of a pipe, or a link whose name gives the format."""
    path = Path(corpus)
    is_stream = str(corpus) == "-" or (path.exists() and not (path.is_file() or path.is_dir()))
    if not (is_stream or (input_format and path.is_file())):
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        if is_stream:
            stream = nullcontext(sys.stdin.buffer) if str(corpus) == "-" else path.open("rb")
            with stream as source, copy.open("w+b") as file:
                shutil.copyfileobj(source, file)
                file.seek(0)
                if not input_format and file.read(64).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
                    input_format = "jsonl"
        else:
            copy.symlink_to(path.resolve())
        yield copy.rename(copy.with_name(f"input.{input_format or 'txt'}"))


@contextmanager
def _alone_at(output: Path) -> Iterator[None]:
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock := output.with_name(f".{output.name}.lock"), timeout=0):
            yield
        lock.unlink(missing_ok=True)
    except Timeout:
        raise ZsboostError(f"{output}: another run is writing this file") from None
    except OSError as error:
        raise ZsboostError(
            f"{output}: cannot write ({error.strerror}); mend that, and the same command goes on "
            "where it stopped"
        ) from None


def _pipeline_hash(nlp: Language) -> str:
    digest = hashlib.sha256(f"{version('spacy-zsboost')}{nlp.config.to_str()}".encode())
    for _, pipe in nlp.pipeline:
        digest.update(pipe.to_bytes(exclude=["vocab"]) if hasattr(pipe, "to_bytes") else b"")
    return digest.hexdigest()


def _corpus_hash(corpus: Path, column: str | None) -> str:
    digest = hashlib.sha256(repr(column).encode())
    for path in filter(Path.is_file, files_of(corpus)):
        with path.open("rb") as file:
            name = path.relative_to(corpus) if corpus.is_dir() else path.suffixes
            digest.update(repr(name).encode() + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
