"""The log with its input line: writing, pasting, and streaming a reply."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bitacorista_tui.console.host import Hint, Selection
from bitacorista_tui.console.panes.composer import Composer
from bitacorista_tui.console.panes.log import ChatLog
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Alert, Entry
from bitacorista_tui.language.redaction import redact
from bitacorista_tui.system.wording import counted, t

if TYPE_CHECKING:
    from bitacorista_tui.memory.chat.reply import ChatReply

FRAME = 0.1  # seconds between redraws of a reply on its way
LONGEST_PASTE = 100_000  # characters; an input line is no place for more
MOST_UNSEEN = 100
TYPING = " ▍"


class ChatPane(Pane):
    list: ChatLog

    def __init__(self) -> None:
        self.composer = Composer(self.paste)
        super().__init__(ChatLog(), self.composer, title=t("Chat"), id="chat")
        self._reply: ChatReply | None = None
        self._newest_seen = 0
        self._has_sent = False

    @property
    def selection(self) -> Selection:
        """Of an exchange's entries, the one pointed at; else one that raised an alert, or that awaits review."""
        if (row := self.list.current) is None:
            return Selection()

        def rank(entry: Entry) -> tuple[bool, ...]:
            return entry.number != self.list.pointed, entry in row.entries, entry.confirmed

        return Selection(min(row.mentioned, key=rank, default=None), row.exchange.n)

    @property
    def alert(self) -> Alert | None:
        """The selected exchange's."""
        alerts = self.list.current.alerts if self.list.current else ()
        return min(alerts, key=lambda alert: alert.entry.number != self.list.pointed, default=None)

    def hints(self) -> Hints:
        cancel = (("back", t("cancel reply")),) * bool(self._reply)
        if self.composer.has_focus:
            return ("open", t("send")), "new_line", "back", *cancel
        return *cancel, *("correct",) * bool(self.alert), "write", "add"

    def note(self) -> str:
        log, session = self.memory.log, self.session
        if self.list.following or not self._newest_seen:
            self._newest_seen = max((exchange.n for exchange in log.before(limit=1, session=session)), default=0)
        unseen = len(log.after(self._newest_seen, MOST_UNSEEN, session))
        news = f"{unseen}{'+' * (unseen == MOST_UNSEEN)} {t('new')}" if unseen else ""
        place = t("exchange {}", self.list.cursor) if self.list.current else ""
        return " · ".join(filter(None, (t("replying…") if self._reply else place, news)))

    def show(self, selection: Selection, *, move: bool = True) -> None:
        """Highlights what is selected and, unless told not to `move`, goes there."""
        entry, n, quotes, _ = selection
        found = {said.exchange: (said.quote,) for said in self.memory.entries.citations(entry.number)} if entry else {}
        self.list.quotes = found | ({n: quotes} if n and quotes else {})
        self.list.pointed = entry and entry.number
        n = n or (entry and entry.exchange)
        self.list.go_to(n) if move and n else self.list.reload()

    def on_rows_moved(self) -> None:
        self.list.pointed = None

    def do_left(self) -> None:
        self._point(-1)

    def do_right(self) -> None:
        self._point(1)

    def _point(self, step: int) -> None:
        if (entry := self.selection.entry) and (row := self.list.current):
            self.list.pointed = row.mentioned[(row.mentioned.index(entry) + step) % len(row.mentioned)].number
            self.post_message(self.Selected(self))

    def cancel_reply(self) -> bool:
        """False if there was none."""
        if self._reply:
            self._reply.cancel()
        return self._reply is not None

    def on_unmount(self) -> None:
        self.cancel_reply()

    def paste(self, text: str) -> None:
        if "\n" in text and self.memory.capture.is_transcript(text):
            choices = {
                t("Take it in as a conversation"): lambda: self.background.ingest_text(text, self.list.follow),
                t("Keep it as part of my message"): lambda: self._type_in(text),
            }
            lines = counted(text.count("\n") + 1, "line", "lines")
            self.host.pick(t("That looks like a transcript, of {}", lines), choices)
        else:
            self._type_in(text)

    def _type_in(self, text: str) -> None:
        if len(text) > LONGEST_PASTE:
            limit = f"{LONGEST_PASTE:,}"
            raise Refusal(t("The input line takes up to {} characters. Save that as a file, and import it.", limit))
        self.screen.set_focus(self.composer)
        self.composer.type_in(text)

    def do_open(self) -> None:
        """Sends the message. With no LLM, it is only recorded."""
        if not (text := self.composer.text.strip()):
            return
        if self._reply:
            raise Hint(t("Wait for the reply, or cancel it first."))
        if self.memory.chat.has_llm:
            self._stream(self.memory.chat.send(text))
        else:
            self.memory.log.process(text)
            if not self._has_sent:
                self.host.say(t("Recorded. To get replies, choose an LLM in `bitacorista setup`."))
        self._has_sent = True
        self.composer.clear()
        self.composer.save()
        self.host.session = None
        self.list.pointed = None
        self.list.follow()
        self.post_message(self.Selected(self))

    def _stream(self, reply: ChatReply) -> None:
        log, n, pieces = self.list, reply.exchange.n, list[str]()

        def draw() -> None:
            if log.streaming.get(n) != (text := redact("".join(pieces)) + TYPING):
                log.streaming[n] = text
                log.reload()

        def read() -> Exception | None:
            try:
                for piece in reply:
                    pieces.append(piece)
            except Exception as error:
                return error
            return None

        def ended(error: Exception | None) -> None:
            from bitacorista_tui.llm.providers import Cancelled

            timer.stop()
            self._reply = None
            log.streaming.clear()
            log.reload()
            if isinstance(error, Cancelled):
                self.host.say(t("The reply was cancelled. Your message is kept."))
            elif error:
                self.host.report(error)
            elif reply.notice:
                self.host.say(reply.notice, "warning")

        self._reply = reply
        log.unfolded.add(n)
        draw()
        timer = self.set_interval(FRAME, draw)
        self.host.spawn(read, ended, group="reply")
