"""What the scorers share: running the product, reading JSONL, comparing subjects."""

import json
import os
import re
import shlex
import subprocess
import sys
import unicodedata
from pathlib import Path
from typing import Any

FILLER = {
    "the",
    "a",
    "an",
    "to",
    "of",
    "for",
    "our",
    "my",
    "el",
    "la",
    "los",
    "las",
    "un",
    "una",
    "de",
    "del",
    "al",
    "lo",
}


def run(*args: object, stdin: str | None = None, codes: tuple[int, ...] = (0,)) -> str:
    """Run the product ($BITACORISTA, else `bitacorista`) and return what it prints."""
    command = [*shlex.split(os.environ.get("BITACORISTA", "bitacorista")), *map(str, args)]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
    if done.returncode not in codes:
        sys.exit(f"{args[0]} exited {done.returncode}: {done.stderr.strip()[-300:]}")
    return done.stdout


def read_jsonl(path: str | Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(path).read_text("utf-8").split("\n") if line]


def words(text: str | None) -> set[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text or "") if not unicodedata.combining(c))
    return set(re.findall(r"\d+(?:\.\d+)+|\w+[+#*]*", plain.casefold())) - FILLER


def names(found: str | None, wanted: str | None) -> bool:
    """True when `found` holds half of the wanted words, no other number, and little padding."""
    a, b = ({w[:8] if w.isalpha() else w for w in words(text)} for text in (found, wanted))
    if any(w[0].isdigit() for w in a - b) and any(w[0].isdigit() for w in b - a):
        return False
    return bool(a & b) and 2 * len(a & b) >= len(b) and len(a) <= 2 * len(b) + 2


def states(text: str, keys: list[str]) -> bool:
    """True when `text` holds every word of one key. A longer word, or a singular, counts."""
    held = words(text.replace("_", " "))

    def holds(word: str) -> bool:
        stem = word.removesuffix("s")
        return word in held or (len(stem) > 3 and any(other.startswith(stem) for other in held))

    return any((wanted := words(key.replace("_", " "))) and all(map(holds, wanted)) for key in keys)


def ratio(part: float, whole: float) -> float:
    return round(part / whole, 3) if whole else 0.0


def f1(hits: int, found: int, wanted: int) -> dict[str, float]:
    return {"p": ratio(hits, found), "r": ratio(hits, wanted), "f1": ratio(2 * hits, found + wanted)}
