import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from bitacorista_tui.console.demo.demo import example_memory
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import settings
from tests.console.conftest import say


def write_turn(home, project, number, words):
    """As Claude Code would."""
    path = home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / "chat.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    common = {"sessionId": "chat", "cwd": str(project), "timestamp": f"2026-12-01T10:0{number}:00Z"}
    with path.open("a", encoding="utf-8") as file:
        for role, content in (("user", words), ("assistant", [{"type": "text", "text": "Fine."}])):
            record = {"type": role, "uuid": f"{role}{number}", "message": {"role": role, "content": content}}
            print(json.dumps(common | record), file=file)


async def test_the_first_screen_takes_in_history_with_one_key_and_then_follows(console, home, project):
    write_turn(home, project, 1, "We decided to use Vue.")
    with Memory.find() as memory:
        async with console(memory, (80, 24), live=True) as person:
            await person.sees_soon("Take in this project's history: 1 transcript")
            assert not memory.exists
            await person.press("enter")
            await person.sees_soon("✓ We decided to use Vue")
            write_turn(home, project, 2, "Drop React, too complex.")
            await person.sees_soon("✗ React")
            assert "following Claude Code" in person.sees()


async def test_a_named_memory_takes_nothing_from_the_folder_unasked(console, shop, home, project):
    write_turn(home, project, 1, "We decided to use Svelte.")
    async with console(shop, live=True) as person:
        await person.sees_soon("I Take in 1 new transcript")
        assert not person.app.background.is_following


async def test_importing_a_file_and_failing_to(console, memory, project):
    (project / "my notes.txt").write_text("We decided to use Vue.\n", encoding="utf-8")
    (project / "photo.png").write_bytes(b"\x89PNG\0\0")
    async with console(memory, faulty=True) as person:
        await person.press("i", ["photo"], "enter")
        assert "There is no file or folder called “photo”" in person.sees()
        await person.press([".png"], "enter")
        assert "That could not be done" in person.sees()
        await person.press("escape", "i", ["'my notes.txt'"], "enter")
        assert "Took in 1 exchange" in person.sees()


async def test_after_an_import_the_resumen_has_it(console, shop, project):
    (project / "notes.txt").write_text("We decided to use Svelte.\n", encoding="utf-8")
    async with console(shop) as person:
        await person.press("i", ["notes.txt"], "enter")
        assert "Svelte" in person.sees("#resumen")


@pytest.fixture
def slow_hub(monkeypatch):
    """A model hub on loopback that answers nothing until the test is over."""
    over = threading.Event()

    class Stall(BaseHTTPRequestHandler):
        def do_GET(self):
            over.wait()

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Stall) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.delenv("HF_HUB_OFFLINE")
        yield
        over.set()
        hub.shutdown()


async def test_the_model_download_shows_its_size_and_can_be_declined_for_good(console, shop, slow_hub):
    async with console(shop, (80, 24), live=True) as person:
        await person.sees_soon("Downloading the search model")
        assert re.search(r"\d{3} MB .* 0% +N decline", person.sees())
        await person.press("N")
        assert "Downloading" not in person.sees()
    with Memory(shop.path) as again:
        async with console(again, live=True) as person:
            await person.wait()
            assert person.app.background.jobs == []


async def test_the_resumen_preview_follows_its_focus_and_budget(console, shop, copied):
    async with console(shop) as person:
        await person.press("p")
        assert f"{shop.recall.resumen().tokens} tokens" in person.sees()
        await person.press("tab", ["postgres"], "tab", ["6"])
        assert "holds nothing" in person.sees()
        await person.press(["0"], "enter")
        assert copied == [shop.recall.resumen("postgres", budget=60).text]
        assert "MOST RELEVANT" in person.sees()


async def test_the_timeline_takes_a_checkpoint_and_jumps(console, shop):
    async with console(shop, (80, 24)) as person:
        await person.press("E")
        assert "1 episode" in person.sees()
        await person.press("K")
        assert "2 episodes" in person.sees()
        assert "Checkout" in person.sees("#episode")
        await person.press("G")
        assert "The stack" in person.sees("#episode")
        await person.press("enter")
        assert "exchange 1" in person.sees()


