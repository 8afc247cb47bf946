import json
import logging
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
from conftest import ENTITIES, LOOP, TEXT, entities, make_nlp, read_rows, scores, write_rows
from spacy.training import Example

from spacy_zsboost.boost.booster import Booster
from spacy_zsboost.boost.candidates import class_tfidf, phrases
from spacy_zsboost.boost.fitted import Space, corrected
from spacy_zsboost.boost.prototypes import fit_items
from spacy_zsboost.boost.sampling import sample_docs
from spacy_zsboost.boost.settings import BoostSettings
from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.labels_file import read_labels
from spacy_zsboost.labels_writer import rewritten
from spacy_zsboost.models.generator import Generator
from spacy_zsboost.schema import Generated
from spacy_zsboost.scorers.protocol import Concept, Scored
from spacy_zsboost.workflows import boost, load_pipeline

SMALL_LM, SMALL_T5 = "distilbert/distilgpt2", "google/flan-t5-small"
SMALL = {
    "keyword_model": SMALL_LM,
    "variations": [{"@misc": "zsboost.Extension.v1", "model": SMALL_LM}],
}
FIT_ONLY = {"keywords": 0, "variants": 0}
TYPED = """\
# Our labels
entities:
  PERSON:  # people only
  COMPANY: "a firm: big or small"
  SPACECRAFT:
    keywords: [probe]
relations:
  WORKS_FOR: {head: [PERSON], child: [COMPANY]}
categories:
  - BUSINESS  # money
  - HEALTH
"""
SENTENCE = "Tim Cook works for Apple."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boost")
    (folder / "labels.yml").write_text(TYPED)
    write_rows(folder / "corpus.jsonl", *read_rows(LOOP / "corpus.jsonl")[:60])
    return folder


@pytest.fixture(scope="module")
def result(folder):
    corpus = folder / "corpus.jsonl"
    return boost(folder / "labels.yml", folder / "boosted.yml", corpus=corpus, **SMALL)


def outcome(nlp):
    doc = nlp(SENTENCE)
    return [*scores(doc), *(link.score for link in doc._.zs_relations), *doc.cats.values()]


def test_the_output_keeps_what_was_typed_and_adds_wordings(folder, result):
    text = (folder / "boosted.yml").read_text()
    for typed in ("# Our labels", "# people only", '"a firm: big or small"', "# money"):
        assert typed in text
    before, after = (read_labels(folder / name) for name in ("labels.yml", "boosted.yml"))
    without = {"__all__": {"generated"}}
    excluded = {"entities": without, "relations": without, "categories": without, "state": True}
    assert after.model_dump(exclude=excluded) == before.model_dump(exclude=excluded)
    assert after.entities["COMPANY"].generated.keywords and after.state == "boosted.safetensors"
    matches = result.sections["entities"].matches
    assert matches["PERSON"] > 8 and matches["SPACECRAFT"] == 0


def test_the_output_works_without_generators_and_survives_saving(
    folder, result, tmp_path, monkeypatch
):
    monkeypatch.delattr(Generator, "__call__")
    nlp = load_pipeline(folder / "boosted.yml")
    assert all(pipe.fit.corrections for _, pipe in nlp.pipeline)
    assert outcome(nlp) == pytest.approx(outcome(result.nlp), abs=1e-4)
    assert outcome(nlp) != pytest.approx(outcome(load_pipeline(folder / "labels.yml")), abs=1e-2)
    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert outcome(spacy.load(tmp_path)) == outcome(from_bytes) == outcome(nlp)


def test_a_label_that_the_corpus_lacks_is_still_found(result):
    doc = result.nlp("The probe Voyager 2 flew past Neptune.")
    assert ("Voyager 2", "SPACECRAFT") in entities(doc)


def test_an_edited_label_falls_back_with_a_message(folder, result, caplog):
    edited = (folder / "boosted.yml").read_text().replace("a firm: big or small", "a business")
    (folder / "edited.yml").write_text(edited)
    nlp = load_pipeline(folder / "edited.yml")
    with caplog.at_level(logging.WARNING):
        assert entities(nlp(SENTENCE)) == [("Tim Cook", "PERSON"), ("Apple", "COMPANY")]
    assert "COMPANY changed after fitting" in caplog.text
    assert set(nlp.get_pipe("zsboost_ner").current_fit().corrections) == {"PERSON", "SPACECRAFT"}


