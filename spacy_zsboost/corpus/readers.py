"""Read the rows of a corpus, one at a time. A file's name gives its format."""

import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import ZsboostError
from .conll import conll_rows
from .docbin import docbin_rows
from .label_studio import is_task, task_rows
from .left_out import LeftOut
from .row import BadRow, Row
from .tables import csv_rows, excel_rows, parquet_records, text_column

JSONL, TEXT = (".jsonl", ".ndjson"), (".txt", ".text", ".md", "")
CONLL = (".conll", ".iob", ".bio")
OF_LINES = (*JSONL, *TEXT, *CONLL, ".json", ".csv", ".tsv")
SUFFIXES = (*OF_LINES, ".xlsx", ".parquet", ".spacy")
ROWS_FOR_KEYS = 50
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"

Scanned = Iterator[Row | BadRow]


def read_rows(
    path: Path, column: str | None = None, left_out: LeftOut | None = None
) -> Iterator[Row]:
    """A bad row is an error."""
    for row in scan_rows(path, column, left_out):
        if isinstance(row, BadRow):
            raise ZsboostError(row.problem)
        yield row


def scan_rows(path: Path, column: str | None = None, left_out: LeftOut | None = None) -> Scanned:
    """`column` names the text. Faulty items in Label Studio's tasks go to `left_out`, if given."""
    if not path.is_dir():
        yield from _scan_file(path, column, left_out)
        return
    for file in files_of(path):
        if _suffix(file) not in SUFFIXES:
            yield BadRow(f"{file}: cannot read {_suffix(file)} files", str(file))
            continue
        try:
            if _suffix(file) not in TEXT:
                yield from _scan_file(file, column, left_out)
            elif _UNDECODED.search(text := "".join(_lines(file, newline=None))):
                yield BadRow(f"{file}: {_NOT_UTF8}", str(file))
            else:
                yield Row({"text": text, "path": file.relative_to(path).as_posix()}, str(file))
        except ZsboostError as error:
            yield BadRow(str(error), str(file))


def files_of(path: Path) -> list[Path]:
    """A folder's files, in order, without the hidden ones and Office's locks."""
    if not path.is_dir():
        return [path]
    files = (file for file in sorted(path.rglob("*")) if not file.is_dir())
    return [
        f for f in files if not any(p.startswith((".", "~$")) for p in f.relative_to(path).parts)
    ]


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _scan_file(path: Path, column: str | None, left_out: LeftOut | None) -> Scanned:
    suffix = _suffix(path)
    if suffix not in (OF_LINES if path.suffix.lower() == ".gz" else SUFFIXES):
        raise ZsboostError(
            f"{path}: cannot read {suffix} files; give one of {' '.join(filter(None, SUFFIXES))}"
        )
    try:
        if suffix in TEXT:
            yield from (_text_row(line, place) for line, place in _filled_lines(path))
        elif suffix in JSONL:
            yield from _with_text((_parsed(*line) for line in _filled_lines(path)), column)
        elif suffix == ".json":
            yield from _with_text(_json_items(path, left_out), column)
        elif suffix == ".parquet":
            yield from _with_text(parquet_records(path), column)
        elif suffix == ".xlsx":
            yield from excel_rows(path, column)
        elif suffix == ".spacy":
            yield from (Row(*entry) for entry in docbin_rows(path))
        elif suffix in CONLL:
            yield from (
                _decoded(Row(*entry)) for entry in conll_rows(_lines(path, None), str(path))
            )
        else:
            yield from map(_decoded, csv_rows(_lines(path, ""), str(path), column))
    except OSError as error:
        raise ZsboostError(f"{path}: {error.strerror or error}; check the path") from None


def _lines(path: Path, newline: str | None) -> Iterator[str]:
    """A byte that is not UTF-8 becomes a surrogate, so that it spoils only its own row."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(
            path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline=newline
        ) as file:
            for number, line in enumerate(file, start=1):
                if number == 1 and line.count("\0") > 1:  # UTF-16
                    raise ZsboostError(f"{path}: {_NOT_UTF8}")
                yield line
    except (OSError, EOFError, zlib.error) as error:
        raise ZsboostError(
            f"{path}: {getattr(error, 'strerror', None) or error}; check the file"
        ) from None


def _filled_lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(_lines(path, newline=None), start=1):
        if line.strip():
            yield line.removesuffix("\n"), f"{path}: line {number}"


def _text_row(line: str, place: str) -> Row | BadRow:
    return _decoded(Row({"text": line}, place))


def _decoded(row: Row | BadRow) -> Row | BadRow:
    if isinstance(row, Row) and any(
        _UNDECODED.search(str(cell)) for cell in chain(*row.data.items())
    ):
        return BadRow(f"{row.place}: {_NOT_UTF8}", row.data)
    return row


def _parsed(line: str, place: str) -> Row | BadRow:
    if _UNDECODED.search(line):
        return BadRow(f"{place}: {_NOT_UTF8}", line)
    # Not srsly: it changes floats and refuses long ids, and the user's keys must pass unchanged.
    try:
        return _record(json.loads(line.lstrip("\ufeff")), place)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        return BadRow(
            f"{place}: not valid JSON ({cause}); write one whole object on each line", line
        )


def _record(item: Any, place: str) -> Row | BadRow:
    if isinstance(item, dict):
        return Row(item, place)
    return BadRow(f'{place}: expected an object such as {{"text": "..."}}', item)


def _json_items(path: Path, left_out: LeftOut | None) -> Scanned:
    """A list of objects, of strings or of Label Studio's tasks; or one object."""
    text = "".join(_lines(path, newline=""))
    if _UNDECODED.search(text):
        raise ZsboostError(f"{path}: {_NOT_UTF8}")
    try:
        items = json.loads(text)
    except json.JSONDecodeError as error:
        raise ZsboostError(
            f"{path}: line {error.lineno}: not valid JSON ({error.msg}); a file with an object on "
            "each line needs a name that ends in .jsonl"
        ) from None
    for number, item in enumerate(items if isinstance(items, list) else [items], start=1):
        place = f"{path}: item {number}"
        if not is_task(item):
            yield _record({"text": item} if isinstance(item, str) else item, place)
            continue
        faults = left_out or LeftOut()
        rows = list(task_rows(item, place, faults))
        yield from [BadRow(faults.notes[0], item)] if faults.notes and not left_out else rows


def _with_text(records: Iterable[Row | BadRow], asked: str | None) -> Scanned:
    """The first rows decide which key is the text."""
    records = iter(records)
    first = list(islice(records, ROWS_FOR_KEYS))
    rows = [row for row in first if isinstance(row, Row)]
    keys = dict.fromkeys(key for row in rows for key in row.data)
    column = text_column(keys, asked, rows[0].place) if rows else asked or "text"
    for row in chain(first, records):
        if isinstance(row, BadRow):
            yield row
        elif isinstance(row.data.get(column), str):
            yield row.with_text_from(column)
        else:
            data = row.data
            found = (
                f"it is {data[column]!r:.40}" if column in data else f"the keys are {list(data)}"
            )
            yield BadRow(
                f"{row.place}: the document must be a string under '{column}', but {found}", data
            )
