"""Parts of a facade that are imported and made on first use, which keeps short commands quick to start."""

from importlib import import_module
from typing import Any


class _LazyPart:
    def __init__(self, module: str, class_name: str) -> None:
        self.module = module
        self.class_name = class_name

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, facade: object, owner: type) -> Any:
        if facade is None:
            return self
        made = getattr(import_module(self.module, owner.__module__.rpartition(".")[0]), self.class_name)(facade)
        # Stored on the instance, so later reads never come here. If two threads race, both get the first one.
        return vars(facade).setdefault(self.name, made)


def part(module: str, class_name: str) -> Any:
    """An attribute that becomes `module.class_name(facade)`. The module is relative to the facade's package."""
    return _LazyPart(module, class_name)
