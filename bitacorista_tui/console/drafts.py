"""The unsent message of each memory, kept in the data folder."""

from pathlib import Path

from bitacorista_tui.system import folders
from bitacorista_tui.system.files import write_atomically


class Draft:
    def __init__(self, memory_path: str) -> None:
        self.path = Path(folders.inside_home("drafts", folders.folder_key(memory_path) + ".txt"))

    def read(self) -> str:
        return self.path.read_text(encoding="utf-8", errors="replace") if self.path.exists() else ""

    def write(self, text: str) -> None:
        from bitacorista_tui.language.redaction import redact

        if text.strip():
            folders.make_private(str(self.path.parent))
            write_atomically(self.path, redact(text), private=True)
        else:
            self.path.unlink(missing_ok=True)
