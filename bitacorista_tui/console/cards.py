"""An entry with all that explains it: its words, its rule, its reason and each change since."""

from rich.console import RenderableType

from bitacorista_tui.console.drawing import STATES, Hanging, Piece, line, moment, named, paragraph, stack
from bitacorista_tui.console.language import reworded
from bitacorista_tui.domain.records import Entry, local_date
from bitacorista_tui.domain.vocabulary import Ending, Origin
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import counted, t

LABEL_WIDTH = 10
MOST_LISTED = 12
ENDINGS = {
    Ending.REPLACED: "replaced",
    Ending.REVIVED: "brought back",
    Ending.MERGED: "merged",
    Ending.DEPRECATED: "no longer true",
    Ending.DISMISSED: "dismissed",
    Ending.FORGOTTEN: "forgotten",
    Ending.EXPIRED: "expired",
}
AUTHORS = {Origin.AGENT: "an agent", Origin.LLM: "the LLM", Origin.TRACK: "a track"}


def fact(label: str, *pieces: Piece) -> RenderableType:
    return Hanging(line((label.ljust(LABEL_WIDTH), "muted")), paragraph(*pieces))


def headline(entry: Entry) -> RenderableType:
    sign, style = STATES[entry.estado]
    return line((f"{sign} {entry.id} {entry.tipo}", style), (" · ", "muted"), (entry.estado, style))


def card(memory: Memory, entry: Entry, *, quoting: bool = True) -> RenderableType:
    """What it says, and why. Without `quoting`, the caller shows the words."""
    successor = memory.entries.many([entry.successor] if entry.successor else [])
    said_at = ", ".join(str(citation.exchange) for citation in memory.entries.citations(entry.number)[-MOST_LISTED:])
    place = f" {t('at {}', said_at)}," if said_at else ""
    is_estimated = not entry.confirmed and entry.confidence < 1
    confidence = f" · {t('{} sure', f'{entry.confidence:.0%}')}" if is_estimated else ""
    adds_words = quoting and entry.contexto and entry.contexto.rstrip(".") not in entry.resumen
    quote = f"“{entry.contexto}”" if adds_words else ""
    ending = t(ENDINGS.get(entry.ending, entry.ending)) if entry.ending else ""
    return stack(
        paragraph((entry.resumen, "bold")),
        fact(t("Because"), entry.reason) if entry.reason else None,
        fact(t("Now"), ending) if ending else None,
        fact(t("Instead"), named(successor[0])) if successor else None,
        fact(t("Said"), quote, (f"{place} {local_date(entry.timestamp)}"[not quote :], "muted")),
        fact(t("Rule"), _rule(entry.why), (confidence, "inferred")) if entry.why else None,
        fact(t("By"), t(AUTHORS[entry.origin])) if entry.origin in AUTHORS else None,
        fact(t("Tags"), ", ".join(entry.tags)) if entry.tags else None,
        fact(t("Expires"), moment(entry.expires)) if entry.expires else None,
    )


def _rule(why: str) -> str:
    """A rule goes by its name in the data files, which is not translated."""
    name = why.removeprefix("rule: ")
    return reworded(why) if name == why else f"“{name}”"


def titled_card(memory: Memory, entry: Entry, *, quoting: bool = True) -> RenderableType:
    return stack(headline(entry), card(memory, entry, quoting=quoting))


def history(memory: Memory, entry: Entry) -> RenderableType:
    """Newest first."""
    steps = memory.entries.history(entry.number)[::-1]
    rows = [
        fact(
            "" if index else t("History"),
            (moment(step.action.timestamp) + " ", "muted"),
            (t(step.action.verb), "strike" if step.action.undone else "relation"),
            ": " + "; ".join(map(reworded, step.details)),
        )
        for index, step in enumerate(steps[:MOST_LISTED])
    ]
    older = len(steps) - len(rows)
    return stack(*rows, fact("", (counted(older, "older step", "older steps"), "muted")) if older else None)
