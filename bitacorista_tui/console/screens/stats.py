"""The memory in a few small charts."""

from collections.abc import Mapping
from datetime import date, timedelta
from functools import partial

from rich.console import Console, ConsoleOptions, RenderResult

from bitacorista_tui.console.drawing import STATES, Spread, aside, bar, line, named, stack
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.widgets.pane import TextPane
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import Estado
from bitacorista_tui.memory.entries import Stats
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.times import DAY
from bitacorista_tui.system.wording import counted, display, t

DAYS = 30
BLOCKS = " ▁▂▃▄▅▆▇█"
MOST_CONNECTED = 10


class Bars:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        most, names = max(self.counts.values()), max(len(display(name)) for name in self.counts)
        digits = len(f"{most:,}")
        for name, count in sorted(self.counts.items(), key=lambda item: -item[1]):
            style = STATES[Estado(name)][1] if name in STATES else "relation"
            width = max(1, options.max_width - names - digits - 2)
            yield line(display(name).ljust(names), f" {count:>{digits},} ", bar(count / most, width, style))


class Columns:
    """One a day."""

    def __init__(self, by_day: dict[date, int], height: int) -> None:
        self.by_day, self.height = by_day, height

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        days, most = list(self.by_day), max(1, *self.by_day.values())
        each = max(2, options.max_width // len(days))
        eighths = [-(-8 * self.height * count // most) for count in self.by_day.values()]
        for floor in reversed(range(self.height)):
            blocks = (BLOCKS[min(8, max(0, level - 8 * floor))] * (each - 1) for level in eighths)
            columns = (
                (block + " ", "cursor") if level or floor else ("▁" * len(block) + " ", "faint")
                for block, level in zip(blocks, eighths, strict=True)
            )
            yield line(*columns)
        yield line((str(days[0]).ljust(each * len(days) - 11) + str(days[-1]), "muted"))


class StatsScreen(Page):
    def __init__(self) -> None:
        self.charts = [TextPane(id=id) for id in ("days", "types", "states", "connected")]
        super().__init__(*self.charts)

    def reload(self) -> None:
        self.host.spawn(partial(_figures, self.memory), lambda figures: self._show(*figures), group="lookup")

    def _show(self, counts: Stats, by_day: dict[date, int], connected: list[tuple[Entry, int]]) -> None:
        (days, types, states, best), nothing = self.charts, aside(t("Nothing yet."))
        caption = line((t("Exchanges a day, at most {}", max(by_day.values())), "muted"))
        days.show(
            stack(caption, Columns(by_day, max(3, self.size.height // 6))),
            counted(counts.exchanges, "exchange", "exchanges"),
            counted(counts.entries, "entry", "entries"),
            counted(counts.sessions, "session", "sessions"),
        )
        types.show(Bars(counts.by_tipo) if counts.entries else nothing, t("By type"), keep_place=True)
        states.show(Bars(counts.by_estado) if counts.entries else nothing, t("By state"), keep_place=True)
        rows = [Spread(named(entry), line((str(edges), "muted"))) for entry, edges in connected]
        best.show(stack(*rows) if rows else nothing, t("Best connected"), keep_place=True)


def _figures(memory: Memory) -> tuple[Stats, dict[date, int], list[tuple[Entry, int]]]:
    """The days are those up to the last exchange, so that imported history has a chart too."""
    newest = max((session.last_active for session in memory.sessions.newest(DAYS)), default=memory.clock())
    counted_days, last = memory.log.count_by_day(newest - DAYS * DAY), date.fromtimestamp(newest)
    days = (last - timedelta(back) for back in reversed(range(DAYS)))
    by_day = {day: counted_days.get(str(day), 0) for day in days}
    return memory.entries.stats(), by_day, memory.graph.best_connected(MOST_CONNECTED)
