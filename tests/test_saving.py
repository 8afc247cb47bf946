import json
import pickle

import pytest
import spacy
from conftest import (
    ENTITIES,
    LABELS,
    RELATED_TEXT,
    RELATIONS,
    ROOT,
    TEXT,
    TRIPLES,
    entities,
    make_nlp,
    make_pipeline,
    run,
    scores,
    triples,
)
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.workflows import load_pipeline

AWKWARD = {
    "org:founded_by": "costs $5, or ${x}",
    "a=b": {"keywords": ["[x]", "100%"], "threshold": 0},
    "#tag": None,
    "a.b": "line\nbreak 😀",
}


def definitions(nlp):
    return nlp.get_pipe("zsboost_ner").definitions


def test_labels_survive_repeated_saving(tmp_path):
    first = nlp = make_nlp(AWKWARD)
    for cycle in "ab":
        nlp.to_disk(tmp_path / cycle)
        nlp = spacy.load(tmp_path / cycle)
    assert definitions(nlp) == definitions(first) and list(definitions(nlp)) == list(AWKWARD)


def test_bytes_round_trip(nlp):
    loaded = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert entities(loaded(TEXT)) == ENTITIES


def test_a_saved_pipeline_no_longer_needs_its_labels_file(tmp_path):
    file = tmp_path / "labels.json"
    file.write_text(json.dumps({"entities": LABELS}))
    make_nlp(str(file)).to_disk(tmp_path / "saved")
    file.unlink()
    assert list(definitions(spacy.load(tmp_path / "saved"))) == list(LABELS)


def test_an_override_beats_saved_labels_and_saved_labels_beat_earlier_ones(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    overridden = spacy.load(tmp_path, config={"components.zsboost_ner.labels": ["river"]})
    assert list(definitions(overridden)) == ["river"]
    assert definitions(make_nlp(["river"]).from_disk(tmp_path)) == definitions(nlp)


def test_format_version_1_opens_and_a_later_one_is_refused():
    ner = make_nlp(None).get_pipe("zsboost_ner")
    ner.from_bytes(b'{"version": 1, "entities": {"A": {"name": "river", "threshold": 0.4}}}')
    assert (ner.definitions["A"].name, ner.definitions["A"].threshold) == ("river", 0.4)
    with pytest.raises(ZsboostError, match="upgrade"):
        ner.from_bytes(b'{"version": 2, "entities": {"A": {}}}')


def test_a_docbin_keeps_scores_and_holds_no_vectors(nlp):
    doc = nlp(TEXT)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (loaded,) = DocBin().from_bytes(data).get_docs(Vocab())
    assert entities(loaded) == ENTITIES and scores(loaded) == scores(doc)
    assert loaded.ents[0]._.zs_votes == doc.ents[0]._.zs_votes
    assert {key[1] for key in doc.user_data} == {"zs_score", "zs_votes"}


def test_a_used_pipeline_pickles_without_its_models(nlp):
    nlp(TEXT)
    data = pickle.dumps(nlp)
    assert len(data) < 5_000_000 and entities(pickle.loads(data)(TEXT)) == ENTITIES


SCRIPT = """
import json, multiprocessing, sys
import spacy

if __name__ == "__main__":
    folder, method, text = sys.argv[1:]
    multiprocessing.set_start_method(method)
    nlp = spacy.load(folder)
    for doc in [nlp(text), *nlp.pipe([text] * 4, n_process=2, batch_size=1)]:
        links = [[head.text, label, child.text] for head, child, label, _ in doc._.zs_relations]
        print(json.dumps([[e._.zs_score for e in doc.ents], links, doc.cats]))
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_new_process_loads_it_offline_and_runs_workers(tmp_path, monkeypatch, method):
    nlp = make_pipeline(LABELS, RELATIONS, ["business", "sport"])
    expected = nlp(RELATED_TEXT)
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "script.py").write_text(SCRIPT)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    lines = run("script.py", "saved", method, RELATED_TEXT, cwd=tmp_path).splitlines()
    assert len(lines) == 5
    for entity_scores, links, cats in map(json.loads, lines):
        assert entity_scores == pytest.approx(scores(expected), abs=1e-4)
        assert list(map(tuple, links)) == TRIPLES
        assert cats == pytest.approx(expected.cats, abs=1e-4)


def test_labels_that_version_0_2_boosted_open_with_their_fit(caplog):
    nlp = load_pipeline(ROOT / "tests" / "stored" / "boosted.yml")
    assert triples(nlp("Tim Cook works for Apple.")) == [("Tim Cook", "WORKS_FOR", "Apple")]
    assert all(set(pipe.current_fit().corrections) == set(pipe.labels) for _, pipe in nlp.pipeline)
    assert not caplog.records
