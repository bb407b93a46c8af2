"""Making, reading, rewording and tagging entries."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from bitacorista_tui.domain.errors import NotFound, Refusal
from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE, Citation, Entry, Event, Exchange, entry_id, entry_number
from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.domain.vocabulary import HIDDEN_ENDINGS, Estado, Origin, Tipo, parse_estado, parse_tipo
from bitacorista_tui.judge.relations import written
from bitacorista_tui.judge.relations.rulings import Ruling, ruling_on
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.store.entries import Filter
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.memory.history import Step

Id = str | int
IMPORTANCES = range(1, 6)
LONGEST_TAG = 50


class Stats(NamedTuple):
    entries: int
    exchanges: int
    sessions: int
    by_tipo: dict[str, int]
    by_estado: dict[str, int]


class Entries:
    def __init__(self, memory: "Memory") -> None:
        self.memory = memory
        self.entries = memory.store.entries

    def get(self, id: Id) -> Entry:
        if (entry := self.entries.get(entry_number(id))) is None:
            raise NotFound(t("There is no entry {}. `bitacorista entries` lists them.", entry_id(entry_number(id))))
        return entry

    def many(self, numbers: Iterable[int]) -> list[Entry]:
        """In the order given, each once."""
        wanted = dict.fromkeys(numbers)
        found = self.entries.many(wanted)
        return [found[number] for number in wanted if number in found]

    @contextmanager
    def changing(self, id: Id, verb: str, origin: Origin = Origin.PERSON) -> Iterator[Entry]:
        """One step for undo, with the entry as it is once no one else can write."""
        self.get(id)  # an unknown id must not create the file
        with self.memory.action(verb, origin):
            yield self.get(id)

    def matching(self, limit: int | None = None, *, oldest: bool = False, **conditions: Any) -> list[Entry]:
        """The newest, or else the `oldest`, that meet the conditions (the fields of `Filter`). Oldest first."""
        wanted = Filter(**conditions)
        wanted = wanted._replace(
            tipo=wanted.tipo and parse_tipo(wanted.tipo),
            estado=wanted.estado and parse_estado(wanted.estado),
            tag=wanted.tag and _tag(wanted.tag),
        )
        return self.entries.matching(wanted, self.memory.clock(), limit, oldest=oldest)

    def ruled_out(self, limit: int | None = None) -> list[Entry]:
        """Discards and replaced decisions, one a subject; most important first, then newest."""
        return self.entries.ruled_out(self.memory.clock(), limit)

    def ruling(self, entry: Entry) -> Ruling:
        return ruling_on(entry, self.get)

    def citations(self, id: Id) -> list[Citation]:
        return self.entries.citations(entry_number(id))

    def history(self, id: Id) -> "list[Step]":
        from bitacorista_tui.memory.history import steps

        return steps(self.memory.store.journal.history(entry_number(id)))

    def cited_by(self, first: int, last: int) -> dict[int, list[Entry]]:
        """For each exchange numbered `first` to `last`, the entries that it stated."""
        citations = self.entries.citations_between(first, last)
        entries = self.entries.many(citation.entry for citation in citations)
        found: dict[int, list[Entry]] = {}
        for citation in citations:
            if entries[citation.entry].ending not in HIDDEN_ENDINGS:
                found.setdefault(citation.exchange, []).append(entries[citation.entry])
        return found

    def stats(self) -> Stats:
        by_tipo: dict[str, int] = {}
        by_estado: dict[str, int] = {}
        for row in self.entries.tally():
            if row.ending not in HIDDEN_ENDINGS:
                by_tipo[row.tipo] = by_tipo.get(row.tipo, 0) + row.entries
                by_estado[row.estado] = by_estado.get(row.estado, 0) + row.entries
        sessions = self.memory.store.sessions.count()
        return Stats(sum(by_tipo.values()), self.memory.store.exchanges.count(), sessions, by_tipo, by_estado)

    def report(self) -> dict[str, Any]:
        """The stats, as programs get them."""
        stats = self.stats()
        return {
            **stats._asdict(),
            "detection_rate": round(stats.entries / stats.exchanges, 2) if stats.exchanges else 0,
            "top_connected": [
                {"id": entry.id, "resumen": entry.resumen, "connections": edges}
                for entry, edges in self.memory.graph.best_connected()
            ],
        }

    def add(
        self,
        tipo: str | None,
        resumen: str,
        contexto: str | None = None,
        estado: str = Estado.FIRM,
        *,
        subject: str | None = None,
        reason: str | None = None,
        importance: int = DEFAULT_IMPORTANCE,
        expires: float | None = None,
        tags: Iterable[str] = (),
        exchange: int | None = None,
        session: int | None = None,
        origin: Origin = Origin.PERSON,
        conecta_raw: str | None = None,
    ) -> Entry:
        """One entry, as given: it is compared with no other. `exchange` is where it was said, if anywhere.

        With no type or no subject, they are judged from the text.
        """
        summary, names = _summary(resumen), [_tag(tag) for tag in tags]
        tipo = parse_tipo(tipo) if tipo else written.tipo_of(self.memory.log.detect(summary))
        estado, importance = fitting_estado(tipo, parse_estado(estado)), checked_importance(importance)
        event = Event(tipo, clean(contexto) or "", summary, clean(subject), clean(reason), why=f"added by the {origin}")
        if not event.subject:
            event = self.with_detected_subject(event)
        with self.memory.action("add", origin):
            said_in = self.memory.log.get(exchange) if exchange else None
            extra = {"conecta_raw": clean(conecta_raw), **({"session": session} if session else {})}
            number = self.create(
                event, said_in, estado=estado, importance=importance, expires=expires, origin=origin, **extra
            )
            return self.tag(number, names)

    def tell(
        self,
        text: str,
        *,
        reason: str | None = None,
        importance: int = DEFAULT_IMPORTANCE,
        tags: Iterable[str] = (),
        otherwise: Tipo = Tipo.DECISION,
    ) -> list[Entry]:
        """Notes a person's own sentence as confirmed: the entry that holds it, then any others that it changed.

        Unlike `add`, it joins an entry that it repeats, and retires one that it overturns. "Use Vue, not React"
        makes two entries. Its type is `otherwise` if the judge sees none.
        """
        summary, names, importance = _summary(text), [_tag(tag) for tag in tags], checked_importance(importance)
        found = written.events_in(summary, self.memory.log.detect(summary), otherwise)
        sure = [event._replace(inferred=False, confidence=1.0, why="added by the person") for event in found]
        events = [event._replace(reason=clean(reason) or event.reason, importance=importance) for event in sure]
        with self.memory.action("add"):
            numbers = self.memory.notes.state_all(events, Origin.PERSON)
            for number in numbers[: len(events)]:
                self.tag(number, names)
            return self.many(numbers)

    def create(self, event: Event, exchange: Exchange | None, /, **fields: Any) -> int:
        """For the other parts, inside an action: a new entry from clean text. `fields` override its columns."""
        from bitacorista_tui.judge.relations.claims import is_quotation
        from bitacorista_tui.language.aliases.keys import subject_key

        timestamp = exchange.timestamp if exchange else self.memory.clock()
        if exchange:
            place = {"exchange": exchange.n, "session": exchange.session, "last_mention": exchange.n}
        else:
            active = self.memory.sessions.active()
            place = {
                "last_mention": self.memory.store.exchanges.last_number(),
                **({"session": active.id} if active else {}),
            }
        number = self.entries.add(
            {
                "tipo": event.tipo,
                "estado": fitting_estado(event.tipo, Estado.INFERRED if event.inferred else Estado.FIRM),
                "resumen": event.summary,
                "contexto": event.quote or None,
                "subject": event.subject,
                "subject_key": subject_key(event.subject or event.summary),
                "reason": event.reason,
                "purpose": event.purpose,
                "timestamp": timestamp,
                "mentioned_at": timestamp,
                "confidence": event.confidence,
                "importance": event.importance,
                "question": event.question,
                "origin": Origin.DETECTOR,
                "why": event.why,
                **place,
                **fields,
            }
        )
        if exchange:
            self.entries.cite(Citation(number, exchange.n, event.tipo, event.quote or event.summary))
        is_plain_guess = event.inferred and event.tipo != Tipo.HYPOTHESIS and fields.get("origin") == Origin.DETECTOR
        if not (is_plain_guess and is_quotation(event.tipo, event.summary, event.subject)):  # it has no handles
            self.memory.notes.index(self.get(number))
        return number

    def edit(
        self,
        id: Id,
        *,
        resumen: str | None = None,
        subject: str | None = None,
        reason: str | None = None,
        tipo: str | None = None,
        importance: int | None = None,
    ) -> Entry:
        """Changes what is given. An empty subject or reason clears it. The quoted words never change."""
        from bitacorista_tui.language.aliases.keys import subject_key

        with self.changing(id, "edit") as entry:
            tipo = entry.tipo if tipo is None else parse_tipo(tipo)
            # A discard that becomes something else no longer rules its subject out.
            estado = Estado.FIRM if entry.tipo == Tipo.DISCARD and entry.estado == Estado.DISCARDED else entry.estado
            resumen = entry.resumen if resumen is None else _summary(resumen)
            subject = self._subject_after(entry, tipo, resumen) if subject is None else clean(subject)
            self.entries.update(
                entry.number,
                tipo=tipo,
                estado=fitting_estado(tipo, estado),
                resumen=resumen,
                subject=subject,
                question=entry.question if resumen == entry.resumen else None,
                subject_key=subject_key(subject or resumen),
                reason=entry.reason if reason is None else clean(reason),
                importance=entry.importance if importance is None else checked_importance(importance),
            )
            self.memory.notes.index(entry := self.get(id))
        return entry

    def tag(self, id: Id, tags: Iterable[str]) -> Entry:
        with self.changing(id, "tag") as entry:
            for tag in tags:
                self.entries.tag(entry.number, _tag(tag))
        return self.get(id)

    def untag(self, id: Id, tag: str) -> Entry:
        with self.changing(id, "untag") as entry:
            self.entries.untag(entry.number, _tag(tag))
        return self.get(id)

    def tag_counts(self) -> list[tuple[str, int]]:
        return self.entries.tag_counts()

    def _subject_after(self, entry: Entry, tipo: Tipo, resumen: str) -> str | None:
        """A new wording that names something else is about that."""
        if (tipo, resumen) == (entry.tipo, entry.resumen) or (entry.subject and fold(entry.subject) in fold(resumen)):
            return entry.subject
        return self.with_detected_subject(Event(tipo, "", resumen)).subject or entry.subject

    def with_detected_subject(self, event: Event) -> Event:
        if event.tipo not in (Tipo.DECISION, Tipo.DISCARD):
            return event
        return written.with_subject(event, self.memory.log.detect(event.summary))


def fitting_estado(tipo: Tipo, estado: Estado) -> Estado:
    """A discard that is certain is DESCARTADO, never FIRME."""
    return Estado.DISCARDED if tipo == Tipo.DISCARD and estado == Estado.FIRM else estado


def _summary(text: str) -> str:
    if not (summary := clean(text)):
        raise Refusal(t("An entry needs some text."))
    return summary.strip()


def checked_importance(importance: int) -> int:
    if importance not in IMPORTANCES:
        raise Refusal(t("Importance goes from 1 to 5, not {}.", repr(importance)))
    return importance


def _tag(typed: str) -> str:
    tag = one_line(clean(typed) or "").lower()
    if not 0 < len(tag) <= LONGEST_TAG:
        raise Refusal(t("A tag has 1 to {} characters.", LONGEST_TAG))
    return tag
