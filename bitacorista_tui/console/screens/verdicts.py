"""The verdicts on entries, on any screen that lists them. Each is one step for undo."""

from collections.abc import Callable, Sequence
from functools import partial

from bitacorista_tui.console.cards import titled_card
from bitacorista_tui.console.dialogs.dialog import Dialog, Question
from bitacorista_tui.console.dialogs.form import Field, FormDialog
from bitacorista_tui.console.drawing import BLANK, aside, named, paragraph, spaced, stack
from bitacorista_tui.console.host import Hint
from bitacorista_tui.console.screens.page import Page
from bitacorista_tui.console.widgets.boxes import Canvas
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import Ending, Estado, Origin, Tipo
from bitacorista_tui.memory.erasure import Erased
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
        self.apply("confirm", guesses, self.memory.review.confirm, t("Confirmed {}.", names(guesses)))

    def do_dismiss(self) -> None:
        chosen = self.chosen()
        if all(entry.ending == Ending.DISMISSED for entry in chosen):
            raise Hint(t("That is dismissed already."))
        message = t("Dismissed {}. That rules nothing out.", names(chosen))
        self.apply("dismiss", chosen, self.memory.review.dismiss, message)

    def do_pin(self) -> None:
        chosen = self.chosen()
        if chosen[0].pinned:
            self.apply("unpin", chosen, self.memory.review.unpin, t("Unpinned {}.", names(chosen)))
        else:
            self.apply("pin", chosen, self.memory.review.pin, t("Pinned {}: it always goes in.", names(chosen)))

    def do_everywhere(self) -> None:
        chosen, everywhere = self.chosen(), self.memory.everywhere
        is_shared = everywhere.holds(chosen[0])
        for entry in chosen:
            everywhere.withdraw(entry.number) if is_shared else everywhere.share(entry.number)
        message = t("No longer in your other projects: {}.") if is_shared else t("Now in all your projects: {}.")
        self.decided(message.format(names(chosen)))
        self.expire()

    def do_reject(self) -> None:
        def reject(reason: str) -> None:
            verdict = partial(self.memory.review.reject, reason=reason)
            self.apply("reject", chosen, verdict, t("Ruled out {}.", names(chosen)))

        chosen = self.chosen()
        field = Field(t("Because"), placeholder=t("why not? Your assistant will be told"))
        listed = [named(entry, entry.resumen) for entry in chosen[:MOST_SHOWN]]
        key = self.key("dismiss")
        if any(entry.tipo == Tipo.DISCARD for entry in chosen):
            listed.append(aside(t("This upholds the discard. If you never ruled it out, cancel and press {}.", key)))
        else:
            listed.append(aside(t("This bans it. If it was only noted by mistake, cancel and press {}.", key)))
        title = t("Rule out {}", names(chosen))
        self.host.open(FormDialog(title, [field], t("rule out"), reject, above=stack(*listed)))

    def do_revive(self) -> None:
        if not (fallen := [entry for entry in self.chosen() if entry.ruled_out or entry.ending]):
            raise Hint(t("That is neither ruled out nor retired."))
        cards = (titled_card(self.memory, entry) for entry in fallen[:MOST_SHOWN])
        body = spaced(*cards, paragraph(t("Does that still hold? If not, bring it back.")))
        revive = partial(self.apply, "revive", fallen, self.memory.review.revive, t("Brought back {}.", names(fallen)))
        self.host.open(Question(t("Re-evaluate {}", names(fallen)), body, t("bring back"), revive))

    def do_file(self) -> None:
        def file(track: str) -> None:
            for entry in chosen:
                self.memory.tracks.file(entry.number, track)
            self.decided(t("Filed {} under {}.", names(chosen), track))

        chosen, project = self.chosen(), self.memory.tracks.project
        tracks = [track for track in project.validate().tracks if track.status == "active"] if project else []
        if not tracks:
            raise Hint(t("No track is active. Press {} to start one.", self.key("tracks")))
        choices = {f"{track.id} {track.title}": partial(file, track.id) for track in tracks}
        self.host.pick(t("File {} under…", names(chosen)), choices) if tracks[1:] else file(tracks[0].id)

    def do_delete(self) -> None:
        chosen = self.chosen()
        # Checked one at a time, since a merged entry takes its sources with it.
        left = (entry.number for entry in chosen if self.memory.entries.many([entry.number]))
        self.ask_to_erase(names(chosen), lambda: list(map(self.memory.upkeep.delete_entry, left)))

    def ask_to_erase(self, what: str, erase: Callable[[], list[Erased]]) -> None:
        def agreed() -> None:
            copies = dict.fromkeys(copy for erased in erase() for copy in erased.copies)
            self.decided(t("Deleted {}.", what))
            if copies:
                self.host.open(Dialog(t("Deleted {}.", what), Canvas(stack(*map(paragraph, copies)))))

        warning = paragraph(t("This erases {} from the memory and its journal. It cannot be undone.", what))
        body = stack(warning, aside(t("To only hide an entry, dismiss it with {}.", self.key("dismiss"))))
        self.host.open(Question(t("Delete for good?"), body, t("delete"), agreed))

    def do_undo(self) -> None:
        """There is no redo, so it asks before it takes back what the detector or an agent did."""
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

    def apply(self, verb: str, entries: Sequence[Entry], verdict: Callable[[int], object], message: str) -> None:
        with self.memory.action(verb):
            for entry in entries:
                verdict(entry.number)
        self.decided(message)


def names(entries: Sequence[Entry]) -> str:
    if entries[1:]:
        return counted(len(entries), "entry", "entries")
    words = one_line(entries[0].label, LONGEST_NAME)
    return f"{entries[0].id} {words}" if words == entries[0].subject else f"{entries[0].id} “{words}”"
