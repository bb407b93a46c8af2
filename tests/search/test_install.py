"""Fetching the model, from a small stand-in for the hub on this machine."""

import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import huggingface_hub
import pytest
from huggingface_hub import constants

from bitacorista_tui.search.embedder import Unavailable
from bitacorista_tui.search.minilm import compiler, install
from bitacorista_tui.search.minilm.embedder import MiniLM

WEIGHTS = bytes(range(256)) * 12_000


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.tokens.append(self.headers.get("Authorization"))
        if hub.moved_to and not self.path.startswith("/moved"):
            self.send_response(302)
            self.send_header("Location", hub.moved_to)
            self.end_headers()
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.ranges else 0
        hub.requests.append((self.path, start))
        self.send_response(hub.status or (206 if start else 200))
        self.send_header("Content-Length", str(len(hub.body) - start))
        self.end_headers()
        self.wfile.write(hub.body[start : hub.cut])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.body, server.cut, server.status, server.ranges, server.requests = WEIGHTS, None, None, True, []
    server.tokens, server.moved_to = [], None
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    published = install.Published("weights", len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest())
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    monkeypatch.setenv("HF_TOKEN", "made-up")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(
        huggingface_hub, "hf_hub_url", lambda repository, name, revision: f"{address}/{revision}/{name}"
    )
    monkeypatch.setattr(install, "FILES", (published,))
    monkeypatch.setattr(compiler, "compile_model", lambda source, to: shutil.copy(source / "weights", to / "words.npy"))
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def minilm(tmp_path):
    return MiniLM(tmp_path / "models")


def fetch(minilm, stop=lambda: False):
    minilm.install(lambda done, total: None, stop)


def is_whole(minilm):
    return (minilm.folder / "words.npy").read_bytes() == WEIGHTS


def test_the_size_shown_is_the_size_fetched():
    assert MiniLM.download_bytes == sum(file.size for file in install.FILES)


def test_simultaneous_fetches_download_the_pinned_revision_once(hub, minilm):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fetch, [minilm] * 4))
    assert hub.requests == [(f"/{install.REVISION}/weights", 0)]
    assert is_whole(minilm)
    assert not minilm.folder.with_suffix(".download").exists()


@pytest.mark.parametrize("ranges", [True, False])
def test_a_cut_download_installs_nothing_and_resumes(hub, minilm, ranges):
    hub.cut, hub.ranges = 2_500_000, ranges
    with pytest.raises(Unavailable, match="resumes"):
        fetch(minilm)
    assert not minilm.installed()
    hub.cut = None
    fetch(minilm)
    assert bool(hub.requests[-1][1]) == ranges
    assert is_whole(minilm)


def test_the_token_goes_to_the_hub_and_not_to_where_it_redirects(hub, minilm):
    hub.moved_to = f"http://localhost:{hub.server_port}/moved"
    fetch(minilm)
    assert hub.tokens == ["Bearer made-up", None] and is_whole(minilm)


def test_it_can_be_stopped(hub, minilm):
    fetch(minilm, stop=lambda: bool(hub.requests))
    assert not minilm.installed()
    fetch(minilm)
    assert is_whole(minilm)


def test_wrong_bytes_are_thrown_away(hub, minilm):
    hub.body = WEIGHTS[::-1]
    with pytest.raises(Unavailable, match="arrived damaged"):
        fetch(minilm)
    hub.body = WEIGHTS
    fetch(minilm)
    assert is_whole(minilm)


def test_a_refusing_hub_is_named(hub, minilm):
    hub.status, hub.body = 403, b"no"
    with pytest.raises(Unavailable, match="403"):
        fetch(minilm)


def test_a_damaged_copy_is_replaced(hub, minilm):
    fetch(minilm)
    (minilm.folder / "words.npy").write_bytes(WEIGHTS[::-1])
    fetch(minilm)
    assert is_whole(minilm)


def test_a_folder_that_cannot_be_written_is_named(hub, minilm):
    minilm.folder.parent.write_text("a file")
    with pytest.raises(Unavailable, match="BITACORISTA_MODEL_DIR"):
        fetch(minilm)
