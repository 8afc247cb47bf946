import json
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import pytest
import spacy
import srsly
from conftest import EXPORTS, read_rows, write_rows
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin, Span

from spacy_zsboost.corpus.row import Row
from spacy_zsboost.corpus.rows import char_relations, char_spans
from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.workflows import convert, merge

WORDS = ["Ann", "COVID-19", "😀", "👩\u200d🚒", "e\u0301", "<b>&amp;", "$5", "\ud83d", "x\u2028y"]
LABELS = st.sampled_from(["PER", "a<b", 'q"', "org:founded_by"])
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)
real_exports = pytest.mark.skipif(not EXPORTS.exists(), reason="needs real exports")


@st.composite
def rows(draw):
    parts = st.tuples(st.sampled_from(WORDS), st.sampled_from(["", " ", "  ", "\r\n", "\t"]))
    text = "".join(map("".join, draw(st.lists(parts, min_size=1, max_size=6))))
    solid = st.sampled_from([i for i, character in enumerate(text) if not character.isspace()])
    places = st.tuples(solid, solid).map(lambda ends: {"start": min(ends), "end": max(ends) + 1})
    marked = st.builds(lambda place, label: {**place, "label": label}, places, LABELS)
    spans = draw(st.lists(marked, min_size=1, max_size=3, unique_by=str))
    ends = st.sampled_from(spans) | places
    link = st.fixed_dictionaries({"head_span": ends, "child_span": ends, "label": LABELS})
    return {
        "text": text,
        "spans": [{**span, "note": draw(VALUES)} for span in spans],
        "relations": draw(st.lists(link, max_size=2)),
        "cats": draw(st.dictionaries(LABELS, st.sampled_from([0.0, 0.3, 1.0]))),
        "meta": draw(VALUES),
        "id": draw(VALUES),
        **draw(st.sampled_from([{}, {"answer": "accept"}, {"answer": "reject"}])),
    }


def essence(data):
    row = Row(data, "")
    notes = {key: span["note"] for key, span in zip(char_spans(row), data["spans"], strict=True)}
    others = {k: v for k, v in data.items() if k not in ("spans", "relations", "tokens")}
    return notes, set(char_relations(row)), others


@pytest.mark.parametrize("route", [[".json"], [".spacy"], [".json", ".spacy", ".jsonl", ".json"]])
@settings(max_examples=12)
@given(st.lists(rows(), min_size=1, max_size=6))
def test_round_trips_lose_nothing(route, before):
    with TemporaryDirectory() as folder:
        write_rows(path := Path(folder, "start.jsonl"), *before)
        for step, suffix in enumerate([*route, ".jsonl"]):
            assert not convert(path, path := Path(folder, f"{step}{suffix}")).left_out.counts
        assert list(map(essence, read_rows(path))) == list(map(essence, before))


def test_a_docbin_is_what_spacy_expects_and_its_edits_count(tmp_path):
    spans = [{"start": 0, "end": 5, "label": "V"}, {"start": 0, "end": 8, "label": "D"}]
    write_rows(tmp_path / "a.jsonl", {"text": "COVID-19 in Oslo", "spans": spans, "id": 7})
    convert(tmp_path / "a.jsonl", tmp_path / "a.spacy")
    (doc,) = DocBin().from_disk(tmp_path / "a.spacy").get_docs(spacy.blank("en").vocab)
    assert [e.text for e in doc.ents] == ["COVID-19"] and len(doc.spans["zsboost"]) == 2
    doc.ents = [*doc.ents, Span(doc, 3, 4, "CITY")]
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "b.spacy")
    convert(tmp_path / "b.spacy", tmp_path / "b.jsonl")
    (row,) = srsly.read_jsonl(tmp_path / "b.jsonl")
    assert row["id"] == 7 and [span["label"] for span in row["spans"]] == ["V", "D", "CITY"]


def test_the_config_escapes_labels_and_refuses_variables(tmp_path):
    row = {
        "text": "a",
        "spans": [{"start": 0, "end": 1, "label": '"/><x>'}],
        "cats": {"A": 1, "B": 1},
    }
    write_rows(tmp_path / "a.jsonl", row)
    convert(tmp_path / "a.jsonl", tmp_path / "a.json")
    view = ElementTree.parse(tmp_path / "a.xml")
    assert view.find(".//Label").get("value") == '"/><x>'
    assert view.find("Choices").get("choice") == "multiple"
    write_rows(tmp_path / "b.jsonl", {"text": "a", "cats": {"$text": 1}})
    with pytest.raises(ZsboostError, match="variable"):
        convert(tmp_path / "b.jsonl", tmp_path / "b.json")


