"""JSON with comments and trailing commas. A change rewrites only the values that differ, so the rest stays as typed."""

import json
import re
from typing import Any, NamedTuple

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """An item of an array or object, and where it is in the text."""

    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


def loads(text: str) -> Any:
    return json.loads(_plain(text))


def comments(text: str) -> list[str]:
    return list(filter(None, _COMMENT.findall(text)))


def rewritten(text: str, values: Any) -> str:
    """The text, changed so that it holds `values`. What is added follows its indent and its line endings."""
    indent = re.search(r"\n([ \t]+)\"", text)
    writer = _Writer(indent[1] if indent else "  ", "\r\n" if "\r\n" in text else "\n")
    plain = _plain(text)
    start, end = len(plain) - len(plain.lstrip()), len(plain.rstrip())
    return text[:start] + writer.changed(text[start:end], json.loads(plain), values, 0) + text[end:]


class _Writer:
    def __init__(self, indent: str, newline: str) -> None:
        self.indent = indent
        self.newline = newline

    def changed(self, text: str, old: Any, new: Any, depth: int) -> str:
        """`text` spells `old`, and the result `new`. An array keeps the items that stay, and gets new ones last."""
        if old == new:
            return text
        if type(old) is not type(new) or not isinstance(new, dict | list):
            return self._spelled(new, depth)
        added: list[tuple[str | None, Any]]
        if isinstance(new, dict):
            added = [(key, value) for key, value in new.items() if key not in old]
            gone = [member.key not in new for member in _members(text)]
        else:
            added, gone = [(None, value) for value in new], []
            for value in old:
                gone.append(not (added and added[0][1] == value))
                added = added if gone[-1] else added[1:]
        for place, member in reversed(list(enumerate(_members(text)))):
            if gone[place]:
                text = _without(text, _members(text)[place])
            elif member.key is not None:
                spelling = self.changed(text[member.value_start : member.end], member.value, new[member.key], depth + 1)
                text = text[: member.value_start] + spelling + text[member.end :]
        for key, value in added:
            name = "" if key is None else f"{self._spelled(key, 0)}: "
            text = self._with(text, name + self._spelled(value, depth + 1), depth)
        return text

    def _with(self, text: str, item: str, depth: int) -> str:
        """The item goes after any comment on the last one."""
        end, margin = len(text[:-1].rstrip()), self.newline + self.indent * depth
        head, line, tail = text[:end], margin + self.indent + item, text[end:]
        if not (members := _members(text)):
            return head + line + (tail if "\n" in tail else margin + text[-1])
        last = members[-1].end
        if "," in _blanked(_COMMENT, text)[last:]:
            return f"{head}{line},{tail}"
        return f"{head[:last]},{head[last:]}{line}{tail}"

    def _spelled(self, value: Any, depth: int) -> str:
        text = json.dumps(value, indent=self.indent, ensure_ascii=False)
        # Half an emoji, which clients do save, must go back as the escape that it was.
        return text.encode("utf-8", "backslashreplace").decode().replace("\n", self.newline + self.indent * depth)


def _without(text: str, member: _Member) -> str:
    """Takes out the member, the blank before it and one comma."""
    bare = _blanked(_COMMENT, text)
    start = len(text[: member.start].rstrip())
    before, after = text[:start], text[member.end :]
    if bare[member.end :].lstrip().startswith(","):
        comma = bare.index(",", member.end) - member.end
        after = after[:comma] + after[comma + 1 :]
    elif bare[:start].rstrip().endswith(","):
        comma = bare.rindex(",", 0, start)
        before = before[:comma] + before[comma + 1 :]
    if _blanked(_COMMENT, f"{before}!")[-1] != "!" and not after.startswith(("\r", "\n")):  # it ends in a // comment
        before += text[start : member.start]
    joined = before + after
    return joined if joined[1:-1].strip() else joined[0] + joined[-1]


def _members(text: str) -> list[_Member]:
    plain, members = _plain(text), []

    def past_gap(position: int) -> int:
        gap = _GAP.match(plain, position)
        return gap.end() if gap else position

    start = past_gap(1)
    while start < len(plain) - 1:
        key, key_end = _DECODER.raw_decode(plain, start) if plain[0] == "{" else (None, start)
        value, end = _DECODER.raw_decode(plain, past_gap(key_end))
        members.append(_Member(key, value, start, past_gap(key_end), end))
        start = past_gap(end)
    return members


def _plain(text: str) -> str:
    """Strict JSON, with everything at the same offset."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: re.sub("[^\n]", " ", match[1]) if match[1] else match[0], text)
