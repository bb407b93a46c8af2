"""How a ruling is worded: what was ruled out, when and why."""

from bitacorista_tui.domain.inert import inert
from bitacorista_tui.domain.records import Entry, local_date
from bitacorista_tui.judge.relations.rulings import Ruling
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import t

LONGEST_NAME = 100


def for_person(memory: Memory, entry: Entry) -> str:
    ruling, named = _ruling(memory, entry), (inert(entry.label, LONGEST_NAME), _date(memory, entry))
    said = t("you ruled out {} on {}", *named) if ruling.confirmed else t("you may have ruled out {} on {}", *named)
    marks = entry.id if ruling.confirmed else t("{}, unconfirmed", entry.id)
    return f"Bitacorista: {said} ({marks}){_because(ruling.grounds)}."


def for_assistant(memory: Memory, entry: Entry) -> str:
    ruling = _ruling(memory, entry)
    marks = ", ".join([entry.id, _date(memory, entry), *([] if ruling.confirmed else ["unconfirmed"])])
    instead = f" Instead: {inert(ruling.instead.label)}." if ruling.instead else ""
    verb = "was" if ruling.confirmed else "may have been"
    return f"{inert(entry.label)} {verb} ruled out ({marks}){_because(ruling.grounds)}.{instead}"


def _ruling(memory: Memory, entry: Entry) -> Ruling:
    """A rule that bans a name, such as "Never use jQuery", is its own reason."""
    is_rule = not (entry.ruled_out or entry.ending)
    return Ruling(entry, entry.statement, None, entry.confirmed) if is_rule else memory.entries.ruling(entry)


def _date(memory: Memory, entry: Entry) -> str:
    """A decision is ruled out on the day that another replaces it."""
    return local_date((memory.entries.get(entry.successor) if entry.ending and entry.successor else entry).timestamp)


def _because(grounds: str | None) -> str:
    return f": {inert(grounds).rstrip('.')}" if grounds else ""
