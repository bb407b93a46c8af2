import os
from pathlib import Path

import pytest

from bitacorista_tui.cli.bitacora import main
from bitacorista_tui.trackfiles.project import Project
from bitacorista_tui.trackfiles.threeway import Clash, settle


@pytest.fixture
def team(git, repository, tmp_path, monkeypatch):
    """Two clones, each with its own data folder. `work` runs commands in one, and commits."""

    def work(name, *commands):
        monkeypatch.chdir(tmp_path / name)
        monkeypatch.setenv("BITACORISTA_HOME", str(tmp_path / f"{name}-data"))
        for command in commands:
            assert main(command) == 0
        git(".", "add", "-A")
        git(".", "commit", "--allow-empty", "-m", "Work")

    def team(*commands):
        repository("one")
        work("one", *commands)
        git(tmp_path, "clone", "one", "two")
        return work

    return team


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_decisions_log_lines_and_ticks_merge(team, git, how):
    work = team(["init"])
    work("two", ["log", "1", "--message", "first"], ["decide", "1", "Use Fly"], ["tick", "1", "1"])
    work("one", ["decide", "1", "Use Vue"], ["log", "1", "--message", "second"], ["tick", "1", "2"])
    work("two", ["log", "1", "--message", "third"], ["add-task", "1", "Ship it"])
    git(".", "pull", how)
    (track,), errors = Project(Path.cwd()).validate()
    assert (errors, track.text.count("updated_at")) == ([], 1)
    assert [item.text for item in track.log[1:]] == ["first", "second", "third"]
    assert [item.text for item in track.decisions] == ["Use Fly", "Use Vue"]
    assert [task.done for task in track.tasks] == [True, True, False, False]


@pytest.mark.parametrize(
    "commands", [(["set", "1", "--status", "blocked"], ["set", "1", "--status", "archived"]), (["new-track"],) * 2]
)
def test_a_real_clash_is_left_to_the_person(team, git, commands):
    work = team(["init"])
    work("one", commands[0])
    work("two", commands[1])
    assert "CONFLICT" in git(".", "pull", check=False)
    assert "merge conflict" in " ".join(Project(Path.cwd()).validate().errors)


def test_three_decisions_cost_one_file_even_if_both_start_it(team, git):
    work = team()
    work("one", *(["decide", text] for text in ("Use Vue", "Use Fly", "Use Postgres")))
    work("two", ["decide", "React", "--ruled-out"])
    git(".", "pull")
    assert git(".", "ls-files").split() == ["bitacora/tracks/TRACK-001/track.md"]
    assert (len(Project(Path.cwd()).get("1").decisions), main(["validate"]), main(["init"])) == (4, 0, 0)
    assert len(Project(Path.cwd()).get("1").decisions) == 4 and os.path.exists("bitacora/index.md")


@pytest.mark.parametrize(("who", "told"), [("two", 1), ("one", 0)])
def test_a_person_is_told_when_someone_else_overturns_their_discard(team, git, at, who, told):
    work = team(["decide", "React", "--ruled-out", "--reason", "too complex"])
    at(".").close()
    work(who, ["decide", "Use React"])
    work("one")
    git(".", "pull", "../two")
    with at(".") as memory:
        assert [news.discard.label for news in memory.tracks.overturned()] == ["React"] * told
        memory.tracks.acknowledge()
        assert memory.tracks.overturned() == []


def test_the_tasks_of_a_template_reach_no_assistant(at, project):
    main(["init"])
    assert at(project).recall.resumen().text == ""
    main(["add-task", "1", "Choose a printer"])
    assert [track.open_tasks for track in at(project).tracks.active()] == [["Choose a printer"]]


def test_the_registry_merges_cell_by_cell_and_reworded_prose_does_not():
    row = "| TRACK-001 | {} | {} | {} |\r\n".format
    ours, theirs = row("blocked", "33%", "2027-01-05"), row("active", "100%", "2027-01-04")
    assert settle(ours, row("active", "0%", "2027-01-01"), theirs) == row("blocked", "100%", "2027-01-05")
    with pytest.raises(Clash):
        settle("- Goal: labels\n", "- Goal: printing\n", "- Goal: envelopes\n")
