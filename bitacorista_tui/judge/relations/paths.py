"""Which files an entry governs. Pure."""

import re
from fnmatch import fnmatchcase

from bitacorista_tui.domain.records import Entry

MOST_PATTERNS = 12
ANY_FILE = "*"

_WORD = "[a-z0-9]+"
_WORD_OR_WILDCARD = r"(?:[a-z0-9*?]|\[[^]]*\])+"
_PATH = r"""(?x) (?<![\w./*:-]) (?: [\w.*-]+/ )*
    (?: [\w*-]{1,80} (?:\.[\w-]+)* \.[a-z][a-z0-9]{1,5} | \.[a-z][\w.-]*\w | (?:Docker|Make)file | (?<=/)\** )
    (?![\w/(-])"""


def governed_by(entry: Entry) -> list[str]:
    """Its own paths and globs, and the files and folders that its words name. In lower case."""
    named = [name for name in re.findall(_PATH, entry.resumen) if not name.lower().endswith(("node.js", "next.js"))]
    patterns = (
        pattern.strip().removeprefix("./").strip("/") for pattern in (*(entry.paths or "").splitlines(), *named)
    )
    return list(dict.fromkeys(pattern.lower() for pattern in patterns if pattern))[:MOST_PATTERNS]


def governs(entry: Entry, path: str) -> bool:
    """A pattern may start at any folder of the path, and a folder governs all that is in it."""
    path = "/" + path.replace("\\", "/").lower()
    globs = (pattern.replace("**/", "*") for pattern in governed_by(entry))
    return any(fnmatchcase(path, f"*/{glob}") or fnmatchcase(path, f"*/{glob}/*") for glob in globs)


def keyword(pattern: str) -> str:
    """A word that every path which fits the pattern has."""
    return max((word for word in re.findall(_WORD_OR_WILDCARD, pattern) if word.isalnum()), key=len, default=ANY_FILE)


def keywords_of(path: str) -> set[str]:
    return {ANY_FILE, *re.findall(_WORD, path.lower())}
