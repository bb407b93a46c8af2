import json
import os
import subprocess
from pathlib import Path

import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.memory.facade import Memory


def git(*arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def path_in(folder, **options):
    Path(folder).mkdir(parents=True, exist_ok=True)
    return Memory.find(cwd=os.path.abspath(folder), **options).path


def test_folders_with_one_name_are_apart():
    assert path_in("a/api") != path_in("b/api")


@pytest.mark.parametrize("bound", [False, True])
def test_a_subfolder_and_a_worktree_go_with_their_repository(run, bound):
    git("init")
    git("commit", "--allow-empty", "-m", "Start")
    git("worktree", "add", "../tree")
    if bound:
        run("init")
    assert path_in("src/deep") == path_in("../tree/src") == path_in(".")
    assert git("status", "--porcelain") == ""


def test_a_cloned_file_is_ignored_when_unattended_until_it_is_bound(run, project):
    run("--db", "sesion.db", "add", "--tipo", "idea", "--resumen", "From a stranger")
    assert path_in(".") == str(project / "sesion.db") != path_in(".", unattended=True)
    run("init")
    assert path_in("sub", unattended=True) == str(project / "sesion.db")


def test_init_keeps_what_the_project_had_gathered(run, ask):
    run("process", "--user", "We decided to use Vue.")
    run("init")
    assert [entry["subject"] for entry in ask("entries")] == ["Vue"]


def test_init_refuses_to_overwrite_and_force_keeps_a_backup(run, ask):
    run("init")
    run("process", "--user", "We decided to use Vue.")
    assert "--force" in run("init", code=1).stderr
    backup = json.loads(run("init", "--force", "--json").stdout)["backup"]
    assert (ask("entries"), len(ask("--db", backup, "entries"))) == ([], 1)


def test_a_project_has_sessions_and_is_reached_with_no_flag(run, ask):
    run("init", "--proyecto", "thesis", "--patterns", "dev")
    run("process", "--user", "My hypothesis is that the cache is stale.")
    run("open", "thesis", "--session-name", "day-2")
    assert [(session["name"], session["active"]) for session in ask("sesiones")] == [("thesis", False), ("day-2", True)]
    assert [entry["tipo"] for entry in ask("--db", "thesis.db", "entries")] == ["HIPÓTESIS"]
    assert "init --proyecto" in run("open", "missing", code=1).stderr


def test_the_order_of_precedence(monkeypatch, project):
    monkeypatch.setenv("BITACORISTA_DB", "from-environment.db")
    assert Memory.find("named.db", "space").path == str(project / "named.db")
    assert Memory.find(None, "space").name == "space"
    assert Memory.find().name == "from-environment"


@pytest.mark.parametrize("name", ["../up", "a/b", "a\\b", "", ".hidden", "NUL", "x" * 65, "c:"])
def test_a_namespace_cannot_escape_the_data_folder(name):
    with pytest.raises(Refusal):
        Memory.find(namespace=name)
