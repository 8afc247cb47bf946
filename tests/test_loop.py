import importlib.util
import json
import shlex
import sys
import zipfile
from html.parser import HTMLParser
from importlib.metadata import entry_points
from types import SimpleNamespace

import pytest
import spacy
import srsly
from conftest import LOOP, ROOT, entities, read_rows, scores, triples, write_rows
from spacy.tokens import DocBin
from weasel.util import load_project_config

from spacy_zsboost import workflows
from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.workflows.review import Reviewer

LABELS = LOOP / "labels.yml"
ANSWERS = read_rows(LOOP / "answers.jsonl")
NEW_TEXT = "Dana Ortiz works for Pinecrest Media, which is based in Dublin."


def test_the_projects_workflow_ends_in_a_trained_pipeline(zsboost, tmp_path):
    """Its own commands, on a part of its corpus. test_boost.py covers the generators."""
    write_rows(tmp_path / "corpus.jsonl", *read_rows(LOOP / "corpus.jsonl")[:50])
    settings = {"labels": str(LABELS), "answers": str(LOOP / "answers.jsonl")}
    settings |= {"corpus": "corpus.jsonl", "queue_size": 10, "test_size": 5, "max_steps": 120}
    project = load_project_config(ROOT, overrides={f"vars.{k}": v for k, v in settings.items()})
    commands = {command["name"]: command for command in project["commands"]}
    for step in project["workflows"]["all"]:
        assert all((tmp_path / d).exists() or (ROOT / d).exists() for d in commands[step]["deps"])
        for line in commands[step]["script"]:
            zsboost(
                " ".join(shlex.split(line)[3:]) + " --keywords 0 --variants 0" * (step == "boost")
            )

    trained = tmp_path / "work" / "trained"
    nlp = spacy.load(trained / "model-best")
    assert nlp.pipe_names == ["tok2vec", "ner", "textcat", "relations"]
    result = workflows.evaluate(nlp, tmp_path / "work" / "reviewed.jsonl")
    assert result.on_test and result.rows == 30
    assert all(section.micro.fscore > 0.7 for section in result.sections.values())
    assert [len(doc._.zs_relations) for doc in nlp.pipe(["", "Oslo"])] == [0, 0]
    used = {
        doc.text
        for split in ("train", "dev")
        for doc in DocBin().from_disk(trained / f"{split}.spacy").get_docs(nlp.vocab)
    }
    test = read_rows(tmp_path / "work/review/test.jsonl") + [r for r in ANSWERS if "_split" in r]
    assert used.isdisjoint(row["text"] for row in test)
    (wheel,) = (tmp_path / "work" / "packages").glob("*.whl")
    assert any(name.endswith("relations/model") for name in zipfile.ZipFile(wheel).namelist())


def test_a_transformer_pipeline_trains(tmp_path):
    write_rows(tmp_path / "few.jsonl", *[row for row in ANSWERS if "_split" not in row][:8])
    small = "sentence-transformers/all-MiniLM-L6-v2"
    result = workflows.train(
        LABELS,
        tmp_path / "few.jsonl",
        tmp_path / "out",
        model="transformer",
        transformer=small,
        max_steps=2,
    )
    nlp = spacy.load(result.pipeline)
    assert nlp.pipe_names == ["transformer", "ner", "textcat", "relations"]
    assert set(nlp(NEW_TEXT).cats) == {"BUSINESS", "HEALTH"}
    assert nlp.get_pipe("relations").model.get_ref("output_layer").get_param("W").any()


def test_learning_follows_the_reviewer_and_leaves_other_labels_zero_shot(tmp_path):
    """This reviewer calls hospitals' towns sites, which no wording says."""
    towns = ["Oslo", "Lyon", "Perth", "Leeds", "Osaka", "Denver", "Lisbon", "Mumbai"]
    rows = [
        {
            "text": f"{opening} {town}.",
            "spans": [
                {"start": len(opening) + 1, "end": len(opening) + 1 + len(town), "label": label}
            ],
        }
        for town in towns
        for opening, label in (("She was treated at a hospital in", "site"), ("We flew to", "city"))
    ]
    write_rows(tmp_path / "reviewed.jsonl", *rows)
    labels = ["CITY", "SITE", "DRUG"]
    result = workflows.learn(labels, tmp_path / "reviewed.jsonl", tmp_path / "learnt")
    assert result.examples == {"entities": {"CITY": 8, "SITE": 8}}
    nlp, plain = spacy.load(tmp_path / "learnt"), workflows.load_pipeline(labels)
    text = "He was treated at a hospital in Dublin."
    assert (entities(plain(text)), entities(nlp(text))) == (
        [("Dublin", "CITY")],
        [("Dublin", "SITE")],
    )
    assert scores(nlp("She took aspirin.")) == pytest.approx(scores(plain("She took aspirin.")))
    definitions = nlp.get_pipe("zsboost_ner").definitions
    assert definitions["SITE"].threshold and definitions["DRUG"].threshold is None


def test_relations_alone_are_learnt_between_the_reviewers_spans(tmp_path):
    (tmp_path / "labels.json").write_text(json.dumps({"relations": ["WORKS_FOR"]}))
    result = workflows.learn(tmp_path / "labels.json", LOOP / "answers.jsonl")
    assert result.examples == {"relations": {"WORKS_FOR": 12}}


