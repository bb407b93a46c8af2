"""What would make this memory better, each with the action that does it. A declined offer stays away."""

import os
from pathlib import Path

from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import folders
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.files import write_atomically
from bitacorista_tui.system.wording import counted, t

WORTH_DISTILLING = 5  # exchanges


class Offers:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.words: dict[str, str] = {}  # by action, the most useful first
        self.untrusted: list[str] = []  # the transcripts that the offer to trust is about
        self._declined = Path(folders.inside_home("declined", folders.folder_key(memory.path) + ".txt"))

    def look(self, unread: int) -> None:
        """Reads files and other memories, so call it in a thread. `unread` counts the project's new transcripts."""
        memory, found = self.memory, {}
        self.untrusted = list(memory.capture.untrusted())
        if unread:
            found["take"] = t("Take in {}", counted(unread, "new transcript", "new transcripts"))
        if self.untrusted:
            transcripts = counted(len(self.untrusted), "transcript", "transcripts")
            found["trust"] = t("Trust {} kept in git, if you wrote what is there", transcripts)
        if memory.rescan.is_due:
            found["rescan"] = t("Redo an earlier release's guesses. Your verdicts stay")
        if overturned := memory.tracks.overturned():
            found["overturned"] = t("A teammate brought back {}", counted(len(overturned), "discard", "discards"))
        if files := memory.instructions.offered() if memory.folder else []:
            found["rules"] = t("Add the rules in {}", ", ".join(os.path.basename(file.name) for file in files))
        if words := self._distilling():
            found["distil"] = words
        if shared := memory.everywhere.offers() if memory.folder else []:
            preferences = counted(len(shared), "preference", "preferences")
            found["shared_preferences"] = t("{} also came up in another project", preferences)
        declined = self._read_declined()
        self.words = {action: words for action, words in found.items() if words not in declined}

    def withdraw(self, action: str) -> None:
        self.words = {other: words for other, words in self.words.items() if other != action}

    def decline(self, action: str) -> None:
        """It comes back only if its words change, as when more transcripts turn up."""
        folders.make_private(str(self._declined.parent))
        write_atomically(self._declined, "\n".join([*self._read_declined(), self.words[action]]), private=True)
        self.withdraw(action)

    def _read_declined(self) -> list[str]:
        return read_text(self._declined).splitlines() if self._declined.exists() else []

    def _distilling(self) -> str | None:
        distil = self.memory.distil
        if not self.memory.exists or distil.waiting() < WORTH_DISTILLING:
            return None
        if not distil.agreed():
            return t("Distil: have your own assistant turn this into plain facts")
        return t("Distilling stopped early. Try again") if distil.last_failure() else t("Distil what is new")