async def test_a_track_is_started_ticked_logged_filed_under_and_compacted(console, shop, project):
    async with console(shop) as person:
        await person.press("T", "tab")
        assert "Tasks" not in person.sees()
        await person.press("n", ["Checkout"], "enter", "C")
        assert "pending tasks" in person.sees()
        await person.press("a", ["Pay"], "enter", "enter", *["space", "j"] * 4, "l", ["TEST: ok -> 3 passed"], "enter")
        await person.press("escape", "2", "G", "F")
        track = shop.tracks.project.get("TRACK-001")
        assert (track.title, track.open_tasks, track.tasks[-1].text) == ("Checkout", [], "Pay")
        assert "Vue" in track.decisions[0].text
        await person.press("T", "C")
        assert "tokens" in person.sees("#box")
        assert not shop.tracks.project.get("TRACK-001").compacted
        await person.press("enter")
        assert shop.tracks.project.get("TRACK-001").compacted


async def test_tracks_from_a_clone_are_trusted_only_when_the_person_says_so(console, memory, tracks):
    async with console(memory) as person:
        await person.press("T", "s", ["blocked"], "enter")
        assert "not trusted" in person.sees()
        assert memory.tracks.project.get("TRACK-002").status == "blocked"
        await person.press("A", "enter")
        assert memory.tracks.trusted


async def test_the_palette_changes_the_theme_and_language_for_good(console, shop):
    async with console(shop) as person:
        await person.press("ctrl+p", ["light"], "enter", ":", ["language"], "enter", ["espa"], "enter")
        assert "d ignorar" in person.sees()
        assert not person.app.current_theme.dark
    assert (settings.load().theme, settings.load().language) == ("logbook-paper", "es")


async def test_keys_can_be_remapped(console, shop, copied):
    settings.save(keys={"confirm": "y", "undo": "Ctrl+Z", "fly": "f"})
    async with console(shop) as person:
        await person.sees_soon("no such action: fly")
        assert "y keep" in person.sees()
        await person.press("2", "c", "j", "y")
        assert (shop.inbox.pending_count(), copied) == (3, [])
        await person.press("ctrl+z")
        assert shop.inbox.pending_count() == 4


@pytest.mark.parametrize(("part", "method"), [("review", "confirm"), ("graph", "neighbours"), ("entries", "cited_by")])
async def test_an_error_shows_in_a_dialog_and_the_console_goes_on(console, shop, monkeypatch, part, method):
    async with console(shop, faulty=True) as person:
        await person.press("2")
        with monkeypatch.context() as broken:
            broken.setattr(getattr(shop, part), method, lambda *arguments: 1 / 0)
            await person.press("c")
            await person.sees_soon("ZeroDivisionError")
            await person.press("escape")
        await person.press("G", "k")
        assert "too complex" in person.sees("#detail")
        assert "Drop React" in person.sees("#chat")


@pytest.mark.parametrize("size", [(20, 6), (45, 12)])
async def test_a_tiny_terminal_breaks_nothing(console, shop, tracks, size):
    async with console(shop, size) as person:
        for key in "v1rpEST?meB":
            await person.press(key)
            await person.press("escape")
        assert person.app.screen is person.app.home


@pytest.mark.parametrize("locale", ["en_US.UTF-8", "es_MX.UTF-8"])
def test_the_example_runs_through_the_engine_and_leaves_nothing(home, project, monkeypatch, locale):
    monkeypatch.setenv("LANG", locale)
    with example_memory() as memory:
        assert {"React", "PayPal", "Redis"} <= {entry.subject for entry in memory.entries.ruled_out()}
        assert [alert.entry.subject for alert in memory.guard.alerts()] == ["Redis"]
        say(memory, "More.", "Yes.")
    assert not os.path.exists(memory.path)
    assert (Path.cwd(), [*home.iterdir(), *project.iterdir()]) == (project, [])
