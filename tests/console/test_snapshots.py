"""After a change that is meant, run this file with `--snapshot-update` and look at the result."""

import pytest

from bitacorista_tui.console.app import ConsoleApp
from tests.console.person import Person

SMALL, WIDE = (80, 24), (160, 48)
SCREENS = {
    "home-small": (SMALL, []),
    "home-wide": (WIDE, []),
    "panes-small": (SMALL, ["2"]),
    "panes-wide": (WIDE, ["2", "G"]),
    "review": (SMALL, ["r"]),
    "graph": (SMALL, ["2", "G", ["kkkk"], "v"]),
    "stats": (SMALL, ["S"]),
    "tracks": (SMALL, ["T"]),
}


@pytest.fixture
def looks_the_same(snap_compare):
    def compare(memory, size, *keys):
        async def use(pilot):
            await (person := Person(pilot)).wait()
            await person.press(*keys)

        return snap_compare(ConsoleApp(memory, live=False), terminal_size=size, run_before=use)

    return compare


@pytest.mark.parametrize("screen", SCREENS)
def test_screen(looks_the_same, shop, tracks, screen):
    size, keys = SCREENS[screen]
    assert looks_the_same(shop, size, *keys)


def test_welcome(looks_the_same, memory):
    assert looks_the_same(memory, SMALL)


def test_light_and_spanish(looks_the_same, shop):
    shop.settings = shop.settings._replace(theme="logbook-paper", language="es")
    assert looks_the_same(shop, SMALL)


def test_without_colour(looks_the_same, shop, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert looks_the_same(shop, SMALL)
