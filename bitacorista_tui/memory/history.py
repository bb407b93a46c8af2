"""An entry's journal, in words."""

from typing import Any, NamedTuple

from bitacorista_tui.domain.records import Action, Change, entry_id, iso
from bitacorista_tui.system.wording import display, t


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
        changed = [name for name in _fields() if name in after]
        return [f"{_fields()[name]}: {_shown(name, before)} → {_shown(name, after)}" for name in changed]
    row, sign = (after, "+") if after else (before or {}, "−")
    match change.table:
        case "entries":
            return [t("created as {}, {}", display(row["tipo"]), display(row["estado"]))]
        case "citations":
            return [t("said at exchange {}", row["exchange"])]
        case "edges":
            return [f"{sign} {display(row['kind'])} {entry_id(row['target'])}"]
    return [f"{sign} #{row['tag']}"]


def _fields() -> dict[str, str]:
    """The columns worth showing, with their names."""
    return {
        "estado": t("state"),
        "tipo": t("type"),
        "ending": t("ending"),
        "resumen": t("words"),
        "subject": t("subject"),
        "reason": t("reason"),
        "importance": t("importance"),
        "pinned": t("pinned"),
        "requested": t("an agent's request"),
    }


def _shown(name: str, row: dict[str, Any]) -> str:
    if not row[name]:
        return "—"
    if name == "pinned":
        return "✓"
    return display(row[name]) if name in ("estado", "tipo", "ending", "requested") else str(row[name])
