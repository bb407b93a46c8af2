"""After a change that is meant, run this file with `--snapshot-update` and look at the result."""

import pytest

from bitacorista_tui.console.app import ConsoleApp
from tests.console.person import Person

SIZES = pytest.mark.parametrize("size", [(80, 24), (200, 60)], ids=["small", "wide"])
SCREENS = {
    "home": [],
    "review": ["r"],
    "review-discard": ["r", "s"],
    "graph": ["G", ["kkkk"], "v"],
    "search": ["/", "ctrl+t", "ctrl+t", ["kilns"]],
    "merge": ["j", "m", ["E1"], "enter"],
    "resumen": ["p"],
    "timeline": ["E"],
    "stats": ["S"],
    "tracks": ["T"],
    "help": ["?"],
}


@pytest.fixture
def looks_the_same(snap_compare):
    def compare(memory, size, *keys):
        async def use(pilot):
            await (person := Person(pilot)).wait()
            await person.press(*keys)

        return snap_compare(ConsoleApp(memory, live=False), terminal_size=size, run_before=use)

    return compare


@SIZES
@pytest.mark.parametrize("screen", SCREENS)
def test_screen(looks_the_same, shop, tracks, screen, size):
    assert looks_the_same(shop, size, *SCREENS[screen])


@SIZES
def test_welcome(looks_the_same, memory, size):
    assert looks_the_same(memory, size)


def test_light_and_spanish(looks_the_same, shop):
    shop.settings = shop.settings._replace(theme="logbook-paper", language="es")
    assert looks_the_same(shop, (80, 24))


def test_without_colour(looks_the_same, shop, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert looks_the_same(shop, (80, 24))
