"""The real server and a real browser, on loopback: `make test-label-studio`."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from urllib.request import Request, urlopen

import pytest
from conftest import LOOP, ROOT, read_rows, write_rows

from spacy_zsboost import workflows
from spacy_zsboost.corpus.label_studio import MODEL_VERSION

pytestmark = pytest.mark.label_studio

EMAIL, PASSWORD, TOKEN = "test@example.com", "a-test-password", "0123456789abcdef"
OFFLINE = {
    **dict.fromkeys(("COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"), "false"),
    **dict.fromkeys(("SENTRY_DSN", "FRONTEND_SENTRY_DSN"), ""),
    "FEATURE_FLAGS_OFFLINE": "true",
}
QUIET_BROWSER = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
TEXT = "😀 News:\r\nTim Cook works for Apple, which is based in Cupertino."


@pytest.fixture
def server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        *(ROOT / ".venv-label-studio/bin/label-studio", "start", "--no-browser"),
        *("--internal-host", "127.0.0.1", "--port", str(port), "--enable-legacy-api-token"),
        *("--username", EMAIL, "--password", PASSWORD, "--user-token", TOKEN),
    ]
    settings = {**os.environ, **OFFLINE, "LABEL_STUDIO_BASE_DATA_DIR": str(tmp_path / "server")}
    with subprocess.Popen(command, env=settings, cwd=tmp_path) as process:
        try:
            for _ in range(400):
                with suppress(OSError):
                    urlopen(f"http://127.0.0.1:{port}/health").close()
                    break
                assert process.poll() is None
                time.sleep(1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def api(url, body=None, method=None):
    headers = {"Authorization": f"Token {TOKEN}", "Content-Type": "application/json"}
    with urlopen(Request(url, body and json.dumps(body).encode(), headers, method=method)) as reply:
        return json.load(reply)


def test_import_correct_export_and_read_back(server, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    write_rows(tmp_path / "in.jsonl", {"text": TEXT, "ticket": 7})
    workflows.annotate(LOOP / "labels.yml", tmp_path / "in.jsonl", tmp_path / "annotated.jsonl")
    workflows.convert(
        tmp_path / "annotated.jsonl", tmp_path / "tasks.json", labels=LOOP / "labels.yml"
    )
    config = (tmp_path / "tasks.xml").read_text()
    project = api(f"{server}/api/projects/", {"title": "loop", "label_config": config})["id"]
    api(
        f"{server}/api/projects/{project}/import", json.loads((tmp_path / "tasks.json").read_text())
    )
    assert api(f"{server}/api/projects/{project}/")["model_version"] == MODEL_VERSION

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET_BROWSER
        )
        page = browser.new_page()
        page.set_default_timeout(90_000)
        # The tips would make the server call out.
        page.route(
            lambda url: not url.startswith(server) or "heidi-tips" in url,
            lambda route: route.abort(),
        )
        page.goto(f"{server}/user/login/")
        page.fill("[name=email]", EMAIL)
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(lambda url: "login" not in url)
        page.goto(f"{server}/projects/{project}/data?task=1")
        marked = page.locator(".htx-highlight")
        expect(marked).to_have_text(["Tim Cook", "Apple", "Cupertino"], timeout=90_000)
        marked.last.click()
        page.locator(".lsf-label", has_text="DRUG").first.click()
        with page.expect_response(lambda r: "/annotations" in r.url and r.request.method == "POST"):
            page.get_by_role("button", name="Submit").first.click()
        browser.close()

    (tmp_path / "export.json").write_text(
        json.dumps(api(f"{server}/api/projects/{project}/export?exportType=JSON"))
    )
    assert not workflows.merge(tmp_path / "export.json", tmp_path / "merged.jsonl").left_out.counts
    (row,) = read_rows(tmp_path / "merged.jsonl")
    assert (row["text"], row["ticket"], row["_source"]) == (TEXT, 7, "people")
    spans = [(TEXT[span["start"] : span["end"]], span["label"]) for span in row["spans"]]
    assert spans == [("Tim Cook", "PERSON"), ("Apple", "COMPANY"), ("Cupertino", "DRUG")]
    assert [link["label"] for link in row["relations"]] == ["WORKS_FOR", "BASED_IN"]
    assert row["cats"] == {"BUSINESS": 1}
