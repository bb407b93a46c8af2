"""The one tokeniser for reading what a text says. (`terms` cuts text for the keyword index.)"""

import re
from functools import lru_cache

from bitacorista_tui.domain.text import fold, well_formed
from bitacorista_tui.language.masking import PASTE, QUOTE

PASTED, QUOTED = "<pasted>", "<quoted>"
PAUSES = frozenset({",", ";", ":", "-", "(", ")", "¿"})
BREAKS = PAUSES | {".", "?", "\n", PASTED}  # the plain words that end a clause

# The first two branches, and taking the space that follows, only make the usual cases quick.
TOKEN = re.compile(
    r"""( [a-zA-Z]+(?=[ ]) | [,;:()]
        | (?:--?|[@\#$]|[~.]{0,2}/|(?<![\w.])\.)?\w+
            (?:(?:['’´./=@\u0300-\u036f-]|://|(?<=\d)[:,](?=\d))\w+)*
            (?:[+\#%\u0300-\u036f]+|\(\)|(?<=\b\w)\*(?!\*))?
        | \.{2,} | [?!]+ | [-=]+> | -+ | \*+ | \x00+ | \n | \S )[ ]?""",
    re.VERBOSE,
)
_MARKS = {"…": ",", "—": "-", "–": "-", "•": "-", "→": "->", "¡": "*", "`": "*", "&": "and", PASTE: PASTED}


def tokens(text: str) -> list[str]:
    """Words and marks as typed. `Node.js`, `json-server`, `src/a.py`, `3.12`, `C++` and `don't` are one token each."""
    return TOKEN.findall(text)


@lru_cache(maxsize=1 << 16)
def plain_word(token: str) -> str:
    """Lower case, with no accents or apostrophes. Marks that mean the same become one: "!" is "." and "—" is "-"."""
    if token.isalnum():
        return fold(token)
    if token.startswith(QUOTE * 3):
        return QUOTED
    if any(map(str.isalnum, token)):
        return fold(token.replace("'", "").replace("’", "").replace("´", ""))
    if token[0] in "?!":
        return "?" if "?" in token else "."
    if token.endswith(">") and len(token) > 1:
        return "->"
    return "," if token.startswith("..") else _MARKS.get(token[0]) or well_formed(token[0])


def plain_words(text: str) -> list[str]:
    return list(map(plain_word, tokens(text)))
