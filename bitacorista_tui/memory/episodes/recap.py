"""Where a conversation left off."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bitacorista_tui.domain.records import iso
from bitacorista_tui.language.outgoing import outgoing
from bitacorista_tui.system.wording import age, t

LONGEST_TITLE = 80
SHOWN_ITEMS = 2
SHOWN_FILES = 4


class Recap(NamedTuple):
    session: int  # its latest
    title: str  # the client's own, else its opening words
    is_titled: bool  # by the client or the person
    client: str | None
    last_active: float
    first: int  # exchange
    last: int
    done: tuple[str, ...]  # oldest first, and none that was reverted since
    open_items: tuple[str, ...]
    files: tuple[str, ...]  # last changed first
    dated: bool = True  # False if its source gave no time, so that `last_active` is only when it was read
    last_word: str | None = None  # of the assistant, on one matter for which it reported no work

    @property
    def has_news(self) -> bool:
        """Whether it tells more than what was first asked."""
        return bool(self.is_titled or self.done or self.open_items or self.files)

    def lines(self, now: float, language: str | None = None, *, briefly: bool = False) -> list[str]:
        """Its title and age, then its details, indented."""
        when = age(self.last_active, now, language=language) if self.dated else t("date unknown", language=language)
        heading = f"{outgoing(self.title, LONGEST_TITLE)} ({when})"
        return [heading, *(f"  {detail}" for detail in self.details(language, 1 if briefly else SHOWN_ITEMS))]

    def details(self, language: str | None = None, most: int = SHOWN_ITEMS) -> list[str]:
        """What was done last, what is open, and the files."""
        more = [f"+{len(self.files) - SHOWN_FILES}"] * (len(self.files) > SHOWN_FILES)
        files = [", ".join([*self.files[:SHOWN_FILES], *more])] * bool(self.files)
        lists: dict[str, Sequence[str]] = {
            "done: {}": self.done[-most:],
            "open: {}": self.open_items[:most],
            "files: {}": files,
        }
        lists["last reply: {}"] = [self.last_word] if self.last_word else []
        return [t(label, outgoing(item), language=language) for label, items in lists.items() for item in items]

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "last_active": iso(self.last_active)}
