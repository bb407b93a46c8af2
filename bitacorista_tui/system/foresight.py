"""Lets a worker call pure functions ahead of another process, which then finds their results ready.

A result is kept under its function and arguments, so one that was foreseen in vain is never used.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

from bitacorista_tui.domain.typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing import ParamSpec, TypeVar

    Arguments = ParamSpec("Arguments")
    Result = TypeVar("Result")

Results = dict[tuple[Any, ...], Any]


class _Foresight(threading.local):
    results: Results | None = None


_thread = _Foresight()


def foreseeable(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Its arguments must be hashable, and nobody may change what it returns."""
    name = _name_of(function)

    @wraps(function)
    def remembering(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        if named or (results := _thread.results) is None:
            return function(*arguments, **named)
        result: Result | None = results.get(key := (name, *arguments))
        if result is None:
            result = results[key] = function(*arguments, **named)
        return result

    return remembering


def foresee(function: Callable[..., Result], arguments: tuple[Any, ...], result: Result) -> None:
    """Keeps a result of a foreseeable function that was found in some quicker way."""
    assert _thread.results is not None, "nothing is being kept"
    _thread.results[(_name_of(function), *arguments)] = result


@contextmanager
def keeping(results: Results) -> Iterator[Results]:
    """Inside the block, this thread's foreseeable calls answer from `results`, and add to it."""
    outer, _thread.results = _thread.results, results
    try:
        yield results
    finally:
        _thread.results = outer


def _name_of(function: Callable[..., object]) -> str:
    return f"{function.__module__}.{function.__qualname__}"
