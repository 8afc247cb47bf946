import pytest
import spacy
from conftest import LABELS, RELATED_TEXT, RELATIONS, TRIPLES, make_pipeline, triples
from spacy.tokens import Doc, DocBin
from spacy.training import Corpus
from spacy.vocab import Vocab

from spacy_zsboost.models.nli import NLIModel
from spacy_zsboost.pipeline.relations import Relation

SETTINGS = {
    "fast": {},
    "accurate": {"mode": "accurate"},
    "entailment": {"scorer": {"@misc": "zsboost.EntailmentScorer.v1"}},
}
any_scorer = pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)


def with_ruler(relations, settings=None, **names):
    nlp = make_pipeline(None, relations, **settings or {})
    patterns = [{"label": label, "pattern": name} for label in names for name in names[label]]
    nlp.add_pipe("entity_ruler", first=True).add_patterns(patterns)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return make_pipeline(LABELS, RELATIONS)


def test_relations_between_our_entities(nlp):
    doc = nlp(RELATED_TEXT)
    assert triples(doc) == TRIPLES
    first = doc._.zs_relations[0]
    assert (first.head.label_, first.child.label_) == ("PERSON", "COMPANY") and 0 < first.score < 1


@any_scorer
def test_swapping_the_arguments_changes_the_answer(settings):
    nlp = with_ruler(["acquired"], settings, ORG=["Oracle", "Siebel"])
    assert triples(nlp("Oracle acquired Siebel in 2005.")) == [("Oracle", "acquired", "Siebel")]
    assert triples(nlp("Siebel acquired Oracle in 2005.")) == [("Siebel", "acquired", "Oracle")]


@any_scorer
def test_no_relation_wins_when_the_text_states_none(settings):
    nlp = with_ruler(RELATIONS, settings, PERSON=["Anna"], COMPANY=["Nokia"])
    assert triples(nlp("Anna works for Nokia.")) == [("Anna", "WORKS_FOR", "Nokia")]
    assert triples(nlp("Anna likes soup. Nokia sells phones.")) == []
    # Only an NLI model understands a denial.
    unrelated = (
        "Anna never worked for Nokia." if settings else "Anna slept as shares of Nokia fell."
    )
    assert triples(nlp(unrelated)) == []


def test_a_symmetric_relation_is_given_once_in_text_order():
    labels = {"MARRIED_TO": {"symmetric": True, "head": ["A"], "child": ["B"]}}
    nlp = with_ruler(labels, A=["Anna"], B=["Omar"])
    assert triples(nlp("Omar is married to Anna.")) == [("Omar", "MARRIED_TO", "Anna")]


def test_types_and_distance_prune_pairs():
    labels = {"R": {"name": "works for", "head": ["person"], "child": ["COMPANY"], "threshold": 0}}
    nlp = with_ruler(labels, {"max_distance": 2}, PERSON=["Anna"], COMPANY=["Nokia", "Sony"])
    assert triples(nlp("Anna works for Nokia and Sony.")) == [("Anna", "R", "Nokia")]


def test_existing_relations_are_kept_and_win(nlp):
    with nlp.select_pipes(disable="zsboost_rel"):
        doc = nlp(RELATED_TEXT)
    doc._.zs_relations = [Relation(doc.ents[0], doc.ents[1], "OWNS")]
    doc = nlp.get_pipe("zsboost_rel")(doc)
    assert triples(doc) == [("Tim Cook", "OWNS", "Apple"), TRIPLES[1]]


def test_relations_survive_docbin_merging_and_slicing(nlp):
    doc = nlp(RELATED_TEXT)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert triples(next(DocBin().from_bytes(data).get_docs(Vocab()))) == TRIPLES
    assert triples(Doc.from_docs([nlp("Nothing here."), doc])) == TRIPLES
    assert triples(doc[2:].as_doc(copy_user_data=True)) == TRIPLES[1:]


def test_spacy_scores_it_from_a_docbin(nlp, tmp_path):
    doc = nlp(RELATED_TEXT)
    right, turned = doc._.zs_relations
    doc._.zs_relations = [right, turned._replace(head=turned.child, child=turned.head)]
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "gold.spacy")
    nlp.to_disk(tmp_path / "saved")
    scores = spacy.cli.evaluate(str(tmp_path / "saved"), tmp_path / "gold.spacy")
    assert scores["rel_f"] == pytest.approx(0.5)
    assert nlp.evaluate(Corpus(tmp_path / "gold.spacy")(nlp))["rel_per_type"]["BASED_IN"]["f"] == 0


def test_far_into_a_document_and_in_any_batch(nlp):
    long = "Nothing much happened during the afternoon. " * 60 + RELATED_TEXT
    batched = list(nlp.pipe(["", long, RELATED_TEXT]))
    assert [triples(doc) for doc in batched] == [[], TRIPLES, TRIPLES]
    scores = [[r.score for r in doc._.zs_relations] for doc in (batched[2], nlp(RELATED_TEXT))]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_sixty_entities_send_a_bounded_number_of_pairs_to_the_slow_model(monkeypatch):
    asked = []
    judge = NLIModel.__call__
    monkeypatch.setattr(
        NLIModel, "__call__", lambda m, p: asked.extend(p) or judge(m, p[:1])[[0] * len(p)]
    )
    names = [f"Unit{number}" for number in range(60)]
    nlp = with_ruler({"owns": {"threshold": 0.001}}, SETTINGS["accurate"], ORG=names)
    doc = nlp(f"{names[0]} owns {', '.join(names[1:])}.")
    assert len(doc.ents) == 60 and 0 < len(asked) <= 3 * 60
