import json
import time

import pytest

from tests.live.clients import QUESTION, THANKS, ClaudeCode, Codex, Gemini, OpenCode
from tests.live.sandbox import BITACORISTA

REASON = "too complex"
RESUMEN = "Loki"  # in no prompt, so only the resumen has it
PLAN = "# Plan\n\n1. Add the route.\n2. Build the form with React.\n"


def only(*kinds):
    return pytest.mark.parametrize("client", kinds, indirect=True, ids=lambda kind: kind.name)


every_client = only(ClaudeCode, Codex, Gemini, OpenCode)


@pytest.fixture
def client(request, box):
    client = request.param(box)
    client.before_setup = {name: (box.home / name).read_text() for name in client.settings}
    box.ask("process", "--user", "We decided to use Loki for the logs. Drop React, too complex.")
    box.ask("setup", client.name, "--yes")
    if isinstance(client, Codex):
        client.trust_hooks()
    return client


def refuse(request):
    return {"behavior": "deny", "message": "No."}


def exchanges(box):
    return [(exchange["user"], exchange["assistant"]) for exchange in box.ask("exchanges")[1:]]


@every_client
def test_the_resumen_arrives_once_and_each_turn_is_stored_once(client, box):
    client.say("Good morning", client.shell("true"), "Hello.")
    assert [request.count("[Bitacorista] The user") for request in box.requests()] == [1, 1]
    assert RESUMEN in box.requests()[0]
    client.say("Carry on", "Done.", again=True)
    assert [request.count("[Bitacorista] The user") for request in box.requests()] == [1]
    assert exchanges(box) == [("Good morning", "Hello."), ("Carry on", "Done.")]
    box.ask("ingest", "--discover", "--yes")
    assert len(exchanges(box)) == 2
    checks = {check["name"]: check["status"] for check in box.ask("doctor")["checks"]}
    assert checks[client.name] == checks["hooks"] == "ok"


@every_client
def test_the_answer_to_a_dialog_is_noted(client, box):
    client.pick_first_option("Set up the shop")
    noted = [entry for entry in box.ask("entries") if "PostgreSQL" in entry["resumen"]]
    assert len(noted) == 1 and QUESTION in json.dumps(exchanges(box))
    box.ask("ingest", "--discover", "--yes")
    assert json.dumps(exchanges(box)).count(THANKS) == 1


@every_client
def test_a_discard_is_neither_installed_nor_imported(client, box):
    install, edit = client.shell("touch installed && npm install react"), client.create("a.js", 'import "react"')
    client.say("Build the form", client.shell("touch allowed"), install, edit, "Stopped.")
    assert [name for name in ("allowed", "installed", "a.js") if (box.project / name).exists()] == ["allowed"]
    counts = [request.count(REASON) for request in box.requests()]
    assert counts[0] == counts[1] < counts[2] < counts[3]


@every_client
def test_a_files_rules_are_told_and_a_read_only_tool_needs_no_permission(client, box):
    box.ask("store", "Keep schema.sql sorted by table name", "--kind", "preference")
    pause = client.shell("sleep 8")  # Codex does not wait for the server to start
    client.say("Go on", pause, client.create("schema.sql", "-- empty"), client.check_proposal("React"), "Done.")
    _, first, edited, checked = box.requests()
    assert (box.project / "schema.sql").exists()
    assert edited.count("sorted by table") == checked.count("sorted by table") == first.count("sorted by table") + 1
    assert "React was ruled out" in checked


@every_client
def test_removal_restores_the_settings(client, box):
    box.ask("setup", client.name, "--remove", "--yes")
    for name, before in client.before_setup.items():
        assert (box.home / name).read_text().partition("\n[hooks.state")[0] == before  # Codex's own record of trust
    client.say("Good morning", "Hello.")
    assert "itacorista" not in box.requests()[0] and exchanges(box) == []


