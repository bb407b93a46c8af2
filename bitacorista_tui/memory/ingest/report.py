"""What a reading added, and what it could not read."""

from __future__ import annotations

from array import array
from collections import Counter, deque
from collections.abc import Iterable
from typing import Any, NamedTuple

from bitacorista_tui.domain.records import Alert, Exchange
from bitacorista_tui.domain.vocabulary import Name, Voice
from bitacorista_tui.system.wording import counted, t

_LATEST = 50


class TurnOutcome(Name):
    ADDED = "added"
    UPDATED = "updated"  # its reply grew, it was rewound, or its time or voice was mended
    KNOWN = "known"
    SKIPPED = "skipped"  # it is empty, or the person deleted it


class Recorded(NamedTuple):
    outcome: TurnOutcome
    exchange: Exchange | None = None
    entries: tuple[int, ...] = ()  # the numbers of those that it made or changed
    alerts: tuple[Alert, ...] = ()
    fault: str | None = None  # why it could not be judged


class IngestReport:
    def __init__(self) -> None:
        self.files = 0  # that were read
        self.outcomes: Counter[TurnOutcome] = Counter()
        self._entries = array("q")  # a set of a million numbers would take ten times the room
        self.alerts = 0
        self.untrusted = 0  # exchanges that were added, but came from git
        self.unjudged = 0  # exchanges that were stored, but could not be judged
        self.latest: deque[Recorded] = deque(maxlen=_LATEST)  # the last exchanges that were added or updated
        self.restored: Counter[str] = Counter()  # from an export of ours
        self.unreadable = 0  # records
        self.warnings: list[str] = []
        self.passed_over: list[str] = []  # for each file in a folder or zip that is no transcript, why
        self.refused: list[str] = []  # for each file that should have been read and could not be, why

    @property
    def entries(self) -> set[int]:
        """The numbers of those made or changed."""
        return set(self._entries)

    @property
    def added(self) -> int:
        return self.outcomes[TurnOutcome.ADDED] + self.restored["exchanges"]

    @property
    def updated(self) -> int:
        return self.outcomes[TurnOutcome.UPDATED]

    @property
    def skipped(self) -> int:
        """Exchanges that were stored already, or that the person has deleted."""
        return self.outcomes[TurnOutcome.KNOWN] + self.outcomes[TurnOutcome.SKIPPED]

    def count(self, results: Iterable[Recorded]) -> None:
        for result in results:
            self.outcomes[result.outcome] += 1
            self.count_judged(result)
            if result.outcome in (TurnOutcome.ADDED, TurnOutcome.UPDATED):
                self.latest.append(result)
            if result.outcome == TurnOutcome.ADDED and result.exchange:
                self.untrusted += result.exchange.voice == Voice.FOREIGN

    def count_judged(self, result: Recorded) -> None:
        self._entries.extend(result.entries)
        self.alerts += len(result.alerts)
        self.unjudged += result.fault is not None

    def add_reading(self, other: IngestReport) -> None:
        """Takes in what a worker found of the files that it read."""
        self.files += other.files
        self.unreadable += other.unreadable
        self.warnings += other.warnings
        self.passed_over += other.passed_over
        self.refused += other.refused

    def as_json(self) -> dict[str, Any]:
        counts = ("files", "added", "updated", "skipped", "unreadable", "untrusted", "unjudged", "alerts")
        fields = {name: getattr(self, name) for name in (*counts, "restored", "warnings", "passed_over", "refused")}
        return {**fields, "entries": len(self.entries) + self.restored["entries"]}

    def __str__(self) -> str:
        details = {
            t("updated"): self.updated,
            t("already stored or deleted"): self.skipped,
            t("entries"): self.as_json()["entries"],
            t("entries changed"): self.restored["changed"],
            t("deleted"): self.restored["deleted"],
            t("disagreements to review"): self.restored["disagreements"],
            t("alerts"): self.alerts,
            t("unreadable records"): self.unreadable,
            t("stored but not judged, see `bitacorista doctor`"): self.unjudged,
            t("files that are not transcripts"): len(self.passed_over),
        }
        more = ", ".join(f"{label}: {count:,}" for label, count in details.items() if count)
        added = counted(self.added, "exchange", "exchanges")
        files = t("1 file") if self.files == 1 else t("{} files", f"{self.files:,}")
        return t("Added {} from {}{}.", added, files, f" ({more})" if more else "")
