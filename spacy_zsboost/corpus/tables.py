"""The records of CSV, TSV, Excel and Parquet files, and which of their columns is the text."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from ..errors import ZsboostError
from .row import BadRow, Row

TEXT_NAMES = ("body", "content", "document", "sentence", "message", "comment", "review", "tweet")
DELIMITERS = ",;\t|"
# A cell may be as long as a document, which is checked later.
csv.field_size_limit(2**31 - 1)


def text_column(names: Iterable[str], asked: str | None, place: str) -> str:
    names = list(names)
    if found := _text_columns(names, asked):
        if len(found) == 1:
            return found[0]
        raise ZsboostError(f"{place}: each of {found} may be the text; choose with --text-column")
    problem = f"there is no column '{asked}'" if asked else "no column is called text"
    raise ZsboostError(
        f"{place}: {problem}; the keys are {names!r:.300}. Name one with --text-column. In a "
        "table, the header must be the first row"
    )


def _text_columns(names: Sequence[str], asked: str | None) -> list[str]:
    if (asked or "text") in names:
        return [asked or "text"]
    for wanted in [[asked.strip().casefold()]] if asked else [["text"], TEXT_NAMES]:
        if found := [name for name in names if name.strip().casefold() in wanted]:
            return found
    return []


def csv_rows(lines: Iterable[str], name: str, asked: str | None) -> Iterator[Row | BadRow]:
    """The delimiter is the one with which the header has a text column."""
    numbered = enumerate(lines, start=1)
    # Excel may put "sep=;" first.
    filled = (
        (n, line) for n, line in numbered if line.strip(DELIMITERS + '" \r\n') not in ("", "sep=")
    )
    first = next(filled, None)
    if first is None:
        return

    def merit(delimiter: str) -> tuple[bool, int]:
        header = next(csv.reader([first[1]], delimiter=delimiter))
        return bool(_text_columns(header, asked)), len(header)

    # With one column, a comma is part of the text.
    delimiter = max(DELIMITERS, key=merit)
    delimiter = delimiter if merit(delimiter)[1] > 1 else "\0"
    raw: list[tuple[int, str]] = []

    def remembered() -> Iterator[str]:
        for entry in chain([first], numbered):
            raw.append(entry)
            yield entry[1]

    def records() -> Iterator[tuple[Sequence[Any], str] | BadRow]:
        spaced = f"{delimiter} " in first[1]
        reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=spaced, strict=True)
        while True:
            try:
                yield next(reader), f"{name}: line {raw[0][0]}"
            except StopIteration:
                return
            except csv.Error as error:
                problem = f"{name}: line {raw[0][0]}: {error}; double the quotes inside a cell"
                yield BadRow(problem, "".join(line for _, line in raw))
            raw.clear()

    yield from _table(records(), asked)


def excel_rows(path: Path, asked: str | None) -> Iterator[Row | BadRow]:
    """Every sheet that is not empty. A formula gives the value that was saved with it."""
    from openpyxl import load_workbook

    try:
        book = load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, KeyError):
        raise ZsboostError(f"{path}: not an Excel workbook; save it as .xlsx") from None
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs save a wrong size
        rows = enumerate(sheet.iter_rows(values_only=True), start=1)
        try:
            records = ((_plain(cells), f"{path}: {sheet.title}: row {n}") for n, cells in rows)
            yield from _table(records, asked)
        except ZsboostError as error:
            yield BadRow(str(error), f"the sheet {sheet.title}")
    book.close()


def parquet_records(path: Path) -> Iterator[Row]:
    from pyarrow import ArrowException, parquet

    try:
        batches = parquet.ParquetFile(path).iter_batches(batch_size=256)
        for number, record in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
            yield Row(_plain(record), f"{path}: row {number}")
    except ArrowException as error:
        raise ZsboostError(f"{path}: cannot be read as Parquet ({error})") from None


def _table(
    records: Iterable[tuple[Sequence[Any], str] | BadRow], asked: str | None
) -> Iterator[Row | BadRow]:
    header: list[str] = []
    for record in records:
        if isinstance(record, BadRow):
            yield record
            continue
        cells, place = ["" if cell is None else cell for cell in record[0]], record[1]
        if not any(str(cell).strip() for cell in cells):
            continue
        if not header:
            header = [str(cell) or f"column {n}" for n, cell in enumerate(cells, start=1)]
            column = text_column(header, asked, place)
            if repeated := [name for name, count in Counter(header).items() if count > 1]:
                raise ZsboostError(
                    f"{place}: the column {repeated[0]!r} is there twice; rename one"
                )
        elif any(cell != "" for cell in cells[len(header) :]) or len(cells) <= header.index(column):
            problem = f"{place}: {len(cells)} cells under {len(header)} headings; quote the text"
            yield BadRow(problem, cells)
        else:
            data = dict(zip(header, chain(cells, [""] * len(header)), strict=False))
            yield Row(data | {column: str(data[column])}, place).with_text_from(column)


def _plain(value: Any) -> Any:
    """As JSON can hold it: dates become text, and NaN null."""
    return json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)
