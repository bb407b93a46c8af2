"""Makes every PNG in this folder from the real console, on the example project: python screenshots/make.py"""

import asyncio
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import resvg_py

from bitacorista_tui.console import themes
from bitacorista_tui.console.app import ConsoleApp
from bitacorista_tui.console.demo.demo import example_memory
from bitacorista_tui.system import folders, settings

FOLDER = Path(__file__).parent.resolve()
NOW = time.mktime((2026, 12, 1, 13, 0, 0, 0, 0, -1))  # local time, so that it reads the same in every zone
WIDE, SMALL = (132, 38), (80, 24)


class Shot(NamedTuple):
    keys: str = ""
    size: tuple[int, int] = WIDE
    theme: str = themes.DARK.name
    language: str = "en"


SHOTS = {
    "console": Shot("j j j"),
    "console-small": Shot("j", SMALL),
    "console-light-es": Shot("j j j", theme=themes.LIGHT.name, language="es"),
    "panes": Shot("1"),
    "review": Shot("r", (124, 20)),
    "graph": Shot("v", (110, 18)),
    "search": Shot("/ p r i c e s"),
    "timeline": Shot("E", (110, 26)),
    "stats": Shot("S", (110, 26)),
    "tracks": Shot("T j", (110, 26)),
}


def to_png(svg: str) -> bytes:
    """The fonts that Rich names are rarely installed, and without one the picture has no text."""
    svg = svg.replace("Fira Code", "DejaVu Sans Mono").replace("arial", "DejaVu Sans")
    svg = svg.replace("font-size: 20px", "font-size: 21px")  # so that its box lines meet from row to row
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))


async def take(shot: Shot) -> bytes:
    settings.save(theme=shot.theme, language=shot.language)
    with example_memory(lambda: NOW) as memory:
        if not memory.search.is_ready:
            memory.search.fetch_model()
        memory.search.index()
        app = ConsoleApp(memory, live=False, is_example=True)
        async with app.run_test(size=shot.size) as pilot:
            for key in shot.keys.split():
                await pilot.press(key)
                await app.settle()
            await pilot.pause(0.1)
            assert not app.screen.is_modal, "the console showed an error"
            return to_png(app.export_screenshot(title="bitacorista"))


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    with TemporaryDirectory() as home:
        os.environ.update(BITACORISTA_MODEL_DIR=folders.models(), BITACORISTA_HOME=home)
        for name in sys.argv[1:] or SHOTS:
            (FOLDER / f"{name}.png").write_bytes(asyncio.run(take(SHOTS[name])))


if __name__ == "__main__":
    main()
