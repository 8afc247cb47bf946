import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_zsboost.models.hub import load_tokenizer
from spacy_zsboost.models.windows import WINDOW_PIECES, cut_windows, place_spans
from spacy_zsboost.scorers.prompts import cloze_ids
from spacy_zsboost.scorers.registry import ENCODER

blank = spacy.blank("en")
PARTS = ["word ", "\n\n", "😀😀 ", "x9Zq" * 90, "東京都" * 4, ", ", "<mask> ", "a b c " * 20]


@pytest.fixture(scope="module")
def tokenizer():
    return load_tokenizer(ENCODER)


@given(parts=st.lists(st.sampled_from(PARTS), min_size=10, max_size=80))
def test_each_word_is_in_one_core_and_no_window_is_too_long(tokenizer, parts):
    doc = blank("".join(parts))
    windows = cut_windows(doc, tokenizer)
    words = [token.i for token in doc if not token.is_space]
    cores = [window.words[index] for window in windows for index in window.core]
    assert [word.i for word in cores if not word.is_space] == words
    assert all(len(window) <= WINDOW_PIECES for window in windows)
    spans = [(index, index + 1) for index in words]
    assert [span for owned in place_spans(windows, spans) for span in owned] == spans


def test_spaced_punctuation_reads_like_ordinary_punctuation(tokenizer):
    ordinary, spaced = (
        cut_windows(blank(text), tokenizer)[0].ids
        for text in ("Ann's cat (Tom), here.", "Ann 's cat ( Tom ) , here .")
    )
    assert ordinary == spaced


def test_special_tokens_in_a_text_are_text(tokenizer):
    doc = spacy.tokens.Doc(blank.vocab, ["<mask>", "</s>"])
    assert set(cut_windows(doc, tokenizer)[0].ids).isdisjoint(tokenizer.all_special_ids)
    cloze = cloze_ids("{mention} is a {mask}.", "<mask> {mask}", tokenizer)
    assert cloze.count(tokenizer.mask_token_id) == 1
