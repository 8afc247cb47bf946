import json

import pytest
import spacy
from conftest import (
    ENTITIES,
    EXPORTS,
    LABELS,
    RELATED_TEXT,
    RELATIONS,
    ROOT,
    SMALL_NLI,
    TEXT,
    TRIPLES,
    read_rows,
    write_rows,
)
from spacy.tokens import DocBin, Span

from spacy_zsboost.workflows import evaluate


def marked(row):
    return [(row["text"][span["start"] : span["end"]], span["label"]) for span in row["spans"]]


def test_annotate_keeps_every_row_and_key(zsboost, tmp_path):
    rows = [
        {"id": 10**24, "text": TEXT, "meta": {"p": 0.3}},
        {"text": ""},
        {"text": "😀 \ud800\u2028e\u0301\r\n" + TEXT},
    ]
    write_rows(tmp_path / "in.jsonl", *rows)
    assert "3/3" in zsboost("annotate labels.json in.jsonl -o new/out.jsonl").err
    written = read_rows(tmp_path / "new" / "out.jsonl")
    assert [{key: new[key] for key in old} for old, new in zip(rows, written, strict=True)] == rows
    assert marked(written[0]) == ENTITIES and ENTITIES[2] in marked(written[2])
    for row in written:
        assert "".join(token["text"] + " " * token["ws"] for token in row["tokens"]) == row["text"]
        for span in row["spans"]:
            assert row["tokens"][span["token_start"]]["start"] == span["start"]
            assert row["tokens"][span["token_end"]]["end"] == span["end"]
            assert 0 < span["score"] <= 1


def test_annotate_keeps_incoming_spans_and_relations(zsboost, tmp_path):
    spans = [
        {"start": 0, "end": 17, "label": "OLD", "note": "mine"},
        {"start": 10, "end": 17, "label": "NESTED"},
        {"start": 57, "end": 60, "label": "PART"},
    ]
    link = {"head": 99, "child": 98, "head_span": spans[0], "child_span": spans[2], "label": "IN"}
    write_rows(tmp_path / "in.jsonl", {"text": TEXT, "spans": spans, "relations": [link]})
    zsboost("annotate labels.json in.jsonl -o out.jsonl")
    (row,) = read_rows(tmp_path / "out.jsonl")
    kept = [("Alexander Fleming", "OLD"), ("Fleming", "NESTED"), ENTITIES[1], ("Lon", "PART")]
    assert marked(row) == kept and row["spans"][0]["note"] == "mine"
    ends = [row["tokens"][row["relations"][0][role]]["text"] for role in ("head", "child")]
    assert ends == ["Fleming", "Lon"]


ALL_SECTIONS = {"entities": LABELS, "relations": RELATIONS, "categories": ["business", "sport"]}


def linked(row):
    def text(span):
        return row["text"][span["start"] : span["end"]]

    return [(text(r["head_span"]), r["label"], text(r["child_span"])) for r in row["relations"]]


@pytest.mark.parametrize("options", ["", f"--mode accurate --nli-model {SMALL_NLI}"])
def test_all_three_sections_are_annotated_and_evaluated(zsboost, tmp_path, options):
    (tmp_path / "all.json").write_text(json.dumps(ALL_SECTIONS))
    write_rows(tmp_path / "in.jsonl", {"text": RELATED_TEXT, "cats": {"sport": 0}})
    zsboost(f"annotate all.json in.jsonl -o out.jsonl {options}")
    (row,) = read_rows(tmp_path / "out.jsonl")
    assert linked(row) == TRIPLES and row["cats"]["sport"] == 0 and row["cats"]["business"] > 0.5
    assert row["tokens"][row["relations"][0]["head"]]["text"] == "Cook"

    row["relations"][1]["label"] = "WORKS_FOR"
    write_rows(tmp_path / "gold.jsonl", row)
    output = zsboost(f"evaluate all.json gold.jsonl {options}").out
    totals = [line.replace("│", " ").split()[4] for line in output.splitlines() if "micro" in line]
    assert totals == ["100.0", "50.0", "100.0"]


def test_relations_alone_classify_given_and_nested_spans(zsboost, tmp_path):
    relation = {"head": ["HEAD"], "child": ["CHILD"], "threshold": 0}
    labels = {"relations": {"works for": relation, "born in": relation}}
    (tmp_path / "rel.json").write_text(json.dumps(labels))
    head, child = {"start": 4, "end": 8}, {"start": 19, "end": 24}
    spans = [
        {"start": 0, "end": 8, "label": "X"},
        head | {"label": "HEAD"},
        child | {"label": "CHILD"},
    ]
    write_rows(tmp_path / "in.jsonl", {"text": RELATED_TEXT, "spans": spans})
    zsboost("annotate rel.json in.jsonl -o out.jsonl")
    assert linked(read_rows(tmp_path / "out.jsonl")[0]) == [("Cook", "works for", "Apple")]

    gold = {"text": RELATED_TEXT, "head": head, "child": child, "label": "works for"}
    write_rows(tmp_path / "gold.jsonl", gold)
    assert evaluate("rel.json", "gold.jsonl").sections["relations"].micro.fscore == pytest.approx(1)


