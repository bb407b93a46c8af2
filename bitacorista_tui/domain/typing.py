"""`Any`, `NamedTuple` and `TYPE_CHECKING` without importing `typing`, which takes a tenth of a hook's time.

Modules that the prompt hook or `bitacora` load take them from here. A type checker sees the real ones.
"""

from collections import namedtuple

__all__ = ["TYPE_CHECKING", "Any", "NamedTuple"]


class _AsNamedTuple(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, "Any"]) -> type:
        """A `namedtuple` of the annotated names, with the defaults and methods in the class's body."""
        fields = body.get("__annotations__") or type(name, (), body).__annotations__  # from 3.14, they are lazy
        defaults = [body[field] for field in fields if field in body]
        made: type = namedtuple(name, fields, defaults=defaults, module=body["__module__"])  # type: ignore[misc]
        for key in body.keys() - fields.keys():
            setattr(made, key, body[key])
        return made


TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NamedTuple
else:
    Any, NamedTuple = object, type.__new__(_AsNamedTuple, "NamedTuple", (), {})
