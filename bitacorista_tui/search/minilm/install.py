"""Fetches the model at a pinned revision and compiles it.

One process works at a time, an interrupted download carries on where it stopped, and the compiled
folder appears whole or not at all.
"""

from __future__ import annotations

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.search.embedder import Offline, Progress, Stop, Unavailable
from bitacorista_tui.system.wording import t

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
CHECKSUMS = "checksums.json"
CHUNK = 1 << 20


class Published(NamedTuple):
    name: str
    size: int
    sha256: str


FILES = (
    Published("tokenizer.json", 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
    Published("model.safetensors", 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
)


class _Stopped(Exception):
    pass


def install(folder: Path, progress: Progress, stop: Stop) -> None:
    """Does nothing if a sound copy is there. If `stop` says so, returns early and keeps what has arrived."""
    if is_sound(folder):
        return
    downloads = folder.with_suffix(".download")

    def report() -> None:
        if stop():
            raise _Stopped
        progress(sum(_size(downloads / file.name) for file in FILES), sum(file.size for file in FILES))

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.with_suffix(".lock"))
        while not _try_to_install(folder, downloads, lock, report):
            report()  # the progress of the process that holds the lock
    except _Stopped:
        return
    except OSError as error:
        raise Unavailable(
            t(
                "Cannot write the search model in {}: {}. "
                "It needs 650 MB while it is compiled; BITACORISTA_MODEL_DIR chooses another folder.",
                folder.parent,
                error.strerror or error,
            )
        ) from error


def _try_to_install(folder: Path, downloads: Path, lock: FileLock, report: Callable[[], None]) -> bool:
    try:
        lock.acquire(timeout=0.2)
    except Timeout:
        return False
    try:
        if not is_sound(folder):
            downloads.mkdir(exist_ok=True)
            for file in FILES:
                download(file, downloads / file.name, report)
            _compile(downloads, folder)
    finally:
        lock.release()
    return True


def download(file: Published, path: Path, report: Callable[[], None]) -> None:
    if _size(path) < file.size:
        _fetch_the_rest(file, path, report)
    if _size(path) < file.size:
        raise Unavailable(t("The download of the search model was cut short. `bitacorista index` resumes it."))
    if _sha256(path) != file.sha256:
        path.unlink()
        raise Unavailable(t("The search model's {} arrived damaged. `bitacorista index` fetches it again.", file.name))


def _fetch_the_rest(file: Published, path: Path, report: Callable[[], None]) -> None:
    """`hf_hub_download` can neither be stopped from another thread nor resume in a later run."""
    from huggingface_hub import constants, get_session, get_token, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise Offline(t("The search model cannot be fetched while HF_HUB_OFFLINE is set."))
    url = hf_hub_url(REPOSITORY, file.name, revision=REVISION)
    headers = {"Range": f"bytes={_size(path)}-", "Accept-Encoding": "identity"} if _size(path) else {}
    if not constants.HF_HUB_DISABLE_IMPLICIT_TOKEN and (token := get_token()):
        headers["Authorization"] = f"Bearer {token}"  # the client drops it on a redirect to another host
    timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
    try:
        with get_session().stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as reply:
            reply.raise_for_status()
            with path.open("ab" if reply.status_code == 206 else "wb") as output:
                for chunk in reply.iter_bytes(CHUNK):
                    output.write(chunk)
                    report()
    except (_Stopped, OSError):
        raise
    except Exception as error:  # the hub's HTTP library, and so its errors, vary with its version
        cause = one_line(str(error) or type(error).__name__, 80)
        raise Unavailable(
            t("The search model could not be fetched ({}). `bitacorista index` resumes.", cause)
        ) from error


def _compile(downloads: Path, folder: Path) -> None:
    from bitacorista_tui.search.minilm.compiler import compile_model

    draft = downloads / "compiled"
    draft.mkdir(exist_ok=True)
    compile_model(downloads, draft)
    (draft / CHECKSUMS).write_text(json.dumps(_checksums(draft)), "utf-8")
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)
    shutil.rmtree(downloads)


def is_sound(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / CHECKSUMS).read_text("utf-8")) == _checksums(folder))
    except (OSError, ValueError):
        return False


def _checksums(folder: Path) -> dict[str, str]:
    return {path.name: _sha256(path) for path in folder.iterdir() if path.suffix in (".npy", ".onnx")}


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            digest.update(chunk)
    return digest.hexdigest()


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
