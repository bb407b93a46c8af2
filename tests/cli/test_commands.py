import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from bitacorista_tui import __version__
from bitacorista_tui.cli.index import COMMANDS
from bitacorista_tui.cli.main import main

VUE = "We decided to use Vue. Drop React — too complex."


@pytest.fixture
def call(capsys):
    """The same as `ask`, without the cost of a process."""

    def call(*arguments):
        code = main([*arguments, "--json"])
        out, err = capsys.readouterr()
        assert code == 0, err
        return json.loads(out)

    return call


def test_a_conversation_is_recorded_reviewed_and_undone_across_restarts(run, ask):
    made = ask("process", "--user", "-", stdin="\ufeff" + VUE)
    assert [(e["tipo"], e["estado"], e["subject"], e["reason"]) for e in made] == [
        ("DECISIÓN", "FIRME", "Vue", None),
        ("DESCARTE", "DESCARTADO", "React", "too complex"),
    ]
    assert run("descartes").stdout.startswith("E002: React — too complex")
    assert "was FIRME" in run("reject", "e1", "--reason", "nobody knows it").stderr
    assert ask("firmes") == []
    assert ask("undo")["undone"] == "reject"
    assert [step["verb"] for step in ask("show", "E001")["history"]] == ["process", "reject"]
    assert "(undone)" in run("show", "E001").stdout


def test_merge_reads_its_summary_from_stdin_and_an_empty_one_cancels(run, call):
    for text in ("Use Postgres", "Data lives in PostgreSQL"):
        call("add", "--type", "decision", "--summary", text)
    assert "Nothing was merged" in run("merge", "E001", "E002", code=1).stderr
    assert "Postgres for data" in run("merge", "E001", "E002", stdin="Postgres for data\n").stdout
    assert [(entry["id"], entry["current"]) for entry in call("versiones", "E001")][-1] == ("E003", True)


def test_delete_asks_first(run, call):
    call("process", "--user", VUE)
    assert "--yes" in run("delete", "E001", code=1).stderr
    run("delete", "E001", stdin="y\n")
    assert call("delete", "1", "--yes") == {"entries": ["E002"], "exchanges": [1], "copies": []}


def test_tags_edges_evidence_diff_and_stats(call):
    call("add", "--tipo", "hipotesis", "--resumen", "The cache is stale")
    call("add", "--tipo", "source", "--resumen", "The logs show old prices")
    call("add", "--tipo", "hypothesis", "--resumen", "The clock is wrong")
    call("tag", "E001", " Cache ", "big bug")
    call("untag", "E001", "big bug")
    assert call("tags") == [{"tag": "cache", "count": 1}]
    assert [entry["id"] for entry in call("entries", "--tag", "CACHE", "--since", "1d")] == ["E001"]
    call("link", "E002", "supports", "E001")
    call("link", "E003", "E001", "--type", "contradicts")
    assert {side: rows[0]["id"] for side, rows in call("evidencia", "E001").items()} == {
        "supports": "E002",
        "contradicts": "E003",
    }
    assert call("resumen")["contradicts"] == [{"source": "E003", "target": "E001"}]
    call("conflicts", "E003", "E001")
    assert call("diff", "E002", "E003")["superseded"][0]["old_id"] == "E001"
    assert call("stats")["top_connected"][0] == {"id": "E001", "resumen": "The cache is stale", "connections": 2}
    assert call("edit", "E002", "--type", "discovery")["tipo"] == "DESCUBRIMIENTO"


def test_pendientes_marks_the_stale_and_leaves_questions_out(call):
    call("add", "--tipo", "decision", "--resumen", "Use Vue", "--estado", "inferido")
    for n in range(3):
        call("process", "--user", f"what is a webhook {n}?")
    assert [(row["id"], row["stale"]) for row in call("pendientes")] == [("E001", False)]
    assert [len(call("pendientes", "--threshold", n)) for n in "34"] == [1, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("confirmar E404", "no entry E404"),
        ("add --tipo whim --resumen x", "Unknown type"),
        ("add --tipo idea --resumen ' '", "needs some text"),
        ("process --user ''", "empty"),
        ("resumen --max 0", "1 to 1000"),
        ("entries --since 01/02/2024", "year first"),
        ("init --patterns nope", "nope"),
        ("diff E009 E001", "older id first"),
        ("undo", "nothing to undo"),
        ("config language klingon", "en, es"),
        ("backup", "no memory"),
    ],
)
def test_a_refusal_is_short_exits_1_and_creates_nothing(capsys, home, project, arguments, cause):
    assert main(shlex.split(arguments)) == 1
    out, err = capsys.readouterr()
    assert out == "" and cause in err and err.count("\n") <= 2
    assert list(home.iterdir()) == list(project.iterdir()) == []