def test_a_missing_or_damaged_state_file_is_an_error(folder, result, tmp_path):
    shutil.copy(folder / "boosted.yml", tmp_path)
    with pytest.raises(ZsboostError, match="keep this state file beside"):
        load_pipeline(tmp_path / "boosted.yml")
    (tmp_path / "boosted.safetensors").write_bytes(b"oops")
    with pytest.raises(ZsboostError, match="not a whole state file"):
        load_pipeline(tmp_path / "boosted.yml")


def test_the_same_seed_gives_the_same_files(folder, tmp_path):
    write_rows(tmp_path / "few.jsonl", *read_rows(folder / "corpus.jsonl")[:15])
    for name in ("a", "b"):
        boost(["company"], tmp_path / name / "boosted.yml", corpus=tmp_path / "few.jsonl", **SMALL)
    for name in ("boosted.yml", "boosted.safetensors"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_pruned_wordings_stay_pruned(tmp_path):
    (tmp_path / "a.yml").write_text("entities:\n  CITY:\n    generated:\n")
    boost(tmp_path / "a.yml", tmp_path / "b.json")
    boost(tmp_path / "b.json", tmp_path / "c.yml")
    assert read_labels(tmp_path / "c.yml").entities["CITY"].generated == Generated()


def test_the_command_summarises_and_overwrites_nothing(zsboost, folder):
    command = f"boost {folder}/labels.yml -o out.yml --keywords 0 --variants 0"
    shown = zsboost(f"{command} --corpus {folder}/corpus.jsonl")
    assert "Matched nothing: SPACECRAFT" in shown.out and "Boosting" in shown.err
    assert "generated" not in Path("out.yml").read_text()
    assert "exists" in zsboost(command, 1).err


def test_a_tiny_corpus_changes_nothing(tmp_path):
    (tmp_path / "one.txt").write_text(TEXT)
    nlp = boost(make_nlp(), corpus=tmp_path / "one.txt", **FIT_ONLY).nlp
    assert entities(nlp(TEXT)) == ENTITIES and scores(nlp(TEXT)) == scores(make_nlp()(TEXT))


def test_initialize_boosts_on_examples_and_not_without(folder):
    nlp = load_pipeline(folder / "labels.yml")
    nlp.config["initialize"]["components"] = {name: {"boost": FIT_ONLY} for name in nlp.pipe_names}
    nlp.initialize()
    assert not any(pipe.fit.corrections for _, pipe in nlp.pipeline)
    docs = [nlp.make_doc(row["text"]) for row in read_rows(folder / "corpus.jsonl")]
    nlp.initialize(lambda: [Example(doc, doc) for doc in docs])
    assert all(pipe.fit.corrections for _, pipe in nlp.pipeline) and not docs[0].ents


def test_reviewed_rows_give_seen_keywords_and_the_unseen_their_context(tmp_path, monkeypatch):
    asked = []
    write = Generator.__call__
    monkeypatch.setattr(Generator, "__call__", lambda g, p, *a: asked.extend(p) or write(g, p, *a))
    rows = [{"text": "Football and tennis, then more football.", "label": "sports"}]
    write_rows(tmp_path / "seen.jsonl", *rows)
    nlp = spacy.blank("en")
    nlp.add_pipe("zsboost_textcat", config={"labels": ["sports", "cooking"]})
    result = boost(nlp, reviewed=tmp_path / "seen.jsonl", variants=0, keyword_model=SMALL_LM)
    assert "sports such as football, tennis\ncooking such as" in asked
    assert "football" in result.sections["categories"].labels["sports"].generated.keywords


@pytest.mark.parametrize(
    "kind, model", [("Extension", SMALL_LM), ("Summary", SMALL_T5), ("Paraphrase", SMALL_T5)]
)
def test_each_variation_writes_seeded_text(kind, model):
    vary = spacy.registry.get("misc", f"zsboost.{kind}.v1")(model=model, count=2)
    concept = Concept("entities", "river", 0.5, ("a large natural stream of {water}",))
    assert vary(concept, 0) and vary(concept, 0) == vary(concept, 0) != vary(concept, 1)


def test_the_papers_decoding_gives_distinct_beams():
    vary = spacy.registry.get("misc", "zsboost.Paraphrase.v1")(count=2, decoding="paper")
    assert len(set(vary(Concept("entities", "river", 0.5, ("a natural stream",)), 0))) == 2


def test_the_definition_model_trains_and_completes(tmp_path):
    from training.definitions import main

    gloss = "03 n 01 river 0 000 | a large natural stream of water that flows\n"
    (tmp_path / "data.noun").write_text("".join(f"{synset:08} {gloss}" for synset in range(128)))
    main(tmp_path, tmp_path / "t5", model="google-t5/t5-small")
    greedy = {"max_new_tokens": 16}
    complete = spacy.registry.get("misc", "zsboost.Completion.v1")(str(tmp_path / "t5"), 1, greedy)
    assert "stream" in complete(Concept("entities", "river", 0.5), 0)[0]


def test_drifting_variants_are_dropped():
    ner = make_nlp({"singer": "a musician who performs alone", "band": None}).pipeline[0][1]
    booster = Booster("entities", ner.label_scorer, "en", [], None, False)
    written = [
        "a solo vocalist who performs songs",
        "a musician who does not perform solo",
        "a rock band",
        "the price of cheese",
        "A musician who performs alone.",
    ]
    smith = booster.wordsmith(ner.definitions, BoostSettings())
    assert smith.faithful("singer", written, 0.45) == written[:1]


@pytest.mark.parametrize("sizes", [(100, 100, 100), (200, 90, 10), (150, 150, 0)])
def test_prototypes_help_whether_a_class_is_common_rare_or_absent(sizes):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(3, 60))

    def draw(sizes):
        truth = np.repeat(range(3), sizes)
        fit = (2 * np.eye(3)[truth] + rng.normal(size=(len(truth), 3)))[..., None].astype("f")
        view = (centres[truth] + 2 * rng.normal(size=(len(truth), 60))).astype("f")
        return truth, Scored([0] * len(truth), [(0, 1)] * len(truth), fit, fit, {"v": view})

    (_, corpus), (truth, later) = draw(sizes), draw((200, 200, 200))
    space = Space.of(corpus)
    weights = fit_items(corpus, space, np.ones((300, 3), "f"), on_logits=False)
    before, after = (
        s.fit[..., 0].argmax(1) == truth for s in (later, corrected(later, space(later), weights))
    )
    assert after.mean() > before.mean() and after[truth == 2].mean() > 0.8