def test_nothing_is_learnt_from_the_machine_or_from_test_rows(tmp_path):
    span = {"start": 0, "end": 4, "label": "CITY"}
    rows = [
        {"text": "Oslo", "spans": [{**span, "score": 0.9}]},
        {"text": "Lyon", "spans": [span], "answer": "accept", "_split": "test"},
    ]
    write_rows(tmp_path / "rows.jsonl", *rows)
    with pytest.raises(ZsboostError, match="'machine-labelled rows': 1, 'test rows': 1"):
        workflows.learn(["CITY"], tmp_path / "rows.jsonl")
    with pytest.raises(ZsboostError, match="no earlier output"):
        workflows.learn(["CITY"], tmp_path / "rows.jsonl", tmp_path, overwrite=True)


def test_the_report_keeps_text_as_text(tmp_path):
    evil = "</text><script>alert(1)</script>"
    (tmp_path / "labels.json").write_text(
        json.dumps({"entities": {evil: {"name": "city"}, "PERSON": {}}})
    )
    ends = [{"start": 0, "end": 3}, {"start": 4, "end": 4 + len(evil)}]
    link = {"head_span": ends[0], "child_span": ends[1], "label": evil}
    write_rows(
        tmp_path / "in.jsonl",
        {"text": f"See {evil} in Paris.", "relations": [link], "cats": {evil: 1}},
    )
    write_rows(
        tmp_path / "gold.jsonl",
        {"text": "We flew to Oslo.", "spans": [{"start": 11, "end": 15, "label": "PERSON"}]},
    )
    workflows.annotate(tmp_path / "labels.json", tmp_path / "in.jsonl", tmp_path / "out.jsonl")
    workflows.report(
        tmp_path / "labels.json",
        tmp_path / "out.jsonl",
        tmp_path / "r.html",
        reviewed=tmp_path / "gold.jsonl",
    )
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(page := (tmp_path / "r.html").read_text())
    assert "script" not in tags and "path" in tags and "http" not in page.replace("http-equiv", "")
    assert f"{evil} 1" in "".join(texts) and "(the label as written)" in page


@pytest.fixture
def recipes(monkeypatch):
    """Loaded as `prodigy -F` loads a file. Prodigy is commercial, so its decorator is a fake."""
    found = {}
    core = SimpleNamespace(
        Arg=lambda *flags, help: help, recipe=lambda name, **_: lambda f: found.setdefault(name, f)
    )
    monkeypatch.setitem(sys.modules, "prodigy", SimpleNamespace())
    monkeypatch.setitem(sys.modules, "prodigy.core", core)
    spec = importlib.util.spec_from_file_location("review", ROOT / "recipes" / "review.py")
    spec.loader.exec_module(importlib.util.module_from_spec(spec))
    return found


def test_each_recipe_has_an_entry_point(recipes):
    points = entry_points(group="prodigy_recipes")
    assert {point.name: point.load().__name__ for point in points} == {
        name: recipe.__name__ for name, recipe in recipes.items()
    }


@pytest.mark.parametrize(
    "kind, view, sections",
    [
        ("ner", "ner_manual", ["entities"]),
        ("spans", "spans_manual", ["entities"]),
        ("rel", "relations", ["entities", "relations"]),
        ("textcat", "choice", ["categories"]),
    ],
)
def test_a_recipes_accepted_tasks_merge_as_what_they_showed(
    recipes, tmp_path, kind, view, sections
):
    write_rows(tmp_path / "in.jsonl", {"text": NEW_TEXT}, {"text": "Oslo", "_split": "test"})
    parts = recipes[f"zsboost.{kind}.correct"]("answers", str(LABELS), str(tmp_path / "in.jsonl"))
    task, test = parts["stream"]
    assert (parts["view_id"], parts["config"]["exclude_by"]) == (view, "input")
    assert task["spans"] and not test["spans"] and not test.get("accept")
    write_rows(tmp_path / "db.jsonl", {**task, "answer": "accept", "_view_id": view})
    workflows.merge(tmp_path / "db.jsonl", tmp_path / "merged.jsonl")
    (row,) = read_rows(tmp_path / "merged.jsonl")
    assert row["_sections"] == sections
    assert [bool(row.get(key)) for key in ("spans", "relations", "cats")] == [
        s in sections for s in ("entities", "relations", "categories")
    ]


def test_tasks_are_written_without_prodigy(zsboost, tmp_path):
    (tmp_path / "in.txt").write_text(NEW_TEXT)
    zsboost(f"tasks {LABELS} in.txt -o tasks.jsonl --kind rel")
    (task,) = srsly.read_jsonl(tmp_path / "tasks.jsonl")
    assert task["tokens"][task["relations"][0]["head"]]["text"] == "Ortiz"
    assert srsly.read_json(tmp_path / "tasks.prodigy.json")["labels"] == ["WORKS_FOR", "BASED_IN"]


@pytest.mark.parametrize("section", ["entities", "relations", "categories"])
def test_teach_learns_from_its_answers(section, tmp_path):
    write_rows(tmp_path / "in.jsonl", *read_rows(LOOP / "corpus.jsonl")[:10])
    reviewer = Reviewer(LABELS, tmp_path / "in.jsonl")
    parts = reviewer.teach(section)
    tasks = list(parts["stream"])
    parts["update"]([{**task, "answer": "accept"} for task in tasks])
    fitted = [pipe.task for _, pipe in reviewer.nlp.pipeline if pipe.fit.corrections]
    assert fitted == [section] and triples(reviewer.nlp(NEW_TEXT))
    if section == "entities":
        first, last = (task["spans"][0]["score"] for task in (tasks[0], tasks[-1]))
        assert len(tasks) == 8 and first < last
