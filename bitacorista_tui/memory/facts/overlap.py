"""Which facts say the same thing. The merged text keeps every wording that says more than the others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.language.aliases.catalogue import WORDS
from bitacorista_tui.language.words import PAUSES, plain_word, tokens

FEWEST_WORDS = 3
MOST_CANDIDATES = 100  # compared with each fact, so that the time taken grows in line with their number
_PUNCTUATION = PAUSES | set(".!?¡\n\"'“”«»`—–…")


class Overlap(NamedTuple):
    entries: tuple[Entry, ...]  # oldest first
    text: str  # of the fact that would take their place
    exact: bool

    def as_json(self) -> dict[str, Any]:
        sources = [{"id": entry.id, "resumen": entry.resumen} for entry in self.entries]
        return {"sources": sources, "resumen": self.text, "exact": self.exact}


class Gist(NamedTuple):
    """A text as it is compared."""

    words: tuple[str, ...]  # whatever their case, accents, spacing and punctuation
    content: tuple[str, ...]  # less the filler
    hinges: frozenset[str]  # its numbers, negations, comparisons and owners: if these differ, it says something else

    def covers(self, other: "Gist") -> bool:
        """Whether it has all the other's content, in the same order: "Ana leads Luis" is not "Luis leads Ana"."""
        remaining = iter(self.content)
        return all(word in remaining for word in other.content)

    def elaborates(self, other: "Gist") -> bool:
        """Whether it only adds to the other's end. A word added before may change what it is about."""
        return self.content[: len(other.content)] == other.content


class _Group(NamedTuple):
    gist: Gist
    entries: list[Entry]


def gist(text: str) -> Gist:
    words = tuple(_compared(token) for token in tokens(text) if token not in _PUNCTUATION) or (text,)
    filler, contrast = WORDS["filler"], WORDS["contrast"] | WORDS["negation"]
    content = [word if word in contrast else word.removesuffix("s") for word in words if word not in filler]
    hinges = {f"{word} {after}" for word, after in zip_longest(content, content[1:]) if word in contrast}
    hinges |= {word for word in content if word.endswith("'")}  # whose it is
    numbers = " ".join(word for word in content if not word[:1].isalpha())
    return Gist(words, tuple(content), frozenset({*hinges, numbers}))


def _compared(token: str) -> str:
    """A possessive keeps its mark."""
    return plain_word(token[:-2]) + "'" if token.endswith(("'s", "’s")) else plain_word(token)


def find(facts: Iterable[Entry], paraphrases: Iterable[tuple[int, int]] = ()) -> list[Overlap]:
    """`paraphrases` are pairs of entry numbers known to be near in meaning."""
    groups = _repeats(facts)
    group_of = {entry.number: group for group in groups for entry in group.entries}
    reworded = [(group_of[a], group_of[b]) for a, b in paraphrases if a in group_of and b in group_of]
    pairs = [*_containing(groups), *(pair for pair in reworded if not _is_swap(*pair))]

    # A host takes guests, and a guest is nobody's host: overlap does not carry from one pair to the next.
    clusters = {id(group): [group] for group in groups}
    for host, guest in pairs:
        if id(host) in clusters and len(clusters.get(id(guest), ())) == 1 and _compatible(host, guest):
            clusters[id(host)] += clusters.pop(id(guest))
    return [_overlap(cluster) for cluster in clusters.values() if len(cluster) > 1 or len(cluster[0].entries) > 1]


def find_exact(facts: Iterable[Entry]) -> list[Overlap]:
    return [_overlap([group]) for group in _repeats(facts) if len(group.entries) > 1]


def _repeats(facts: Iterable[Entry]) -> list[_Group]:
    """The facts, with those that have the very same words together. The fullest come first."""
    groups: dict[object, _Group] = {}
    for fact in facts:
        said = gist(fact.resumen)
        # A guess such as "go for it" means something else each time that it is said.
        if len(said.content) >= FEWEST_WORDS or fact.confirmed or fact.origin != Origin.DETECTOR:
            key = (fact.tipo, fact.ruled_out, fact.subject and fact.subject_key, fact.purpose, said.words)
            groups.setdefault(key, _Group(said, [])).entries.append(fact)
    return sorted(groups.values(), key=lambda group: (-len(group.gist.content), -len(group.gist.words)))


def _containing(groups: list[_Group]) -> Iterator[tuple[_Group, _Group]]:
    """Pairs in which the first has every word of the second, and not many more."""
    having: dict[object, list[_Group]] = defaultdict(list)
    for group in groups:
        content = group.gist.content
        lists = [having[group.entries[0].tipo, group.gist.hinges, word] for word in set(content)]
        for fuller in min(lists, key=len, default=[])[-MOST_CANDIDATES:]:
            if fuller.gist.covers(group.gist) and len(fuller.gist.content) <= 3 * len(content):
                yield fuller, group
        for sharing in lists:
            sharing.append(group)


def _is_swap(first: _Group, second: _Group) -> bool:
    """One word for another, or the same in another order: "dark mode" and "light mode" only sound alike."""
    a, b = set(first.gist.content), set(second.gist.content)
    return len(a - b) == len(b - a) <= 1


def _compatible(host: _Group, guest: _Group) -> bool:
    """Merging must not make a guess firm, or a passing fact permanent."""
    a, b = _lead(host), _lead(guest)
    same_subject = a.subject_key == b.subject_key or not (a.ruled_out or (a.subject and b.subject))
    standing = [(entry.tipo, entry.ruled_out, entry.expires is None) for entry in (a, b)]
    adds_no_guess = a.confirmed == b.confirmed or (a.confirmed and host.gist.elaborates(guest.gist))
    alike = standing[0] == standing[1] and host.gist.hinges == guest.gist.hinges
    return host is not guest and same_subject and adds_no_guess and alike


def _lead(group: _Group) -> Entry:
    return max(group.entries, key=lambda entry: (entry.confirmed, entry.number))


def _overlap(cluster: list[_Group]) -> Overlap:
    host, *guests = cluster
    kept = [host, *(guest for guest in guests if not host.gist.elaborates(guest.gist))]
    texts = [_lead(group).resumen for group in kept]
    text = "; ".join([*(text.rstrip(".") for text in texts[:-1]), texts[-1]])
    return Overlap(tuple(sorted(entry for group in cluster for entry in group.entries)), text, exact=not guests)
