"""The plain values that pass between layers. Times are Unix seconds.

They are named tuples because the prompt hook cannot afford to import `dataclasses`.
"""

import time

from bitacorista_tui.domain.errors import NotFound
from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.typing import Any, NamedTuple
from bitacorista_tui.domain.vocabulary import Ending, Estado, Link, Origin, Tipo, Voice

DEFAULT_IMPORTANCE = 3
SESSION_GAP = 60 * 60


class Turn(NamedTuple):
    """An exchange on its way in: one user message and the reply after it. Either may be missing."""

    user: str | None
    assistant: str | None = None
    key: str | None = None  # the same on every reading, and in every longer copy; None is always new
    conversation: str | None = None  # the client's own id for the chat; None is the active session
    timestamp: float | None = None  # None is now
    client: str | None = None  # "claude-code", "codex", "notes"...
    title: str | None = None  # of the conversation
    rewound: bool = False
    dated: bool = True  # False when the source gives no time, and `timestamp` only keeps its order
    voice: Voice = Voice.OWN
    files: tuple[str, ...] = ()  # the paths that the assistant changed


class Event(NamedTuple):
    """Something worth noting that the detector found in a user's message."""

    tipo: Tipo
    quote: str  # the user's own words, verbatim
    summary: str  # reads well alone, weeks later
    subject: str | None = None
    reason: str | None = None
    inferred: bool = True
    confidence: float = 1.0
    why: str = ""  # the rule, or the model's evidence
    purpose: str | None = None  # what the subject is for: "the cache" in "Redis for the cache"
    instead_of: str | None = None  # on a decision, the subject of the discard that it beat
    question: str | None = None  # the assistant's question or option that the words answer
    importance: int = DEFAULT_IMPORTANCE  # 1 to 5; 4 and up belongs on a one-page brief


class Exchange(NamedTuple):
    n: int
    session: int
    timestamp: float
    user: str | None
    assistant: str | None
    source: str | None  # the file that it was read from, else the client
    rewound: bool
    dated: bool = True
    voice: Voice = Voice.OWN

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "timestamp": iso(self.timestamp)}


class SessionRecord(NamedTuple):
    """A run of activity in one conversation, with no pause longer than `SESSION_GAP`."""

    id: int
    code: str  # the id that people see: S-YYYYMMDD-HHMMSS-ffffff
    name: str
    conversation: str | None
    client: str | None
    started: float
    last_active: float
    closed: bool  # by a checkpoint; a session also ends by going quiet

    def as_json(self) -> dict[str, Any]:
        times = {"created": iso(self.started), "last_active": iso(self.last_active)}
        return {"id": self.id, "session_id": self.code, "name": self.name, "client": self.client, **times}


class Entry(NamedTuple):
    number: int
    tipo: Tipo
    estado: Estado
    resumen: str
    contexto: str | None  # the words that it came from
    subject: str | None
    subject_key: str  # equal for entries about the same thing
    reason: str | None
    purpose: str | None
    exchange: int | None  # where it was first said
    session: int | None
    timestamp: float  # when it was last stated, by the message's own time
    last_mention: int  # the newest exchange that mentions it; decay counts from there
    mentioned_at: float
    confidence: float
    importance: int  # 1 to 5
    expires: float | None
    origin: Origin
    why: str | None
    conecta_raw: str | None  # free text that only the Python API sets
    ending: Ending | None  # why it is OBSOLETO
    was: Estado | None  # its state before it ended
    question: str | None  # the assistant's question or option that its words answer
    pinned: bool  # it always goes in the resumen
    aliases: str | None  # other names for its subject, one a line
    tasks: str | None  # the kinds of work in which it comes up, one a line
    paths: str | None  # the files that it governs, one path or glob a line
    ruled_out: bool
    successor: int | None  # the entry that replaced it, beat it or absorbed it
    tags: tuple[str, ...]

    @property
    def id(self) -> str:
        return entry_id(self.number)

    @property
    def label(self) -> str:
        """The shortest words that name it."""
        return self.subject or self.resumen

    @property
    def wording(self) -> tuple[str, ...]:
        """Its words, and the reason if they do not give it."""
        if self.reason and fold(self.reason) not in fold(self.resumen):
            return self.resumen, self.reason
        return (self.resumen,)

    @property
    def statement(self) -> str:
        return " — ".join(self.wording)

    @property
    def confirmed(self) -> bool:
        return (self.was or self.estado) != Estado.INFERRED

    @property
    def is_local_guess(self) -> bool:
        """The detector's, as opposed to an LLM's or an agent's, and not confirmed."""
        return self.origin == Origin.DETECTOR and not self.confirmed

    def as_json(self) -> dict[str, Any]:
        """The row that every front end gives to programs."""
        return {
            "id": self.id,
            "tipo": self.tipo,
            "estado": self.estado,
            "resumen": self.resumen,
            "contexto": self.contexto,
            "subject": self.subject,
            "reason": self.reason,
            "question": self.question,
            "pinned": bool(self.pinned),
            "exchange": self.exchange,
            "session": self.session,
            "timestamp": iso(self.timestamp),
            "confidence": round(self.confidence, 3),
            "importance": self.importance,
            "expires": self.expires and iso(self.expires),
            "origin": self.origin,
            "why": self.why,
            "ending": self.ending,
            "successor": self.successor and entry_id(self.successor),
            "tags": list(self.tags),
        }


class Citation(NamedTuple):
    """One of the times that an entry was said."""

    entry: int
    exchange: int
    tipo: Tipo  # as it was detected there
    quote: str


class Edge(NamedTuple):
    source: int
    target: int
    kind: Link
    weight: float
    proposed: bool  # guessed from the text or by similarity, not stated

    def other(self, number: int) -> int:
        return self.target if number == self.source else self.source

    def as_json(self) -> dict[str, Any]:
        ends = {"source": entry_id(self.source), "target": entry_id(self.target)}
        return {**ends, "edge_type": self.kind, "peso": self.weight}


class Alert(NamedTuple):
    """A reply, or a checked text, that recommends or uses something ruled out."""

    exchange: int | None
    entry: Entry
    quote: str
    confirmed: bool  # False when the discard itself is only a guess
    reason: str | None = None  # why it was ruled out; with none given, the person's words
    ruled_at: int | None = None  # the exchange that ruled it out

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "entry": self.entry.id, "subject": self.entry.label}


class Action(NamedTuple):
    """One step in the journal."""

    id: int
    verb: str
    origin: Origin
    timestamp: float
    undone: bool


class Change(NamedTuple):
    """What an action did to one row. `before` is None for a new row and `after` for a removed one."""

    action: Action
    entry: int
    table: str
    row: int
    before: dict[str, Any] | None
    after: dict[str, Any] | None


def entry_id(number: int) -> str:
    return f"E{number:03}"


def entry_number(id: str | int) -> int:
    """E007, e7 and 7 all name entry 7."""
    digits = str(id).strip().upper().removeprefix("E")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 18):
        raise NotFound(f"{id!r} is not an entry id. Ids look like E007; `bitacorista entries` lists them.")
    return int(digits)


def iso(timestamp: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(timestamp))


def local_date(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(timestamp))
