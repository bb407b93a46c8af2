import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bitacorista_tui.memory import locate, projects
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import folders, marks
from bitacorista_tui.system.projects import is_trusted, trust


@pytest.fixture
def remember(at):
    def remember(folder, text="Use Vue"):
        with at(folder) as memory:
            memory.entries.add("decision", text)
        trust(folder, "tracks")
        return folder

    return remember


@pytest.fixture
def recalled(at):
    def recalled(folder):
        with at(folder) as memory:
            return [entry.resumen for entry in memory.entries.matching()], is_trusted(folder, "tracks")

    return recalled


@pytest.fixture(params=["repository", "plain folder"])
def make(request, repository, tmp_path):
    def plain(name):
        (tmp_path / name).mkdir()
        return tmp_path / name

    if request.param == "plain folder" and not marks.write(str(plain("probe")), "probe").name:
        pytest.skip("this file system can mark no folder")
    return repository if request.param == "repository" else plain


@pytest.mark.parametrize("stranger_first", [False, True])
def test_memory_and_trust_follow_a_move_and_a_stranger_gets_neither(make, remember, recalled, tmp_path, stranger_first):
    (tmp_path / "elsewhere").mkdir()
    moved = remember(make("shop")).rename(tmp_path / "elsewhere" / "store")
    stranger = make("shop")
    if stranger_first:
        assert recalled(stranger) == ([], False)
        remember(stranger, "Use Ember")
    assert recalled(moved) == (["Use Vue"], True)
    assert recalled(stranger) == ((["Use Ember"], True) if stranger_first else ([], False))


def test_a_folder_made_where_one_was_removed_is_a_stranger(make, remember, recalled):
    shutil.rmtree(remember(make("shop")))
    assert recalled(make("shop")) == ([], False)


def test_a_copy_gets_nothing_and_once_the_original_is_gone_only_the_memory(repository, remember, recalled, tmp_path):
    original = remember(repository("shop"))
    copy = shutil.copytree(original, tmp_path / "other" / "copy")
    assert (recalled(copy), recalled(original)) == (([], False), (["Use Vue"], True))
    shutil.rmtree(original)
    assert recalled(copy) == (["Use Vue"], False)


def test_an_original_that_turns_up_again_takes_its_memory_back(repository, remember, recalled, tmp_path):
    copy = shutil.copytree(original := remember(repository("shop")), tmp_path / "copies" / "shop")
    moved = original.rename(tmp_path / "copies" / "far").rename(tmp_path / "home" / "shop")
    recalled(copy)
    assert (recalled(moved)[0], recalled(copy)[0]) == (["Use Vue"], [])


def test_cloning_afresh_in_the_same_place_keeps_the_memory_but_not_trust(git, repository, remember, recalled, tmp_path):
    git(tmp_path, "clone", origin := repository("origin"), "shop")
    shutil.rmtree(remember(tmp_path / "shop"))
    for name in ("shop", "second"):
        git(tmp_path, "clone", origin, name)
    assert (recalled(tmp_path / "second"), recalled(tmp_path / "shop")) == (([], False), (["Use Vue"], False))


def test_a_folder_keeps_its_memory_on_becoming_a_repository(git, remember, recalled, project, tmp_path):
    git(remember(tmp_path / "notes"), "init")
    assert recalled(tmp_path / "notes") == (["Use Vue"], True)
    assert recalled((tmp_path / "notes").rename(tmp_path / "book")) == (["Use Vue"], True)


@pytest.mark.parametrize("options", [[], ["--proyecto", "thesis"]])
def test_what_init_made_survives_git_clean_and_a_move(git, repository, run, recalled, tmp_path, options):
    run("init", *options, cwd=(folder := repository("shop")))
    name = "thesis.db" if options else "sesion.db"
    run("--db", name, "add", "--tipo", "decision", "--resumen", "Use Vue", cwd=folder)
    assert git(folder, "status", "--porcelain") == ""
    copy = shutil.copytree(folder, tmp_path / "copy", symlinks=True)
    assert run("--json", "entries", cwd=copy).stdout.strip() == "[]"
    git(folder, "clean", "-xfd")
    moved = folder.rename(tmp_path / "store")
    assert recalled(moved)[0] == ["Use Vue"]
    run("init", *options, cwd=moved)
    assert "Use Vue" in run("--db", name, "entries", cwd=moved).stdout


def test_a_bound_file_in_a_plain_folder_moves_with_it(make, run, recalled, tmp_path):
    run("init", cwd=(folder := make("shop")))
    run("add", "--tipo", "decision", "--resumen", "Use Vue", cwd=folder)
    assert recalled(folder.rename(tmp_path / "store") / "sub")[0] == ["Use Vue"]


