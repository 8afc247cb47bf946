"""Install as users do, and run outside the checkout."""

import json
import shutil
import subprocess
import sysconfig
import venv

import pytest
from conftest import ENTITIES, LABELS, ROOT, TEXT, run


@pytest.fixture
def python(tmp_path):
    """A new environment that borrows this one's libraries, though not its editable install."""
    venv.create(tmp_path / "env")
    python = str(tmp_path / "env" / "bin" / "python")
    site = run("-c", "import sysconfig; print(sysconfig.get_path('purelib'))", python=python)
    (tmp_path / site.strip() / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return python


def install(python, source, folder):
    run(
        "-m", "pip", "install", "--no-deps", "--ignore-installed", source, python=python, cwd=folder
    )


def annotate_with_installed_command(python, folder):
    code = "import spacy_zsboost; print(spacy_zsboost.__file__)"
    assert run("-c", code, python=python, cwd=folder).startswith(str(folder))
    (folder / "labels.json").write_text(json.dumps({"entities": LABELS}))
    (folder / "in.txt").write_text(TEXT)
    command = folder / "env" / "bin" / "zsboost"
    run(command, "annotate", "labels.json", "in.txt", "-o", "out.jsonl", python=python, cwd=folder)
    spans = json.loads((folder / "out.jsonl").read_text())["spans"]
    return [(span["text"], span["label"]) for span in spans]


def test_a_wheel_and_a_packaged_pipeline(python, tmp_path, nlp):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "cache", "work", "*.egg-info")
    )
    run("-m", "build", "--wheel", "--outdir", tmp_path, source)
    shutil.rmtree(source)
    install(python, next(tmp_path.glob("*.whl")), tmp_path)
    assert annotate_with_installed_command(python, tmp_path) == ENTITIES

    nlp.to_disk(tmp_path / "saved")
    run("-m", "spacy", "package", "saved", ".", "--name", "mine", "--build", "wheel", cwd=tmp_path)
    (package,) = tmp_path.glob("en_mine-*")
    assert "zsboost" in str(json.loads((package / "meta.json").read_text())["requirements"])
    install(python, next(package.glob("dist/*.whl")), tmp_path)
    code = (
        f"import spacy; print([(e.text, e.label_) for e in spacy.load('en_mine')({TEXT!r}).ents])"
    )
    assert run("-c", code, python=python, cwd=tmp_path).strip() == str(ENTITIES)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_an_install_from_git(python, tmp_path):
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    install(python, f"git+{ROOT.as_uri()}@{head}", tmp_path)
    assert annotate_with_installed_command(python, tmp_path) == ENTITIES
