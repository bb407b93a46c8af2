"""The resumen as the assistant will get it, with a focus and a budget to try."""

from collections.abc import Callable
from functools import partial

from rich.console import RenderableType
from textual.containers import Horizontal

from bitacorista_tui.console.drawing import aside, bullet, line, paragraph, stack
from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.widgets.boxes import Label, TextBox
from bitacorista_tui.console.widgets.component import Hints, is_typing
from bitacorista_tui.console.widgets.pane import TextPane
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.resumen.recall import Resumen
from bitacorista_tui.system.wording import counted, t


class PreviewScreen(Page):
    def __init__(self) -> None:
        self.focus_box = TextBox(placeholder=t("what the next conversation is about"), id="focus")
        self.budget_box = TextBox(placeholder=t("tokens"), restrict="[0-9]{0,6}", id="budget")
        focus, budget = (Label(line((label, "muted"))) for label in (t("Focus"), t("Budget")))
        controls = Horizontal(focus, self.focus_box, budget, self.budget_box, id="controls")
        self.preview = TextPane(controls, id="preview")
        self.preview.name_as(t("Resumen"))
        super().__init__(self.preview)

    def hints(self) -> Hints:
        copy = ("open", t("copy resumen")) if is_typing(self) else "copy"
        return copy, ("next_pane", t("focus and budget")), "back", "help"

    def reload(self, *, keep_place: bool = True) -> None:
        self.host.spawn(self._asked(), partial(self._show, keep_place), group="lookup")

    def on_input_changed(self) -> None:
        self.reload(keep_place=False)

    def do_next_pane(self) -> None:
        self.focus_next()

    def do_previous_pane(self) -> None:
        self.focus_previous()

    def do_search(self) -> None:
        self.set_focus(self.focus_box)

    def do_back(self) -> None:
        self.preview.enter() if is_typing(self) else super().do_back()

    def do_copy(self) -> None:
        """For what is typed now, which the preview may not show yet."""

        def copy(result: Resumen | Refusal) -> None:
            if isinstance(result, Refusal):
                raise Hint(str(result))
            self.copy_resumen(result)

        self.host.spawn(self._asked(), copy)

    do_open = do_copy

    def _asked(self) -> Callable[[], Resumen | Refusal]:
        return partial(_resumen, self.memory, self.focus_box.value.strip(), self.budget_box.value)

    def _show(self, keep_place: bool, result: Resumen | Refusal) -> None:
        if isinstance(result, Refusal):
            self.preview.show(paragraph((str(result), "inferred")), t("Resumen"))
            return
        sizes = counted(result.tokens, "token", "tokens"), counted(len(result.entries), "entry", "entries")
        left_out = t("{} left out", result.left_out) if result.left_out else ""
        self.preview.show(_drawn(result.text), t("Resumen"), *sizes, left_out, keep_place=keep_place)


def _resumen(memory: Memory, query: str, budget: str) -> Resumen | Refusal:
    try:
        return memory.recall.resumen(query or None, budget=int(budget) if budget else None)
    except Refusal as refusal:  # such as a budget half typed
        return refusal


def _drawn(text: str) -> RenderableType:
    def styled(words: str) -> RenderableType:
        if not words.startswith("- "):
            return paragraph((words, "heading" if words.endswith(":") else "muted"))
        return bullet(words[2:])

    nothing = aside(t("There is nothing to remind an assistant of yet."))
    return stack(*map(styled, text.split("\n"))) if text else nothing
