import json
import os
from pathlib import Path

import pytest


@pytest.fixture
def on(run, tmp_path):
    """Runs a command on a machine, which has its own data folder and its own copy of the project."""

    def on(machine, *arguments, project="shop", **options):
        (folder := tmp_path / machine / project).mkdir(parents=True, exist_ok=True)
        environment = {**os.environ, "BITACORISTA_HOME": str(tmp_path / machine / "data")}
        return run(*arguments, cwd=folder, env=environment, **options)

    return on


@pytest.fixture
def shared(tmp_path):
    return tmp_path / "shared"


def said(done):
    return sorted(entry["resumen"] for entry in json.loads(done.stdout))


def test_machines_stay_level_and_a_half_copied_file_waits(on, shared):
    on("laptop", "add", "--tipo", "decision", "--resumen", "Use Vue")
    file = Path(json.loads(on("laptop", "sync", shared, "--json").stdout)["file"])
    whole, written = file.read_bytes(), file.stat().st_mtime_ns
    on("laptop", "sync")
    assert file.stat().st_mtime_ns == written
    on("desk", "add", "--tipo", "idea", "--resumen", "A dark theme")
    for cut in (0, len(whole) - 9):
        file.write_bytes(whole[:cut])
        assert "still be arriving" in on("desk", "sync", shared).stderr
    assert said(on("desk", "entries", "--json")) == ["A dark theme"]
    for machine in ("laptop", "desk"):
        on(machine, "sync")
        assert said(on(machine, "entries", "--json")) == ["A dark theme", "Use Vue"]


def test_projects_that_share_a_folder_share_only_personal_rules(on, shared):
    on("laptop", "add", "--tipo", "decision", "--resumen", "Use Vue")
    on("laptop", "add", "--tipo", "preference", "--resumen", "Indent with tabs")
    on("laptop", "everywhere", "E002")
    on("laptop", "sync", shared)
    assert "--as" in on("desk", "sync", shared, project="store").stderr
    assert said(on("desk", "entries", "--json", project="store")) == ["Indent with tabs"]
    on("desk", "sync", "--as", "shop", project="store")
    assert said(on("desk", "entries", "--json", project="store")) == ["Indent with tabs", "Use Vue"]


def test_it_needs_a_folder_and_makes_none_on_a_missing_drive(on, tmp_path):
    assert "Name a folder" in on("laptop", "sync", code=1).stderr
    assert "connected" in on("laptop", "sync", tmp_path / "usb" / "memory", code=1).stderr