@only(ClaudeCode, Codex, Gemini)
def test_distil_reads_through_the_client_and_is_not_recorded(client, box):
    fact = {
        "n": 1,
        "kind": "decision",
        "says": "Logs are kept in Loki.",
        "quote": "We decided to use Loki for the logs",
    }
    outcome = box.ask("distil", "--reader", client.program, "--yes", otherwise=json.dumps({"facts": [fact]}))
    (request,) = box.requests(turns=False)
    assert RESUMEN in request and "check_proposal" not in request and "[Bitacorista] The user" not in request
    assert (outcome["exchanges"], outcome["failure"]) == (1, None)
    assert box.ask("ingest", "--discover", "--list") == [] and exchanges(box) == []


@only(ClaudeCode)
def test_the_person_is_asked_with_the_reason_and_its_date_even_after_a_cd(client, box):
    (box.project / "vendor/.git").mkdir(parents=True)
    turns = [client.shell("cd vendor"), client.shell("npm install react"), "Stopped."]
    asked = client.converse("Build the form", turns, refuse)
    assert REASON in json.dumps(asked[-1]) and time.strftime("%Y-%m-%d") in json.dumps(asked[-1])
    assert exchanges(box)[0][0] == "Build the form"
    assert len(list(box.home.glob(".bitacorista/projects/*.db"))) == 1


@only(ClaudeCode)
def test_the_end_of_a_conversation_starts_distil_in_the_background(client, box):
    box.ask("distil", "--reader", "claude", "--yes", otherwise='{"facts": []}')
    waiting = " ".join([*BITACORISTA, "--json distil --print"])
    script = f"claude -p 'Prices are always kept in cents.'; until {waiting} | grep -q null; do sleep 1; done"
    box.run("sh", "-c", script, turns=["Right."], marker=client.marker, otherwise='{"facts": []}')
    assert any("kept in cents" in request and "facts" in request for request in box.requests(turns=False))


@only(ClaudeCode)
def test_the_distil_prompt_works_inside_a_conversation_and_is_not_recorded(client, box):
    handed_in = {"name": "mcp__bitacorista__distil_answer", "input": {"answer": '{"facts": []}'}}

    def allow(request):
        return {"behavior": "allow", "updatedInput": request["input"]}

    client.converse("/mcp__bitacorista__distil", [handed_in, "Distilled."], allow)
    assert "We decided to use Loki" in box.requests()[0] and "distil_answer" in box.requests()[0]
    assert box.ask("distil", "--print")["prompt"] is None
    assert [user for user, _ in exchanges(box) if user] == []


@only(ClaudeCode)
def test_a_plan_is_put_to_the_person_with_the_reason(client, box):
    written = {"name": "Write", "input": {"file_path": "PLAN_FILE", "content": PLAN}}
    turns = [written, {"name": "ExitPlanMode", "input": {}}, "Stopped."]
    (asked,) = client.converse("Plan the form", turns, refuse, "--permission-mode", "plan")
    assert REASON in json.dumps(asked)


@only(Gemini)
def test_a_plan_is_sent_back_with_the_reason(client, box):
    turns = [client.create("form.md", PLAN), {"name": "exit_plan_mode", "input": {"plan_filename": "form.md"}}, THANKS]
    command = [*client.command, "--approval-mode", "plan", "-i", "Plan the form"]
    with box.on_screen(*command, turns=turns, marker='"name":"exit_plan_mode"') as screen:
        screen.wait_for(THANKS)
    assert "This call was refused" in box.requests()[-1]


@only(Gemini)
def test_gemini_on_screen_gets_the_resumen_once_and_again_after_clear(client, box):
    turns = ["First reply.", "Second reply.", "Third reply.", "Fourth reply."]
    with box.on_screen(*client.command, "-i", "Good morning", turns=turns, marker=client.marker) as screen:
        screen.wait_for(turns[0])
        for prompt, shown in [("Go on", turns[1]), ("And on", turns[2]), ("/clear", "Type your"), ("Again", turns[3])]:
            screen.enter(prompt)
            screen.wait_for(shown)
    assert [request.count("[Bitacorista] The user") for request in box.requests()] == [1] * 4
