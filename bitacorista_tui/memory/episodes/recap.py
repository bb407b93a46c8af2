"""Where a conversation left off."""

from typing import Any, NamedTuple

from bitacorista_tui.domain.inert import inert
from bitacorista_tui.domain.records import iso
from bitacorista_tui.system.wording import age, t

LONGEST_TITLE = 80
LONGEST_ITEM = 160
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

    @property
    def has_news(self) -> bool:
        """Whether it tells more than what was first asked."""
        return bool(self.is_titled or self.done or self.open_items or self.files)

    def lines(self, now: float, language: str | None = None, *, briefly: bool = False) -> list[str]:
        """Its title and age, then an indented line for each list that is not empty."""
        most = 1 if briefly else SHOWN_ITEMS
        more = [f"+{len(self.files) - SHOWN_FILES}"] * (len(self.files) > SHOWN_FILES)
        details = [
            *(t("done: {}", inert(item, LONGEST_ITEM), language=language) for item in self.done[-most:]),
            *(t("open: {}", inert(item, LONGEST_ITEM), language=language) for item in self.open_items[:most]),
        ]
        if self.files:
            details.append(t("files: {}", inert(", ".join([*self.files[:SHOWN_FILES], *more])), language=language))
        when = ", ".join(filter(None, [age(self.last_active, now, language=language), inert(self.client or "")]))
        return [f"{inert(self.title, LONGEST_TITLE)} ({when})", *(f"  {detail}" for detail in details)]

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "last_active": iso(self.last_active)}
