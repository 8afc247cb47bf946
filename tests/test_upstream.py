import pytest
import spacy
from conftest import ENTITIES, EXACT_SCORER, LABELS, TEXT, entities

from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.scorers.registry import EMBEDDER, ENCODER


def after_transformer(name=ENCODER, hidden_states=True):
    nlp = spacy.blank("en")
    model = {"name": name, "transformer_config": {"output_hidden_states": hidden_states}}
    nlp.add_pipe("transformer", config={"model": model})
    scorer = {**EXACT_SCORER, "upstream": "transformer"}
    nlp.add_pipe("zsboost_ner", config={"labels": LABELS, "scorer": scorer})
    nlp.initialize()
    return nlp


def test_one_pass_serves_and_dense_text_is_still_read_whole():
    nlp = after_transformer()
    nlp("Prepare the labels.")
    passes = []
    encoder = nlp.get_pipe("zsboost_ner").label_scorer.heads.encoder
    hook = encoder.model.register_forward_hook(lambda *_: passes.append(1))
    try:
        docs = list(nlp.pipe([TEXT, "", f"Notes\n\n{TEXT}"]))
        assert list(map(entities, docs)) == [ENTITIES, [], ENTITIES] and not passes
        assert ENTITIES[2] in entities(nlp("x7Qz9kV2pW4jH8bN3 " * 36 + TEXT)) and passes
    finally:
        hook.remove()


@pytest.mark.parametrize(
    "settings, reason",
    [({"name": EMBEDDER}, "other weights"), ({"hidden_states": False}, "no hidden states")],
)
def test_an_unfit_transformer_is_refused(settings, reason):
    with pytest.raises(ZsboostError, match=reason):
        after_transformer(**settings)(TEXT)
