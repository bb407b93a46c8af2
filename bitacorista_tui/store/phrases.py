"""Finding the ruled-out phrases that a text may say, at a cost that does not grow with their number."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Set
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bitacorista_tui.store.facade import Store

Tree = dict[str, "Tree"]  # each phrase is the path of its terms, in order
_HANDLE = ""  # the key, in the node at which a phrase ends, under which its handle is
FEW_PHRASES = 150
FEW_TEXTS = 20  # after more, as in an ingest, it is quicker to read every phrase once than to ask for each text's
_FROM = "SELECT DISTINCT handle FROM handles WHERE handle >= ? AND handle < ?"


class Phrases(threading.local):
    """A phrase's handle is a prefix and its sorted terms. What a thread has read holds until another one writes."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._version: object = None
        self._texts = 0
        self._trees: dict[str, Tree] = {}  # by prefix
        self._few: dict[str, tuple[str, ...] | None] = {}

    def few(self, prefix: str) -> tuple[str, ...] | None:
        """All the phrases under a prefix, or None if there are more than a few."""
        self._refresh()
        if prefix not in self._few:
            handles = self.store.column(f"{_FROM} LIMIT {FEW_PHRASES + 1}", _all_of(prefix))
            is_few = len(handles) <= FEW_PHRASES
            self._few[prefix] = tuple(handle.removeprefix(prefix) for handle in handles) if is_few else None
        return self._few[prefix]

    def within(self, prefixes: Iterable[str], terms: Set[str]) -> list[str]:
        """The handles of those that have all their terms among these."""
        self._refresh()
        self._texts += 1
        nodes = [self._tree(prefix, terms) for prefix in prefixes]
        for node in nodes:
            if len(node) > 1 or _HANDLE not in node:
                nodes += map(node.__getitem__, node.keys() & terms)
        return [handle for node in nodes if _HANDLE in node for handle in node[_HANDLE]]

    def add(self, handle: str) -> None:
        """Call it when the handle has been stored."""
        prefix, path = _place_of(handle)
        if self._few.get(prefix) is not None:
            del self._few[prefix]
        if prefix in self._trees:
            _grow(self._trees[prefix], path)

    def drop(self, handle: str) -> None:
        """Call it when no entry has the handle any more."""
        prefix, path = _place_of(handle)
        _prune(self._trees.get(prefix, {}), path)

    def _refresh(self) -> None:
        version = (self.store.connection, self.store.changes_elsewhere(), self.store.rollbacks)
        if version != self._version:
            self._version, self._texts, self._trees, self._few = version, 0, {}, {}

    def _tree(self, prefix: str, terms: Set[str]) -> Tree:
        if (tree := self._trees.get(prefix)) is not None:
            return tree
        tree = {}
        if self._texts > FEW_TEXTS:
            self._trees[prefix], spans = tree, [_all_of(prefix)]
        else:
            spans = [(prefix + term, f"{prefix}{term}!") for term in terms]  # "!" sorts just after a space
        for (handle,) in self.store.each(_FROM, spans):
            _grow(tree, _place_of(handle)[1])
        return tree


def _all_of(prefix: str) -> tuple[str, str]:
    return prefix, prefix + "\U0010ffff"


def _place_of(handle: str) -> tuple[str, list[str]]:
    """Its prefix, and its path in that prefix's tree."""
    name, colon, phrase = handle.partition(":")
    return name + colon, [*phrase.split(), _HANDLE, handle]


def _grow(node: Tree, path: list[str]) -> None:
    for term in path:
        node = node.setdefault(term, {})


def _prune(node: Tree, path: list[str]) -> None:
    if path and path[0] in node:
        _prune(node[path[0]], path[1:])
        if not node[path[0]]:
            del node[path[0]]
