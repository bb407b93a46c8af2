"""A client's settings file, in JSON or TOML. We change our own part of it and keep the rest."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import tomlkit

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.files import backup_name, write_atomically


class Config:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_toml = path.suffix == ".toml"
        try:
            self._text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
            self.values: Any = tomlkit.parse(self._text) if self.is_toml else json.loads(self._text.strip() or "{}")
        except OSError as error:
            raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            kind = "TOML" if self.is_toml else "JSON without comments"
            raise Refusal(f"{path} is not valid {kind} ({error}), and was left untouched. Mend it first.") from error
        self.expect(self.values, dict, "its top level")

    def table(self, name: str) -> Any:
        """The table with that name, or a new empty one that is not yet part of the file."""
        empty = tomlkit.table(is_super_table=True) if self.is_toml else {}
        return self.expect(self.values.get(name, empty), dict, name)

    def put(self, name: str, table: Any) -> None:
        if not table:
            self.values.pop(name, None)
        elif name not in self.values:
            self.values[name] = table

    def expect(self, value: Any, kind: type, name: str) -> Any:
        if not isinstance(value, kind):
            raise Refusal(f"{self.path} was left untouched: {name} does not have the usual shape. Mend it first.")
        return value

    def save(self) -> Path | None:
        """Returns the backup of what was there, if anything was."""
        backup = Path(backup_name(str(self.path))) if self.path.exists() else None
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if backup:
                backup.touch(0o600)  # settings may hold keys
                shutil.copyfile(self.path, backup)
            write_atomically(self.path, self._rendered(), private=True)
        except OSError as error:
            raise Refusal(f"Cannot write {self.path}: {error.strerror}. It was left as it was.") from error
        return backup

    def _rendered(self) -> str:
        if self.is_toml:
            return tomlkit.dumps(self.values)
        indent = re.search(r"\n([ \t]+)", self._text)
        text = json.dumps(self.values, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
        # Half an emoji, which clients do save, must go back as the escape that it was.
        text = text.encode("utf-8", "backslashreplace").decode()
        return text.replace("\n", "\r\n") if "\r\n" in self._text else text
