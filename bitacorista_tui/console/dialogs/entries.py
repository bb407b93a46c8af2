"""The dialogs that make, reword, merge and link entries."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from bitacorista_tui.console.cards import titled_card
from bitacorista_tui.console.dialogs.form import Field, FormDialog
from bitacorista_tui.console.dialogs.picker import Option, Picker
from bitacorista_tui.console.drawing import aside, beside, line, named, paragraph, stack
from bitacorista_tui.domain.records import Entry, Exchange, entry_number
from bitacorista_tui.domain.text import one_line, printable
from bitacorista_tui.domain.vocabulary import TIPOS, Kind, Link, Origin, Tipo
from bitacorista_tui.memory.entries import IMPORTANCES
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import display, t

Done = Callable[[Entry], object]
MOST_OFFERED = 200
MOST_FOUND = 20
SIDE_BY_SIDE = 2
SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|\s*\n\s*")
MARKDOWN_EDGES = re.compile(r"^(?:[-*>]\s+|#+\s+)?(?:\*\*)?|\*\*$")


def add_dialog(
    memory: Memory, exchange: Exchange | None, then: Done, open: Callable[[FormDialog], object]
) -> FormDialog | Picker:
    """Asks which sentence of the exchange, if it has several that made no entry."""
    said = exchange and _unnoted(memory, exchange)
    if said and said[1:]:
        choices = [
            Option(sentence, partial(lambda words: open(_add_form(memory, exchange, words, then)), sentence), speaker)
            for sentence, speaker in said
        ]
        return Picker(t("Which words should be an entry?"), choices)
    return _add_form(memory, exchange, said[0][0] if said else "", then)


def edit_form(memory: Memory, entry: Entry, then: Done) -> FormDialog:
    def save(resumen: str, subject: str, reason: str, tags: str, importance: str) -> None:
        typed = {"resumen": resumen, "subject": subject, "reason": reason}
        # A line cannot hold every text as it is stored, so what was left alone is not written back.
        changes = {
            name: text for name, text in typed.items() if text != printable(one_line(getattr(entry, name) or ""))
        }
        wanted = {tag.strip().lstrip("#").lower() for tag in tags.split(",")} - {""}
        with memory.action("edit"):
            for tag in set(entry.tags) - wanted:
                memory.entries.untag(entry.number, tag)
            memory.entries.tag(entry.number, sorted(wanted))
            edited = memory.entries.edit(entry.number, importance=int(importance), **changes)
        then(edited)

    fields = [
        Field(t("Wording"), entry.resumen),
        Field(t("Subject"), entry.subject or "", t("what it is about")),
        Field(t("Because"), entry.reason or ""),
        Field(t("Tags"), ", ".join(entry.tags), t("separated by commas")),
        Field(t("Importance"), str(entry.importance), choices=[str(level) for level in IMPORTANCES]),
    ]
    return FormDialog(t("Edit {}", entry.id), fields, t("save"), save)


def reword_form(memory: Memory, entry: Entry, then: Done) -> FormDialog:
    """What the resumen shows of it. To put it in one's own words is also to keep it."""

    def save(words: str, reason: str) -> None:
        with memory.action("edit"):
            changes: dict[str, Any] = {name: words}
            memory.review.keep([entry.number])
            memory.entries.edit(entry.number, reason=reason, **changes)
        then(entry)

    is_quotation = entry.origin == Origin.DETECTOR and not entry.confirmed
    name = "subject" if entry.ruled_out and entry.subject and not is_quotation else "resumen"
    label = t("Ruled out") if name == "subject" else t("Wording")
    fields = [Field(label, getattr(entry, name)), Field(t("Because"), entry.reason or "")]
    said = stack(aside(entry.question) if entry.question else None, paragraph(f"“{entry.contexto or entry.resumen}”"))
    return FormDialog(t("Reword {}", entry.id), fields, t("keep"), save, above=said, wide=True, replacing=True)


