import pytest

from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.labels_file import load_section, read_labels

CLEAN = "entities:\n  DOSE:\n  DRUG: a café's medicine\n"


def entity_labels(source):
    return load_section(source, "entities").entities


def write(tmp_path, content, name="labels.yml"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    "content, name",
    [
        (CLEAN.encode("utf-8-sig"), "labels.yml"),
        (CLEAN.encode("utf-16"), "labels.yaml"),
        (CLEAN.replace("\n", " \r\n"), "labels.yml"),
        (CLEAN.replace("DOSE:", "DOSE: null") + "version: 1\n", "labels.yml"),
        ("entities:\n- DOSE\n- DRUG: a café's medicine\n", "labels.yml"),
        ('\ufeff{\t"entities": {"DOSE": null, "DRUG": "a caf\\u00e9\'s medicine"}}', "l.JSON"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content, name):
    expected = entity_labels({"DOSE": None, "DRUG": "a café's medicine"})
    assert entity_labels(write(tmp_path, content, name)) == expected


def test_keys_and_examples_stay_text(tmp_path):
    path = write(tmp_path, "entities:\n  NO:\n  007:\n  null: {examples: [no, 1.10]}\n")
    labels = entity_labels(path)
    assert list(labels) == ["NO", "007", "null"]
    assert labels["null"].examples == ["no", "1.10"]


def test_all_three_sections_are_read(tmp_path):
    more = "relations:\n  CAUSES: {head: [DRUG], symmetric: false}\ncategories: [NEWS]\n"
    labels = read_labels(write(tmp_path, CLEAN + more))
    assert labels.relations["CAUSES"].head == ["DRUG"]
    assert list(labels.categories) == ["NEWS"]


def test_the_wording_comes_from_the_key_unless_it_is_named():
    labels = entity_labels({"SIDE_EFFECT": None, "ORG": None, "T7": {"name": "virus"}})
    wordings = [label.wording(key) for key, label in labels.items()]
    assert wordings == ["side effect", "organization", "virus"]


@pytest.mark.parametrize(
    "content, expected",
    [
        ("entities:\n  A: {descripton: x}", "entities.A: unknown key 'descripton'; did you mean"),
        ("entites:\n  A:", "did you mean 'entities'"),
        ("DRUG: a medicine", "unknown key 'DRUG'; use entities"),
        ("entities:\n  A: {threshold: 50}", "entities.A.threshold: found '50'"),
        ("entities:\n  A:\n    examples: x, y", "entities.A.examples: this may be one item"),
        ("entities:\n  A: [x, y]", "'A' has a bare list"),
        ("entities:\n  A:\n  A: x", "A: this key is there twice"),
        ("entities: [Drug, DRUG]", "'Drug' and 'DRUG' mean the same"),
        ("entities:\n  A: this: that", "line 2"),
        ("entities:\n\tA:", "indent with spaces"),
        ("entities: [A]\nversion: 2", "version: this release reads version 1"),
        ("relations:\n  R: {templates: ['{head} wins']}", "needs both {head} and {child}"),
        ("entities: [PERSON]\nrelations:\n  R: {head: PERSN}", "did you mean 'PERSON'"),
        ("", "name at least one label"),
        (CLEAN.encode("cp1252"), "save the file as UTF-8"),
    ],
)
def test_a_mistake_is_one_line_with_file_key_and_cure(tmp_path, content, expected):
    path = write(tmp_path, content)
    with pytest.raises(ZsboostError) as error:
        entity_labels(path)
    message = str(error.value)
    assert message.startswith(str(path)) and expected in message and "\n" not in message
