"""Where text that has been deleted from a memory may still be."""

import os
import re
from collections.abc import Iterable
from glob import escape, glob

from bitacorista_tui.domain.text import fold
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.sharing import personal
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.wording import t
from bitacorista_tui.trackfiles.places import FOLDER

TELLING_WORDS = 8  # a copy may be cut short, so only its opening is looked for


class Matcher:
    """Tells whether a text has the words of any of some others, however they were escaped or punctuated."""

    def __init__(self, texts: Iterable[str | None]) -> None:
        openings = (_words((text or "")[:1000])[:TELLING_WORDS] for text in texts)
        self.openings = {tuple(words) for words in openings if len("".join(words)) > 2}

    def __call__(self, text: str) -> bool:
        words = _words(text)
        lengths = {len(opening) for opening in self.openings}
        return any(tuple(words[at : at + length]) in self.openings for length in lengths for at in range(len(words)))

    def in_file(self, path: str) -> bool:
        return os.path.isfile(path) and self(read_text(path))


def elsewhere(memory: Memory, holds: Matcher) -> list[str]:
    """A line for each copy that is not ours to rewrite."""
    roots = dict.fromkeys(filter(None, [memory.tracks.root, *memory.store.tracks.roots()]))
    tracks = [path for root in roots for path in glob(os.path.join(escape(root), FOLDER, "**", "*.md"), recursive=True)]
    notices = [t("It is still in {}.", path) for path in sorted(tracks) if holds.in_file(path)]
    notices += [t("It is still in {} until each machine has run `bitacorista sync`.", f) for f in memory.sync.folders]
    notices += [t("It may still be in the backup {}.", path) for path in sorted(glob(escape(memory.path) + ".*.bak"))]
    memory.everywhere.publish()
    if any(rule.words and holds(rule.words[1]) for rule in personal.load().values()):
        notices.append(t("It is still a personal rule, from another project. Delete it there to erase it everywhere."))
    return notices


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))
