"""How entries and alerts read on the command line."""

from bitacorista_tui.domain.records import Alert, Entry
from bitacorista_tui.domain.text import one_line


def entry_line(entry: Entry) -> str:
    tags = f" [{', '.join(entry.tags)}]" if entry.tags else ""
    return one_line(f"{entry.id} [{entry.tipo}] [{entry.estado}] {entry.statement}{tags}")


def alert_line(alert: Alert) -> str:
    entry = alert.entry
    where = f" at exchange {alert.ruled_at}" if alert.ruled_at else ""
    doubt = "" if alert.confirmed else " (unconfirmed)"
    why = f": {one_line(alert.reason, 200).rstrip('.')}" if alert.reason else ""
    return one_line(f"⚠ {entry.label} was ruled out{where}{doubt}{why} ({entry.id}). “{alert.quote}”")
