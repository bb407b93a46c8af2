"""Imports point down: from the front ends, through `memory` and the engines, to the store and the records."""

import ast
import re
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "bitacorista_tui"
MODULES = {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in sorted(PACKAGE.rglob("*.py"))}

FRONT_ENDS = {"console", "cli", "hooks", "clients", "mcp", "sdk", "db", "engine", "session", "__init__", "__main__"}
ENGINES = {"judge", "sources", "search", "llm", "trackfiles"}
BASE = {"system", "domain"}
MAY_IMPORT = {
    **{name: FRONT_ENDS | ENGINES | BASE | {"memory", "language"} for name in FRONT_ENDS},
    "memory": ENGINES | BASE | {"store", "language"},
    **{name: BASE | {"language"} for name in (*ENGINES, "store")},
    "search": BASE | {"store", "language"},
    "language": BASE,
    "system": {"domain"},
    "domain": set(),
}
# Inside `memory`, a part imports only from the rows above its own. The rest it is handed, through the facade.
MEMORY_ROWS = [
    "__init__ intake listeners locate history export guard resumen erasure secrets",
    "facade entries sessions inbox episodes ingest tracks distil",
    "reconcile graph facts upkeep chat binding namespaces",
    "review projects",
    "sharing",
    "merging",
    "archive",
]
ROW = {part: number for number, row in enumerate(MEMORY_ROWS) for part in row.split()}
ONLY_IN = {"textual": {"console"}, "rich": {"console", "cli"}, "apsw": {"store"}, "sqlite3": set()}
OTHERS_DATABASES = "sources.databases"  # reads the chat rows of other programs
SQL = re.compile(r"\b(SELECT .*\bFROM|INSERT (OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|PRAGMA )")


@cache
def source(module):
    return MODULES[module].read_text("utf-8")


@cache
def tree(module):
    return ast.parse(source(module))


def imported(node):
    """What runs. An import for type checking alone does not."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            yield from (f"{child.module}.{alias.name}" for alias in child.names)
        elif not (isinstance(child, ast.If) and getattr(child.test, "id", "") == "TYPE_CHECKING"):
            yield from imported(child)


@cache
def ours_in(module):
    names = (name.partition(".")[2] for name in imported(tree(module)) if name.startswith(PACKAGE.name))
    return {name if name in MODULES else name.rpartition(".")[0] for name in names} & MODULES.keys()


@pytest.mark.parametrize("module", MODULES)
def test_a_module_keeps_to_its_layer(module):
    layer, *inner = module.split(".")
    assert {name.partition(".")[0] for name in ours_in(module)} <= MAY_IMPORT[layer] | {layer}
    if layer == "memory":
        parts = {name.split(".")[1] for name in ours_in(module) if name.startswith("memory.")} - {inner[0]}
        assert [part for part in parts if ROW[part] >= ROW[inner[0]]] == []
        assert inner[0] in ROW
    if layer in FRONT_ENDS:
        assert not re.search(r"\b(memory|db|conn)\.store\.", source(module))


@pytest.mark.parametrize("module", MODULES)
def test_libraries_and_sql_stay_in_their_layer(module):
    layer = "store" if module == OTHERS_DATABASES else module.partition(".")[0]
    assert [name for name in imported(tree(module)) if layer not in ONLY_IN.get(name.partition(".")[0], {layer})] == []
    assert layer == "store" or not SQL.search(source(module))


def test_there_is_no_import_circle():
    assert set(TopologicalSorter({module: ours_in(module) for module in MODULES}).static_order()) == set(MODULES)


def test_a_package_file_holds_no_logic():
    definitions = (ast.FunctionDef, ast.ClassDef)
    packages = [module for module in MODULES if module.endswith(".__init__")]
    assert [module for module in packages if any(isinstance(node, definitions) for node in tree(module).body)] == []


def test_no_class_name_is_defined_twice():
    names = Counter(node.name for module in MODULES for node in tree(module).body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
