import json

import pytest
import spacy
from conftest import (
    LABELS,
    RELATED_TEXT,
    RELATIONS,
    TEXT,
    entities,
    make_nlp,
    make_pipeline,
)
from spacy.training import Example

from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.models.nli import NLIModel

TOPICS = ["sports", "politics", "cooking"]
SPORT = "The striker scored twice as the football team won the league final."
COOKING = "Simmer the sauce with garlic and serve it over fresh pasta."
ENTAILMENT = {"@misc": "zsboost.EntailmentScorer.v1"}
CAUSAL = {"@misc": "zsboost.CausalScorer.v1", "model": "distilbert/distilgpt2"}
SETTINGS = {
    "fast": {},
    "accurate": {"mode": "accurate"},
    "entailment": {"scorer": ENTAILMENT},
    "causal": {"scorer": CAUSAL},
}


def textcat(labels=TOPICS, **settings):
    return make_pipeline(categories=labels, **settings)


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
def test_single_label(settings):
    sport, cooking, empty = textcat(**settings).pipe([SPORT, COOKING, " "])
    assert (sport._.zs_cats, cooking._.zs_cats, empty._.zs_cats) == (["sports"], ["cooking"], [])
    assert list(sport.cats) == TOPICS and sum(sport.cats.values()) == pytest.approx(1)


def test_sentiment():
    docs = textcat(["positive", "negative"]).pipe(
        ["A warm, funny delight.", "A dull, tiring mess."]
    )
    assert [doc._.zs_cats for doc in docs] == [["positive"], ["negative"]]


@pytest.mark.parametrize(
    "definition",
    [{"description": "a report on a football match"}, {"keywords": ["football", "tennis"]}],
)
def test_descriptions_and_keywords_define_a_category(definition):
    nlp = textcat({"C1": definition, "politics": None})
    texts = [SPORT, "Parliament passed the budget after the election."]
    assert [doc._.zs_cats for doc in nlp.pipe(texts)] == [["C1"], ["politics"]]


def test_multi_label_chooses_nothing_or_several_from_anywhere_in_a_document():
    nlp = textcat(multi_label=True)
    assert nlp("Please reset my password by Tuesday.")._.zs_cats == []
    assert nlp(f"{SPORT} " * 25 + f"{COOKING} " * 15)._.zs_cats == ["sports", "cooking"]


def test_single_label_reads_past_the_opening():
    assert textcat()(f"{COOKING} " * 14 + f"{SPORT} " * 50)._.zs_cats == ["sports"]


def test_multi_label_comes_from_the_file_and_is_saved(tmp_path):
    (tmp_path / "l.json").write_text(json.dumps({"categories": TOPICS, "multi_label": True}))
    textcat(str(tmp_path / "l.json")).to_disk(tmp_path / "saved")
    assert spacy.load(tmp_path / "saved").get_pipe("zsboost_textcat").multi_label is True


def test_label_order_case_and_batch_change_nothing():
    alone = textcat()(SPORT).cats
    _, other = textcat([key.upper() for key in TOPICS[::-1]]).pipe([COOKING * 3, SPORT])
    assert {key.lower(): s for key, s in other.cats.items()} == pytest.approx(alone, abs=1e-4)


def test_spacy_can_score_it():
    nlp = textcat(TOPICS[::2])
    gold = {"cats": {"sports": 1, "cooking": 0}}
    examples = [Example.from_dict(nlp.make_doc(text), gold) for text in (SPORT, COOKING)]
    assert nlp.evaluate(examples)["cats_micro_f"] == pytest.approx(0.5)


def test_the_entailment_hypothesis_lists_keywords(monkeypatch):
    asked = []
    judge = NLIModel.__call__
    monkeypatch.setattr(
        NLIModel, "__call__", lambda m, pairs: asked.extend(pairs) or judge(m, pairs)
    )
    textcat({"sports": {"keywords": ["golf", "{x}"]}, "law": None}, scorer=ENTAILMENT)(SPORT)
    assert (SPORT, "This text is about sports such as golf, {x}.") in asked and len(asked) == 2


def test_a_scorer_refuses_a_task_or_model_that_it_cannot_use():
    with pytest.raises(ZsboostError, match="categories only"):
        make_nlp(scorer=CAUSAL)
    with pytest.raises(ZsboostError, match="not an NLI model"):
        textcat(scorer={**ENTAILMENT, "model": "sentence-transformers/all-MiniLM-L6-v2"})(SPORT)
    with pytest.raises(ZsboostError, match="'fast' or 'accurate'"):
        textcat(mode="best")


@pytest.mark.parametrize("settings", [SETTINGS["accurate"], SETTINGS["entailment"]])
def test_entities_with_an_nli_model(settings):
    assert entities(make_nlp(["city"], **settings)(TEXT)) == [("London", "city")]


def test_three_components_encode_each_document_once():
    nlp = make_pipeline(LABELS, RELATIONS, TOPICS)
    nlp(RELATED_TEXT)
    encoder = nlp.get_pipe("zsboost_ner").label_scorer.heads.encoder
    rows = []
    hook = encoder.model.register_forward_hook(lambda m, a, output: rows.append(len(output)))
    try:
        docs = list(nlp.pipe([RELATED_TEXT] * 7, batch_size=3))
    finally:
        hook.remove()
    assert sum(rows) == 7 and all(doc._.zs_relations and doc.cats for doc in docs)
    assert len(encoder.recent.by_doc) == 1
