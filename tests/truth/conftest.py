import pytest

from bitacorista_tui.domain.records import Event, Turn
from bitacorista_tui.domain.vocabulary import Tipo


class Talk:
    """A conversation with one memory. `say` goes through the detector; `decide` and `drop` give the event itself."""

    def __init__(self, memory):
        self.memory = memory

    def say(self, *messages, at=None):
        for message in messages:
            self.memory.log.record([Turn(message, None, timestamp=at)])

    def note(self, *events, at=None):
        with self.memory.action("process", "detector"):
            exchange = self.memory.log.record([Turn(None, "…", timestamp=at)])[0].exchange
            return self.memory.entries.many(self.memory.notes.take(exchange, list(events)))

    def decide(self, subject, words=None, *, guess=False, at=None, **more):
        return self.note(decision(subject, words, guess=guess, **more), at=at)[0]

    def drop(self, subject, reason=None, *, guess=False, at=None, **more):
        words = f"Let's drop {subject}"
        return self.note(Event(Tipo.DISCARD, words, words, subject, reason, guess, **more), at=at)[0]

    def reply(self, text, to="What next?", at=None):
        """The subjects of the alerts that the reply raises."""
        return [alert.entry.label for alert in self.memory.log.record([Turn(to, text, timestamp=at)])[0].alerts]

    def held(self):
        entries = self.memory.entries.matching(tipo=Tipo.DECISION)
        return [entry.label for entry in entries if entry.estado in ("FIRME", "INFERIDO")]

    def ruled_out(self):
        return sorted(entry.label for entry in self.memory.entries.ruled_out())

    def conflicts(self):
        return [(pair.first.label, pair.second.label) for pair in self.memory.inbox.conflicts()]


def decision(subject, words=None, *, guess=False, **more):
    words = words or f"Use {subject}" + (f" for {more['purpose']}" if "purpose" in more else "")
    return Event(Tipo.DECISION, words, words, subject, inferred=guess, **more)


@pytest.fixture
def talk(memory):
    return Talk(memory)
