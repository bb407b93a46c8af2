"""The two ways to find an action: reading the list, and typing its name."""

from rich.console import RenderableType

from bitacorista_tui.console.actions import GROUPS, Keymap, handler_of
from bitacorista_tui.console.dialogs.dialog import Dialog
from bitacorista_tui.console.dialogs.picker import Option, Picker
from bitacorista_tui.console.drawing import BLANK, STATES, Hanging, beside, line, paragraph, stack
from bitacorista_tui.console.widgets.boxes import Canvas
from bitacorista_tui.console.widgets.component import Hints
from bitacorista_tui.domain.vocabulary import Estado
from bitacorista_tui.system.wording import display, t

KEY_COLUMN = 13
TWO_COLUMNS_FROM = 100
MEANINGS = {
    Estado.FIRM: "said outright, or kept by you",
    Estado.INFERRED: "a guess, until you confirm it",
    Estado.DISCARDED: "your assistant is told not to propose it",
    Estado.OBSOLETE: "replaced, merged or retired",
}


class KeyList(Canvas):
    def draw(self, row: int, width: int) -> RenderableType:
        sections = [_legend(), *(_section(title, self.host.keymap) for title in GROUPS)]
        return beside(stack(*sections[:5]), stack(*sections[5:])) if width >= TWO_COLUMNS_FROM else stack(*sections)


class Help(Dialog):
    def __init__(self) -> None:
        super().__init__(t("Help"), KeyList(), wide=True)

    def hints(self) -> Hints:
        return "down", "up", *super().hints()

    do_help = do_quit = Dialog.do_back


def palette(chain: list[object], keymap: Keymap) -> Picker:
    """What works from where the focus is."""
    choices = [
        Option(line((f"{t(title)}: ", "muted"), t(action.help)), run, keymap.shown(action.id))
        for title, actions in GROUPS.items()
        for action in actions
        if title != "Move" and action.id != "palette" and (run := handler_of(chain, action.id))
    ]
    return Picker(t("Commands"), choices)


def _legend() -> RenderableType:
    rows = (
        Hanging(line((f"{sign} {display(estado)}".ljust(KEY_COLUMN + 2), style)), paragraph(t(MEANINGS[estado])))
        for estado, (sign, style) in STATES.items()
    )
    return stack(*rows, BLANK)


def _section(title: str, keymap: Keymap) -> RenderableType:
    def keys(id: str) -> str:
        return " ".join(keymap.all_shown(id)[:1] if id == "new_line" else keymap.all_shown(id)[:2])

    rows = (
        Hanging(line("  ", (keys(action.id).ljust(KEY_COLUMN), "key")), paragraph(t(action.help)))
        for action in GROUPS[title]
        if keys(action.id)
    )
    return stack(line((t(title), "bold")), *rows, BLANK)
