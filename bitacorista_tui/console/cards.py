"""An entry with all that explains it: its words, its rule, its reason and each change since."""

from rich.console import RenderableType

from bitacorista_tui.console.drawing import (
    BLANK,
    STATES,
    Hanging,
    Piece,
    Spread,
    aside,
    bullet,
    excerpt,
    highlighted,
    line,
    moment,
    named,
    paragraph,
    stack,
)
from bitacorista_tui.domain.records import Citation, Entry, Exchange, local_date
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.memory.episodes.recap import Recap
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import age, counted, display, t

LABEL_WIDTH = 9
MOST_LISTED = 12
ROOMY, CRAMPED = (16, 1000), (6, 320)  # lines and characters of a message
LEAD_IN = 240  # characters of the replies around it
AUTHORS = Origin.AGENT, Origin.LLM, Origin.TRACK, Origin.EVERYWHERE, Origin.INSTRUCTIONS  # those worth a mention


def fact(label: str, *pieces: Piece) -> RenderableType:
    return Hanging(line((f"{label:{LABEL_WIDTH}} ", "muted")), paragraph(*pieces))


def headline(entry: Entry) -> RenderableType:
    sign, style = STATES[entry.estado]
    return line((f"{sign} {entry.id} {display(entry.tipo)}", style), (" · ", "muted"), (display(entry.estado), style))


def card(memory: Memory, entry: Entry, *, quoting: bool = True) -> RenderableType:
    """What it says, and why. Without `quoting`, the caller shows the words."""
    return stack(paragraph((entry.resumen, "bold")), *_facts(memory, entry, quoting=quoting))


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
    """Where an entry was last said, in the words of both sides, and what it stands as."""
    latest = memory.entries.citations(entry.number)[-1:]
    parts = [said(memory, citation, entry.question, is_roomy=is_roomy) for citation in latest]
    return stack(*parts, BLANK if parts else None, headline(entry), *_facts(memory, entry, quoting=not parts))


def said(memory: Memory, citation: Citation, question: str | None, *, is_roomy: bool) -> RenderableType:
    """The message with the quoted words marked, after what it answers. With room, the reply follows."""
    exchange, quotes = memory.log.get(citation.exchange), [citation.quote]
    earlier = memory.log.before(exchange.n, 1, exchange.session) if is_roomy and not question else []
    lead_in = question or (earlier and _tail(earlier[0].assistant or "", LEAD_IN))
    words = excerpt(exchange.user or citation.quote, quotes, *(ROOMY if is_roomy else CRAMPED))
    reply = exchange.assistant and is_roomy and one_line(exchange.assistant[: 2 * LEAD_IN], LEAD_IN)
    return stack(
        _whereabouts(memory, exchange),
        _spoken("ai", aside(lead_in)) if lead_in else None,
        _spoken("you", highlighted(words, quotes)),
        _spoken("ai", aside(reply)) if reply else None,
    )


def ending(memory: Memory, recap: Recap) -> RenderableType:
    """All that a conversation did and left open, and its last words."""
    parts: list[RenderableType | None] = []
    lists = (
        (t("Left open"), "inferred", recap.open_items),
        (t("Did"), "firm", recap.done),
        (t("Files"), "relation", recap.files),
    )
    for heading, style, items in lists:
        parts += [line((heading, style)), *map(bullet, items[:MOST_LISTED]), BLANK] if items else []
    for last in memory.log.before(recap.last + 1, 1):
        parts.append(_spoken("you", highlighted(excerpt(last.user, [], *CRAMPED))) if last.user else None)
        parts.append(_spoken("ai", highlighted(excerpt(last.assistant, [], *ROOMY))) if last.assistant else None)
    return stack(*parts)


def _whereabouts(memory: Memory, exchange: Exchange) -> RenderableType:
    title = memory.sessions.title(memory.sessions.get(exchange.session))
    when = age(exchange.timestamp, memory.clock()) if exchange.dated else ""
    return Spread(line((title, "muted")), line((when, "muted")))


def _spoken(speaker: str, words: RenderableType) -> RenderableType:
    return Hanging(line((f"{t(speaker):4}", speaker)), words)


def _tail(text: str, length: int) -> str:
    end = one_line(text[-4 * length :])
    return end if len(end) <= length else "… " + end[-length:].partition(" ")[2]
