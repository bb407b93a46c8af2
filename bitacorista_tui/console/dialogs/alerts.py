"""The replies that went against a discard, newest first."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from bitacorista_tui.console.dialogs.picker import Choice, Picker
from bitacorista_tui.console.drawing import line
from bitacorista_tui.console.widgets.pane import Selection
from bitacorista_tui.console.widgets.part import Hint
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.console.app import ConsoleApp

MOST_ALERTS = 500


def alert_picker(app: ConsoleApp) -> Picker:
    choices = [
        Choice(
            line((f"⚠ {alert.entry.label}: ", "discarded" if alert.confirmed else "inferred"), alert.quote),
            partial(app.home.jump, Selection(alert.entry, alert.exchange, (alert.quote,))),
            str(alert.exchange) if alert.confirmed else f"{t('unconfirmed')} {alert.exchange}",
        )
        for alert in reversed(app.memory.guard.alerts(MOST_ALERTS))
    ]
    if not choices:
        raise Hint(t("No reply has gone against a discard."))
    return Picker(t("The newest {} alerts", MOST_ALERTS) if len(choices) == MOST_ALERTS else t("Alerts"), choices)
