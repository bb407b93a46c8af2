"""An entry's journal, in words."""

from typing import Any, NamedTuple

from bitacorista_tui.domain.records import Action, Change, entry_id, iso

_SHOWN = ("estado", "tipo", "ending", "resumen", "subject", "reason", "importance")


class Step(NamedTuple):
    action: Action
    details: list[str]

    def as_json(self) -> dict[str, Any]:
        return {**self.action._asdict(), "timestamp": iso(self.action.timestamp), "details": self.details}


def steps(changes: list[Change]) -> list[Step]:
    """One step an action, oldest first."""
    details: dict[Action, list[str]] = {}
    for change in changes:
        details.setdefault(change.action, []).extend(_describe(change))
    return [Step(action, lines) for action, lines in details.items() if lines]


def _describe(change: Change) -> list[str]:
    before, after = change.before, change.after
    if before and after:
        return [f"{name}: {before[name] or '—'} → {after[name] or '—'}" for name in _SHOWN if name in after]
    row, sign = (after, "+") if after else (before or {}, "−")
    match change.table:
        case "entries":
            return [f"created as {row['tipo']}, {row['estado']}"]
        case "citations":
            return [f"said at exchange {row['exchange']}"]
        case "edges":
            return [f"{sign} {row['kind']} {entry_id(row['target'])}"]
    return [f"{sign} tag {row['tag']}"]
