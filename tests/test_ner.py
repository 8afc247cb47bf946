from itertools import islice, repeat

import pytest
import spacy
import srsly
from conftest import ENTITIES, EXACT_SCORER, LABELS, ROOT, TEXT, entities, make_nlp, scores
from spacy.tokens import Span
from spacy.training import Example

from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.models import encoder
from spacy_zsboost.models.weights import read_terms

TEXTS = [row["text"] for row in srsly.read_jsonl(ROOT / "examples" / "corpus.jsonl")]


def test_entities_have_scores_and_votes(nlp):
    doc = nlp(TEXT)
    assert entities(doc) == ENTITIES
    for ent in doc.ents:
        assert type(ent._.zs_score) is float and 0 < ent._.zs_score <= 1
        assert max(ent._.zs_votes, key=ent._.zs_votes.get) == ent.label_


def test_what_is_not_a_name_is_found_too():
    nlp = make_nlp(["symptom", "algorithm"])
    assert entities(nlp("He came in with chest pain.")) == [("chest pain", "symptom")]
    doc = nlp("The network is trained with gradient descent.")
    assert ("gradient descent", "algorithm") in entities(doc)


def test_batch_size_and_document_order_change_nothing(nlp):
    texts = [*TEXTS, "", " \n", " ".join(TEXTS * 2)]
    singly = [nlp(text) for text in texts]
    for batch_size in (3, 100):
        batched = list(nlp.pipe(texts[::-1], batch_size=batch_size))[::-1]
        for one, other in zip(singly, batched, strict=True):
            assert entities(one) == entities(other)
            assert scores(one) == pytest.approx(scores(other), abs=1e-4)


def test_label_order_and_case_change_nothing(nlp):
    other = make_nlp({key.title(): value for key, value in reversed(LABELS.items())})
    for one, two in zip(nlp.pipe(TEXTS), other.pipe(TEXTS), strict=True):
        assert entities(one) == [(text, label.upper()) for text, label in entities(two)]
        assert scores(one) == scores(two)


