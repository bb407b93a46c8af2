"""Parts of a facade that are imported and made on first use, which keeps short commands quick to start."""

from bitacorista_tui.domain.typing import Any


class _LazyPart:
    def __init__(self, module: str, class_name: str) -> None:
        self.module = module
        self.class_name = class_name

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, facade: object, owner: type) -> Any:
        if facade is None:
            return self
        path, package = self.module.lstrip("."), {"__package__": owner.__module__.rpartition(".")[0]}
        module = __import__(path, package, fromlist=[self.class_name], level=len(self.module) - len(path))
        made = getattr(module, self.class_name)(facade)
        # Stored on the instance, so later reads never come here. If two threads race, both get the first one.
        return vars(facade).setdefault(self.name, made)


def part(module: str, class_name: str) -> Any:
    """An attribute that becomes `module.class_name(facade)`. The module is relative to the facade's package."""
    return _LazyPart(module, class_name)