def test_candidates_are_phrases_and_telling_words():
    assert list(phrases("ice hockey, golf and the 2 Olympics")) == [
        "ice hockey",
        "golf",
        "olympics",
    ]
    counts = {"a": {"said": 3, "goal": 2}, "b": {"said": 9, "vote": 1}}
    assert class_tfidf(counts, 1)["a"] == ["goal"]


def test_a_long_document_is_sampled_in_pieces_with_its_entities():
    doc = spacy.blank("en")("Paris is nice. " * 1000)
    doc.ents = [spacy.tokens.Span(doc, i, i + 1, "CITY") for i in range(0, len(doc), 4)]
    pieces = sample_docs([doc], 1000, 0)
    assert [len(piece) for piece in pieces] == [300] * 4 and len(pieces[0].ents) == 75


@pytest.mark.parametrize(
    "typed",
    [
        "entities: [NO, 007, null]\n",
        "entities:\n  null: 5\n  007: yes\n",
        "entities:\n- A: one\n- B:\n    name: bee\n",
        "entities:\n  A: &x {keywords: [k]}\n  B: *x\n",
        "\ufeffentities:\r\n  A: |\r\n    two\r\n    lines 😀\r\n",
    ],
)
def test_awkward_files_are_rewritten_faithfully(typed, tmp_path):
    (source := tmp_path / "a.yml").write_bytes(typed.encode())
    labels = read_labels(source)
    own = {
        key: label.model_copy(update={"generated": Generated(keywords=[key, "null", "a: b"])})
        for key, label in labels.entities.items()
    }
    labels = labels.model_copy(update={"entities": own})
    Path(tmp_path / "b.yml").write_text(rewritten(labels, source, as_json=False))
    assert read_labels(tmp_path / "b.yml") == labels
    assert json.loads(rewritten(labels, source, as_json=True))["entities"].keys() == own.keys()
