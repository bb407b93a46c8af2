"""Replies as Markdown, in which whatever is not formatting stays as typed."""

from collections.abc import Iterable
from typing import ClassVar

from markdown_it import MarkdownIt
from rich import markdown
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.syntax import Syntax

from bitacorista_tui.console.drawing import highlighted, legible

LONGEST_MARKDOWN = 20_000  # characters; past this, laying it out would hold up the keyboard

# Rich would drop HTML and link definitions, and an entity can spell a control code.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).disable(["entity", "reference"])


class _Heading(markdown.Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _Code(markdown.CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Syntax(str(self.text).rstrip(), self.lexer_name, theme=self.theme, word_wrap=True, padding=(0, 0, 0, 2))


class _Reply(markdown.Markdown):
    elements: ClassVar = markdown.Markdown.elements | {"heading_open": _Heading, "fence": _Code, "code_block": _Code}

    def __init__(self, text: str, dark: bool) -> None:
        super().__init__("", code_theme="ansi_dark" if dark else "ansi_light", hyperlinks=False)
        self.parsed = _PARSER.parse(text)
        for token in (child for block in self.parsed for child in block.children or ()):
            if token.type == "softbreak":
                token.type = "hardbreak"


def reply(text: str, quotes: Iterable[str] = (), *, dark: bool) -> RenderableType:
    """Plain if it has words to highlight, since those are quoted from the source."""
    quotes = [quote for quote in quotes if quote in text]
    return highlighted(text, quotes) if quotes or len(text) > LONGEST_MARKDOWN else _Reply(legible(text), dark)