def test_conll_in_each_scheme(tmp_path):
    lines = [
        "-DOCSTART- -X- O",
        "",
        "Ann NNP I-PER",
        "Lee NNP I-PER",
        "Bo NNP B-PER",
        "# SYM O",
        "",
        "New B-LOC",
        "York L-LOC",
        "Oslo U-LOC",
    ]
    (tmp_path / "a.conll").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    convert(tmp_path / "a.conll", tmp_path / "a.jsonl")
    found = [
        [r["text"][s["start"] : s["end"]] for s in r["spans"]]
        for r in read_rows(tmp_path / "a.jsonl")
    ]
    assert found == [["Ann Lee", "Bo"], ["New York", "Oslo"]]


def test_label_studio_faults_are_reported_and_directions_followed(tmp_path):
    def region(name, start, end):
        return {
            "id": name,
            "type": "labels",
            "value": {"start": start, "end": end, "labels": ["P"]},
        }

    def link(to, direction):
        return {
            "type": "relation",
            "from_id": "a",
            "to_id": to,
            "direction": direction,
            "labels": ["R"],
        }

    result = [
        region("a", 0, 4),
        region("b", 8, 10),
        region("c", 8, 99),
        link("b", "left"),
        link("c", "right"),
    ]
    tasks = [
        {"data": {"text": "Ann and Bo"}, "annotations": [{"result": result}]},
        {
            "data": {"text": "Skipped"},
            "annotations": [{"result": result[:1], "was_cancelled": True}],
        },
    ]
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    left_out = merge(tmp_path / "export.json", tmp_path / "out.jsonl").left_out
    assert left_out.counts == {"invalid spans": 1, "invalid relations": 1, "skipped rows": 1}
    (row,) = read_rows(tmp_path / "out.jsonl")
    assert char_relations(Row(row, "")) == [((8, 10), (0, 3), "R")]


@real_exports
@pytest.mark.parametrize(
    "name, sections, rows, marked",
    [
        ("prodigy/ner-headlines.jsonl", ["entities"], 372, 303),
        ("prodigy/ner-no-ws.jsonl", ["entities"], 150, 116),
        ("prodigy/relations.jsonl", ["entities", "relations"], 149, 466 + 229),
        ("prodigy/textcat-binary.jsonl", [], 22, 10),
        ("prodigy/textcat-multi.jsonl", ["categories"], 21, 17),
        ("prodigy/textcat-wrong-view.jsonl", [], 500, 165),
        ("label-studio/export-newlines.json", ["entities", "relations", "categories"], 5, 25),
    ],
)
def test_real_exports(name, sections, rows, marked, tmp_path):
    merge(EXPORTS / name, tmp_path / "once.jsonl")
    merge(tmp_path / "once.jsonl", tmp_path / "twice.jsonl")
    merged = read_rows(tmp_path / "once.jsonl")
    assert len(merged) == rows and all(row["_sections"] == sections for row in merged)
    counts = (
        len(r.get("spans", ())) + len(r.get("relations", ())) + sum(r.get("cats", {}).values())
        for r in merged
    )
    assert sum(counts) == marked and read_rows(tmp_path / "twice.jsonl") == merged


@real_exports
def test_real_partial_skipped_and_invalid_answers(tmp_path):
    result = merge(EXPORTS / "prodigy/ner-yes-no.jsonl", tmp_path / "a.jsonl")
    assert set(result.rows) == {"reviewed in part"} and result.left_out.counts["ignored rows"] == 39
    assert sum(len(row.get("rejected_spans", ())) for row in read_rows(tmp_path / "a.jsonl")) > 400
    result = merge(EXPORTS / "label-studio/export.json", tmp_path / "b.jsonl")
    assert result.left_out.counts["skipped rows"] == 1
    assert any("😀" in row["text"] for row in read_rows(tmp_path / "b.jsonl"))
