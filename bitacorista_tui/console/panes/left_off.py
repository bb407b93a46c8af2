"""Where we left off: the last few conversations, with what was done, what is open and the files changed."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from bitacorista_tui.console.drawing import Spread, client_name, line, stack
from bitacorista_tui.console.host import Selection
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.memory.episodes.recap import Recap
from bitacorista_tui.system.wording import age, t

ROOMY = 85  # columns, from which the client is named
TALL = 36  # rows of the terminal, from which not only the newest conversation has its details


class Recaps(Rows[Recap]):
    KEEPS_CURSOR = False

    def identity(self, row: Recap) -> int:
        return row.first

    def draw(self, row: Recap, width: int) -> RenderableType:
        client = client_name(row.client or "") if width >= ROOMY else ""
        when = [client, age(row.last_active, self.memory.clock()) if row.dated else ""]
        title = Spread(line((row.title, "bold")), line((" · ".join(filter(None, when)) + " ", "muted")))
        featured = next((recap for recap in self.rows if recap.done or recap.open_items or recap.files), None)
        return stack(title, *_details(row, most=(self.app.size.height >= TALL) + (row == featured)))


class LeftOffPane(Pane):
    list: Recaps

    def __init__(self) -> None:
        super().__init__(Recaps(), title=t("Where we left off"), id="left-off")

    @property
    def selection(self) -> Selection:
        return Selection(exchange=self.list.current and self.list.current.last)

    def show(self, recaps: Sequence[Recap]) -> None:
        self.fall_silent(not recaps)
        if recaps != self.list.rows:
            self.list.show(recaps, None if self.list.has_focus else 0)
            self.list.forget_drawings()

    def hints(self) -> Hints:
        onwards = ("next_pane", t("to the resumen")) if self.list.has_focus else "next_pane"
        return ("open", t("read it")), onwards, ("copy", t("copy")), "timeline"


def _details(recap: Recap, most: int) -> Iterator[RenderableType]:
    lists = (
        (t("done"), "firm", recap.done[::-1]),
        (t("left open"), "inferred", recap.open_items),
        (t("files"), "relation", [", ".join(recap.files)] if recap.files else []),
    )
    indent = max(len(label) for label, _, items in lists)
    for label, style, items in lists:
        for item in items[:most]:
            yield line("  ", (label.ljust(indent), style), " ", item)
