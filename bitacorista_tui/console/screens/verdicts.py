"""What can be done to entries, on any screen that lists them. Each verdict is one step for undo."""

from collections.abc import Callable, Sequence
from functools import partial

from bitacorista_tui.console.cards import titled_card
from bitacorista_tui.console.drawing import BLANK, aside, named, paragraph, stack
from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.domain.records import Entry, Exchange
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import TIPOS, Ending, Estado, Origin, Tipo
from bitacorista_tui.system.wording import counted, display, t

MOST_SHOWN = 5
LONGEST_NAME = 32


class Verdicts(Page):
    def chosen(self) -> Sequence[Entry]:
        """The marked entries, or else the selected one."""
        if not (entries := self.pane.chosen()):
            raise Hint(t("Select an entry first."))
        return entries

    def decided(self, message: str, entries: Sequence[Entry] = ()) -> None:
        """Says what was done. `entries` are those that it made or brought back."""
        self.pane.list.marked.clear()
        self.host.say(message)

    def do_confirm(self) -> None:
        chosen = self.chosen()
        if not (guesses := [entry for entry in chosen if entry.estado == Estado.INFERRED]):
            raise Hint(t("Only a guess needs confirming, and {} is {}.", chosen[0].id, display(chosen[0].estado)))
        self._apply("confirm", guesses, self.memory.review.confirm, t("Confirmed {}.", names(guesses)))

    def do_dismiss(self) -> None:
        chosen = self.chosen()
        if all(entry.ending == Ending.DISMISSED for entry in chosen):
            raise Hint(t("That is dismissed already."))
        self._apply(
            "dismiss", chosen, self.memory.review.dismiss, t("Dismissed {}. That rules nothing out.", names(chosen))
        )

    def do_pin(self) -> None:
        chosen = self.chosen()
        if chosen[0].pinned:
            self._apply("unpin", chosen, self.memory.review.unpin, t("Unpinned {}.", names(chosen)))
        else:
            self._apply("pin", chosen, self.memory.review.pin, t("Pinned {}: it always goes in.", names(chosen)))

    def do_everywhere(self) -> None:
        chosen, everywhere = self.chosen(), self.memory.everywhere
        is_shared = everywhere.holds(chosen[0])
        for entry in chosen:
            everywhere.withdraw(entry.number) if is_shared else everywhere.share(entry.number)
        message = t("No longer in your other projects: {}.") if is_shared else t("Now in all your projects: {}.")
        self.decided(message.format(names(chosen)))
        self.expire()

    def do_reject(self) -> None:
        from bitacorista_tui.console.dialogs.form import Field, FormDialog

        def reject(reason: str) -> None:
            verdict = partial(self.memory.review.reject, reason=reason)
            self._apply("reject", chosen, verdict, t("Ruled out {}.", names(chosen)))

        chosen = self.chosen()
        field = Field(t("Because"), placeholder=t("why not? Your assistant will be told"))
        listed = [named(entry, entry.resumen) for entry in chosen[:MOST_SHOWN]]
        key = self.host.keymap.shown("dismiss")
        if any(entry.tipo == Tipo.DISCARD for entry in chosen):
            listed.append(aside(t("This upholds the discard. If you never ruled it out, cancel and press {}.", key)))
        else:
            listed.append(aside(t("This bans it. If it was only noted by mistake, cancel and press {}.", key)))
        self.host.open(
            FormDialog(t("Rule out {}", names(chosen)), [field], t("rule out"), reject, above=stack(*listed))
        )

    def do_retype(self) -> None:
        def retype(tipo: Tipo) -> None:
            edit = partial(self.memory.entries.edit, tipo=tipo)
            self._apply("edit", chosen, edit, t("Changed {} to {}.", names(chosen), display(tipo)))

        chosen = self.chosen()
        self.host.pick(t("The type of {}", names(chosen)), {display(tipo): partial(retype, tipo) for tipo in TIPOS})

    def do_edit(self) -> None:
        from bitacorista_tui.console.dialogs.entries import edit_form

        done = partial(self._made, t("Edited {}."))
        self.host.open(edit_form(self.memory, self.chosen()[0], done))

    def do_add(self) -> None:
        self.add_entry(None)

    def add_entry(self, exchange: Exchange | None) -> None:
        from bitacorista_tui.console.dialogs.entries import add_dialog

        self.host.open(add_dialog(self.memory, exchange, partial(self._made, t("Added {}.")), self.host.open))

    def do_merge(self) -> None:
        from bitacorista_tui.console.dialogs.entries import partner_picker

        first, *others = self.chosen()
        if others:
            self.offer_merge(first, *others)
        else:
            title = t("Merge {} with…", names([first]))
            self.host.open(partner_picker(self.memory, title, first, partial(self.offer_merge, first), alike=True))

    def offer_merge(self, *entries: Entry) -> None:
        from bitacorista_tui.console.dialogs.entries import merge_form

        self.host.open(merge_form(self.memory, entries, partial(self._made, t("Merged into {}."))))

    def do_link(self) -> None:
        from bitacorista_tui.console.dialogs.entries import partner_picker, relation_picker

        def choose_relation(target: Entry) -> None:
            self.host.open(relation_picker(self.memory, source, target, lambda: self.decided(t("Linked."))))

        source, *others = self.chosen()
        if others:
            choose_relation(others[0])
        else:
            self.host.open(partner_picker(self.memory, t("Link {} to…", names([source])), source, choose_relation))

    def do_revive(self) -> None:
        from bitacorista_tui.console.dialogs.message import Question

        if not (fallen := [entry for entry in self.chosen() if entry.ruled_out or entry.ending]):
            raise Hint(t("That is neither ruled out nor retired."))
        cards = [part for entry in fallen[:MOST_SHOWN] for part in (titled_card(self.memory, entry), BLANK)]
        body = stack(*cards, paragraph(t("Does that still hold? If not, bring it back.")))
        revive = partial(self._apply, "revive", fallen, self.memory.review.revive, t("Brought back {}.", names(fallen)))
        self.host.open(Question(t("Re-evaluate {}", names(fallen)), body, t("bring back"), revive))

    def do_file(self) -> None:
        def file(track: str) -> None:
            for entry in chosen:
                self.memory.tracks.file(entry.number, track)
            self.decided(t("Filed {} under {}.", names(chosen), track))

        chosen, project = self.chosen(), self.memory.tracks.project
        tracks = [track for track in project.validate().tracks if track.status == "active"] if project else []
        if not tracks:
            raise Hint(t("No track is active. Press {} to start one.", self.host.keymap.shown("tracks")))
        choices = {f"{track.id} {track.title}": partial(file, track.id) for track in tracks}
        self.host.pick(t("File {} under…", names(chosen)), choices) if tracks[1:] else file(tracks[0].id)

    def do_delete(self) -> None:
        def erase() -> None:
            for entry in chosen:
                if self.memory.entries.many([entry.number]):  # a merged entry takes its sources with it
                    self.memory.upkeep.delete_entry(entry.number)

        chosen = self.chosen()
        self.ask_to_erase(names(chosen), erase)

    def ask_to_erase(self, what: str, erase: Callable[[], object]) -> None:
        from bitacorista_tui.console.dialogs.message import Question

        def agreed() -> None:
            erase()
            self.decided(t("Deleted {}.", what))

        warning = paragraph(t("This erases {} from the memory and its journal. It cannot be undone.", what))
        body = stack(warning, aside(t("To only hide an entry, dismiss it with {}.", self.host.keymap.shown("dismiss"))))
        self.host.open(Question(t("Delete for good?"), body, t("delete"), agreed))

    def do_undo(self) -> None:
        """There is no redo, so it asks before it takes back what the detector or an agent did."""
        from bitacorista_tui.console.dialogs.message import Question

        if (step := self.memory.review.undoable()) is None:
            raise Hint(t("There is nothing to undo."))
        if step.action.origin == Origin.PERSON:
            self._undo()
            return
        listed = (named(entry, entry.resumen) for entry in step.entries[:MOST_SHOWN])
        warning = paragraph(t("The last change, “{}”, was not a verdict of yours. It touched:", t(step.action.verb)))
        self.host.open(Question(t("Undo it?"), stack(warning, BLANK, *listed), t("undo"), self._undo))

    def _undo(self) -> None:
        undone = self.memory.review.undo()
        ids = [entry.id for entry in undone.entries] + undone.removed
        self.decided(t("Undid “{}” on {}.", t(undone.action.verb), ", ".join(ids[:MOST_SHOWN])), undone.entries)

    def _apply(self, verb: str, entries: Sequence[Entry], verdict: Callable[[int], object], message: str) -> None:
        with self.memory.action(verb):
            for entry in entries:
                verdict(entry.number)
        self.decided(message)

    def _made(self, message: str, entry: Entry) -> None:
        self.decided(message.format(names([entry])), [entry])


def names(entries: Sequence[Entry]) -> str:
    if entries[1:]:
        return counted(len(entries), "entry", "entries")
    words = one_line(entries[0].label, LONGEST_NAME)
    return f"{entries[0].id} {words}" if words == entries[0].subject else f"{entries[0].id} “{words}”"
