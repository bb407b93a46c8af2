"""The local embedder: multilingual MiniLM, fetched once and compiled into a form that loads quickly."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bitacorista_tui.search.embedder import Progress, Similarities, Stop, Unavailable, Vector
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.search.minilm.encoder import Encoder

BLANK_SHARE = 0.7


class MiniLM:
    name = "paraphrase-multilingual-MiniLM-L12-v2"
    dimensions = 384
    download_bytes = 479_723_118
    similarities = Similarities(unrelated=0.15, related=0.4, linked=0.55)

    def __init__(self, models: str | Path) -> None:
        self.folder = Path(models, "minilm-1")  # the number changes with the layout of the compiled files
        self._encoder: Encoder | None = None
        self._loading = threading.Lock()

    def installed(self) -> bool:
        return self.folder.is_dir()

    def install(self, progress: Progress, stop: Stop) -> None:
        from bitacorista_tui.search.minilm.install import install

        self._encoder = None  # its files may be about to be replaced
        install(self.folder, progress, stop)

    def check(self) -> None:
        from bitacorista_tui.search.minilm.encoder import damaged
        from bitacorista_tui.search.minilm.install import is_sound

        self.embed([])
        if not is_sound(self.folder):
            raise damaged(self.folder)

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        with self._loading:
            if (encoder := self._encoder) is None:
                if not self.installed():
                    raise Unavailable(t("The search model is not installed. `bitacorista index` fetches it."))
                from bitacorista_tui.search.minilm.encoder import load

                encoder = self._encoder = load(self.folder)
        return encoder.encode(texts)

    def focus(self, query: Vector) -> Vector:
        """Words that the model does not know all land near the empty text, and so near every short entry."""
        return query - BLANK_SHARE * float(query @ self._blank) * self._blank

    @cached_property
    def _blank(self) -> Vector:
        return self.embed([""])[0]
