"""The word lists and word classes in data/, and the spelling of cue words."""

from bitacorista_tui.language.wordlists import load_lists

WORD, RARE, NAME, NUMBER, CODE, PATH = "@word", "@rare", "@name", "@number", "@code", "@path"  # of words in no list
DATE = "@date"
NOUNS = frozenset({WORD, RARE, NAME, NUMBER, CODE, PATH, DATE})
FINITE = frozenset({"@verbs", "@verbed", "@i-do", "@will-do"})
CONTENT = NOUNS | FINITE | {"@adjective", "@verb", "@verbing", "@participle", "@verb-it"}

_SPANISH_ENDINGS = {
    "@verb": "ar er ir arlo arla arlos arlas erlo erla irlo irla arse erse irse arme arnos arle",
    "@verb-it": "alo ala alos alas elo ela elos elas ale ame eme ilo ila ad ed id",
    "@verbs": "a e an en as es aria eria iria arian erian irian",
    "@verbed": "aba aban ia ian aron ieron io aste iste",
    "@i-do": "o i",
    "@will-do": "are ere ire ara era ira aran eran iran",
    "@participle": "ado ada ados adas ido ida idos idas",
    "@verbing": "ando iendo",
}
_CLASS_OF_ENDING = {ending: name for name, endings in _SPANISH_ENDINGS.items() for ending in endings.split()}


def pairs(name: str) -> dict[str, str]:
    """A list whose items are written key=value."""
    return dict(item.split("=") for item in LISTS[name])


def _slips(word: str) -> list[str]:
    """The word with one inner letter dropped, doubled or swapped with the next."""
    inner = range(1, len(word) - 1)
    dropped = [word[:i] + word[i + 1 :] for i in inner]
    doubled = [word[:i] + word[i] + word[i:] for i in inner]
    return dropped + doubled + [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in inner]


LISTS = load_lists("words.txt")
_SPEECH = load_lists("speech.txt")
_STEMS, _NOT_VERBS = _SPEECH.pop("stem"), _SPEECH.pop("noun")
_COMMON = load_lists("common.txt")["common"]
CLASSES = {word: f"@{name}" for name, words in reversed(load_lists("classes.txt").items()) for word in words}
_PARTS = {word: f"@{name}" for name, words in reversed(_SPEECH.items()) for word in words}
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
            return "@will-do" if word.endswith(("aremos", "iremos", "eremos", "dremos")) else "@we-do"
        return NAME if capitalised else _part_of_speech(word)
    if word.removeprefix("v")[0].isdigit():
        return NUMBER
    if word[0] == "<" or not any(map(str.isalnum, word)):
        return word
    return PATH if word[0] == "@" or "/" in word else CODE


def opening_class(word: str) -> str:
    """The class of what would be a name anywhere else: a capital that opens a sentence proves little."""
    part = word_class(word)
    return NAME if part == RARE else part


def _part_of_speech(word: str) -> str:
    singular = word.removesuffix("s")
    if word in _NOT_VERBS or singular in _NOT_VERBS:
        return WORD
    if word in _PARTS:
        return _PARTS[word]
    if word != singular and "@verb" in map(_PARTS.get, (singular, word[:-2], word[:-3] + "y")):
        return "@verbs"
    for cut in range(max(len(word) - 5, 2), len(word)):
        if word[:cut] in _STEMS and word[cut:] in _CLASS_OF_ENDING:
            return _CLASS_OF_ENDING[word[cut:]]
    for ending, name in (("ed", "@verbed"), ("ing", "@verbing"), ("ly", "@adverb"), ("mente", "@adverb")):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            return name
    return WORD if word in _COMMON or singular in _COMMON else RARE
