"""Small Rich renderables that the panes share. People's words only ever enter them as plain text."""

import re
import time
from collections.abc import Iterable, Sequence

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import one_line, printable
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Estado

Piece = str | tuple[str, str] | Text  # plain, or with the name of a style in themes.py

STATES = {
    Estado.FIRM: ("✓", "firm"),
    Estado.INFERRED: ("?", "inferred"),
    Estado.DISCARDED: ("✗", "discarded"),
    Estado.OBSOLETE: ("○", "muted"),
}
CLIENTS = {"claude-code": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "aider": "Aider"}
CLIENTS |= {"specstory": "SpecStory", "chatgpt": "ChatGPT", "cursor": "Cursor", "opencode": "OpenCode"}
BLANK = Text()
LONGEST_WORD = 20
LONGEST_LINE = 400
LONGEST_PARAGRAPH = 2000
COLOUR_CODE = re.compile(r"\x1b\[[0-9;:]*[mK]")


class Hanging:
    """A body that wraps to the right of its label."""

    def __init__(self, label: Text, body: RenderableType) -> None:
        self.label, self.body = label, body

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        indent = self.label.cell_len
        rows = console.render_lines(self.body, options.update_width(max(2, options.max_width - indent)))
        for index, row in enumerate(rows):
            yield from [Segment(" " * indent)] if index else self.label.render(console)
            yield from row
            yield Segment.line()


class Clipped:
    """At most so many lines, the last of which then says that there are more."""

    def __init__(self, body: RenderableType, lines: int, more: Text) -> None:
        self.body, self.lines, self.more = body, lines, more

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        rows = console.render_lines(self.body, options, new_lines=True)
        fits = len(rows) <= self.lines
        yield from (segment for row in (rows if fits else rows[: self.lines - 1]) for segment in row)
        if not fits:
            yield self.more


class Flow:
    """Short texts in a row. One that does not fit goes whole to the next line."""

    def __init__(self, texts: list[Text]) -> None:
        self.texts = texts

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        row = line(self.texts[0])
        for text in self.texts[1:]:
            if (longer := line(row, "   ", text)).cell_len > options.max_width:
                yield row
            row = longer if longer.cell_len <= options.max_width else line(text)
        yield row


class Spread:
    """One line, with something at each end. The left gives way."""

    def __init__(self, left: Text, right: Text) -> None:
        self.left, self.right = left, right

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        left = self.left.copy()
        left.truncate(max(1, options.max_width - self.right.cell_len - 1), overflow="ellipsis", pad=True)
        yield line(left, " ", self.right)


def legible(text: str) -> str:
    """Pasted terminal output loses its colours, and any other control code shows as a placeholder."""
    return printable(COLOUR_CODE.sub("", text))


def paragraph(*pieces: Piece) -> Text:
    """Text that wraps."""
    return Text.assemble(*(_safe(piece, LONGEST_PARAGRAPH) for piece in pieces))


def aside(words: str) -> Text:
    """A quiet remark, such as what an empty pane says."""
    return paragraph((words, "muted"))


def line(*pieces: Piece) -> Text:
    """Text that is cut at the edge."""
    return Text.assemble(*(_safe(piece, LONGEST_LINE) for piece in pieces), no_wrap=True, overflow="ellipsis")


def stack(*parts: RenderableType | None) -> Group:
    return Group(*(part for part in parts if part is not None))


def beside(*parts: RenderableType) -> RenderableType:
    """Equal columns."""
    from rich.table import Table

    table = Table.grid(expand=True, padding=(0, 3))
    for _ in parts:
        table.add_column(ratio=1)
    table.add_row(*parts)
    return table


def highlighted(text: str, quotes: Iterable[str] = ()) -> Text:
    """The text with its line breaks, and the quoted words marked."""
    marked = Text(legible(text).expandtabs(4))
    if words := [legible(quote).expandtabs(4) for quote in quotes if quote]:
        marked.highlight_words(words, "highlight", case_sensitive=False)
    return marked


def bullet(words: str) -> RenderableType:
    """A line of a resumen or an episode, with the type before it and the id after it played down."""
    body = highlighted(words)
    body.highlight_regex(r"^\[.*?\]|\(E\d+(, [^()]+)?\)$", "muted")
    return Hanging(line(("- ", "muted")), body)


def listed(heading: str, style: str, items: Sequence[str]) -> Group | None:
    return stack(line((heading, style)), *map(bullet, items)) if items else None


def spaced(*parts: RenderableType | None) -> Group:
    """With a blank line between each two."""
    return stack(*[piece for part in parts if part is not None for piece in (BLANK, part)][1:])


def excerpt(text: str, quotes: Iterable[str], lines: int, characters: int) -> str:
    """The start of a long text or, if that would leave out the first of the quotes, the part around it."""

    def part_from(start: int) -> str:
        part = text[start : start + characters]
        if text[start + characters :][:1].isalnum() and (gap := part.rfind(" ")) > max(0, characters - LONGEST_WORD):
            part = part[:gap]
        return "\n".join(part.split("\n")[:lines])

    quote = next((quote for quote in quotes if quote in text), "")
    at = text.find(quote)
    start = 0 if quote in part_from(0) else max(text.rfind("\n", 0, at) + 1, text.find(" ", max(0, at - 60), at) + 1)
    start = start if at - start < characters // 2 else at
    part = part_from(start)
    return ("… " if start else "") + (part.rstrip() + " …" if text[start + len(part) :].strip() else part)


def glyph(entry: Entry) -> Piece:
    """A question is never up for review, so it does not look as if it were."""
    is_passing = entry.tipo in PASSING_TIPOS and entry.estado == Estado.INFERRED
    return ("·", "muted") if is_passing else STATES[entry.estado]


def named(entry: Entry, words: str | None = None) -> Text:
    """✓ E001 Vue"""
    style = "muted" if entry.estado == Estado.OBSOLETE else ""
    return line(glyph(entry), (f" {entry.id} ", "muted"), (words or entry.label, style))


def bar(share: float, width: int, style: str = "cursor") -> Text:
    filled = min(width, max(round(share * width), share > 0))
    return line(("━" * filled, style), ("─" * (width - filled), "faint"))


def moment(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(timestamp))


def file_size(size: int) -> str:
    return f"{size / 1e6:,.0f} MB" if size >= 1e6 else f"{max(1, size / 1e3):.0f} kB"


def client_name(client: str) -> str:
    return CLIENTS.get(client, client)


def _safe(piece: Piece, longest: int) -> Piece:
    if isinstance(piece, Text):
        return piece
    text, style = (piece, "") if isinstance(piece, str) else piece
    if len(text) > longest or not text.isprintable():
        text = legible(one_line(text[: 2 * longest], longest))
    return text, style