def test_submodules_and_worktrees_count_as_their_repository(git, repository, remember, at, tmp_path):
    top = remember(repository("shop"))
    git(top, "submodule", "add", repository("library"), "vendor/library")
    git(top, "commit", "-m", "Add it")
    git(top, "worktree", "add", tree := tmp_path / "tree")
    git(tree, "submodule", "update", "--init")
    assert {at(folder).path for folder in (top / "vendor/library", tree, tree / "vendor/library")} == {at(top).path}


def test_a_lost_memory_is_listed_noticed_and_relinked(repository, remember, recalled, ask):
    shutil.rmtree(remember(repository("shop")))
    folder = repository("shop")
    assert [(row["name"], row["missing"]) for row in ask("projects")] == [("shop", True)]
    assert "--relink" in projects.concerns(str(folder))[0].remedy
    ask("projects", "--relink", "shop", cwd=folder)
    assert (recalled(folder), projects.concerns(str(folder))) == ((["Use Vue"], False), [])


def test_relinking_keeps_the_memory_that_the_folder_had(repository, remember, recalled, ask):
    remember(repository("first"))
    second = remember(repository("second"), "Use Ember")
    ask("projects", "--relink", "first", cwd=second)
    assert recalled(second)[0] == ["Use Vue"]
    assert [row["project"] for row in ask("projects", "--search", "Ember")] == ["second"]


def test_what_format_1_kept_by_path_is_found_and_then_follows(git, repository, recalled, tmp_path):
    own, bound = repository("own"), repository("bound")
    git(own, "submodule", "add", repository("library"), "library")
    files = [folders.inside_home("projects", folders.folder_key(str(top)) + ".db") for top in (own, own / "library")]
    for path, text in zip((*files, bound / "sesion.db"), ("Own", "Library", "Bound"), strict=True):
        with Memory(path) as memory:
            memory.entries.add("idea", text)
    Path(folders.inside_home("bindings.json")).write_text(json.dumps({str(bound): str(bound / "sesion.db")}))
    os.mkdir(folders.inside_home("trusted"))
    Path(folders.inside_home("trusted", folders.folder_key(str(own)))).write_text(f"{own}\n")
    expected = [(["Own"], True), (["Library"], False), (["Bound"], False)]
    assert [recalled(folder) for folder in (own, own / "library", bound)] == expected
    own, bound = own.rename(tmp_path / "own-2"), bound.rename(tmp_path / "bound-2")
    assert [recalled(folder) for folder in (own, own / "library", bound)] == expected
    assert "git clean" in projects.concerns(str(bound))[0].problem


def test_old_conversations_stay_with_the_project_that_had_them(repository, remember, at, tmp_path):
    old, before = remember(repository("shop")), time.time()
    moved = old.rename(tmp_path / "store")
    time.sleep(0.05)
    stranger = repository("shop")
    assert locate.owner(str(old), before) != at(stranger).path
    assert at(moved).path == locate.owner(str(old / "src"), before)
    assert locate.owner(str(old), time.time() + 1) == at(stranger).path
    assert locate.former_folders(str(moved)) == [str(old)]


def test_reading_marks_nothing_and_finding_imports_nothing_heavy(repository, remember, at, home):
    at(folder := repository("shop")).entries.matching()
    assert (list(home.iterdir()), marks.read(str(folder))) == ([], [])
    script = "import sys; from bitacorista_tui.memory import locate; locate.of_folder('.'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=remember(folder), capture_output=True, text=True)
    names = set(loaded.stdout.split())
    assert "json" in names
    assert not names & {"subprocess", "hashlib", "apsw", "filelock"}


def test_a_moved_project_does_not_read_the_tracks_now_at_its_old_path(repository, run, recalled, tmp_path):
    run("tracks", "decide", "Use Vue", cwd=(old := repository("shop")))
    assert recalled(old) == (["Use Vue"], True)
    moved = old.rename(tmp_path / "store")
    run("tracks", "decide", "Use Ember", cwd=repository("shop"))
    assert (recalled(moved), recalled(old)) == ((["Use Vue"], True), (["Use Ember"], True))


def test_a_hook_follows_the_move_and_a_stranger_takes_in_no_old_transcript(repository, run, home, tmp_path):
    old, chats = repository("shop"), home / ".claude" / "projects" / "shop"
    chats.mkdir(parents=True)
    message = {"role": "user", "content": "We decided to use Vue."}
    line = {"type": "user", "uuid": "1", "sessionId": "s", "cwd": str(old), "message": message}
    (chats / "s.jsonl").write_text(json.dumps(line) + "\n")
    run("process", "--user", "We decided to host on Fly.", cwd=old)
    moved, stranger = old.rename(tmp_path / "store"), repository("shop")
    for folder, is_ours in ((stranger, False), (moved, True)):
        event = json.dumps({"hook_event_name": "SessionStart", "session_id": folder.name, "cwd": str(folder)})
        assert ("Fly" in run("hook", stdin=event).stdout) == is_ours
        with Memory.find(cwd=str(folder)) as memory:
            assert len(memory.capture.discover()) == is_ours
