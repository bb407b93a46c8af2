"""A small memory whose entries are given outright, so that no test here depends on what the detector has learned."""

import shutil
import time
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from bitacorista_tui.console.app import ConsoleApp
from bitacorista_tui.domain.records import Edge
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import clipboard, wording
from bitacorista_tui.system.times import DAY
from tests.console.person import Person

NOON = time.mktime((2026, 12, 1, 12, 0, 0, 0, 0, -1))  # local time, so that it reads the same in every zone
SAMPLES = Path(__file__).parent.parent
VUE, REACT, MYSQL, BACKUPS, POSTGRES, STRIPE, PAYPAL, PNPM, TAILWIND, REDIS = range(1, 11)


def say(memory, user, reply, *entries):
    """Each entry is its type, words, subject, reason and state."""
    n = memory.log.process(user, detecting=False).exchange.n
    for tipo, words, subject, reason, estado in entries:
        memory.entries.add(tipo, words, words, estado, subject=subject, reason=reason, exchange=n)
    memory.log.reply(n, reply)


@pytest.fixture
def memory(project):
    with Memory(project / "shop.db", clock=lambda: NOON) as memory:
        yield memory


@pytest.fixture
def shop(memory):
    memory.clock = lambda: NOON - 2 * DAY
    memory.sessions.start("The stack")
    vue = "decision", "We decided to use Vue", "Vue", None, "firme"
    react = "discard", "Drop React, too complex", "React", "too complex", "firme"
    say(memory, "We decided to use Vue. Drop React, too complex.", "**Vue** it is:\n\n- Vite\n- Pinia", vue, react)
    say(memory, "Use MySQL.", "I drafted `orders`.", ("decision", "Use MySQL", "MySQL", None, "firme"))
    backups = "discovery", "The host only backs up one engine", None, None, "firme"
    postgres = "decision", "Move to Postgres", "Postgres", "it is backed up", "firme"
    say(memory, "The host only backs up one engine. Move to Postgres.", "Moved.", backups, postgres)
    for link in ((VUE, REACT, "INSTEAD_OF"), (POSTGRES, MYSQL, "SUPERSEDES"), (BACKUPS, POSTGRES, "SUPPORTS")):
        memory.graph.link(*link)

    memory.clock = lambda: NOON
    memory.sessions.start("Checkout")
    say(memory, "Stripe for payments.", "Added.", ("decision", "Stripe for payments", "Stripe", None, "firme"))
    say(memory, "Maybe PayPal.", "Tell me when.", ("decision", "Maybe PayPal", "PayPal", None, "inferido"))
    pnpm = "preference", "I like pnpm", "pnpm", None, "inferido"
    tailwind = "decision", "Tailwind, probably", "Tailwind", None, "inferido"
    say(memory, "I like pnpm. Tailwind, probably. Kilns fire on Fridays.", "Noted.", pnpm, tailwind)
    say(memory, "Redis seems dear.", "Agreed.", ("discard", "Redis seems dear", "Redis", "dear", "inferido"))
    say(memory, "Now the address form.", "I recommend using React for this form.")
    with memory.action("capture", "detector", undoable=False):
        memory.store.edges.add(Edge(PAYPAL, STRIPE, "CONTRADICTS", 1.0, True))
    return memory


@pytest.fixture
def tracks(project):
    shutil.copytree(SAMPLES / "tracks" / "sample", project, dirs_exist_ok=True)
    return project / "bitacora"


@pytest.fixture(autouse=True)
def copied(monkeypatch):
    """What reached the clipboard, which here is never the machine's own."""
    texts = []
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    monkeypatch.setattr(clipboard, "copy", lambda text: texts.append(text) or True)
    yield texts
    wording.speak("en")


@pytest.fixture
def console(monkeypatch):
    """Opens the console. An unexpected error fails the test, though the console itself would carry on."""

    @asynccontextmanager
    async def console(memory, size=(120, 36), *, live=False, faulty=False):
        app, errors = ConsoleApp(memory, live=live), []
        report = app.report
        monkeypatch.setattr(app, "report", lambda error: (errors.append(error), report(error)))
        async with app.run_test(size=size) as pilot:
            await (person := Person(pilot)).wait()
            yield person
        if errors and not faulty:
            raise errors[0]

    return console


@pytest.fixture
def browser(console):
    """Opens the console, and goes to the entries among its panes."""

    @asynccontextmanager
    async def browser(*arguments, **options):
        async with console(*arguments, **options) as person:
            await person.press("2")
            yield person

    return browser
