import itertools
import shutil
import sys
from pathlib import Path

import pytest

from bitacorista_tui.domain.errors import Busy
from bitacorista_tui.trackfiles import files

# Kills the process, as `kill -9` would, just before its nth rename: the only moments when the tree changes.
KILLED_AT = """
import itertools, os, signal, sys
renames = itertools.count()
def kill(event, _):
    if event == "os.rename" and next(renames) == {n}:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill)
sys.exit(main({command!r}))
"""


def test_eight_processes_log_to_one_track(tree, spawn):
    script = "for n in range(10): assert main(['log', '2', '--message', f'note {writer}.{{n}}']) == 0"
    assert [process.wait() for process in [spawn(script.format(writer=writer)) for writer in range(8)]] == [0] * 8
    assert len({item.text for item in tree.get("2").log if item.text.startswith("note")}) == 80
    assert tree.validate().errors == []


def test_eight_processes_create_tracks(tree, spawn):
    script = "assert main(['new-track', '--title', 'job {writer}']) == 0"
    assert [process.wait() for process in [spawn(script.format(writer=writer)) for writer in range(8)]] == [0] * 8
    assert {track.title for track in tree.valid_tracks()[3:]} == {f"job {writer}" for writer in range(8)}
    assert Path(tree.registry_path).read_text().count("| job ") == 8


def test_a_writer_gives_up_on_a_lock_that_is_never_freed(tree, monkeypatch):
    monkeypatch.setattr(files, "LOCK_WAIT_SECONDS", 0)
    with files.lock(tree.root), pytest.raises(Busy):
        tree.log("2", "hello")


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("command", ["log 2 --message hello", "new-track", "compact --all", "init --force"])
def test_a_kill_at_any_step_loses_nothing_and_a_rerun_finishes(bitacora, tree, spawn, tmp_path, command):
    tree.set("2", status="completed")
    shutil.copytree(tree.folder, tmp_path / "start")
    for n in itertools.count():
        root = tmp_path / f"killed-at-{n}"
        shutil.copytree(tmp_path / "start", root / "bitacora")
        arguments = [*command.split(), "--root", str(root)]
        if spawn(KILLED_AT.format(n=n, command=arguments)).wait() == 0:
            break
        if (root / "bitacora").exists():
            bitacora("validate", "--root", root)
        bitacora(*arguments)
        bitacora("validate", "--root", root)
        assert sum(path.read_bytes().count(b"margen 2 mm") for path in root.rglob("*.md")) == 1
        assert [path for path in root.rglob("*.tmp") if not path.name.startswith(".tracks-")] == []
    assert n > 0