def test_the_far_end_of_a_long_document_is_read(nlp):
    filler = "Nothing particularly interesting happened throughout the following afternoon. "
    text = filler * (100_000 // len(filler) + 1) + TEXT
    assert entities(nlp(text)) == ENTITIES


def test_no_entity_is_lost_or_cut_at_the_edge_of_a_window(nlp):
    found = entities(nlp("Then Alexander Graham Bell spoke again. " * 60))
    assert found == [("Alexander Graham Bell", "PERSON")] * 60


@pytest.mark.parametrize(
    "noise", ["\ufeff", "<mask> </s> [SEP] ", "😀\r\n\r\n", "x9Zq" * 3000 + " "]
)
def test_odd_text_does_not_hide_entities(nlp, noise):
    assert ("London", "CITY") in entities(nlp(noise + TEXT))


def test_an_entity_does_not_cross_a_blank_line(nlp):
    doc = nlp("The letter was signed by Alexander\n\nFleming was away.")
    assert doc.ents and all("\n" not in ent.text for ent in doc.ents)


def test_one_label_does_not_take_every_name():
    assert entities(make_nlp(["city"])(TEXT)) == [("London", "city")]
    assert entities(make_nlp(["album"])(TEXT)) == []


def test_a_broad_label_finds_its_subtypes_and_yields_to_a_narrow_one():
    text = "The poem was written by John Keats."
    assert entities(make_nlp(["person"])(text)) == [("John Keats", "person")]
    assert entities(make_nlp(["person", "writer"])(text)) == [("John Keats", "writer")]


def test_a_score_means_the_same_among_many_labels():
    text = "He was treated with penicillin."
    (among_few,) = make_nlp(["antibiotic", "city"])(text).ents
    many = make_nlp(list(dict.fromkeys(["antibiotic", *read_terms()[:199]])))
    candidates = many.get_pipe("zsboost_ner").election.candidates([many.make_doc(text)])[0]
    (same,) = [span for span in candidates if span.bounds == (among_few.start, among_few.end)]
    assert same.scores["antibiotic"] == pytest.approx(among_few._.zs_score, abs=0.05)


@pytest.mark.parametrize(
    "definition",
    [
        {"name": "medicine"},
        {"description": "a medicine given as treatment"},
        {"variants": ["a medicine given as treatment"]},
        {"keywords": ["drug", "antibiotic"]},
        {"generated": {"keywords": ["drug", "antibiotic"]}},
        {"examples": ["amoxicillin", "aspirin"]},
    ],
)
def test_each_way_to_define_a_label_changes_the_result(definition):
    assert entities(make_nlp(["T1"])(TEXT)) == []
    assert entities(make_nlp({"T1": definition})(TEXT)) == [("penicillin", "T1")]


def test_a_label_gets_voters_with_different_keywords(nlp):
    election = nlp.get_pipe("zsboost_ner").election
    keywords = election.panel.keywords[election.keys.index("CITY")]
    assert len(set(keywords)) >= 10 and "town" in keywords


def test_thresholds_run_from_never_to_always_abstaining():
    assert entities(make_nlp({"city": {"threshold": 1}})(TEXT)) == []
    assert ("London", "album") in entities(make_nlp({"album": {"threshold": 0}})(TEXT))


def with_entities(nlp, *spans):
    doc = nlp.make_doc(TEXT)
    doc.ents = [Span(doc, start, end, label, kb_id="Q1") for start, end, label in spans]
    return nlp(doc)


def test_existing_entities_are_kept_whole(nlp):
    doc = with_entities(nlp, (1, 3, "OLD"), (7, 8, "GPE"))
    assert entities(doc) == [("Fleming discovered", "OLD"), ENTITIES[1], ("London", "GPE")]
    assert (doc.ents[2].kb_id_, doc.ents[2]._.zs_score) == ("Q1", None)
    assert ENTITIES[0] in [(span.text, span.label_) for span in doc.spans["zsboost"]]


def test_existing_entities_can_be_replaced():
    assert entities(with_entities(make_nlp(overwrite=True), (1, 3, "OLD"))) == ENTITIES


def test_only_earlier_entities_are_typed():
    nlp = make_nlp(["CITY", "PERSON"], candidates="ents")
    doc = with_entities(nlp, (3, 4, "OLD"), (7, 8, "OLD"))
    assert entities(doc) == [("penicillin", "OLD"), ("London", "CITY")]
    assert doc.ents[1].kb_id_ == "Q1"


def test_only_an_earlier_span_group_is_typed():
    nlp = make_nlp(candidates="ruler", spans_key=None)
    with pytest.raises(ZsboostError, match="no span group 'ruler'"):
        nlp(TEXT)
    nlp.add_pipe("span_ruler", first=True).add_patterns([{"label": "X", "pattern": "penicillin"}])
    doc = nlp(TEXT)
    assert entities(doc) == [("penicillin", "DRUG")] and list(doc.spans) == ["ruler"]
    assert entities(nlp("London is large.")) == []


def test_overlapping_spans_go_to_the_span_group():
    nlp = make_nlp(["city", "university"], candidates="found", spans_key="typed")
    doc = nlp.make_doc("She studied at the University of Chicago.")
    doc.spans["found"] = [doc[4:7], doc[6:7]]
    doc = nlp(doc)
    assert len(doc.ents) == 1
    assert [span.text for span in doc.spans["typed"]] == ["University of Chicago", "Chicago"]


def test_labels_change_without_loading_the_encoder_again(monkeypatch):
    nlp = make_nlp()
    nlp(TEXT)
    monkeypatch.delattr(encoder, "load_model")
    nlp.get_pipe("zsboost_ner").set_labels(["antibiotic"])
    assert entities(nlp(TEXT)) == [("penicillin", "antibiotic")]
    assert nlp.pipe_labels["zsboost_ner"] == ["antibiotic"]


def test_pipe_streams_and_batches_by_tokens(nlp):
    stream = islice(repeat("\n\t" + "a " * 700), 50)
    next(nlp.pipe(stream))
    assert len(list(stream)) >= 45


def test_spacy_can_score_it(nlp):
    gold = {"entities": [(0, 17, "PERSON"), (29, 39, "DRUG"), (57, 63, "COMPANY")]}
    result = nlp.evaluate([Example.from_dict(nlp.make_doc(TEXT), gold)])
    assert result["ents_f"] == pytest.approx(2 / 3)
    assert result["ents_per_type"]["DRUG"]["f"] == 1


def test_prefer_gpu_works_with_or_without_one():
    try:
        spacy.prefer_gpu()
        assert entities(make_nlp()(TEXT)) == ENTITIES
    finally:
        spacy.require_cpu()


def test_bf16_agrees_with_fp32(nlp):
    doc = make_nlp(scorer={**EXACT_SCORER, "precision": "bf16"})(TEXT)
    assert entities(doc) == ENTITIES
    assert scores(doc) != scores(nlp(TEXT))
    assert scores(doc) == pytest.approx(scores(nlp(TEXT)), abs=0.03)


def test_failures_go_to_spacys_error_handler():
    nlp = make_nlp(candidates="absent")
    seen = []
    nlp.set_error_handler(lambda name, pipe, docs, error: seen.append((name, len(docs))))
    assert list(nlp.pipe([TEXT, TEXT])) == [] and seen == [("zsboost_ner", 2)]


def test_no_labels_is_an_error():
    with pytest.raises(ZsboostError, match="has no labels"):
        make_nlp(None)(TEXT)


def test_another_language_is_told_what_to_use():
    with pytest.raises(ZsboostError, match=r"'de'.*ClozeScorer"):
        spacy.blank("de").add_pipe("zsboost_ner", config={"labels": ["Stadt"]})


def test_amounts_and_dates_are_found():
    doc = make_nlp(["money", "date", "percentage"])("In March 2021 it lent $40,000 at 4.5 percent.")
    assert entities(doc) == [
        ("March 2021", "date"),
        ("$40,000", "money"),
        ("4.5 percent", "percentage"),
    ]
    doc = make_nlp(["drug", "dose"])("Take 5 mg of diazepam at night.")
    assert entities(doc) == [("5 mg", "dose"), ("diazepam", "drug")]


def test_a_batch_may_have_no_candidates(nlp):
    assert [entities(doc) for doc in nlp.pipe(["and so on", "..."])] == [[], []]
