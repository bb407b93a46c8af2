"""The project's tracks: browse, tick, log, and compact with a preview."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.console import RenderableType

from bitacorista_tui.console.dialogs.dialog import Question
from bitacorista_tui.console.dialogs.form import Field, FormDialog
from bitacorista_tui.console.drawing import BLANK, Hanging, Spread, aside, bar, highlighted, line, paragraph, stack
from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import Pane, TextPane
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.wording import t
from bitacorista_tui.trackfiles import places
from bitacorista_tui.trackfiles.compaction import Savings
from bitacorista_tui.trackfiles.lines import Item, Task
from bitacorista_tui.trackfiles.project import Project
from bitacorista_tui.trackfiles.track import OVERVIEW, PRIORITIES, STATUSES, Track

LOOK_EVERY = 2  # seconds, for edits made elsewhere
MOST_LINES = 100  # of a log, or of the decisions
SIGNS = {
    "active": ("●", "firm"),
    "blocked": ("▲", "discarded"),
    "completed": ("✓", "muted"),
    "archived": ("○", "muted"),
}


class TrackRows(Rows[Track]):
    def identity(self, row: Track) -> str:
        return row.id

    def draw(self, row: Track, width: int) -> RenderableType:
        sign, style = SIGNS[row.status]
        progress = line(bar(row.percent / 100, 6, style), (f"{row.percent:4}% ", "muted"))
        return stack(
            line((f"{sign} ", style), row.title or row.id),
            Spread(line("  ", (f"{row.id} · {t(row.status)}" if width > 40 else row.id, "muted")), progress),
        )

    def draw_empty(self) -> RenderableType:
        key = self.key("new_track")
        advice = t("Tracks keep goals, tasks and decisions as Markdown in your repository. Press {} to start one.", key)
        return aside(advice)


class TaskRows(Rows[Task]):
    def identity(self, row: Task) -> int:
        return row.number

    def draw(self, row: Task, width: int) -> RenderableType:
        box = line(" " * min(row.indent, 8), ("[✓] ", "firm") if row.done else ("[ ] ", "muted"))
        return Hanging(box, paragraph((row.text, "muted" if row.done else "")))

    def draw_empty(self) -> RenderableType:
        return aside(t("No tasks. Press {} to add one.", self.key("add_task")))


class TracksScreen(Page):
    def __init__(self) -> None:
        self.tracks, self.tasks, self.story = TrackRows(), TaskRows(), TextPane(id="story")
        super().__init__(Pane(self.tracks, id="tracks"), Pane(self.tasks, title=t("Tasks"), id="tasks"), self.story)
        self._errors: list[str] = []
        self._shown: object = None

    def start(self) -> None:
        super().start()
        self.set_interval(LOOK_EVERY, self.reload)

    def tab_order(self) -> list[Pane]:
        return list(self.panes[:1] if self.has_class("-empty") else self.panes)

    def hints(self) -> Hints:
        if not self.tracks.current:
            return "new_track", "back", "help"
        trust = () if self.memory.tracks.trusted else ("trust",)
        first = "tick" if self.pane.list is self.tasks else ("open", t("tasks"))
        return *trust, first, "log", "add_task", "compact", "status", "new_track", "back", "help"

    def reload(self) -> None:
        project = self.memory.tracks.project
        files = project and (places.fingerprints(str(project.root)), self.memory.tracks.trusted)
        if self._shown != [files]:
            self._shown = [files]
            tracks, self._errors = project.validate() if project else ([], [])
            first_active = next((index for index, track in enumerate(tracks) if track.status == "active"), 0)
            self.tracks.show(tracks, None if self.tracks.current else first_active)
            self.panes[0].name_as(t("Tracks"), t("not trusted") if project and not self.memory.tracks.trusted else "")
            self.set_class(not (tracks or self._errors), "-empty")
            self._explain()

    def on_pane_selected(self, message: Pane.Selected) -> None:
        if message.pane.list is self.tracks:
            self._explain(cursor=0)

    def do_open(self) -> None:
        self.do_tick() if self.pane.list is self.tasks else self.visit(self.panes[1])

    def do_tick(self) -> None:
        project, track = self._current()
        if self.pane.list is not self.tasks:
            self.visit(self.panes[1])
        elif (task := self.tasks.current) and task in track.tasks:
            project.tick(track.id, task, not task.done)
            self._changed()

    def do_log(self) -> None:
        project, track = self._current()
        self._ask(t("Log to {}", track.id), [Field(t("Message"))], partial(project.log, track.id))

    def do_add_task(self) -> None:
        project, track = self._current()
        self._ask(t("A new task in {}", track.id), [Field(t("Task"))], partial(project.add_task, track.id))

    def do_status(self) -> None:
        def set_status(status: str) -> None:
            project.set(track.id, status=status)
            self._changed()

        project, track = self._current()
        self.host.pick(t("The status of {}", track.id), {t(status): partial(set_status, status) for status in STATUSES})

    def do_new_track(self) -> None:
        def create(title: str, goal: str, priority: str) -> None:
            self.tracks.current = self.memory.tracks.begin(title, goal=goal or None, priority=priorities[priority])

        priorities = {t(priority): priority for priority in PRIORITIES}
        fields = [Field(t("Title")), Field(t("Goal")), Field(t("Priority"), t("medium"), choices=list(priorities))]
        note = paragraph(t("This adds a bitacora/ folder and its skill to {}.", Path(self.memory.tracks.start).name))
        self._ask(t("A new track"), fields, create, None if self.memory.tracks.project else note)

    def do_trust(self) -> None:
        def trust() -> None:
            self.memory.tracks.trust()
            self._changed()

        self._current()
        if self.memory.tracks.trusted:
            raise Hint(t("This folder is trusted already."))
        warning = t("What these tracks say will reach your assistant. Trust them only if you trust who writes here.")
        self.host.open(Question(t("Trust this folder?"), paragraph(warning), t("trust"), trust))

    def do_compact(self) -> None:
        def compact() -> None:
            if obstacle := project.compact(track.id, complete=True).skipped.get(track.id):
                raise Refusal(obstacle)
            self._changed()
            self.host.say(t("Compacted {}. Its history keeps every line.", track.id))

        project, track = self._current()
        preview = project.compact(track.id, complete=True, dry_run=True)
        if not preview.compacted:
            raise Hint(preview.skipped.get(track.id) or t("{} is compact already.", track.id))
        accept = t("compact") if track.status == "completed" else t("complete and compact")
        self.host.open(Question(t("Compact {}", track.id), _savings(preview.compacted[0]), accept, compact))

    def _current(self) -> tuple[Project, Track]:
        if not ((project := self.memory.tracks.project) and (track := self.tracks.current)):
            raise Hint(t("No track is active. Press {} to start one.", self.key("new_track")))
        return project, track

    def _ask(
        self, title: str, fields: list[Field], then: Callable[..., object], note: RenderableType | None = None
    ) -> None:
        def save(*values: str) -> None:
            then(*values)
            self._changed()

        self.host.open(FormDialog(title, fields, t("save"), save, above=note))

    def _changed(self) -> None:
        self._shown = None
        self.reload()
        self.memory.tracks.refresh()

    def _explain(self, cursor: int | None = None) -> None:
        track = self.tracks.current
        self.tasks.show(track.tasks if track else [], cursor)
        title = (track.id, t(track.status), t(track.priority)) if track else ()
        parts: list[RenderableType] = [paragraph(("▲ ", "discarded"), error) for error in self._errors[:3]]
        if track:
            parts += [*map(paragraph, track.prose(OVERVIEW)), *_items(t("Decisions"), track.decisions)]
            parts += _items(t("Log"), track.log)
        self.story.show(stack(*parts, BLANK), *title, keep_place=cursor is None)


def _items(title: str, items: list[Item]) -> list[RenderableType]:
    """Newest first."""
    rows = [Hanging(line((f"{item.when[:10]:11}", "muted")), paragraph(item.text)) for item in items[::-1][:MOST_LINES]]
    more = [line((t("{} more", len(items) - MOST_LINES), "muted"))] if items[MOST_LINES:] else []
    return [BLANK, line((title, "heading")), *rows, *more] if rows else []


def _savings(savings: Savings) -> RenderableType:
    before, after = savings.tokens
    bars = (
        line(f"{label:8}", bar(tokens / max(before, after), 24, style), f" {t('{} tokens, {} bytes', tokens, size)}")
        for label, style, tokens, size in zip(
            (t("Now"), t("After")), ("inferred", "firm"), savings.tokens, savings.bytes, strict=True
        )
    )
    verdict = t("Saves {}.", f"{1 - after / before:.0%}") if after < before else t("It is too short to save anything.")
    return stack(*bars, paragraph((verdict, "bold"), " ", t("The track will read:")), BLANK, highlighted(savings.after))
