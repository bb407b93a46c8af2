"""What the person said in an exchange, and what they were answering."""

import re
from collections.abc import Iterator

from bitacorista_tui.domain.inert import inert
from bitacorista_tui.domain.text import fold, one_line
from bitacorista_tui.language.document import Document, Sentence

CLOSING_SENTENCES = 3
LONGEST_CONTEXT, LONGEST_OPTION = 800, 120  # characters
_OPTION = re.compile(r"(?i)\W*(?:opti?on|opción|approach) \w\b")
# It agrees, refuses, picks, or says that an attempt failed.
_RESPONDS = re.compile(
    r"^\W*(?:y|yes|yeah?|yep|yup|ok\w*|sure|no|nope|nah|both|si|vale|dale|claro|adelante|perfect\w*|great|agreed?"
    r"|[a-e](?=\W*$|[).,]| and| y)|\d\d?)\b|\b(?:op[tc]ion|go (?:ahead|with|for)|do (?:it|that|this|both|\d)|hazlo"
    r"|(?:looks|sounds|seems) (?:good|great|right|fine)|de acuerdo|me parece|your? (?:way|recommend|suggest)\w*"
    r"|didn.?t (?:work|help)|same (?:error|issue)|mismo error)\b"
)


def own_sentences(text: str) -> list[str]:
    """Their own prose, each sentence with its list number."""
    return [text for _, text in _worded(Document(text, typed=True))]


def answered(message: str, reply: str) -> str:
    """The part of the reply before it that a message needs to be understood. What matters most comes last."""
    if not (reply and _RESPONDS.search(fold(message[:LONGEST_CONTEXT]))):
        return ""
    document = Document(reply)
    sentences = list(_worded(document))
    pointed = [text for sentence, text in sentences if sentence.label or text.endswith("?") or _OPTION.match(text)]
    closing = [text for _, text in sentences[-CLOSING_SENTENCES:]]
    return " ".join(
        dict.fromkeys([*(one_line(text, LONGEST_OPTION) for text in pointed if text not in closing), *closing])
    )


def _worded(document: Document) -> Iterator[tuple[Sentence, str]]:
    for sentence in document.sentences:
        if any(map(str.isalnum, text := document.of(sentence))):
            yield sentence, inert(f"{sentence.label}) {text}" if sentence.label else text, None)
