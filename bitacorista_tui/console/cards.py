"""An entry with all that explains it: its words, its rule, its reason and each change since."""

from rich.console import RenderableType

from bitacorista_tui.console.drawing import (
    STATES,
    Hanging,
    Piece,
    Spread,
    aside,
    excerpt,
    highlighted,
    line,
    listed,
    moment,
    named,
    paragraph,
    spaced,
    stack,
)
from bitacorista_tui.domain.records import Entry, Exchange, local_date
from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.memory.episodes.recap import Recap
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import age, counted, display, t

LABEL_WIDTH = 9
MOST_LISTED = 12
# The lines and characters shown of a message, and the characters of each reply around it.
ROOMY, CRAMPED = (16, 1000, 400), (6, 240, 70)
AUTHORS = Origin.AGENT, Origin.LLM, Origin.TRACK, Origin.EVERYWHERE, Origin.INSTRUCTIONS  # those worth a mention


def fact(label: str, *pieces: Piece) -> RenderableType:
    return Hanging(line((f"{label:{LABEL_WIDTH}} ", "muted")), paragraph(*pieces))


def headline(entry: Entry) -> RenderableType:
    sign, style = STATES[entry.estado]
    return line((f"{sign} {entry.id} {display(entry.tipo)}", style), (" · ", "muted"), (display(entry.estado), style))


def card(memory: Memory, entry: Entry, *, quoting: bool = True) -> RenderableType:
    """What it says, and why. Without `quoting`, the caller shows the words."""
    is_doubtful_ban = entry.ruled_out and not entry.confirmed
    ban = fact(t("Would ban"), (entry.subject, "discarded")) if is_doubtful_ban and entry.subject else None
    return stack(paragraph((entry.resumen, "bold")), ban, *_facts(memory, entry, quoting=quoting))


def _facts(memory: Memory, entry: Entry, *, quoting: bool) -> tuple[RenderableType | None, ...]:
    successor = memory.entries.many([entry.successor] if entry.successor else [])
    said_at = ", ".join(str(citation.exchange) for citation in memory.entries.citations(entry.number)[-MOST_LISTED:])
    place = f" {t('at {}', said_at)}," if said_at else ""
    adds_words = quoting and entry.contexto and entry.contexto.rstrip(".") not in entry.resumen
    quote = f"“{entry.contexto}”" if adds_words else ""
    return (
        fact(t("Because"), entry.reason) if entry.reason else None,
        fact(t("Now"), display(entry.ending)) if entry.ending else None,
        fact(t("Instead"), named(successor[0])) if successor else None,
        fact(t("Asked"), entry.question) if quoting and entry.question else None,
        fact(t("Said"), quote, (f"{place} {local_date(entry.timestamp)}"[not quote :], "muted")) if quoting else None,
        fact(t("By"), display(entry.origin)) if entry.origin in AUTHORS else None,
        fact(t("Holds"), t("in all your projects")) if memory.everywhere.holds(entry) else None,
        fact(t("Tags"), ", ".join(entry.tags)) if entry.tags else None,
        fact(t("Expires"), moment(entry.expires)) if entry.expires else None,
    )


def titled_card(memory: Memory, entry: Entry, *, quoting: bool = True) -> RenderableType:
    return stack(headline(entry), card(memory, entry, quoting=quoting))


def workings(memory: Memory, entry: Entry) -> RenderableType:
    """What detected it, and each change since, newest first."""
    is_estimated = not entry.confirmed and entry.confidence < 1
    confidence = f" · {t('{} sure', f'{entry.confidence:.0%}')}" if is_estimated else ""
    rule = fact(t("Rule"), entry.why, (confidence, "inferred")) if entry.why else None
    steps = memory.entries.history(entry.number)[::-1]
    rows = [
        fact(
            "" if index else t("History"),
            (moment(step.action.timestamp) + " ", "muted"),
            (t(step.action.verb), "strike" if step.action.undone else "relation"),
            ": " + "; ".join(step.details),
        )
        for index, step in enumerate(steps[:MOST_LISTED])
    ]
    older = len(steps) - len(rows)
    return stack(rule, *rows, fact("", (counted(older, "older step", "older steps"), "muted")) if older else None)


def source(memory: Memory, entry: Entry, *, is_roomy: bool) -> RenderableType:
    """Where an entry was last said, and what it stands as."""
    words = said(memory, entry, is_roomy=is_roomy)
    summary, quote = fold(entry.resumen), fold(entry.contexto or "").rstrip(".")
    is_reworded = not (entry.confirmed or summary in quote or quote in summary)
    reading = fact(t("Read as"), entry.resumen) if is_reworded and entry.origin == Origin.DETECTOR else None
    if entry.ruled_out and entry.subject and entry.is_local_guess:
        reading = aside(t("Keeping these words bans nothing. To ban “{}”, reject it.", entry.subject))
    return spaced(words, stack(headline(entry), reading, *_facts(memory, entry, quoting=not words)))


def said(memory: Memory, entry: Entry, *, is_roomy: bool) -> RenderableType | None:
    """Its last message with the quoted words marked, between what that answers and how the reply began."""
    if not (citations := memory.entries.citations(entry.number)):
        return None
    exchange, quotes = memory.log.get(citations[-1].exchange), [citations[-1].quote]
    lines, characters, around = ROOMY if is_roomy else CRAMPED
    earlier = memory.log.before(exchange.n, 1, exchange.session)
    lead_in = one_line(entry.question or "", around) or (earlier and _tail(earlier[0].assistant or "", around))
    reply = one_line((exchange.assistant or "")[: 2 * around], around)
    return stack(
        _whereabouts(memory, exchange),
        _spoken("ai", aside(lead_in)) if lead_in else None,
        _spoken("you", highlighted(excerpt(exchange.user or quotes[0], quotes, lines, characters), quotes)),
        _spoken("ai", aside(reply)) if reply else None,
    )


def ending(memory: Memory, recap: Recap) -> RenderableType:
    """All that a conversation did and left open, and its last words."""
    last_words = (
        _spoken(speaker, highlighted(excerpt(text, [], *room[:2])))
        for last in memory.log.before(recap.last + 1, 1)
        for speaker, text, room in (("you", last.user, CRAMPED), ("ai", last.assistant, ROOMY))
        if text
    )
    return spaced(
        listed(t("Left open"), "inferred", recap.open_items[:MOST_LISTED]),
        listed(t("Did"), "firm", recap.done[:MOST_LISTED]),
        listed(t("Files"), "relation", recap.files[:MOST_LISTED]),
        stack(*last_words),
    )


def _whereabouts(memory: Memory, exchange: Exchange) -> RenderableType:
    title = memory.sessions.title(memory.sessions.get(exchange.session))
    when = age(exchange.timestamp, memory.clock()) if exchange.dated else ""
    return Spread(line((title, "muted")), line((when, "muted")))


def _spoken(speaker: str, words: RenderableType) -> RenderableType:
    return Hanging(line((f"{t(speaker):4}", speaker)), words)


def _tail(text: str, length: int) -> str:
    end = one_line(text[-4 * length :])
    return end if len(end) <= length else "… " + end[-length:].partition(" ")[2]