def merge_form(memory: Memory, entries: Sequence[Entry], then: Done) -> FormDialog:
    sources = memory.review.mergeable([entry.number for entry in entries])
    lead = max(reversed(sources), key=lambda entry: entry.confirmed)
    cards = beside(*(titled_card(memory, entry) for entry in sources[:SIDE_BY_SIDE]))
    return FormDialog(
        t("Merge {}", " + ".join(entry.id for entry in sources)),
        [Field(t("Wording"), lead.resumen)],
        t("merge"),
        lambda resumen: then(memory.review.merge([entry.number for entry in sources], resumen or None)),
        above=stack(cards, *(named(entry, entry.resumen) for entry in sources[SIDE_BY_SIDE:])),
        wide=True,
    )


def partner_picker(memory: Memory, title: str, entry: Entry, then: Done, *, alike: bool = False) -> Picker:
    """The similar come first. With `alike`, only those that it could be merged with are offered."""

    def choices(others: Iterable[Entry]) -> list[Option]:
        fitting = (other for other in others if not (alike and (other.ending or other.ruled_out != entry.ruled_out)))
        unique = {other.number: other for other in fitting if other.number != entry.number}
        return [
            Option(named(other, other.resumen), partial(then, other), display(other.tipo)) for other in unique.values()
        ]

    def look_up(typed: str) -> list[Option]:
        if re.fullmatch(r"[Ee]?[0-9]{1,9}", typed):
            return choices(memory.entries.many([entry_number(typed)]))
        hits = memory.search.find(typed, MOST_FOUND, kinds=[Kind.ENTRY], keyword=True)
        return choices(hit.entry for hit in hits if hit.entry)

    similar = [near.entry for near in memory.graph.neighbours(entry.number) if near.edge.kind == Link.SIMILAR]
    recent = sorted(memory.entries.matching(MOST_OFFERED), key=lambda e: (alike and e.tipo != entry.tipo, -e.number))
    return Picker(title, choices([*similar, *recent]), look_up)


def relation_picker(memory: Memory, source: Entry, target: Entry, then: Callable[[], object]) -> Picker:
    def link(start: Entry, kind: Link, end: Entry) -> None:
        memory.graph.link(start.number, end.number, kind)
        then()

    def brief(entry: Entry) -> str:
        return f"{entry.id} {one_line(entry.label, 20)}"

    choices = [
        Option(line(brief(start), (f"  {display(kind)} ▸ ", "relation"), brief(end)), partial(link, start, kind, end))
        for start, end in ((source, target), (target, source))
        for kind in (Link.SUPPORTS, Link.CONTRADICTS, Link.SUPERSEDES, Link.INSTEAD_OF, Link.RELATED)
    ]
    return Picker(t("How are they related?"), choices)


def _add_form(memory: Memory, exchange: Exchange | None, words: str, then: Done) -> FormDialog:
    def add(resumen: str, tipo: str, subject: str, reason: str) -> None:
        n = exchange.n if exchange else None
        then(memory.entries.add(tipos[tipo], resumen, words or None, subject=subject, reason=reason, exchange=n))

    tipos = {display(tipo): tipo for tipo in TIPOS}
    fields = [
        Field(t("Wording"), words),
        Field(t("Type"), display(Tipo.DECISION), choices=list(tipos)),
        Field(t("Subject"), placeholder=t("what it is about")),
        Field(t("Because")),
    ]
    return FormDialog(t("A new entry"), fields, t("add"), add)


def _unnoted(memory: Memory, exchange: Exchange) -> list[tuple[str, str]]:
    """Its sentences, each with its speaker."""
    quoted = [entry.contexto or "" for entry in memory.entries.cited_by(exchange.n, exchange.n).get(exchange.n, [])]
    return [
        (sentence, speaker)
        for speaker, text in ((t("you"), exchange.user), (t("ai"), exchange.assistant))
        for sentence in _sentences(text or "")
        if not any(sentence.rstrip(".") in quote for quote in quoted)
    ]


def _sentences(text: str) -> list[str]:
    bare = (MARKDOWN_EDGES.sub("", piece) for piece in SENTENCE_END.split(text, MOST_OFFERED)[:MOST_OFFERED])
    return [sentence for sentence in bare if any(map(str.isalpha, sentence))]
