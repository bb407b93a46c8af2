"""A decision or a discard on its way to becoming an event."""

from typing import NamedTuple

from bitacorista_tui.judge.findings import Finding

NOWHERE = range(0)


class Choice(NamedTuple):
    """A decision or a discard, with its subject."""

    finding: Finding
    subject: str | None
    span: range = NOWHERE  # empty when the subject comes from the assistant's turn
    guessed: bool = False  # nothing marks the subject out

    @property
    def sure(self) -> bool:
        return self.finding.sure and self.subject is not None and not self.guessed
