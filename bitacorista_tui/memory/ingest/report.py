"""What a reading added, and what it could not read."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable
from typing import Any

from bitacorista_tui.memory.ingest.log import Outcome, Recorded

_LATEST = 50


class Report:
    def __init__(self) -> None:
        self.files = 0  # that were read
        self.outcomes: Counter[str] = Counter()
        self.entries: set[int] = set()  # the numbers of those made or changed
        self.alerts = 0
        self.latest: deque[Recorded] = deque(maxlen=_LATEST)  # the last exchanges that were added or updated
        self.restored: Counter[str] = Counter()  # from an export of ours
        self.unreadable = 0  # records
        self.warnings: list[str] = []
        self.passed_over: list[str] = []  # for each file in a folder or zip that is no transcript, why
        self.refused: list[str] = []  # for each file that should have been read and could not be, why

    @property
    def added(self) -> int:
        return self.outcomes[Outcome.ADDED] + self.restored["exchanges"]

    @property
    def updated(self) -> int:
        return self.outcomes[Outcome.UPDATED]

    @property
    def skipped(self) -> int:
        """Exchanges that were stored already, or that the person has deleted."""
        return self.outcomes[Outcome.KNOWN] + self.outcomes[Outcome.SKIPPED]

    def count(self, results: Iterable[Recorded]) -> None:
        for result in results:
            self.outcomes[result.outcome] += 1
            self.entries.update(result.entries)
            self.alerts += len(result.alerts)
            if result.outcome in (Outcome.ADDED, Outcome.UPDATED):
                self.latest.append(result)

    def as_json(self) -> dict[str, Any]:
        counts = {
            name: getattr(self, name) for name in ("files", "added", "updated", "skipped", "unreadable", "alerts")
        }
        notes = {name: getattr(self, name) for name in ("restored", "warnings", "passed_over", "refused")}
        return {**counts, "entries": len(self.entries) + self.restored["entries"], **notes}

    def __str__(self) -> str:
        details = {
            "updated": self.updated,
            "already stored or deleted": self.skipped,
            "entries": self.as_json()["entries"],
            "alerts": self.alerts,
            "unreadable records": self.unreadable,
            "files that are not transcripts": len(self.passed_over),
        }
        more = ", ".join(f"{label}: {count:,}" for label, count in details.items() if count)
        return f"Added {_some(self.added, 'exchange')} from {_some(self.files, 'file')}{f' ({more})' if more else ''}."


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
