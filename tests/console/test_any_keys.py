"""Whatever is pressed, in whatever order, nothing unexpected happens."""

import random

import pytest

from bitacorista_tui.console.actions import ACTIONS
from bitacorista_tui.domain.errors import Refusal
from tests.distil.conftest import programs  # noqa: F401

# Not those that leave, download, or start another process.
LEFT_OUT = "quit", "palette", "take", "import", "rescan", "switch"
KEYS = [action.keys.split()[0] for action in ACTIONS.values() if action.keys and action.id not in LEFT_OUT]


@pytest.mark.parametrize("seed", range(2))
async def test_random_keys_raise_no_unexpected_error(console, shop, monkeypatch, seed):
    chance, errors = random.Random(seed), []
    async with console(shop, chance.choice([(80, 24), (160, 48)])) as person:
        monkeypatch.setattr(person.app, "report", errors.append)
        for _ in range(20):
            await person.press(*chance.choices([*KEYS, *["escape", "enter", "0"] * 6], k=5))
    assert [repr(error) for error in errors if not isinstance(error, Refusal)] == []
