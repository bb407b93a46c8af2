"""Distilling from the console: consent for a reader, or a batch that the person carries to any chat."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from bitacorista_tui.console.dialogs.dialog import Question
from bitacorista_tui.console.drawing import BLANK, Hanging, aside, line, paragraph, stack
from bitacorista_tui.console.host import Hint, Host
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import OUR_MARK
from bitacorista_tui.system import clipboard
from bitacorista_tui.system.wording import counted, t

if TYPE_CHECKING:
    from bitacorista_tui.memory.distil.distil import Distil
    from bitacorista_tui.memory.distil.reports import Offer, Prompt

SAMPLE = 220  # characters


class DistilFlow:
    def __init__(self, host: Host) -> None:
        self.host, self.background = host, host.background

    @property
    def distil(self) -> Distil:
        if self.background.is_example:
            raise Hint(t("This is the example."))
        return self.host.memory.distil

    def do_distil(self) -> None:
        """One key, once the person has agreed."""
        if not self.distil.waiting():
            raise Hint(t("Nothing is left to distil."))
        self.background.distil() if self.distil.agreed() else self.do_reader()

    def do_reader(self) -> None:
        readers = {reader.name: partial(self._offer, reader.name) for reader in self.distil.readers()}
        by_hand = {t("Any chat, by copy and paste"): self._explain_by_hand}
        stop = {t("Nobody: stop distilling this project"): self._stop} if self.distil.agreed() else {}
        self.host.pick(t("Who should read it?"), readers | by_hand | stop) if readers else self._explain_by_hand()

    def do_copy_batch(self) -> None:
        def copy(batch: Prompt) -> None:
            if batch.prompt is None:
                raise Hint(t("Nothing is left to distil."))
            self.host.copy(batch.prompt, t("a batch to distil ({})", counted(batch.tokens, "token", "tokens")))

        self.host.spawn(self.distil.prompt, copy)

    def do_paste_answer(self) -> None:
        self.host.spawn(clipboard.paste, self.take_answer)

    def take_answer(self, text: str | None) -> None:
        if not text:
            raise Hint(t("The clipboard is empty or out of reach. Paste the reply with your terminal's own key."))
        if text.startswith(OUR_MARK):
            raise Hint(t("That is still the batch. Paste it into a chat, and copy the reply."))
        self.host.spawn(partial(self.distil.answer, text), self.background.announce_distilled)

    def do_confirm_batch(self) -> None:
        self.host.say(t("Confirmed {}.", counted(len(self.distil.confirm()), "entry", "entries")))

    def _stop(self) -> None:
        self.distil.stop()
        self.host.say(t("Nothing more will be sent."))

    def _offer(self, name: str) -> None:
        self.host.spawn(partial(self.distil.offer, name), self._ask_consent)

    def _ask_consent(self, offer: Offer) -> None:
        def agreed() -> None:
            self.distil.agree(offer.reader)
            self.background.distil()

        rows = offer._replace(sample=one_line(offer.sample, SAMPLE)).lines()
        body = (
            Hanging(line("  "), paragraph((row.strip(), "relation"))) if row[0] == " " else paragraph(row)
            for row in rows
        )
        self.host.open(Question(t("Send this to {}?", offer.reader.name), stack(*body), t("agree and send"), agreed))

    def _explain_by_hand(self) -> None:
        out, back = map(self.host.keymap.shown, ("copy_batch", "paste_answer"))
        steps = (
            t("Copy a batch of your messages, shortened and without code, logs or secrets ({}).", out),
            t("Paste it into any assistant's chat, and copy the reply."),
            t("Press {} here, or paste the reply.", back),
        )
        numbered = (Hanging(line((f"{number}. ", "key")), paragraph(step)) for number, step in enumerate(steps, 1))
        note = aside(t("Only facts that quote your own words are kept. Nothing is sent from here."))
        body = stack(*numbered, BLANK, note)
        self.host.open(Question(t("Distil by hand"), body, t("copy a batch"), self.do_copy_batch))
