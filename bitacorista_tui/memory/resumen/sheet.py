"""The resumen as text: its sections, how each entry is worded, and what still fits."""

from collections.abc import Callable, Iterable

from bitacorista_tui.domain.records import Entry, local_date
from bitacorista_tui.domain.text import count_tokens, fold
from bitacorista_tui.domain.typing import NamedTuple
from bitacorista_tui.domain.vocabulary import Origin, Tipo
from bitacorista_tui.judge.relations.rulings import Ruling
from bitacorista_tui.language.outgoing import outgoing
from bitacorista_tui.language.terms import content_words, split
from bitacorista_tui.system.wording import display, t

LONGEST_QUOTATION = 220
LONGEST_QUESTION = 160
LONGEST_NAME = 80

LEFT_OFF = "WHERE WE LEFT OFF:"
FOCUS = "MOST RELEVANT:"
DECISIONS = "FIRM DECISIONS:"
PREFERENCES = "PREFERENCES:"
RULED_OUT = "DO NOT PROPOSE (ruled out):"
CONFLICTS = "OPEN CONFLICTS:"
TRACKS = "ACTIVE TRACKS:"
UNREVIEWED = "UNREVIEWED (noted for the user, who has not confirmed them):"
QUOTED = "IN THE USER'S WORDS (unreviewed quotations; some may no longer apply):"
EARLIER = "THIS CAME UP BEFORE:"
SECTIONS = (LEFT_OFF, FOCUS, DECISIONS, PREFERENCES, RULED_OUT, CONFLICTS, TRACKS, UNREVIEWED, QUOTED, EARLIER)


class ResumenLine(NamedTuple):
    heading: str  # of its section, as displayed
    entry: Entry
    words: str  # without the bullet, id and date
    confirmed: bool


class ResumenDraft:
    """A resumen or a reminder, filled in order of priority until it holds `most` entries or `budget` tokens."""

    def __init__(self, language: str, budget: int, most: int, ruling: Callable[[Entry], Ruling]) -> None:
        self.language = language
        self.room = budget
        self._places = most
        self._ruling = ruling
        self._bullets: dict[str, list[str]] = {section: [] for section in SECTIONS}
        self._lines: dict[str, list[ResumenLine]] = {section: [] for section in SECTIONS}
        self._said: set[object] = set()
        self._opened: set[str] = set()  # the sections whose heading has been paid for
        self.is_full = False

    @property
    def lines(self) -> list[ResumenLine]:
        """In the order of the text."""
        return [line for lines in self._lines.values() for line in lines]

    @property
    def text(self) -> str:
        filled = {self.say(section): bullets for section, bullets in self._bullets.items() if bullets}
        return "\n\n".join("\n".join([heading, *bullets]) for heading, bullets in filled.items())

    def say(self, english: str, *values: object) -> str:
        return t(english, *values, language=self.language)

    def skip(self, entries: Iterable[Entry]) -> None:
        """Takes them as said already."""
        self._said.update(map(_identity, entries))

    def add(self, entry: Entry, section: str | None = None, *, always: bool = False, hidden: bool = False) -> None:
        """Adds its line if it is new and fits, or `always`. A `hidden` line takes up its room and is not shown."""
        if _identity(entry) in self._said:
            return
        self._said.add(_identity(entry))
        words, home = self._worded(entry)
        section, confirmed = section or home, home not in (UNREVIEWED, QUOTED)
        if section != home and (home == RULED_OUT or not confirmed):
            words = f"[{self.say('ruled out' if confirmed else 'unreviewed')}] {words}"
        bullet = f"- {words} {mark(entry)}"
        cost = self._cost(section, bullet)
        if not always and (self._places < 1 or cost > self.room):
            self.is_full = True
            return
        self._places -= 1
        self.room -= cost
        self._opened.add(section)
        if not hidden:
            self._bullets[section].append(bullet)
            self._lines[section].append(ResumenLine(self.say(section), entry, words, confirmed))

    def add_text(self, section: str, text: str) -> bool:
        """Something that is not an entry. False if it does not fit."""
        if fits := (cost := self._cost(section, f"- {text}")) <= self.room:
            self.room -= cost
            self._opened.add(section)
            self._bullets[section].append(f"- {text}")
        return fits

    def _cost(self, section: str, bullet: str) -> int:
        return count_tokens(f"{bullet}\n" if section in self._opened else f"{self.say(section)}\n{bullet}\n\n")

    def _worded(self, entry: Entry) -> tuple[str, str]:
        """Its words, and the section that it belongs in."""
        if entry.confirmed and entry.ruled_out:
            return self._ban(self._ruling(entry)), RULED_OUT
        if entry.confirmed:
            return self._statement(entry), PREFERENCES if entry.tipo == Tipo.PREFERENCE else DECISIONS
        if entry.origin == Origin.AGENT:
            return f"[{self.say('noted by an agent')}] {self._statement(entry)}", UNREVIEWED
        if entry.origin != Origin.DETECTOR:
            return self._statement(entry), UNREVIEWED
        return f"“{outgoing(entry.contexto or entry.resumen, LONGEST_QUOTATION)}”{self._question(entry)}", QUOTED

    def _statement(self, entry: Entry) -> str:
        grounds = set(content_words(entry.reason or ""))
        gives_its_reason = entry.origin == Origin.LLM and 2 * len(grounds - set(split(entry.resumen))) <= len(grounds)
        words = " — ".join(map(outgoing, entry.wording[:1] if gives_its_reason else entry.wording))
        if entry.origin == Origin.DETECTOR:
            words += self._question(entry)
        if entry.tipo in (Tipo.DECISION, Tipo.PREFERENCE):
            return words
        return f"[{display(entry.tipo, language=self.language).upper()}] {words}"

    def _question(self, entry: Entry) -> str:
        """What the words answer, unless the line already says it."""
        shown = entry.resumen if entry.confirmed else entry.contexto or entry.resumen
        if not entry.question or fold(entry.question) in fold(shown):
            return ""
        return " — " + self.say("answering “{}”", outgoing(entry.question, LONGEST_QUESTION))

    def _ban(self, ruling: Ruling) -> str:
        # A quote that gives no reason says little more than the replacement does, and costs tokens.
        only_repeats = ruling.instead and ruling.grounds == ruling.instead.contexto
        details = [outgoing(ruling.grounds)] if ruling.grounds and not only_repeats else []
        if ruling.instead and ruling.instead.confirmed:
            details.append(self.say("instead: {}", outgoing(ruling.instead.label, LONGEST_NAME)))
        return " — ".join(filter(None, [outgoing(ruling.name), "; ".join(details)]))


def mark(entry: Entry) -> str:
    """Also how the detector knows a line of our own resumen when it is pasted back."""
    return f"({entry.id}, {local_date(entry.timestamp)})"


def _identity(entry: Entry) -> object:
    """Equal for entries whose lines would say the same."""
    if entry.confirmed and entry.ruled_out:
        return entry.subject_key
    return entry.number if entry.pinned else (entry.ruled_out, fold(entry.statement), entry.question)
