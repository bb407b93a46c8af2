"""What the person said in an exchange, and what they were answering."""

import re

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.language.masking import PASTE, mask

_SENTENCE = re.compile(r"(?:\d+[.)] )?\S.*?(?:[.?!](?=\s)|$)", re.MULTILINE)


def own_sentences(text: str) -> list[str]:
    masked = mask(text)
    own = "".join("\n" if hidden == PASTE else char for char, hidden in zip(text, masked, strict=True))
    return [one_line(sentence) for sentence in _SENTENCE.findall(own) if any(map(str.isalnum, sentence))]


def answered(message: str, reply: str) -> str:
    return " ".join(own_sentences(reply)[-3:]) if len(message) < 80 else ""
