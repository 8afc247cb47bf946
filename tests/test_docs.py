"""Each Python example in the docs runs, and prints what its comment lines say."""

import re
import shutil

import pytest
from conftest import ROOT

from spacy_zsboost.labels_file import read_labels


def blocks(language):
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))):
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL):
            yield pytest.param(block, id=page.name)


@pytest.mark.parametrize("code", list(blocks("python")))
def test_python_examples(code, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE)


@pytest.mark.parametrize("text", list(blocks("yaml")))
def test_labels_examples(text, tmp_path):
    (tmp_path / "labels.yml").write_text(text)
    assert read_labels(tmp_path / "labels.yml").model_dump(exclude_defaults=True)
