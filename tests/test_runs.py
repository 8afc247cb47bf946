import errno
import json
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest
from conftest import LOOP, make_nlp, read_rows, run, write_rows
from filelock import FileLock

from spacy_zsboost.corpus import chunks, journal
from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.pipeline import pairs
from spacy_zsboost.workflows import annotate

ROWS = read_rows(LOOP / "corpus.jsonl")[:12]


@pytest.fixture
def job(tmp_path, monkeypatch, nlp):
    """Six chunks, and the output of an unbroken run."""
    monkeypatch.setattr(chunks, "CHUNK_ROWS", 2)
    write_rows(tmp_path / "in.jsonl", *ROWS)
    annotate(nlp, tmp_path / "in.jsonl", tmp_path / "whole.jsonl")
    return tmp_path / "in.jsonl", tmp_path / "out.jsonl", (tmp_path / "whole.jsonl").read_bytes()


def stop_after(rows):
    def progress(done, total):
        if done >= rows:
            raise KeyboardInterrupt

    return progress


def spans_in(lines):
    return [
        [(s["start"], s["label"], round(s["score"], 1)) for s in json.loads(line)["spans"]]
        for line in lines.splitlines()
    ]


def test_a_stopped_run_goes_on_where_it_was(job, nlp):
    corpus, output, whole = job
    with pytest.raises(KeyboardInterrupt):
        annotate(nlp, corpus, output, progress=stop_after(4))
    with output.with_name("out.jsonl.partial").open("ab") as partial:
        partial.write(b'{"text": "torn')
    seen = []
    assert annotate(nlp, corpus, output, progress=lambda done, _: seen.append(done)) == 12
    assert seen[0] == 4 and output.read_bytes() == whole
    assert [path.name for path in output.parent.glob("*out*")] == ["out.jsonl"]


def test_a_full_disk_at_any_write_loses_nothing(job, nlp, monkeypatch):
    corpus, output, whole = job
    write = journal._write_at
    for allowed in (0, 1, 2, 5, 3, 4, 2, 1):
        left = iter(range(allowed))

        def filling(path, offset, data, left=left):
            if next(left, None) is None:
                write(path, offset, data[: len(data) // 2])
                raise OSError(errno.ENOSPC, "No space left on device")
            return write(path, offset, data)

        monkeypatch.setattr(journal, "_write_at", filling)
        with pytest.raises(ZsboostError, match="No space left"):
            annotate(nlp, corpus, output)
    monkeypatch.setattr(journal, "_write_at", write)
    assert annotate(nlp, corpus, output) == 12 and output.read_bytes() == whole


def test_changes_are_noticed_and_others_files_are_kept(job, nlp):
    corpus, output, whole = job
    with pytest.raises(KeyboardInterrupt):
        annotate(nlp, corpus, output, progress=stop_after(2))
    with pytest.raises(ZsboostError, match="labels or settings changed"):
        annotate(make_nlp(["river"]), corpus, output)
    write_rows(corpus, *ROWS[:2])
    with pytest.raises(ZsboostError, match="input changed"):
        annotate(nlp, corpus, output)
    with (
        FileLock(output.with_name(".out.jsonl.lock")),
        pytest.raises(ZsboostError, match="another run"),
    ):
        annotate(nlp, corpus, output, overwrite=True)
    assert annotate(nlp, corpus, output, overwrite=True) == 2 and whole.startswith(
        output.read_bytes()
    )
    output.rename(output.with_name("out.jsonl.partial"))
    with pytest.raises(ZsboostError, match="partial: the file exists"):
        annotate(nlp, corpus, output)


def test_bad_rows_are_set_aside_and_the_status_tells(zsboost, tmp_path, monkeypatch):
    monkeypatch.setattr(pairs, "MAX_PAIRS", 2)
    (tmp_path / "l.json").write_text(json.dumps({"entities": ["city"], "relations": ["near"]}))
    lines = [
        '{"text": "Oslo"}',
        "{oops",
        '{"text": "We saw Oslo, Paris and London."}',
        '{"text": "End"}',
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    shown = zsboost("annotate l.json in.jsonl -o out.jsonl", 3).err
    assert "line 2: not valid JSON" in shown and "set aside 2" in shown
    assert [row["text"] for row in read_rows(tmp_path / "out.jsonl")] == ["Oslo", "End"]
    torn, crowded = read_rows(tmp_path / "out.rejected.jsonl")
    assert torn["row"] == "{oops" and "line 3: a document has over 2 pairs" in crowded["error"]


def test_a_model_that_fails_to_load_is_not_blamed_on_the_rows(zsboost, tmp_path):
    (tmp_path / "in.txt").write_text("Oslo")
    (tmp_path / "empty").mkdir()
    assert (
        "Cannot load" in zsboost("annotate labels.json in.txt -o out.jsonl --encoder empty", 1).err
    )
    zsboost("annotate labels.json in.txt -o out.jsonl")


KILLED = """
import os, sys
from spacy_zsboost.corpus import chunks
from spacy_zsboost.workflows import annotate
chunks.CHUNK_ROWS = 2
annotate(*sys.argv[1:], progress=lambda done, total: done and os.kill(os.getpid(), 9))
"""


def test_kill_9_and_then_processes_with_a_killed_worker(job, nlp, tmp_path):
    corpus, output, whole = job
    nlp.to_disk(tmp_path / "saved")
    killed = subprocess.run([sys.executable, "-c", KILLED, tmp_path / "saved", corpus, output])
    assert killed.returncode == -signal.SIGKILL and not output.exists()
    seen = []

    def kill_a_worker(done, total):
        seen.append(done)
        if done == 4:
            os.kill(multiprocessing.active_children()[0].pid, signal.SIGKILL)

    annotate(tmp_path / "saved", corpus, output, processes=2, progress=kill_a_worker)
    assert seen == [2, 4, 6, 8, 10, 12] and spans_in(output.read_bytes()) == spans_in(whole)


ON_RAY = """
import os, sys
import ray
from spacy_zsboost.corpus import chunks, cluster
from spacy_zsboost.workflows import annotate

chunks.CHUNK_ROWS = 2
work, marker = cluster._work, os.path.abspath("died")

def dying_once(item, pipeline):
    if b'"id": 5,' in (result := work(item, pipeline))["done"] and not os.path.exists(marker):
        open(marker, "w").close()
        os.kill(os.getpid(), 9)
    return result

cluster._work = dying_once
ray.init(num_cpus=1, include_dashboard=False, object_store_memory=200_000_000)
annotate(*sys.argv[1:], ray="auto")
"""


def test_ray_gives_the_same_rows_though_a_worker_is_killed(job, tmp_path):
    from huggingface_hub.constants import HF_HOME

    corpus, output, whole = job
    # Without all of these, Ray asks cloud metadata addresses and a public one.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    offline = {
        **{"HOME": str(tmp_path), "HF_HOME": HF_HOME, "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"},
        **{"RAY_USAGE_STATS_ENABLED": "0", "RAY_DATA_USAGE_DISABLED": "1"},
    }
    make_nlp().to_disk(tmp_path / "saved")
    run("-c", ON_RAY, "saved", corpus, output, cwd=tmp_path, env=os.environ | offline)
    assert (tmp_path / "died").exists() and spans_in(output.read_bytes()) == spans_in(whole)
