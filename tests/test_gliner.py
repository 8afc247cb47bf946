"""Through the real gliner package, on a tiny model that learns three sentences by heart.

gliner needs an older transformers than the other tests use, so `make test` runs these apart.
"""

import json
import shutil

import pytest
import spacy
import torch
from conftest import entities, make_nlp, read_rows, write_rows
from transformers import AutoTokenizer, BertConfig

from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.scorers.registry import EMBEDDER
from spacy_zsboost.workflows import annotate, learn

pytestmark = pytest.mark.gliner

LESSONS = {
    "Anna Berg moved to Oslo .": [(0, 1, "person"), (4, 4, "city")],
    "In New York , we met Tom .": [(1, 2, "city"), (6, 6, "person")],
    "Nothing happened at all .": [],
}
TEXT, FOUND = "Anna Berg moved to Oslo.", [("Anna Berg", "person"), ("Oslo", "city")]
LABELS = {"city": "a town", "person": "a human"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    from gliner import GLiNER, GLiNERConfig

    torch.manual_seed(0)
    backbone, folder = tmp_path_factory.mktemp("backbone"), tmp_path_factory.mktemp("gliner")
    AutoTokenizer.from_pretrained(EMBEDDER).save_pretrained(backbone)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertConfig(num_hidden_layers=1, **sizes).save_pretrained(backbone)
    config = GLiNERConfig(model_name=str(backbone), hidden_size=32, max_width=4, dropout=0.0)
    model = GLiNER.from_config(config, backbone_from_pretrained=False)
    collate = model.data_collator_class(config, model.data_processor, prepare_labels=True)
    rows = [{"tokenized_text": text.split(), "ner": spans} for text, spans in LESSONS.items()]
    batch = collate(rows, entity_types=[list(LABELS)] * len(rows))
    optimiser = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(200):
        optimiser.zero_grad()
        model.model(**batch).loss.backward()
        optimiser.step()
    model.save_pretrained(folder, safe_serialization=True)
    return folder


def with_gliner(folder, labels=LABELS, passes=1, **config):
    scorer = {"@misc": "zsboost.GlinerScorer.v1", "model": str(folder), "passes": passes}
    return make_nlp(labels, scorer=scorer, **config)


def spy_on(nlp, monkeypatch):
    model, calls = nlp.pipeline[0][1].label_scorer.load().model, []
    inference = model.inference

    def spy(texts, labels, **options):
        calls.append((texts, labels))
        return inference(texts, labels, **options)

    monkeypatch.setattr(model, "inference", spy)
    return calls


def test_it_finds_what_gliner_finds_with_the_same_scores(folder):
    nlp = with_gliner(folder)
    empty, doc, other = nlp.pipe(["", TEXT, "In New York, we met Tom."])
    assert (entities(empty), entities(doc)) == ([], FOUND)
    assert entities(other) == [("New York", "city"), ("Tom", "person")]
    own = nlp.pipeline[0][1].label_scorer.load().model.predict_entities(TEXT, list(LABELS))
    assert [e._.zs_score for e in doc.ents] == pytest.approx([e["score"] for e in own], abs=1e-4)
    assert doc.ents[0]._.zs_votes == {"person": 12}


def test_the_voters_share_out_the_wordings(folder, monkeypatch):
    nlp = with_gliner(folder, passes=3)
    calls = spy_on(nlp, monkeypatch)
    nlp(TEXT)
    first, second, third = (labels for _, labels in calls)
    assert (first, second) == (["city", "person"], ["city: a town", "person: a human"])
    assert third != second and third[0].startswith("city: ")


def test_no_label_and_no_part_of_a_long_text_is_cut(folder, monkeypatch):
    labels = ["<<ENT>> x", *(f"thing of kind {number}" for number in range(50))]
    nlp = with_gliner(folder, labels, candidates="found")
    calls = spy_on(nlp, monkeypatch)
    doc = nlp.make_doc("word " * 600 + "Oslo")
    doc.spans["found"] = [doc[:1], doc[-1:]]
    nlp(doc)
    asked = {label for _, own in calls for label in own}
    assert len(asked) == len(labels) and "<<ENT>> x" not in asked
    assert any(text.endswith("Oslo") for texts, _ in calls for text in texts)
    assert max(len(text.split()) for texts, _ in calls for text in texts) < 200


def test_it_types_given_spans(folder):
    nlp = with_gliner(folder, candidates="found")
    doc = nlp.make_doc(TEXT)
    doc.spans["found"] = [doc[2:3], doc[4:5]]
    assert entities(nlp(doc)) == [("Oslo", "city")]


def test_the_review_loop_works_on_top_of_it(folder, tmp_path):
    write_rows(tmp_path / "corpus.jsonl", *({"text": text} for text in LESSONS))
    annotate(with_gliner(folder), tmp_path / "corpus.jsonl", tmp_path / "out.jsonl")
    answers = [row | {"answer": "accept"} for row in read_rows(tmp_path / "out.jsonl")]
    write_rows(tmp_path / "answers.jsonl", *answers)
    learn(with_gliner(folder), tmp_path / "answers.jsonl", tmp_path / "learnt")
    nlp = spacy.load(tmp_path / "learnt")
    assert nlp.pipeline[0][1].fit.scorer == "GlinerScorer" and entities(nlp(TEXT)) == FOUND


def test_boosting_fits_it_to_a_corpus(folder):
    from spacy_zsboost.boost.settings import BoostSettings

    nlp = with_gliner(folder)
    docs = [nlp.make_doc(text) for text in [*LESSONS] * 6]
    boosted = nlp.pipeline[0][1].boost(docs, BoostSettings(keywords=0, variants=0))
    assert set(boosted.fit.corrections) == set(LABELS) and entities(nlp(TEXT)) == FOUND


def test_a_model_that_names_remote_code_is_refused(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    config = json.loads((copy / "gliner_config.json").read_text())
    config["encoder_config"]["auto_map"] = {"AutoModel": "modeling.Custom"}
    (copy / "gliner_config.json").write_text(json.dumps(config))
    with pytest.raises(ZsboostError, match="would run remote code"):
        with_gliner(copy)(TEXT)


def test_it_does_entities_only():
    with pytest.raises(ZsboostError, match="not categories"):
        config = {"labels": ["sport"], "scorer": {"@misc": "zsboost.GlinerScorer.v1"}}
        spacy.blank("en").add_pipe("zsboost_textcat", config=config)
