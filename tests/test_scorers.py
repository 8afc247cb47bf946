import pytest
import torch
from conftest import ENTITIES, EXACT_SCORER, TEXT, entities, make_nlp
from transformers import AutoModel, AutoTokenizer

from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.models.embedder import Embedder
from spacy_zsboost.scorers.registry import EMBEDDER, ENCODER

CLOZE = {"@misc": "zsboost.ClozeScorer.v1"}
SMALL_MLM = "distilbert/distilbert-base-uncased"


@pytest.mark.parametrize("model", [ENCODER, SMALL_MLM])
def test_the_cloze_scorer_types_and_abstains_with_any_masked_lm(model):
    nlp = make_nlp(["city"], scorer={**CLOZE, "model": model})
    doc = nlp("She moved to Chicago in March, because Microsoft was there.")
    assert entities(doc) == [("Chicago", "city")]


def test_the_cloze_scorer_types_given_spans_from_examples():
    nlp = make_nlp(
        {"T1": {"examples": ["Los Angeles", "Boston"]}}, scorer=CLOZE, candidates="found"
    )
    doc = nlp.make_doc("She left Chicago for Microsoft and Denver.")
    doc.spans["found"] = [doc[2:3], doc[4:5]]
    assert entities(nlp(doc)) == [("Chicago", "T1")]


def test_the_cloze_scorer_checks_its_templates_and_model():
    with pytest.raises(ZsboostError, match="needs one"):
        make_nlp(scorer={**CLOZE, "templates": ["{mention} is what?"]})
    with pytest.raises(ZsboostError, match="masked language model"):
        make_nlp(scorer={**CLOZE, "model": EMBEDDER})(TEXT)


def test_a_model_can_be_a_local_folder(tmp_path):
    AutoModel.from_pretrained(EMBEDDER).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(EMBEDDER).save_pretrained(tmp_path)
    assert entities(make_nlp(scorer={**EXACT_SCORER, "embedder": str(tmp_path)})(TEXT)) == ENTITIES


@pytest.mark.parametrize("role", ["encoder", "embedder"])
def test_the_heads_refuse_other_weights(role):
    other = {"encoder": EMBEDDER, "embedder": SMALL_MLM}[role]
    with pytest.raises(ZsboostError, match="were trained on"):
        make_nlp(scorer={**EXACT_SCORER, role: other})(TEXT)


def test_a_missing_model_is_named_with_the_way_to_a_local_folder(tmp_path):
    with pytest.raises(ZsboostError, match=r"no-such-model.*--local-dir"):
        make_nlp(scorer={**EXACT_SCORER, "encoder": str(tmp_path / "no-such-model")})(TEXT)


def test_a_folder_without_a_vocabulary_is_refused(tmp_path):
    AutoModel.from_pretrained(EMBEDDER).save_pretrained(tmp_path)
    with pytest.raises(ZsboostError, match="Cannot load the model"):
        make_nlp(scorer={**EXACT_SCORER, "embedder": str(tmp_path)})(TEXT)


def test_the_prepared_model_agrees_with_the_plain_one():
    inputs = AutoTokenizer.from_pretrained(EMBEDDER)(TEXT, return_tensors="pt")
    plain = AutoModel.from_pretrained(EMBEDDER)(**inputs).last_hidden_state[0].mean(dim=0)
    ours = Embedder(EMBEDDER, torch.device("cpu"))([TEXT, "word " * 600])[0]
    assert torch.allclose(ours, plain / plain.norm(), atol=1e-5)
