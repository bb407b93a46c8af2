"""The resumen, a line an entry, for the person to put right."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.console import RenderableType

from bitacorista_tui.console.drawing import BLANK, STATES, Hanging, aside, line, paragraph, stack
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import MarkingPane
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import Estado, Origin
from bitacorista_tui.memory.resumen.recall import Resumen
from bitacorista_tui.system.wording import counted, t

PIN = "★", "key"


class Bullet(NamedTuple):
    entry: Entry
    words: str
    confirmed: bool
    heading: str  # empty unless it opens its section


class Bullets(Rows[Bullet]):
    def identity(self, row: Bullet) -> int:
        return row.entry.number

    def caption(self, row: Bullet) -> RenderableType | None:
        gap = BLANK if self.app.size.height > 30 and row != self.rows[0] else None
        return stack(gap, line((row.heading.rstrip(":"), "relation"))) if row.heading else None

    def draw(self, row: Bullet, width: int) -> RenderableType:
        entry = row.entry
        state = Estado.INFERRED if not row.confirmed else Estado.DISCARDED if entry.ruled_out else Estado.FIRM
        would_ban = not row.confirmed and entry.ruled_out and entry.subject and entry.origin != Origin.DETECTOR
        effect = f"  {t('(kept, it rules out {})', entry.subject)}" if would_ban else ""
        return Hanging(line(PIN if entry.pinned else STATES[state], " "), paragraph(row.words, (effect, "discarded")))

    def draw_empty(self) -> RenderableType:
        keys = map(self.key, ("add", "to_chat"))
        return aside(t("Nothing lasting has been noted yet. Press {} to add something, or {} to read the chat.", *keys))


class ResumenPane(MarkingPane):
    list: Bullets

    def __init__(self) -> None:
        super().__init__(Bullets(), title=t("Resumen"), id="resumen")
        self._wanted: int | None = None

    def unreviewed(self) -> Sequence[Entry]:
        """As they are now, since the lines may be a key behind."""
        shown = self.memory.entries.many(bullet.entry.number for bullet in self.list.rows if not bullet.confirmed)
        return [entry for entry in shown if entry.estado == Estado.INFERRED]

    def show(self, resumen: Resumen) -> None:
        bullets, heading = [], ""
        for told in resumen.lines:
            bullets.append(Bullet(told.entry, told.words, told.confirmed, told.heading * (told.heading != heading)))
            heading = told.heading
        self.list.show(bullets, self._cursor_among([bullet.entry.number for bullet in bullets]))
        self._wanted = None
        left_out = t("{} left out", resumen.left_out) if resumen.left_out else ""
        only = t("confirmed only") if self.memory.settings.confirmed_only else ""
        self.name_as(t("Resumen"), counted(resumen.tokens, "token", "tokens"), left_out, only)

    def _cursor_among(self, numbers: Sequence[int]) -> int | None:
        """None leaves it on its line. It goes to the top when other lines have replaced that, as after distilling."""
        if self._wanted in numbers:
            return numbers.index(self._wanted)
        before, current = {bullet.entry.number for bullet in self.list.rows}, self.list.current
        is_replaced = current and current.entry.number not in numbers and not before.issuperset(numbers)
        return 0 if is_replaced or self.list.cursor <= 0 else None

    def return_to(self, entry: Entry) -> None:
        """The cursor goes to its line when the resumen is next shown."""
        self._wanted = entry.number

    def note(self) -> str:
        return super().note() or (t("{} of {}", self.list.cursor + 1, len(self.list.rows)) if self.list.rows else "")

    def hints(self) -> Hints:
        if not self.list.rows:
            return "add", "undo", "import"
        keep, reword, copy = ("confirm", t("keep")), ("edit", t("reword")), ("copy", t("copy"))
        if all(bullet.confirmed for bullet in self.list.rows):
            return copy, "dismiss", reword, "pin", "undo", "add", "reject"
        return keep, "dismiss", reword, "pin", "confirm_all", "dismiss_rest", copy, "undo", "reject"
