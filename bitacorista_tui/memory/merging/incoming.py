"""Another memory's rows as we take them: checked against our tables, and with no secrets."""

from collections.abc import Iterable
from functools import cache

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.vocabulary import Ending, parse_estado, parse_tipo
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.store import dump
from bitacorista_tui.store.dump import Dump, Row

_IDENTIFIERS = {
    "key",
    "uid",
    "code",
    "conversation",
    "subject_key",
    "tipo",
    "estado",
    "was",
    "ending",
    "origin",
    "voice",
}
_WORDED = ("sessions", "entries", "citations", "tags", *dump.DEPENDENTS)
_tipo, _estado = cache(parse_tipo), cache(parse_estado)


def prepared(memory: Memory, source: Dump) -> Dump:
    """Exchanges stream through, and are not yet `cleaned`: most are already here. Nor is the journal."""

    def rows(table: str) -> Iterable[Row]:
        found = map(cleaned, source(table)) if table in _WORDED else source(table)
        return (_entry(memory, row) for row in found) if table == "entries" else found

    checked = dump.checked(memory.store, rows)
    remembered = cache(lambda table: list(checked(table)))
    return lambda table: checked(table) if table == "exchanges" else remembered(table)


def cleaned(row: Row) -> Row:
    return {name: clean(v) or v if isinstance(v, str) and name not in _IDENTIFIERS else v for name, v in row.items()}


def _entry(memory: Memory, row: Row) -> Row:
    row |= {"tipo": _tipo(row["tipo"]), "estado": _estado(row["estado"])}
    row["ending"] = row.get("ending") and Ending(row["ending"])
    if "subject_key" not in row:  # bitacorista 2.x noted no subjects
        event = memory.entries.with_detected_subject(Event(row["tipo"], "", row["resumen"]))
        row |= {"subject": event.subject, "reason": event.reason, "purpose": event.purpose, "subject_key": ""}
    return row
