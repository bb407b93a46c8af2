"""The replies that went against a discard, newest first."""

from functools import partial

from bitacorista_tui.console.dialogs.picker import Option, Picker
from bitacorista_tui.console.drawing import line
from bitacorista_tui.console.host import Hint, Host, Selection
from bitacorista_tui.system.wording import t

MOST_ALERTS = 500


def alert_picker(host: Host) -> Picker:
    choices = [
        Option(
            line((f"⚠ {alert.entry.label}: ", "discarded" if alert.confirmed else "inferred"), alert.quote),
            partial(host.jump, Selection(alert.entry, alert.exchange, (alert.quote,))),
            str(alert.exchange) if alert.confirmed else f"{t('unconfirmed')} {alert.exchange}",
        )
        for alert in reversed(host.memory.guard.alerts(MOST_ALERTS))
    ]
    if not choices:
        raise Hint(t("No reply has gone against a discard."))
    return Picker(t("The newest {} alerts", MOST_ALERTS) if len(choices) == MOST_ALERTS else t("Alerts"), choices)
