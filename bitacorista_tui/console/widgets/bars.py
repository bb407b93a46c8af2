"""The lines around every screen: the header, the work in progress, the latest notice and the keys."""

from functools import partial
from typing import Any

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from bitacorista_tui.console.actions import ACTIONS
from bitacorista_tui.console.drawing import BLANK, Spread, bar, client_name, file_size, line, paragraph
from bitacorista_tui.console.widgets.part import Part
from bitacorista_tui.console.widgets.rows import Label
from bitacorista_tui.system.wording import counted, t

GAP = "  "
SECONDS_TO_READ = 3, 0.05  # at least, and for each character


class Bar(Part, Widget):
    """One line, parts of which run an action when they are clicked."""

    ALLOW_SELECT = False

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._state: object = None

    def state(self) -> object:
        """All that `draw` depends on, so that an idle console paints nothing."""

    def draw(self, width: int) -> RenderableType:
        raise NotImplementedError

    def keep_up(self) -> None:
        if (state := self.state()) != self._state:
            self._state = state
            self.refresh()

    def button(self, action: str, *pieces: Any) -> Text:
        text = line(*pieces)
        text.apply_meta({"action": action})
        return text

    def key_hint(self, action: str, key: str, label: str) -> Text:
        return self.button(action, (key, "key"), " ", label)

    def render_line(self, y: int) -> Strip:
        with self.app.reporting():
            return Strip(self.app.paint(self.draw(self.size.width), self.size.width)[0]).apply_style(self.rich_style)
        return Strip.blank(self.size.width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            self.app.perform(action)


class Header(Bar):
    pending = alerts = 0

    def reload(self) -> None:
        self.pending = self.memory.inbox.pending_count()
        self.app.spawn(self.memory.guard.count, partial(setattr, self, "alerts"))  # slow, in a large memory

    def state(self) -> object:
        background = self.app.background
        following = background.is_following and background.client
        return self.pending, self.alerts, following, len(background.unread), self.app.session

    def draw(self, width: int) -> RenderableType:
        app, background = self.app, self.app.background
        place = self.button("switch", (self.memory.name, "heading"), f" · {app.session.name}" if app.session else "")
        notes = [line((t("an invented example"), "muted"))] if app.is_example else []
        if background.is_following and background.client:
            notes.append(line(("● ", "firm"), (t("following {}", client_name(background.client)), "muted")))
        if background.unread:
            notes.append(self.key_hint("take", app.keymap.shown("take"), t("take in {}", len(background.unread))))
        counts = []
        if self.pending:
            counts.append(self._count("review", counted(self.pending, "pendiente", "pendientes"), "inferred"))
        if self.alerts:
            counts.append(self._count("alerts", counted(self.alerts, "alerta", "alertas"), "discarded"))
        return Spread(line(Text("   ").join([place, *notes])), line((" · ", "muted")).join(counts))

    def _count(self, action: str, words: str, style: str) -> Text:
        key = self.app.keymap.shown(action)
        return self.button(action, (words, style), (f" ({key})" if key else "", "muted"))


class Activity(Bar):
    """Shown only while there is long work."""

    def state(self) -> object:
        job = self.app.background.shown_job
        self.display = job is not None
        return job and (job.name, job.total and 100 * job.done // job.total)

    def draw(self, width: int) -> RenderableType:
        if (job := self.app.background.shown_job) is None:
            return BLANK
        size = file_size(job.total or self.app.background.download_bytes)
        labels = {"fetch": t("Downloading the search model, {}", size), "index": t("Indexing by meaning")}
        share = job.done / job.total if job.total else 0
        stop = self.key_hint("stop", self.app.keymap.shown("stop"), t("decline") if job.name == "fetch" else t("stop"))
        label = labels.get(job.name, t("Taking in"))
        return Spread(line(label, GAP, bar(share, max(8, width // 6)), f" {share:.0%}"), stop)


class Footer(Bar):
    """The keys that work where the focus is. The last one, the way to all the others, is never crowded out."""

    def state(self) -> list[tuple[str, str, str]]:
        chain, typing = self.app.chain(self.screen), self.app.is_typing
        labels = {id: label for part in reversed(chain) for id, label in part.labels().items()}
        keys = {id: self.app.keymap.shown(id, typing=typing) for id in chain[-1].hints()}
        return [(id, key, labels.get(id) or t(ACTIONS[id].label)) for id, key in keys.items() if key]

    def draw(self, width: int) -> RenderableType:
        hints = [self.key_hint(*hint) for hint in self.state()]
        while len(hints) > 1 and Text(GAP).join(hints).cell_len > width:
            del hints[-2]
        return line(Text(GAP).join(hints))


class Notice(Label):
    """What just happened. It floats over the bottom of the screen for as long as it takes to read."""

    _timer: Timer | None = None

    def say(self, message: str, tone: str) -> None:
        self.update(paragraph(("▲ ", "inferred") if tone == "warning" else ("● ", "firm"), message))
        # Set outright, since an automatic height would lay the whole screen out for every notice.
        self.styles.height = len(self.app.paint(self.drawing, self.app.size.width - 2))
        self.display = True
        if self._timer:
            self._timer.stop()
        least, each = SECONDS_TO_READ
        self._timer = self.set_timer(least + each * len(message), self.clear)

    def clear(self) -> None:
        self.display = False
