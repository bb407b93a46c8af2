"""How entries and alerts read on the command line."""

from bitacorista_tui.domain.records import Alert, Entry
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.system.wording import label, t


def entry_line(entry: Entry) -> str:
    tags = f" [{', '.join(entry.tags)}]" if entry.tags else ""
    return one_line(f"{entry.id} [{label(entry.tipo)}] [{label(entry.estado)}] {entry.statement}{tags}")


def alert_line(alert: Alert) -> str:
    entry = alert.entry
    where = f" {t('at exchange {}', alert.ruled_at)}" if alert.ruled_at else ""
    doubt = "" if alert.confirmed else f" ({t('unconfirmed')})"
    why = f": {one_line(alert.reason, 200).rstrip('.')}" if alert.reason else ""
    return one_line(f"⚠ {t('{} was ruled out', entry.label)}{where}{doubt}{why} ({entry.id}). “{alert.quote}”")
