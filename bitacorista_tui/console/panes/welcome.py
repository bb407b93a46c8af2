"""What an empty memory shows: the ways to fill it, the likeliest first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.console import RenderableType

from bitacorista_tui.console.drawing import BLANK, Hanging, aside, client_name, file_size, line, paragraph, stack
from bitacorista_tui.console.widgets.boxes import Label
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.console.widgets.pane import Pane
from bitacorista_tui.console.widgets.rows import Rows
from bitacorista_tui.system.wording import age, counted, t

if TYPE_CHECKING:
    from bitacorista_tui.sources.files import Found

SETUP = "bitacorista setup"


class Way(NamedTuple):
    action: str
    title: str
    details: str = ""


class Ways(Rows[Way]):
    IS_SPACED = True

    def identity(self, row: Way) -> str:
        return row.action

    def draw(self, row: Way, width: int) -> RenderableType:
        key = line((f" {self.key(row.action):3}", "key"))
        return Hanging(key, stack(line((row.title, "bold")), line((row.details, "muted")) if row.details else None))


class WelcomePane(Pane):
    list: Ways

    def __init__(self) -> None:
        purpose = t(
            "It reads your AI conversations, notes what you decided and what you ruled out, "
            "and speaks up when a reply goes against it."
        )
        advice = aside(t("To have your assistant reminded by itself, run {}.", SETUP))
        advice.highlight_words([SETUP], "markdown.code")
        texts = Label(stack(paragraph(purpose), BLANK), id="purpose"), Label(advice, id="advice")
        super().__init__(Ways(), *texts, title=t("Welcome to Bitacorista"), id="welcome")

    def hints(self) -> Hints:
        return ("open", t("choose")), "write", "import", "switch", "quit"

    def offer(self, unread: Sequence[Found], offers: Mapping[str, str]) -> None:
        """`unread` are the project's transcripts, newest first."""
        ways = [
            Way("import", t("Import a file"), t("An export from ChatGPT or Claude, a transcript, or notes")),
            Way("write", t("Write a first message"), t("Or paste a conversation")),
            Way("example", t("Look around an example"), t("An invented project, in a temporary folder")),
        ]
        ways[2:2] = [Way(action, words) for action, words in offers.items() if action != "take"]
        if unread:
            clients = ", ".join(dict.fromkeys(client_name(found.client) for found in unread))
            newest = t("last written {}", age(unread[0].modified, self.memory.clock()))
            title = t("Take in this project's history: {}", counted(len(unread), "transcript", "transcripts"))
            size = file_size(sum(found.size for found in unread))
            ways.insert(0, Way("take", title, f"{clients} · {size} · {newest}"))
        if ways != self.list.rows:
            self.list.show(ways, cursor=0)
            self.list.forget_drawings()

    def do_open(self) -> None:
        if self.list.current:
            self.host.perform(self.list.current.action)
