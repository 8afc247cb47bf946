import numpy as np

from spacy_zsboost.boost.cemmr import Weights, choose_keywords
from spacy_zsboost.scorers.protocol import KeywordPool

DEGREES = {"a": 0, "b": 60, "near": 10, "twin": 11, "apart": -25, "middle": 24, "of b": 45}


def embed(words):
    angles = np.radians([DEGREES[word.lower()] for word in words])
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def choose(candidates, count, *weights):
    pools = {key: KeywordPool(embed([key])[0], ws, embed(ws)) for key, ws in candidates.items()}
    return choose_keywords(pools, count, Weights(*weights))


def test_relevance_alone_ranks_by_similarity():
    assert choose({"a": ["apart", "twin", "near"]}, 2, 1, 0, 0) == {"a": ["near", "twin"]}


def test_diversity_passes_over_a_near_copy():
    assert choose({"a": ["apart", "twin", "near"]}, 2, 0.5, 0.5, 0) == {"a": ["near", "apart"]}


def test_an_exhausted_class_is_skipped_and_its_picks_still_repel():
    candidates = {"b": ["of b"], "a": ["near", "middle", "apart"]}
    assert choose(candidates, 2, 1, 0, 0) == {"a": ["near", "middle"], "b": ["of b"]}
    assert choose(candidates, 2, 0.6, 0, 0.4) == {"a": ["near", "apart"], "b": ["of b"]}


def test_candidates_are_deduplicated_without_case():
    assert choose({"a": ["Near", "near"], "b": []}, 3, 1, 0, 0) == {"a": ["Near"], "b": []}
