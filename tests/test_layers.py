"""Imports point one way: front ends, then the facade, then the engines, then the store."""

import ast
import re
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "bitacorista_tui"
FRONT_ENDS = {"console", "cli", "hooks", "clients", "mcp", "sdk", "db", "engine", "session", "__init__", "__main__"}
BASE = {"domain", "system"}
ENGINES = {"judge", "sources", "search", "llm", "trackfiles"}
MAY_IMPORT = {
    **{name: FRONT_ENDS | ENGINES | BASE | {"memory", "language"} for name in FRONT_ENDS},
    "memory": ENGINES | BASE | {"store", "language"},
    **{name: BASE | {"language"} for name in (*ENGINES, "store")},
    "search": BASE | {"store", "language"},
    **dict.fromkeys(("language", *BASE), BASE),
}
ONLY_IN = {"textual": {"console"}, "rich": {"console", "cli"}, "apsw": {"store"}, "sqlite3": set()}
SQL = re.compile(r"\b(SELECT .*\bFROM|INSERT (OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|PRAGMA )")
OTHERS_DATABASES = str(Path("sources/databases.py"))  # reads the chat rows of other programs
MODULES = sorted(str(path.relative_to(PACKAGE)) for path in PACKAGE.rglob("*.py"))


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("module", MODULES)
def test_a_module_keeps_to_its_layer(module):
    layer, source = Path(module).parts[0].removesuffix(".py"), (PACKAGE / module).read_text("utf-8")
    plumbing = "store" if module == OTHERS_DATABASES else layer
    for name in imported(ast.parse(source)):
        top, _, rest = name.partition(".")
        target = rest.partition(".")[0]
        if top == PACKAGE.name and target in MAY_IMPORT and target != layer:
            assert target in MAY_IMPORT.get(layer, ()), name
        assert plumbing in ONLY_IN.get(top, {plumbing}), name
    assert plumbing == "store" or not SQL.search(source)
