"""A client's settings file, in JSON or TOML. We change our own part of it and keep the rest."""

import glob
import re
import shutil
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from bitacorista_tui.clients import jsonc
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.files import backup_name, write_atomically
from bitacorista_tui.system.wording import t

NAME = "bitacorista"


class SettingsFile:
    def __init__(self, path: Path, *, is_toml: bool | None = None) -> None:
        self.path = path
        self.is_toml = path.suffix == ".toml" if is_toml is None else is_toml
        try:
            data = path.read_bytes() if path.exists() else b""
            # Strict, unlike other text files: a guess at the encoding would be written back.
            self._mark, self._text = "\ufeff" if data.startswith(BOM_UTF8) else "", data.decode("utf-8-sig")
            self.values: Any = tomlkit.parse(self._text) if self.is_toml else jsonc.loads(self._text.strip() or "{}")
        except OSError as error:
            raise Refusal(t("Cannot read {}: {}.", path, error.strerror)) from error
        except (ValueError, RecursionError) as error:
            kind = "TOML" if self.is_toml else "JSON"
            raise Refusal(t("{} is not valid {} ({}), and was left untouched. Mend it.", path, kind, error)) from error
        self._expect(self.values, dict, ())

    def get(self, kind: type, *keys: str) -> Any:
        """The table or list at those keys, or an empty one that is not part of the file."""
        parent = self.get(dict, *keys[:-1]) if keys[1:] else self.values
        return self._expect(parent.get(keys[-1], kind()), kind, keys)

    def put(self, value: Any, *keys: str) -> None:
        """An empty value removes the key, and each table above it that is then empty."""
        parent = self.get(dict, *keys[:-1]) if keys[1:] else self.values
        if self.is_toml and keys[1:] and not parent:
            parent = tomlkit.table(is_super_table=True)
        was_empty = not parent
        if value:
            parent[keys[-1]] = value
        else:
            parent.pop(keys[-1], None)
        if keys[1:] and (was_empty or not parent):
            self.put(parent, *keys[:-1])

    def text(self) -> str | None:
        """What it should now hold, or None if it should go. With our part out, that is what it held before us."""
        text = self._rendered()
        if NAME in text:
            return text
        backups = sorted(glob.glob(f"{glob.escape(str(self.path))}.[0-9]*.bak"), key=lambda b: Path(b).stat().st_mtime)
        earlier = []
        for backup in backups:
            with suppress(Refusal):
                earlier.append(SettingsFile(Path(backup), is_toml=self.is_toml))
        before_us = [file for file in earlier if NAME not in file._text]
        if not before_us:
            return text if self.values.keys() - {"version"} or re.search("#|/[/*]", text) else None
        original = before_us[-1]
        is_same = _pruned(original.values) == _pruned(self.values)
        if is_same and not self.is_toml and jsonc.comments(original._text) == jsonc.comments(text):
            return original._mark + original._text
        return original._mark + original._text if original._text.strip() == text.strip() else text

    def _rendered(self) -> str:
        if self.is_toml:
            return self._mark + tomlkit.dumps(self.values)
        return self._mark + jsonc.rewritten(self._text if self._text.strip() else "{}\n", self.values)

    def _expect(self, value: Any, kind: type, keys: tuple[str, ...]) -> Any:
        if not isinstance(value, kind):
            where = ".".join(keys) or t("its top level")
            raise Refusal(t("{} was left untouched: {} does not have the usual shape. Mend it.", self.path, where))
        return value


def save(path: Path, text: str | None, *, backed_up: bool) -> Path | None:
    """Writes the file, or removes it given no text. Returns the backup of what was there, if one was made."""
    backup = Path(backup_name(str(path))) if backed_up and path.exists() else None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if backup:
            backup.touch(0o600)  # settings may hold keys
            shutil.copyfile(path, backup)
        if text is None:
            path.unlink()
        else:
            write_atomically(path, text, private=True)
    except OSError as error:
        raise Refusal(t("Cannot write {}: {}. It was left as it was.", path, error.strerror)) from error
    return backup


def _pruned(value: Any) -> Any:
    """Without its empty tables and lists."""
    if not isinstance(value, dict):
        return value
    return {key: pruned for key, item in value.items() if (pruned := _pruned(item)) not in ({}, [])}