def test_a_relation_without_possible_arguments_is_refused(zsboost, tmp_path):
    (tmp_path / "l.yml").write_text("entities: [PERSON]\nrelations:\n  OWNS: {child: [SHIP]}")
    write_rows(tmp_path / "in.jsonl", {"text": TEXT})
    assert "relations.OWNS: nothing can be" in zsboost("annotate l.yml in.jsonl", 1).err


def test_the_demo_shows_entities_a_relation_and_a_category(zsboost):
    examples = ROOT / "examples"
    shown = zsboost(f"annotate {examples / 'labels.yml'} {examples / 'corpus.jsonl'}").out
    assert "[Stockholm | CITY" in shown and "Ingrid Bergman --BORN_IN--> Stockholm" in shown
    assert "\n    HEALTH 0." in shown or "\n    HEALTH 1." in shown


def test_annotate_shows_plain_text_with_a_saved_pipeline(zsboost, tmp_path, nlp):
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "in.txt").write_bytes(f"\ufeff{TEXT}\r\n\r\n[bold]so\x1b[2J\r\n".encode())
    first, second = zsboost("annotate saved in.txt").out.splitlines()
    assert first.startswith("[Alexander Fleming | PERSON 0.") and second == "[bold]so\ufffd[2J"


def test_annotate_overwrites_only_when_asked_and_never_the_input(zsboost, tmp_path):
    write_rows(tmp_path / "in.jsonl", {"text": TEXT})
    (tmp_path / "out.jsonl").write_text("precious")
    assert "--overwrite" in zsboost("annotate labels.json in.jsonl -o out.jsonl", 1).err
    assert "is the input" in zsboost("annotate labels.json in.jsonl -o in.jsonl --overwrite", 1).err
    zsboost("annotate labels.json in.jsonl -o out.jsonl --overwrite --encoder ./no/such/model", 1)
    assert (tmp_path / "out.jsonl").read_text() == "precious"
    zsboost("annotate labels.json in.jsonl -o out.jsonl --overwrite")
    assert marked(read_rows(tmp_path / "out.jsonl")[0]) == ENTITIES


@pytest.mark.parametrize(
    "content, expected",
    [
        (b'\n{"text": "b"', "line 2: not valid JSON"),
        (b'{"note": "a"}', "the keys are ['note']"),
        (b'{"text": null}', "it is None"),
        (b'{"text": "a", "spans": [{"start": 0, "end": 9, "label": "X"}]}', "line 1: 'spans'"),
        ('{"text": "é"}'.encode("cp1252"), "not UTF-8"),
        (b'\n{"text": "' + b"a" * 1_000_001 + b'"}', "line 2: 1,000,001 characters"),
    ],
    ids=range(6),
)
def test_a_corpus_without_a_good_row_is_one_line_and_no_output(
    zsboost, tmp_path, content, expected
):
    (tmp_path / "in.jsonl").write_bytes(content)
    (line,) = zsboost("annotate labels.json in.jsonl -o out.jsonl", 1).err.splitlines()
    assert expected in line and not list(tmp_path.glob("out*"))


def test_a_bad_labels_file_is_one_line(zsboost, tmp_path):
    (tmp_path / "bad.yml").write_text("entities:\n  DRUG:\n    exampels: [a]\n")
    assert zsboost("annotate bad.yml in.jsonl", 1).err == (
        "Error: bad.yml: entities.DRUG: unknown key 'exampels'; did you mean 'examples'?\n"
    )


def test_evaluate_prints_a_row_for_each_label(zsboost, tmp_path):
    gold = [(0, 17, "person"), (29, 39, "COMPANY"), (57, 63, "CITY"), (18, 28, "misc")]
    spans = [{"start": start, "end": end, "label": label} for start, end, label in gold]
    rows = {"text": TEXT, "spans": spans}, {"text": TEXT, "answer": "ignore"}
    write_rows(tmp_path / "gold.jsonl", *rows)
    output = zsboost("evaluate labels.json gold.jsonl").out
    table = [line.replace("│", " ").split() for line in output.splitlines()]
    assert ["PERSON", "100.0", "100.0", "100.0", "1", "1"] in table
    assert ["DRUG", "0.0", "0.0", "0.0", "0", "1"] in table
    assert ["all", "(micro)", "66.7", "66.7", "66.7", "3", "3"] in table
    assert "misc 1" in output and "ignored rows: 1" in output


def test_evaluate_reads_a_docbin(tmp_path, nlp):
    doc = spacy.blank("en")(TEXT)
    doc.ents = [Span(doc, 7, 8, "CITY")]
    DocBin(docs=[doc]).to_disk(tmp_path / "gold.spacy")
    micro = evaluate(nlp, tmp_path / "gold.spacy").sections["entities"].micro
    assert (micro.tp, micro.fp, micro.fn) == (1, 2, 0)


def test_evaluate_refuses_gold_without_the_labels(zsboost, tmp_path):
    span = {"start": 0, "end": 9, "label": "X"}
    write_rows(tmp_path / "gold.jsonl", {"text": TEXT, "spans": [span]})
    assert "its labels are ['X']" in zsboost("evaluate labels.json gold.jsonl", 1).err


@pytest.mark.skipif(not EXPORTS.exists(), reason="needs real Prodigy exports")
def test_evaluate_refuses_yes_no_answers(zsboost):
    assert (
        "yes/no"
        in zsboost(f"evaluate labels.json {EXPORTS / 'prodigy' / 'ner-yes-no.jsonl'}", 1).err
    )
