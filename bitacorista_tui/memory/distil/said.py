"""What the person said in an exchange and what they were answering, in passages that can be kept or left out."""

import re
from typing import NamedTuple

from bitacorista_tui.domain.inert import inert
from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.judge.readings import read
from bitacorista_tui.judge.references import Pointing, Reference
from bitacorista_tui.judge.statements import lasting
from bitacorista_tui.language.document import Document, Sentence

LONGEST_MESSAGE = 40_000  # characters that are read
LONGEST_QUESTION, LONGEST_ENDING = 240, 500
ENDING_SHARE = 0.5  # of the worth of the words that answer it
_FAILURE = re.compile(r"(?:did|does)(?:n.?t| not) (?:work|help)|same (?:error|issue)|mismo error|no (?:ha )?funcion")


class OwnWords(NamedTuple):
    text: str
    worth: float  # about the chance that it holds a lasting fact


def own_sentences(message: str) -> list[str]:
    """Their own prose, each sentence with its list number."""
    return [_worded(message, sentence) for sentence in Document(message, typed=True).sentences]


def passages(message: str, reply: str) -> list[OwnWords]:
    """In the order to show them. `reply` is the one before the message."""
    message = message[:LONGEST_MESSAGE]
    references = [reading.reference for readings in read(message, reply) for reading in readings]
    found, shown = [], ""
    for (sentence, worth), reference in zip(lasting(message, reply), references, strict=True):
        context = _answered(reference) if reference else ""
        found.append(OwnWords(f"{context if context != shown else ''} {_worded(message, sentence)}".strip(), worth))
        shown = context
    # A bare yes accepts more than the closing question says, and "that did not work" names nothing.
    accepts = any(reference and reference.pointing in (Pointing.VERDICT, Pointing.PICK) for reference in references)
    if reply and found and (accepts or _FAILURE.search(fold(found[0].text))):
        found.insert(0, OwnWords(_ending(reply, found[0].text), ENDING_SHARE * found[0].worth))
    return found


def _worded(text: str, sentence: Sentence) -> str:
    words = text[sentence.start : sentence.stop]
    return inert(f"{sentence.label}) {words}" if sentence.label else words, None)


def _answered(reference: Reference) -> str:
    if reference.pointing == Pointing.ANSWER and "?" not in reference.question:  # it only happens to come next
        return ""
    parts = filter(None, (reference.question, *reference.chosen))
    return f"[AI: {' '.join(inert(part, LONGEST_QUESTION) for part in parts)}]"


def _ending(reply: str, shown: str) -> str:
    sentences = (_worded(reply, sentence) for sentence in Document(reply).sentences)
    ending = one_line(" ".join(sentence for sentence in sentences if sentence not in shown).replace("**", ""))
    return f"[AI: {ending if len(ending) <= LONGEST_ENDING else '…' + ending[-LONGEST_ENDING:].partition(' ')[2]}]"
