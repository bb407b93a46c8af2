"""The word lists and word classes in data/, and the spelling of cue words."""

import os

DATA = os.path.join(os.path.dirname(__file__), "data")
WORD, NAME, NUMBER, CODE, PATH = "@word", "@name", "@number", "@code", "@path"  # of words in no list
CONTENT = frozenset({WORD, NAME, NUMBER, CODE, PATH})


def read_data(name: str) -> str:
    with open(os.path.join(DATA, name), encoding="utf-8") as file:
        return file.read()


def _read_lists(name: str) -> dict[str, frozenset[str]]:
    lines = [line for line in read_data(name).splitlines() if not line.startswith("#")]
    blocks = [block.split() for block in "\n".join(lines).split("\n@")[1:]]
    return {name: frozenset(words) for name, *words in blocks}


def pairs(name: str) -> dict[str, str]:
    """A list whose items are written key=value."""
    return dict(item.split("=") for item in LISTS[name])


def _slips(word: str) -> list[str]:
    """The word with one inner letter dropped, doubled or swapped with the next."""
    inner = range(1, len(word) - 1)
    dropped = [word[:i] + word[i + 1 :] for i in inner]
    doubled = [word[:i] + word[i] + word[i:] for i in inner]
    return dropped + doubled + [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in inner]


LISTS = _read_lists("words.txt")
CLASSES = {word: f"@{name}" for name, words in reversed(_read_lists("classes.txt").items()) for word in words}
_SPELLINGS = {slip: word for word in sorted(LISTS["often-mistyped"]) for slip in _slips(word)}
_SPELLINGS |= pairs("spelling")


def respell(word: str) -> str:
    return _SPELLINGS.get(word, word)


def word_class(word: str, *, capitalised: bool = False) -> str:
    """The class of a plain word. Punctuation stands for itself."""
    if word in CLASSES:
        return CLASSES[word]
    if word.isalpha():
        if word.endswith(("amos", "emos", "imos")):
            return "@we-do"
        return NAME if capitalised else WORD
    if word[0].isdigit():
        return NUMBER
    if word[0] == "<" or not any(map(str.isalnum, word)):
        return word
    return PATH if word[0] == "@" or "/" in word else CODE
