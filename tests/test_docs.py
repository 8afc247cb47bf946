"""The docs' examples run, their commands and options exist, and their links lead somewhere."""

import re
import shutil

import pytest
from conftest import ROOT, read_rows
from typer.main import get_command

from spacy_zsboost.cli.main import app
from spacy_zsboost.labels_file import read_labels

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES if page.name != "benchmarks.md")
OPTIONS = {
    name: {option for parameter in command.params for option in parameter.opts if option[0] == "-"}
    for name, command in get_command(app).commands.items()
}


def blocks(language):
    for page in PAGES:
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


def test_the_readmes_command(zsboost, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (command,) = re.findall(r"^\.venv/bin/zsboost (.*)", PAGES[0].read_text(), re.MULTILINE)
    zsboost(command)
    rows = read_rows(tmp_path / command.split()[-1])
    assert all(any(row[key] for row in rows) for key in ("spans", "relations", "cats"))


def test_the_manual_has_every_command_and_option_and_no_others():
    for name, rest in re.findall(r"(?:^|`)zsboost (\w+)([^`\n]*)", MANUAL, re.MULTILINE):
        assert set(re.findall(r"(?<![\w.])--?[a-z][a-z-]*", rest)) <= OPTIONS[name]
    assert all(f"zsboost {name}" in MANUAL for name in OPTIONS)
    of_others = {"--local-dir", "--extra", "--vars", "--section"}  # hf, spaCy and Prodigy
    documented = set(re.findall(r"--[a-z][a-z-]+", MANUAL)) - of_others
    assert documented == set().union(*OPTIONS.values()) - {"-o"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
        anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
        assert anchor in ["", *anchors], (path, anchor)
