import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import torch
from hypothesis import settings

from spacy_zsboost.cli.main import main

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

if "PYTEST_XDIST_WORKER" in os.environ:  # two workers would fight for the cores
    torch.set_num_threads(1)

ROOT = Path(__file__).parents[1]
LOOP = ROOT / "examples" / "loop"
EXPORTS = ROOT.parent / "shared" / "exports"
LABELS = {"PERSON": None, "CITY": None, "COMPANY": None, "DRUG": "a medicine"}
TEXT = "Alexander Fleming discovered penicillin while working in London."
ENTITIES = [("Alexander Fleming", "PERSON"), ("penicillin", "DRUG"), ("London", "CITY")]
RELATIONS = {
    "WORKS_FOR": {"head": ["PERSON"], "child": ["COMPANY"]},
    "BASED_IN": {"head": ["COMPANY"], "child": ["CITY"]},
}
RELATED_TEXT = "Tim Cook works for Apple, which is based in Cupertino."
TRIPLES = [("Tim Cook", "WORKS_FOR", "Apple"), ("Apple", "BASED_IN", "Cupertino")]
SMALL_NLI = "cross-encoder/nli-deberta-v3-small"
# bf16 rounds too coarsely for the exact comparisons that most tests make.
EXACT_SCORER = {"@misc": "zsboost.HeadsScorer.v1", "precision": "fp32"}


def make_nlp(labels=LABELS, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("zsboost_ner", config={"labels": labels, "scorer": EXACT_SCORER, **config})
    return nlp


def make_pipeline(entity_labels=None, relations=None, categories=None, **config):
    nlp = make_nlp(entity_labels) if entity_labels else spacy.blank("en")
    for factory, labels in (("zsboost_rel", relations), ("zsboost_textcat", categories)):
        if labels:
            nlp.add_pipe(factory, config={"labels": labels, "scorer": EXACT_SCORER, **config})
    return nlp


def triples(doc):
    return [(head.text, label, child.text) for head, child, label, _ in doc._.zs_relations]


def entities(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


def scores(doc):
    return [ent._.zs_score for ent in doc.ents]


def run(*command, python=sys.executable, **options):
    command = [python, *map(str, command)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=400, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def nlp():
    return make_nlp()


@pytest.fixture
def zsboost(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "labels.json").write_text(json.dumps({"entities": LABELS}))

    def call(command, status=0):
        monkeypatch.setattr(sys, "argv", ["zsboost", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        output = capsys.readouterr()
        assert stop.value.code == status, output
        return output

    return call


def write_rows(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def read_rows(path):
    with path.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))
