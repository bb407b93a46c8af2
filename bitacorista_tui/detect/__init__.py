"""Text to events: what a user's message decides, rules out, prefers or corrects. Pure and deterministic."""

from collections.abc import Sequence

from bitacorista_tui.detect import grammar, subjects
from bitacorista_tui.detect.lexicon import LISTS
from bitacorista_tui.detect.message import Message
from bitacorista_tui.detect.patterns import FIRM
from bitacorista_tui.detect.rules import core_rules, pack_rules
from bitacorista_tui.records import Event
from bitacorista_tui.vocabulary import Tipo


def detect(user: str, assistant: str | None = None, *, project: bool = False, packs: Sequence[str] = ()) -> list[Event]:
    """The events in one user message. `assistant` is the turn before it."""
    message = Message(user)
    books = [core_rules(), *map(pack_rules, packs)]
    events: list[Event] = []
    for sentence in message.sentences:
        quote = message.verbatim(sentence)
        hits = [hit for book in books for hit in book.hits(message, sentence) if not hit.blocked]
        seen: set[int] = set()
        for hit in sorted(hits, key=lambda hit: (hit.rule.strength != FIRM, -len(hit.cue))):
            tipo = hit.rule.tipo
            if seen.intersection(hit.cue) or (tipo in (Tipo.HYPOTHESIS, Tipo.SOURCE) and not project):
                continue
            seen.update(hit.cue)
            span = subjects.trim(message, hit.subject) if hit.subject else range(0)
            if tipo == Tipo.DISCARD and span and message.words[span.start] in LISTS["routine"]:
                continue
            clause = message.clause(hit.cue.start, sentence)
            rest = message.strip(range(clause.stop, sentence.stop), LISTS["because"])
            old = message.phrase(subjects.trim(message, hit.old)) if hit.old else None
            event = Event(
                tipo,
                quote,
                message.phrase(clause if span else sentence),
                message.phrase(span) or None,
                (message.phrase(rest) or None) if tipo == Tipo.DISCARD else None,
                hit.rule.strength != FIRM,
                why=f"rule: {hit.rule.name}",
                purpose=subjects.purpose(message, span, sentence) if span else None,
                instead_of=old,
            )
            events.append(event)
            if old:
                events.append(event._replace(tipo=Tipo.DISCARD, subject=old, instead_of=None))
        if message.words[sentence[-1]] == "?" and grammar.is_asked(message, sentence[:-1], sentence):
            events.append(Event(Tipo.QUESTION, quote, quote, why="rule: question mark"))
    return events
