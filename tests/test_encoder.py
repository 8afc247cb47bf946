import spacy
import torch
from conftest import RELATED_TEXT, TEXT
from transformers import AutoModel

from spacy_zsboost.models.encoder import LAYERS, word_vectors
from spacy_zsboost.models.hub import load_model
from spacy_zsboost.models.windows import cut_windows
from spacy_zsboost.scorers.registry import ENCODER


def test_the_packed_encoder_agrees_with_plain_transformers(nlp):
    encoder = nlp.get_pipe("zsboost_ner").label_scorer.heads.encoder
    docs = spacy.blank("en").pipe([TEXT, "Hi", RELATED_TEXT * 5])
    windows = [cut_windows(doc, encoder.tokenizer)[0] for doc in docs]
    plain = load_model(AutoModel, ENCODER)
    for window, packed in zip(windows, encoder(windows), strict=True):
        ids = [encoder.tokenizer.cls_token_id, *window.ids, encoder.tokenizer.sep_token_id]
        states = plain(torch.tensor([ids]), output_hidden_states=True).hidden_states
        expected = word_vectors(torch.cat([states[layer][0] for layer in LAYERS], dim=1), window)
        torch.testing.assert_close(packed, expected, atol=2e-4, rtol=1e-3)
