"""What distilling tells a front end."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.llm.readers import Reader
from bitacorista_tui.memory.distil.answer import Fact
from bitacorista_tui.system.wording import t


class Prompt(NamedTuple):
    prompt: str | None  # None when nothing waits
    tokens: int
    remaining: int  # exchanges that wait after this batch


class Offer(NamedTuple):
    """What the person sees before they agree."""

    reader: Reader
    exchanges: int
    tokens: int  # to send
    sample: str
    daily_budget: int

    def lines(self) -> list[str]:
        return [
            t("Distilling sends your messages, shortened and without code, logs or secrets, to:"),
            f"  {self.reader.recipient}",
            t("That may not be the provider that had the conversation. Parts of replies and entries go too."),
            *([t("A sample:"), *(f"  {line}" for line in self.sample.splitlines())] if self.sample else []),
            t("Exchanges waiting: {}. Tokens to send: about {}.", f"{self.exchanges:,}", f"{self.tokens:,}"),
            t("It then keeps up after each conversation, within {} tokens a day.", f"{self.daily_budget:,}"),
            t("`bitacorista distil --stop` ends that."),
        ]


class Dropped(NamedTuple):
    fact: Fact
    why: str


@dataclass
class Outcome:
    """What a run, or one answer, came to."""

    entries: list[Entry] = field(default_factory=list)  # made, or said again
    dropped: list[Dropped] = field(default_factory=list)
    malformed: int = 0
    withdrawn: int = 0  # local guesses that it replaced
    exchanges: int = 0
    tokens: int = 0
    remaining: int = 0
    failure: str | None = None  # why it stopped early. What had arrived is kept
    cancelled: bool = False
    step: int | None = None  # in the journal

    def lines(self) -> list[str]:
        lines = [
            t("Exchanges read: {}. Facts: {}. Guesses replaced: {}.", self.exchanges, len(self.entries), self.withdrawn)
        ]
        if left_out := len(self.dropped) + self.malformed:
            lines.append(t("Left out, as malformed or not borne out by your words: {}.", left_out))
        if self.tokens:
            lines.append(t("Tokens spent: about {}.", f"{self.tokens:,}"))
        if self.remaining:
            lines.append(t("Exchanges still waiting: {}.", f"{self.remaining:,}"))
        return lines

    def as_json(self) -> dict[str, Any]:
        return {
            "entries": [entry.as_json() for entry in self.entries],
            "dropped": [{"n": fact.n, "says": fact.says, "why": why} for fact, why in self.dropped],
            **{name: getattr(self, name) for name in ("malformed", "withdrawn", "exchanges", "tokens", "remaining")},
            "failure": self.failure,
        }
