"""What each finished session came to, newest first."""

from rich.console import RenderableType

from bitacorista_tui.console.drawing import BLANK, aside, line, listed, moment, paragraph, spaced, stack
from bitacorista_tui.console.host import Selection
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import Pane, TextPane
from bitacorista_tui.console.widgets.rows import PAGE, Rows
from bitacorista_tui.memory.episodes.episodes import Episode
from bitacorista_tui.system.wording import counted, t


class EpisodeRows(Rows[Episode]):
    count = 0

    def reload(self) -> None:
        self.count = self.memory.episodes.count_written()
        super().reload()

    def draw(self, row: Episode, width: int) -> RenderableType:
        size = counted(row.exchanges, "exchange", "exchanges")
        return stack(
            line(("● ", "relation"), row.title), line(("│ ", "faint"), (f"{moment(row.timestamp)} · {size}", "muted"))
        )

    def draw_empty(self) -> RenderableType:
        key = self.key("checkpoint")
        advice = t("A session becomes an episode after an hour of quiet. Press {} to close the current one now.", key)
        return aside(advice)

    def page(self, start: int, step: int) -> list[tuple[int, Episode]]:
        start = max(0, start) if step > 0 else min(start, self.count - 1)
        offset = start if step > 0 else max(0, start - PAGE + 1)
        episodes = self.memory.episodes.page(offset, PAGE if step > 0 else start - offset + 1) if start >= 0 else []
        return list(enumerate(episodes, offset))[::step]


class TimelineScreen(Page):
    def __init__(self) -> None:
        self.episodes, self.story = EpisodeRows(), TextPane(id="episode")
        super().__init__(Pane(self.episodes, id="timeline"), self.story)

    def start(self) -> None:
        super().start()
        memory = self.memory
        self.host.spawn(lambda: memory.episodes.catch_up(most=PAGE), lambda _: self.host.catch_up(with_others=True))

    def reload(self) -> None:
        self.panes[0].name_as(t("Timeline"), counted(self.episodes.count, "episode", "episodes"))
        self._explain(keep_place=True)

    def on_pane_selected(self, message: Pane.Selected) -> None:
        if message.pane.list is self.episodes:
            self._explain()

    def hints(self) -> Hints:
        return ("open", t("jump")), "checkpoint", "back", "help"

    def do_open(self) -> None:
        if episode := self.episodes.current:
            self.host.jump(Selection(exchange=episode.exchange))

    def _explain(self, *, keep_place: bool = False) -> None:
        if episode := self.episodes.current:
            self.story.show(_story(episode), moment(episode.timestamp), keep_place=keep_place)
        else:
            self.story.show(BLANK)


def _story(episode: Episode) -> RenderableType:
    return spaced(
        paragraph((episode.title, "bold")),
        listed(t("Outcome"), "firm", episode.outcomes),
        listed(t("Left open"), "inferred", episode.open_items),
        listed(t("Did"), "relation", episode.actions),
    )
