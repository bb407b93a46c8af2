"""What comes from beyond the conversations: rule files, other projects and teammates."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from rich.console import RenderableType

from bitacorista_tui.console.dialogs.dialog import Question
from bitacorista_tui.console.drawing import BLANK, aside, bullet, listed, stack
from bitacorista_tui.console.host import Hint, Host
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.system.wording import counted, t

if TYPE_CHECKING:
    from bitacorista_tui.memory.sharing.instructions import RuleFile


class SharingFlow:
    def __init__(self, host: Host) -> None:
        self.host, self.offers, self.memory = host, host.background.offers, host.memory

    def do_rules(self) -> None:
        def ask(files: list[RuleFile]) -> None:
            def accept() -> str:
                entries = self.memory.instructions.accept([file.name for file in files])
                return t("Added {}. They follow their files.", counted(len(entries), "entry", "entries"))

            if not files:
                raise Hint(t("No rules wait in AGENTS.md, CLAUDE.md or the like."))
            rules = (listed(file.name, "relation", file.rules) for file in files)
            effect = t("They will be enforced, and told to the assistants that do not read these files.")
            self._ask("rules", t("Add these rules?"), effect, rules, t("add"), accept)

        self.host.spawn(self.memory.instructions.offered, ask)

    def do_shared_preferences(self) -> None:
        def ask(entries: list[Entry]) -> None:
            def share() -> str:
                for entry in entries:
                    self.memory.everywhere.share(entry.number)
                return t("Now in all your projects: {}.", counted(len(entries), "entry", "entries"))

            if not entries:
                raise Hint(t("No preference here has come up in another project."))
            effect = t("Only these words go there. To choose one by one, use {}.", self.host.keymap.shown("everywhere"))
            items = (bullet(entry.statement) for entry in entries)
            self._ask("shared_preferences", t("Make these hold in all your projects?"), effect, items, t("yes"), share)

        self.host.spawn(self.memory.everywhere.offers, ask)

    def do_overturned(self) -> None:
        def acknowledge() -> str:
            self.memory.tracks.acknowledge()
            return t("Noted.")

        if not (news := self.memory.tracks.overturned()):
            raise Hint(t("No teammate has brought back a discard of yours."))
        effect = t("To rule one out again, select it and press {}.", self.host.keymap.shown("reject"))
        items = (bullet(str(item)) for item in news)
        self._ask("overturned", t("Brought back by a teammate"), effect, items, t("noted"), acknowledge)

    def _ask(
        self,
        offer: str,
        title: str,
        effect: str,
        items: Iterable[RenderableType | None],
        accept: str,
        do: Callable[[], str],
    ) -> None:
        """`do` runs in a thread once the person agrees, and returns what to tell them."""

        def done(message: str) -> None:
            self.offers.withdraw(offer)
            self.host.say(message)

        self.host.open(Question(title, stack(aside(effect), BLANK, *items), accept, lambda: self.host.spawn(do, done)))
