"""The resumen as the assistant will get it, with a focus and a budget to try."""

from rich.console import RenderableType
from textual.containers import Horizontal

from bitacorista_tui.console.drawing import aside, bullet, line, paragraph, stack
from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.widgets.boxes import TextBox
from bitacorista_tui.console.widgets.component import Hints, is_typing
from bitacorista_tui.console.widgets.pane import TextPane
from bitacorista_tui.console.widgets.rows import Label
from bitacorista_tui.domain.errors import Refusal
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
        self._shown: tuple[tuple[str, str], Resumen] | None = None
        self._copy_when_ready = False

    def hints(self) -> Hints:
        copy = ("open", t("copy resumen")) if is_typing(self) else "copy"
        return copy, ("next_pane", t("focus and budget")), "back", "help"

    def reload(self) -> None:
        memory, (query, budget) = self.memory, self._asked()

        def work() -> Resumen | Refusal:
            try:
                return memory.recall.resumen(query or None, budget=int(budget) if budget else None)
            except Refusal as refusal:  # such as a budget half typed
                return refusal

        self.host.spawn(work, lambda result: self._show((query, budget), result), group="lookup")

    on_input_changed = reload

    def do_next_pane(self) -> None:
        self.focus_next()

    def do_previous_pane(self) -> None:
        self.focus_previous()

    def do_search(self) -> None:
        self.set_focus(self.focus_box)

    def do_back(self) -> None:
        self.preview.enter() if is_typing(self) else super().do_back()

    def do_copy(self) -> None:
        """What is copied is what the preview shows for what is typed."""
        if self._shown and self._shown[0] == self._asked():
            self.copy_resumen(self._shown[1])
        else:
            self._copy_when_ready = True
            self.reload()

    do_open = do_copy

    def _asked(self) -> tuple[str, str]:
        return self.focus_box.value.strip(), self.budget_box.value

    def _show(self, asked: tuple[str, str], result: Resumen | Refusal) -> None:
        wants_copy, self._copy_when_ready = self._copy_when_ready, False
        if isinstance(result, Refusal):
            self._shown = None
            self.preview.show(paragraph((str(result), "inferred")), t("Resumen"))
            if wants_copy:
                raise Hint(str(result))
            return
        is_same = bool(self._shown and self._shown[0] == asked)
        self._shown = asked, result
        sizes = counted(result.tokens, "token", "tokens"), counted(len(result.entries), "entry", "entries")
        left_out = t("{} left out", result.left_out) if result.left_out else ""
        self.preview.show(_drawn(result.text), t("Resumen"), *sizes, left_out, keep_place=is_same)
        if wants_copy:
            self.do_copy()


def _drawn(text: str) -> RenderableType:
    def styled(words: str) -> RenderableType:
        if not words.startswith("- "):
            return paragraph((words, "heading" if words.endswith(":") else "muted"))
        return bullet(words[2:])

    nothing = aside(t("There is nothing to remind an assistant of yet."))
    return stack(*map(styled, text.split("\n"))) if text else nothing
