import csv
import datetime
import gzip
import io
import json
import sys

import openpyxl
import pyarrow.parquet
import pytest
import spacy
from conftest import TEXT, read_rows
from spacy.tokens import DocBin

from spacy_zsboost.corpus import readers
from spacy_zsboost.corpus.row import BadRow
from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.labels_file import load_section

TEXTS = ['He said "hi"; twice, 😀', "two\r\nlines\u2028here", "007"]
ROWS = [{"id": str(n), "text": text} for n, text in enumerate(TEXTS)]


def table(delimiter):
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter)
    writer.writerows([["id", "text"], *(row.values() for row in ROWS), ["", ""]])
    return text.getvalue().encode("utf-8-sig")


JSONL = "\r\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS).encode()
FILES = {
    "a.jsonl": JSONL,
    "a.JSONL.gz": gzip.compress(JSONL),
    "a.json": json.dumps(ROWS).encode(),
    "a.csv": table(","),
    "semicolons.csv": table(";"),
    "excel.csv": b"sep=;\r\n" + table(";")[3:],
    "a.tsv.gz": gzip.compress(table("\t")),
}


def data(path, column=None):
    return [row.data for row in readers.read_rows(path, column)]


@pytest.mark.parametrize("name", FILES)
def test_text_formats_agree(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    assert data(tmp_path / name) == ROWS


def test_binary_formats(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), tmp_path / "a.parquet")
    assert data(tmp_path / "a.parquet") == ROWS
    DocBin(docs=spacy.blank("en").pipe(TEXTS)).to_disk(tmp_path / "a.spacy")
    assert data(tmp_path / "a.spacy") == [{"text": text} for text in TEXTS]
    book = openpyxl.Workbook()
    for cells in ([], ["Day", " Text"], [datetime.date(2020, 1, 2), 12], [None, None]):
        book.active.append(cells)
    book.create_sheet().append([])
    book.save(tmp_path / "a.xlsx")
    assert data(tmp_path / "a.xlsx") == [
        {"Day": "2020-01-02 00:00:00", " Text": "12", "text": "12"}
    ]


def test_a_folder_has_a_document_in_each_text_file(tmp_path):
    (tmp_path / "sub").mkdir()
    for name, content in {
        "sub/b.txt": b"one\r\ntwo",
        "a.jsonl": JSONL,
        ".hidden": b"x",
        "c.pdf": b"x",
    }.items():
        (tmp_path / name).write_bytes(content)
    *rows, bad, last = readers.scan_rows(tmp_path)
    assert [row.data for row in rows] == ROWS and "cannot read .pdf" in bad.problem
    assert last.data == {"text": "one\ntwo", "path": "sub/b.txt"}


def test_the_text_column_is_found_or_asked_for(tmp_path):
    (path := tmp_path / "a.csv").write_text("Body\nHello, you\n")
    assert data(path) == [{"Body": "Hello, you", "text": "Hello, you"}]
    path.write_text("body,comment,text_id\na,b,c\n")
    with pytest.raises(ZsboostError, match="--text-column"):
        data(path)
    path.write_text("text,title\na,b\n")
    assert data(path, "title") == [{"text": "b", "title": "b", "_text": "a"}]


def test_a_bad_row_names_its_line_and_spoils_no_other(tmp_path):
    (tmp_path / "a.csv").write_bytes(b'id,text\n1,"a\nb"\n2,x,y\n3,"q"q\n4,caf\xe9\n5,fine\n')
    rows = list(readers.scan_rows(tmp_path / "a.csv"))
    assert [row.problem.split(": ")[1] for row in rows if isinstance(row, BadRow)] == [
        "line 4",
        "line 5",
        "line 6",
    ]
    assert [row.data["text"] for row in (rows[0], rows[-1])] == ["a\nb", "fine"]


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.csv", "text\nhi".encode("utf-16"), "not UTF-8"),
        ("a.jsonl.gz", gzip.compress(JSONL)[:-12], "ended before"),
        ("a.json", JSONL, ".jsonl"),
        ("a.xlsx", b"text", "not an Excel"),
        ("a.parquet", b"text", "Parquet"),
        ("a.csv", b"Sales report\nid,text\n1,a", "header must be the first row"),
    ],
)
def test_a_bad_file_names_the_cause(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ZsboostError, match=cause):
        data(tmp_path / name)


@pytest.mark.parametrize(
    "content, option",
    [(TEXT, ""), (json.dumps({"text": TEXT}), ""), (f"text\n{TEXT}", "--format csv")],
)
def test_standard_input(zsboost, tmp_path, monkeypatch, content, option):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    zsboost(f"annotate labels.json - -o out.jsonl {option}")
    assert [row["text"] for row in read_rows(tmp_path / "out.jsonl")] == [TEXT]


def test_too_many_labels_are_refused():
    with pytest.raises(ZsboostError, match="limit of 2,000"):
        load_section([f"label {n}" for n in range(2001)], "entities")


def test_a_docbin_may_hold_an_empty_doc(tmp_path):
    docs = spacy.blank("en").pipe(["", "Paris"])
    DocBin(docs=docs).to_disk(tmp_path / "docs.spacy")
    assert [row.data["text"] for row in readers.read_rows(tmp_path / "docs.spacy")] == ["", "Paris"]
