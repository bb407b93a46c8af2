"""The lines around every screen: the header, the work in progress, the latest notice and the keys."""

from itertools import islice
from typing import Any, cast

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from bitacorista_tui.console.actions import ACTIONS
from bitacorista_tui.console.drawing import BLANK, Spread, bar, client_name, file_size, line, paragraph
from bitacorista_tui.console.widgets.boxes import Label
from bitacorista_tui.console.widgets.component import Component, is_typing
from bitacorista_tui.domain.records import SESSION_GAP
from bitacorista_tui.memory.resumen.recall import Resumen
from bitacorista_tui.system.wording import counted, t

GAP, DOT = "  ", " · "
MOST_ALERTS = 20
SECONDS_TO_READ = 3, 0.05  # at least, and for each character


class Bar(Component, Widget):
    """One line, parts of which run an action when they are clicked."""

    ALLOW_SELECT = False
    _state: object = None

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
        with self.host.reporting():
            return Strip(self.paint(self.draw(self.size.width), self.size.width)[0]).apply_style(self.rich_style)
        return Strip.blank(self.size.width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            self.host.perform(action)


class Header(Bar):
    """It counts only what needs the person now: doubts in the resumen, and alerts in a live conversation."""

    def __init__(self) -> None:
        super().__init__()
        self.ways: dict[str, str] = {}  # to other screens: actions with their labels, shown if there is room
        self.resumen: Resumen | None = None  # the one that it counted in, until the memory changes
        self.waiting = 0
        self.alerts: list[int] = []  # the exchange of each

    def count(self, resumen: Resumen | None = None) -> None:
        def read() -> Resumen:
            made = resumen or memory.recall.resumen()
            self.waiting = len(memory.inbox.needs_you(made))
            raised = (memory.log.get(alert.exchange) for alert in memory.guard.alerts(MOST_ALERTS) if alert.exchange)
            self.alerts = [one.n for one in raised if one.dated and one.timestamp > memory.clock() - SESSION_GAP]
            return made

        def keep(made: Resumen) -> None:
            self.resumen = made if version == self.host.version else None

        memory, version = self.memory, self.host.version
        self.host.spawn(read, keep, group="count")

    def state(self) -> tuple[int, int, object, object]:
        alerts = sum(n >= self.background.alerts_from for n in self.alerts)
        return self.waiting, alerts, self.background.is_following and self.background.client, self.host.session

    def draw(self, width: int) -> RenderableType:
        session, background = self.host.session, self.background
        place = self.button("switch", (self.memory.name, "heading"), f" · {session.name}" if session else "")
        notes = [line((t("an invented example"), "muted"))] if background.is_example else []
        if background.is_following and background.client:
            notes.append(line(("● ", "firm"), (t("following {}", client_name(background.client)), "muted")))
        waiting, alerts, *_ = self.state()
        counts = []
        if waiting:
            counts.append(self._way("review", t("{} to review", waiting), "inferred"))
        if alerts:
            counts.append(self._way("alerts", counted(alerts, "alert", "alerts"), "discarded"))
        left = line(Text("   ").join([place, *notes]))
        for index, (action, label) in enumerate(self.ways.items()):
            way = self._way(action, label, "")
            if sum(text.cell_len + len(DOT) for text in (left, way, *counts)) < width:
                counts.insert(index, way)
        return Spread(left, line((DOT, "muted")).join(counts))

    def _way(self, action: str, words: str, style: str) -> Text:
        key = self.key(action)
        return self.button(action, (words, style), (f" ({key})" if key else "", "muted"))


class Activity(Bar):
    """Shown only while there is long work."""

    def state(self) -> object:
        job = self.background.shown_job
        self.display = job is not None
        return job and (job.name, job.total and 100 * job.done // job.total, job.tokens)

    def draw(self, width: int) -> RenderableType:
        if (job := self.background.shown_job) is None:
            return BLANK
        labels = {
            "fetch": t("Downloading the search model, {}", file_size(job.total or self.background.download_bytes)),
            "index": t("Indexing by meaning"),
            "distil": t("Distilling, {} spent", counted(job.tokens, "token", "tokens")),
            "rescan": t("Reading the conversations again"),
        }
        share = job.done / job.total if job.total else 0
        stop = self.key_hint("stop", self.key("stop"), t("decline") if job.name == "fetch" else t("stop"))
        label = labels.get(job.name, t("Taking in"))
        return Spread(line(label, GAP, bar(share, max(8, width // 6)), f" {share:.0%}"), stop)


class OfferBar(Bar):
    """One of the things that would make the memory better, with its key."""

    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index

    def state(self) -> tuple[str, str, bool] | None:
        offer = next(islice(self.background.offers.words.items(), self.index, None), None)
        self.display = offer is not None and not self.screen.has_class("-welcoming")
        return offer and (*offer, not (self.index or self.background.shown_job))

    def draw(self, width: int) -> RenderableType:
        if (offer := self.state()) is None:
            return BLANK
        action, words, can_decline = offer
        decline = self.button("stop", (self.key("stop"), "key"), (f" {t('no thanks')}", "muted"))
        return Spread(self.key_hint(action, self.key(action), words), decline if can_decline else line())


class Footer(Bar):
    """The keys that work where the focus is. The last one, the way to all the others, is never crowded out."""

    def state(self) -> list[tuple[str, str, str]]:
        hints, typing = cast(Component, self.screen).hints(), is_typing(self.screen)
        labels = dict((hint, t(ACTIONS[hint].label)) if isinstance(hint, str) else hint for hint in hints)
        return [(id, key, label) for id, label in labels.items() if (key := self.host.keymap.shown(id, typing=typing))]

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
        self.styles.height = len(self.paint(self.drawing, self.app.size.width - 2))
        self.display = True
        if self._timer:
            self._timer.stop()
        least, each = SECONDS_TO_READ
        self._timer = self.set_timer(least + each * len(message), self.clear)

    def clear(self) -> None:
        self.display = False
