"""The converter of the heads' sources, on made-up files in each source's format."""

import json
from zipfile import ZipFile

import pytest
import srsly
from conftest import ROOT, read_rows, run, write_rows

TAGS = "Anna\tB-PER\nBerg\tI-PER\nsang\tO\n\nTest\tO\ntext\tO\n"
TREE = """# newdoc id = GUM_news_bridge
1	The	the	DET	_	_	3	det	_	Entity=(1-place-new-3-sgl
2	Oslo	Oslo	PROPN	_	_	3	compound	_	Entity=(2-place-new-1-sgl-Oslo)
3	bridge	bridge	NOUN	_	_	4	nsubj	_	Entity=1)
4	held	hold	VERB	_	_	0	root	_	_
5	it	it	PRON	_	_	4	obj	_	Entity=(3-object-giv-1-ana)|SpaceAfter=No
6	.	.	PUNCT	_	_	4	punct	_	_
"""
PAIR = {"tokens": ["Anna", "of", "New", "York"], "h": ["", "", [[0]]], "t": ["", "", [[2, 3]]]}
DOCUMENT = {
    "sents": [["Anna", "left", "Oslo"], ["Tom", "wed", "Anna"]],
    "vertexSet": [
        [{"sent_id": s, "pos": [at, at + 1], "type": kind} for s, at in places]
        for kind, places in (("PER", [(0, 0), (1, 2)]), ("LOC", [(0, 2)]), ("PER", [(1, 0)]))
    ],
    "labels": [{"h": 0, "t": 1, "r": "P1", "evidence": [0]}, {"h": 2, "t": 0, "r": "P2"}],
}
QUERY = {"data": [{"text": "Play "}, {"text": "free jazz ", "entity": "genre"}, {"text": "now"}]}
ARCHIVES = {
    "fewnerd": {"data/fewnerd/dev.txt": TAGS},
    "multiconer2": {"x/en-dev.conll": "# id 1\tdomain=en\n" + TAGS.replace("\t", " _ _ ")},
    "wikigold": {"x/wikigold.conll.txt": TAGS.replace("B-", "I-")},
    "biology": {
        f"data/{name}/test.tsv": TAGS
        for name in ("BioNLP13CG-IOB", "BioNLP13PC-IOB", "CRAFT-IOB", "JNLPBA")
    },
    "uner": {"en_ewt-ud-dev.iob2": "# text\n1\tAnna\tB-PER\t-\t-\n2\tBerg\tI-PER\t-\t-\n"},
    "snips": {"2017-06-custom-intent-engines/A/train_A_full.json": {"A": [QUERY]}},
    "slurp": {"dataset/slurp/test.jsonl": {"sentence_annotation": "wake me at [time : five am]"}},
    "gum": {"dep/GUM_news_a.conllu": TREE, "dep/GUM_whow_a.conllu": TREE.replace("news", "whow")},
    "ewt": {f"not-to-release/sources/{genre}/a.conllu": TREE for genre in ("email", "weblog")},
    "fewrel": {
        "data/pid2name.json": {"P1": ["home", "where one lives"], "P2": ["spouse", "a partner"]},
        "data/train_wiki.json": {"P1": [PAIR]},
        "data/val_wiki.json": {"P2": []},
    },
    "redocred": {"data/dev_revised.json": [DOCUMENT]},
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    for asset, files in ARCHIVES.items():
        with ZipFile(folder / f"{asset}.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(f"top/{name}", text if isinstance(text, str) else json.dumps(text))
    (folder / "eval/entities/some").mkdir(parents=True)
    write_rows(folder / "eval/entities/some/test.jsonl", {"text": "Test text"})
    run("-m", "training.sources", folder, folder, cwd=ROOT)

    def texts(row):
        spans = row["spans"] if "spans" in row else [row["head"], row["child"]]
        return [row["text"][span["start"] : span["end"]] for span in spans]

    return {p.parent.name: list(map(texts, read_rows(p))) for p in folder.glob("train/*/*/*.jsonl")}


def test_each_source_gives_its_spans_but_no_held_out_or_unfree_text(marked):
    tagged = "fewnerd multiconer2 wikigold bionlp13cg bionlp13pc craft jnlpba uner_ewt"
    assert marked == {name: [["Anna Berg"]] for name in tagged.split()} | {
        "snips_slots": [["free jazz"]],
        "slurp_slots": [["five am"]],
        "gum": [["Oslo", "The Oslo bridge"]],
        "ewt_noun_phrases": [["Oslo bridge"]],
        "fewrel_train": [["Anna", "New York"]],
        "redocred": [["Anna", "Oslo"]],
    }


def test_the_project_lists_each_source_as_an_asset():
    assets = srsly.read_yaml(ROOT / "project.yml")["assets"]
    assert {asset["dest"] for asset in assets} == {f"assets/{name}.zip" for name in ARCHIVES}
