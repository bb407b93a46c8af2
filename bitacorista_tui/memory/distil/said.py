"""What the person said in an exchange, and what they were answering."""

from bitacorista_tui.domain.inert import inert
from bitacorista_tui.language.document import Document


def own_sentences(text: str) -> list[str]:
    """Their own prose, each sentence with its list number."""
    document = Document(text, typed=True)
    said = (f"{s.label}) {document.of(s)}" if s.label else document.of(s) for s in document.sentences)
    return [inert(sentence, None) for sentence in said if any(map(str.isalnum, sentence))]


def answered(message: str, reply: str) -> str:
    return " ".join(own_sentences(reply)[-3:]) if len(message) < 80 else ""
