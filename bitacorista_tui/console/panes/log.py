"""The exchanges, each with the entries and alerts that it caused."""

from typing import NamedTuple

from rich.console import RenderableType
from rich.rule import Rule
from rich.styled import Styled
from textual.cache import LRUCache

from bitacorista_tui.console import markdown
from bitacorista_tui.console.drawing import (
    Clipped,
    Flow,
    Hanging,
    aside,
    client_name,
    excerpt,
    highlighted,
    line,
    moment,
    named,
    paragraph,
    stack,
)
from bitacorista_tui.console.widgets.rows import CACHED_ROWS, LAST, Rows
from bitacorista_tui.domain.records import Alert, Entry, Exchange, SessionRecord
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Origin, Voice
from bitacorista_tui.system.wording import display, t

PAGE = 4  # exchanges, which are tall
MESSAGE_SHARE, REPLY_SHARE = 0.3, 0.35  # of the pane's height
UNFOLDED = 5000, 200_000  # lines, characters
MOST_CHIPS = 12
LONGEST_CHIP = 40
VOICES = {Voice.FOREIGN: "came from git, and is not trusted", Voice.RELAYED: "relayed by an agent"}


class Row(NamedTuple):
    exchange: Exchange
    opens: SessionRecord | None  # if it is the first of its session
    entries: tuple[Entry, ...]
    alerts: tuple[Alert, ...]
    is_from_track: bool
    quotes: tuple[str, ...] = ()  # to highlight
    pointed: int | None = None  # the entry that is selected
    unfolded: bool = False
    height: int = 0  # of the pane, which decides how much is folded

    @property
    def mentioned(self) -> list[Entry]:
        return [*self.entries[:MOST_CHIPS], *(alert.entry for alert in self.alerts)]


class ChatLog(Rows[Row]):
    IS_SPACED = True

    def __init__(self) -> None:
        super().__init__()
        self.following = True
        self.unfolded: set[int] = set()
        self.quotes: dict[int, tuple[str, ...]] = {}
        self.pointed: int | None = None
        self.streaming: dict[int, str] = {}  # a reply on its way, by exchange
        self._stored: LRUCache[object, Row] = LRUCache(CACHED_ROWS)

    def identity(self, row: Row) -> int:
        return row.exchange.n

    def follow(self) -> None:
        self.following = True
        self.reload()

    def reached_end(self) -> None:
        self.follow()
        self.post_message(self.Moved())

    do_last = reached_end

    def do_open(self) -> None:
        if self.current:
            self.unfolded ^= {self.cursor}
            self.go_to(self.cursor)

    def draw_empty(self) -> RenderableType:
        keys = self.key("write"), self.key("import")
        return aside(t("No exchanges yet. Press {} to write one, or {} to import a file.", *keys))

    def draw(self, row: Row, width: int) -> RenderableType:
        exchange = row.exchange
        digits = max(2, len(str(exchange.n))) if width > 50 else 0
        number = f"{exchange.n:>{digits}} " if digits else ""
        speakers = {"you": t("you"), "ai": t("ai"), "track": "≡"}

        def said(speaker: str, body: RenderableType, *, first: bool = False) -> RenderableType:
            label = line((number if first else " " * len(number), "muted"), (f"{speakers.get(speaker, ''):4}", speaker))
            return Hanging(label, Styled(body, "dim") if exchange.rewound else body)

        parts = [] if row.opens is None else [_heading(row.opens, exchange.dated)]
        if exchange.user:
            words = excerpt(exchange.user, row.quotes, *self._room(row, MESSAGE_SHARE, width))
            parts.append(said("track" if row.is_from_track else "you", highlighted(words, row.quotes), first=True))
        if row.entries:
            parts.append(said("", _chips(row)))
        if exchange.assistant:
            parts.append(said("ai", self._reply(row, exchange.assistant, width), first=not exchange.user))
        parts += [said("", _alert(alert)) for alert in row.alerts]
        if exchange.rewound:
            parts.append(said("", line((t("rewound in the client"), "muted"))))
        if exchange.voice != Voice.OWN:
            parts.append(said("", line((t(VOICES[exchange.voice]), "muted"))))
        return stack(*parts)

    def _room(self, row: Row, share: float, width: int) -> tuple[int, int]:
        """Lines and characters. Folded, a whole exchange fits in the pane."""
        lines = max(2, int(row.height * share))
        return UNFOLDED if row.unfolded else (lines, lines * max(10, width - 10))

    def _reply(self, row: Row, text: str, width: int) -> RenderableType:
        lines, characters = self._room(row, REPLY_SHARE, width)
        words = excerpt(text, row.quotes, lines + 2, characters + width)
        more = line((t("… {} unfolds it", self.key("open")), "muted"))
        return Clipped(markdown.reply(words, row.quotes, dark=self.host.is_dark), lines + 1, more)

    def page(self, start: int, step: int) -> list[tuple[int, Row]]:
        if step > 0:
            page = self.memory.log.after(start - 1, PAGE, self.session)
        else:
            page = self.memory.log.before(min(start, LAST) + 1, PAGE, self.session) if start > 0 else []
        return [(exchange.n, self._row(exchange)) for exchange in page[::step]]

    def _row(self, exchange: Exchange) -> Row:
        n = exchange.n
        if (stored := self._stored.get(key := (n, self.session, self.host.version))) is None:
            stored = self._stored[key] = self._read(exchange)
        return stored._replace(
            exchange=exchange._replace(assistant=self.streaming.get(n, exchange.assistant)),
            quotes=self.quotes.get(n, ()),
            pointed=self.pointed if n in self.quotes else None,
            unfolded=n in self.unfolded,
            height=self.size.height,
        )

    def _read(self, exchange: Exchange) -> Row:
        memory, n = self.memory, exchange.n
        session, earlier = memory.sessions.get(exchange.session), memory.log.before(n, 1, self.session)
        return Row(
            exchange,
            None if earlier and earlier[0].session == session.id else session,
            tuple(entry for entry in memory.entries.cited_by(n, n).get(n, ()) if entry.tipo not in PASSING_TIPOS),
            tuple(memory.guard.alerts(first=n, last=n)),
            session.client == Origin.TRACK,
        )


def _heading(session: SessionRecord, is_dated: bool) -> RenderableType:
    name = session.name if session.name != session.code else session.client and client_name(session.client)
    title = " · ".join(filter(None, (moment(session.started) if is_dated else "", name)))
    return Rule(line((title, "muted")), style="faint", align="left")


def _chips(row: Row) -> RenderableType:
    """An entry with no subject goes by its type, since its words are just above."""
    chips = [
        named(entry, one_line(entry.subject or display(entry.tipo), LONGEST_CHIP)) for entry in row.entries[:MOST_CHIPS]
    ]
    for chip, entry in zip(chips, row.entries, strict=False):
        chip.stylize("selected" if entry.number == row.pointed else "")
    more = [line((f"+{len(row.entries) - MOST_CHIPS}", "muted"))] if row.entries[MOST_CHIPS:] else []
    return Flow(chips + more)


def _alert(alert: Alert) -> RenderableType:
    entry = alert.entry
    verdict = t("{} was ruled out", entry.label) if alert.confirmed else t("{} may have been ruled out", entry.label)
    words = paragraph(
        (verdict, "discarded"),
        (f" {t('at {}', alert.ruled_at)}" if alert.ruled_at else "", "discarded"),
        f": {one_line(alert.reason, 160)}" if alert.reason else "",
    )
    return Styled(Hanging(line(("⚠ ", "discarded")), words), "alert")
