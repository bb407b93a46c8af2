"""A search result, ready to show."""

from math import exp
from typing import Any, NamedTuple

from bitacorista_tui.domain.records import Entry, entry_id, iso
from bitacorista_tui.domain.vocabulary import Ending, Kind
from bitacorista_tui.search.snippets import Marks
from bitacorista_tui.system.wording import display, t

_SUCCEEDED = {Ending.MERGED: "merged into {}", Ending.REVIVED: "brought back by {}"}


class Hit(NamedTuple):
    kind: Kind
    number: int
    text: str
    snippet: str  # one line
    marks: Marks  # where the query's words are in the snippet
    score: float
    weak: bool  # the best there is, but it may well be unrelated
    timestamp: float
    source: str | None = None  # the file or client that it came from, else who made it
    exchange: int | None = None
    session: int | None = None
    speaker: str | None = None  # of the snippet: "user" or "assistant"
    entry: Entry | None = None
    successor: Entry | None = None
    rewound: bool = False
    similarity: float | None = None
    foreign: bool = False  # from a transcript that the person has not trusted
    is_recap: bool = False  # found by time: its text is a title and then a line for each thing done or left open

    @property
    def id(self) -> str:
        return entry_id(self.number) if self.kind == Kind.ENTRY else str(self.number)

    @property
    def estado(self) -> str | None:
        return self.entry.estado if self.entry and self.kind == Kind.ENTRY else None

    @property
    def distance(self) -> float:
        """The score for callers who expect smaller to be nearer, from 0 to 2."""
        return min(2.0, exp(-self.score / 4))

    @property
    def standing(self) -> str | None:
        """Why it no longer holds. For an exchange, `entry` is a decision made there that has since fallen."""
        entry = self.entry
        if self.foreign:
            return t("from a transcript that is not trusted")
        if entry is None:
            return t("rewound") if self.rewound else None
        subject = "" if self.kind == Kind.ENTRY else f"{entry.id} {entry.label}: "
        successor = f"{self.successor.id} {self.successor.label}" if self.successor else None
        if entry.ending and successor:
            return subject + t(_SUCCEEDED.get(entry.ending, "replaced by {}"), successor)
        if entry.ending:
            return subject + display(entry.ending)
        if not entry.ruled_out:
            return None
        verdict = t("ruled out") if entry.confirmed else t("ruled out (unconfirmed)")
        instead = " " + t("in favour of {}", successor) if successor else ""
        return subject + verdict + instead + (f": {entry.reason}" if entry.reason else "")

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "id": self.id if self.kind == Kind.ENTRY else self.number,
            "exchange": self.exchange,
            "text": self.text,
            "estado": self.estado,
            "score": round(self.score, 4),
            "distance": round(self.distance, 4),
            "similarity": None if self.similarity is None else round(self.similarity, 4),
            "weak": self.weak,
            "snippet": self.snippet,
            "tipo": self.entry.tipo if self.entry and self.kind == Kind.ENTRY else None,
            "standing": self.standing,
            "successor": self.successor.id if self.successor else None,
            "timestamp": iso(self.timestamp),
            "source": self.source,
            "session": self.session,
            "speaker": self.speaker,
            "foreign": self.foreign,
        }