def test_usage_errors_exit_2_with_a_hint(run):
    assert "Did you mean resumen?" in run("resumem", code=2).stderr
    assert run("--version").stdout == f"bitacorista {__version__}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(capsys, name):
    try:
        code = main([name, "--help"])
    except SystemExit as stop:
        code = stop.code
    assert code == 0 and "usage" in capsys.readouterr().out.lower()


def test_odd_text_never_crashes_or_reaches_the_terminal_as_a_control_code(run, ask):
    text = "Đà Nẵng → тест \x1b[2J\x9b31m \0 [/tmp] [bold]"
    run("add", "--tipo", "idea", "--resumen", "-", stdin=text)
    legacy = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert ask("entries", env=legacy)[0]["resumen"] == text
    for command in (["entries"], ["resumen"], ["export"], ["show", "E001"], ["entries", "--json"]):
        assert not {"\x1b", "\x9b", "\0"} & set(run(*command).stdout)
    assert "[/tmp] [bold]" in run("entries").stdout
    assert subprocess.run([sys.executable, "-m", "bitacorista_tui", "entries"], env=legacy).returncode == 0


def test_an_event_command_comes_from_the_settings(run):
    copier = "import sys; open('event.json', 'w').write(sys.stdin.read())"
    run("init", "--webhook", shlex.join([sys.executable, "-c", copier]))
    run("process", "--user", "We decided to use Vue.")
    assert json.loads(Path("event.json").read_text())["subject"] == "Vue"
    assert b"event.json" not in Path("sesion.db").read_bytes()


def test_export_picks_the_format_by_ending_and_never_overwrites_unasked(run, call):
    call("process", "--user", VUE)
    for name, start in (("a.md", "# "), ("a.mmd", "flowchart"), ("a.json", "{")):
        call("export", "-o", name)
        assert Path(name).read_text("utf-8").startswith(start)
    assert "--force" in run("export", "-o", "a.md", code=1).stderr


def test_copying_with_no_clipboard_never_claims_success(run, call):
    call("process", "--user", VUE)
    if sys.platform == "linux":
        bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name} | {"PATH": ""}
        assert "no system clipboard" in run("resumen", "--copy", env=bare, code=1).stderr


def test_completion_offers_commands_in_bash(run):
    script = run("completion", "bash").stdout
    probe = 'COMP_WORDS=(bitacorista desc); COMP_CWORD=1; _shtab_bitacorista; echo "${COMPREPLY[@]}"'
    assert subprocess.run(["bash"], input=f"{script}\n{probe}", capture_output=True, text=True).stdout == "descartes\n"


def test_an_option_may_stand_between_two_words(run, ask):
    run("namespace", "create", "old")
    run("namespace", "remove", "--yes", "old")
    assert ask("namespace", "list") == []


def test_a_mistyped_file_does_not_pass_for_an_empty_memory(run):
    assert "no memory at" in run("entries", "--db", "typo.db").stderr


def test_check_reads_a_file_that_is_named(run, project):
    run("process", "--user", "Drop React, too complex.")
    (project / "plan.md").write_text("\ufeffI recommend React.\r\n", "utf-8")
    assert "too complex" in run("check", "plan.md", code=1).stdout


def test_check_says_when_it_leaves_untrusted_tracks_out(run):
    run("tracks", "init")
    run("tracks", "trust", "--revoke")
    assert "bitacora trust" in run("check", "Use React.").stderr


@pytest.mark.parametrize(("encoding", "said"), [("utf-16", "too complex"), ("utf-16-le", "byte order mark")])
def test_check_never_passes_utf_16_in_silence(run, project, encoding, said):
    run("process", "--user", "We decided to use Vue. Drop React — too complex.")
    (project / "plan.md").write_bytes("npm install react".encode(encoding))
    done = run("check", "plan.md", code=1)
    assert said in done.stdout + done.stderr
