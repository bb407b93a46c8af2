"""Text to events: what a user's message decides, rules out, prefers or corrects. Pure and deterministic.

masking and message cut the text into the user's own sentences; rules and model each judge them; findings
weighs the two; choices names subjects, with pointing and offer for what the assistant had proposed; events words them.
"""

from collections.abc import Sequence

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.events import EventWriter, worded
from bitacorista_tui.judge.findings import find
from bitacorista_tui.judge.model import Model, shipped_model
from bitacorista_tui.judge.offer import Offer
from bitacorista_tui.judge.pointing import Pointing
from bitacorista_tui.judge.rules import pack_rules
from bitacorista_tui.language.message import Message

PROJECT_TIPOS = (Tipo.HYPOTHESIS, Tipo.SOURCE)


def detect(
    user: str,
    assistant: str | None = None,
    *,
    project: bool = False,
    packs: Sequence[str] = (),
    model: Model | None = None,
) -> list[Event]:
    """The events in one user message, in the order said. `assistant` is the turn before it."""
    message, offer, model = Message(user), Offer(assistant), model or shipped_model()
    findings = find(message, offer, model, [pack_rules(pack) for pack in packs])
    wanted = [finding for finding in findings if project or finding.tipo not in PROJECT_TIPOS]
    return EventWriter(message, offer, model).events(wanted) if wanted else []


def about(discard: Event, asked: str) -> Event:
    """A discard that only points ("skip it"), given the subject of the user's own message before, if that has one."""
    offer = Offer(asked)
    if not (subject := Pointing(Message(discard.quote), offer, shipped_model()).raised()):
        return discard
    return discard._replace(subject=subject, summary=worded(Tipo.DISCARD, offer.message.spanishness > 0, subject))
