"""Making, editing, merging and linking entries, on any screen that lists them."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from bitacorista_tui.console.cards import titled_card
from bitacorista_tui.console.dialogs.form import Field, FormDialog
from bitacorista_tui.console.dialogs.picker import Option, Picker
from bitacorista_tui.console.drawing import beside, line, named, stack
from bitacorista_tui.console.screens.verdicts import Verdicts, names
from bitacorista_tui.domain.records import Entry, Exchange, entry_number
from bitacorista_tui.domain.text import one_line, printable
from bitacorista_tui.domain.vocabulary import Kind, Link, Tipo
from bitacorista_tui.memory.entries import IMPORTANCES
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import display, t

MOST_OFFERED = 200
MOST_FOUND = 20
SIDE_BY_SIDE = 2


class Editing(Verdicts):
    def do_add(self) -> None:
        self.add_entry(None)

    def add_entry(self, exchange: Exchange | None) -> None:
        """Asks which sentence of the exchange, if it has several that made no entry."""
        said = _unnoted(self.memory, exchange) if exchange else []
        if said[1:]:
            choices = [Option(words, partial(self._add_form, exchange, words), speaker) for words, speaker in said]
            self.host.open(Picker(t("Which words should be an entry?"), choices))
        else:
            self._add_form(exchange, said[0][0] if said else "")

    def _add_form(self, exchange: Exchange | None, words: str) -> None:
        def add(resumen: str, tipo: str, subject: str, reason: str) -> None:
            n = exchange.n if exchange else None
            entry = self.memory.entries.add(tipo, resumen, words or None, subject=subject, reason=reason, exchange=n)
            self._made(t("Added {}."), entry)

        fields = [
            Field(t("Wording"), words),
            Field(t("Type"), display(Tipo.DECISION), choices=list(map(display, Tipo))),
            Field(t("Subject"), placeholder=t("what it is about")),
            Field(t("Because")),
        ]
        self.host.open(FormDialog(t("A new entry"), fields, t("add"), add))

    def do_edit(self) -> None:
        def save(resumen: str, subject: str, reason: str, tags: str, importance: str) -> None:
            typed = {"resumen": resumen, "subject": subject, "reason": reason}
            # A line cannot hold every text as it is stored, so what was left alone is not written back.
            shown = {name: printable(one_line(getattr(entry, name) or "")) for name in typed}
            changes = {name: text for name, text in typed.items() if text != shown[name]}
            wanted = {tag.strip().lstrip("#").lower() for tag in tags.split(",")} - {""}
            with self.memory.action("edit"):
                for tag in set(entry.tags) - wanted:
                    entries.untag(entry.number, tag)
                entries.tag(entry.number, sorted(wanted))
                edited = entries.edit(entry.number, importance=int(importance), **changes)
            self._made(t("Edited {}."), edited)

        entry, entries = self.chosen()[0], self.memory.entries
        fields = [
            Field(t("Wording"), entry.resumen),
            Field(t("Subject"), entry.subject or "", t("what it is about")),
            Field(t("Because"), entry.reason or ""),
            Field(t("Tags"), ", ".join(entry.tags), t("separated by commas")),
            Field(t("Importance"), str(entry.importance), choices=[str(level) for level in IMPORTANCES]),
        ]
        self.host.open(FormDialog(t("Edit {}", entry.id), fields, t("save"), save))

    def do_retype(self) -> None:
        def retype(tipo: Tipo) -> None:
            edit = partial(self.memory.entries.edit, tipo=tipo)
            self.apply("edit", chosen, edit, t("Changed {} to {}.", names(chosen), display(tipo)))

        chosen = self.chosen()
        self.host.pick(t("The type of {}", names(chosen)), {display(tipo): partial(retype, tipo) for tipo in Tipo})

    def do_merge(self) -> None:
        self._with_partner(t("Merge {} with…"), self.offer_merge, alike=True)

    def offer_merge(self, *entries: Entry) -> None:
        def merge(resumen: str) -> None:
            self._made(t("Merged into {}."), self.memory.review.merge(numbers, resumen or None))

        sources = self.memory.review.mergeable(numbers := [entry.number for entry in entries])
        title = t("Merge {}", " + ".join(entry.id for entry in sources))
        field = Field(t("Wording"), max(reversed(sources), key=lambda entry: entry.confirmed).resumen)
        cards = beside(*(titled_card(self.memory, entry) for entry in sources[:SIDE_BY_SIDE]))
        above = stack(cards, *(named(entry, entry.resumen) for entry in sources[SIDE_BY_SIDE:]))
        self.host.open(FormDialog(title, [field], t("merge"), merge, above=above, wide=True))

    def do_link(self) -> None:
        self._with_partner(t("Link {} to…"), self._offer_links)

    def _offer_links(self, first: Entry, second: Entry, *_: Entry) -> None:
        def link(source: Entry, kind: Link, target: Entry) -> None:
            self.memory.graph.link(source.number, target.number, kind)
            self.decided(t("Linked."))

        brief = {entry: f"{entry.id} {one_line(entry.label, 20)}" for entry in (first, second)}
        choices = [
            Option(line(brief[a], (f"  {display(kind)} ▸ ", "relation"), brief[b]), partial(link, a, kind, b))
            for a, b in ((first, second), (second, first))
            for kind in (Link.SUPPORTS, Link.CONTRADICTS, Link.SUPERSEDES, Link.INSTEAD_OF, Link.RELATED)
        ]
        self.host.open(Picker(t("How are they related?"), choices))

    def _with_partner(self, title: str, then: Callable[..., object], *, alike: bool = False) -> None:
        """Gives `then` the marked entries, or the selected one and another that the person picks.

        The similar are offered first. With `alike`, only those that it could be merged with are offered.
        """

        def choices(others: Iterable[Entry]) -> list[Option]:
            fitting = (one for one in others if not (alike and (one.ending or one.ruled_out != entry.ruled_out)))
            unique = {one.number: one for one in fitting if one.number != entry.number}.values()
            return [Option(named(one, one.resumen), partial(then, entry, one), display(one.tipo)) for one in unique]

        def look_up(typed: str) -> list[Option]:
            if re.fullmatch(r"[Ee]?[0-9]{1,9}", typed):
                return choices(memory.entries.many([entry_number(typed)]))
            hits = memory.search.find(typed, MOST_FOUND, kinds=[Kind.ENTRY], keyword=True)
            return choices(hit.entry for hit in hits if hit.entry)

        memory, (entry, *marked) = self.memory, self.chosen()
        if marked:
            then(entry, *marked)
            return
        similar = [near.entry for near in memory.graph.neighbours(entry.number) if near.edge.kind == Link.SIMILAR]
        recent = sorted(
            memory.entries.matching(MOST_OFFERED), key=lambda e: (alike and e.tipo != entry.tipo, -e.number)
        )
        self.host.open(Picker(title.format(names([entry])), choices([*similar, *recent]), look_up))

    def _made(self, message: str, entry: Entry) -> None:
        self.decided(message.format(names([entry])), [entry])


def _unnoted(memory: Memory, exchange: Exchange) -> list[tuple[str, str]]:
    """Its sentences, each with its speaker."""
    from bitacorista_tui.language.document import Document

    quoted = [entry.contexto or "" for entry in memory.entries.cited_by(exchange.n, exchange.n).get(exchange.n, [])]
    sides = (t("you"), Document(exchange.user or "")), (t("ai"), Document(exchange.assistant or ""))
    said = (
        (side.of(span).replace("**", ""), speaker) for speaker, side in sides for span in side.sentences[:MOST_OFFERED]
    )
    return [(words, speaker) for words, speaker in said if not any(words.rstrip(".") in quote for quote in quoted)]
