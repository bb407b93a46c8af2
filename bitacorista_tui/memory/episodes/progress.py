"""What a run of turns got done and what it left open, with no LLM. When in doubt it says nothing."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import dropwhile, pairwise

from bitacorista_tui.domain.records import Exchange
from bitacorista_tui.domain.text import one_line
from bitacorista_tui.language import terms
from bitacorista_tui.language.document import Block, Document, Form
from bitacorista_tui.language.wordlists import load_lists
from bitacorista_tui.language.words import plain_words

LISTS = load_lists("progress.txt", os.path.dirname(__file__))
LONGEST_ITEM = 160
OPENING_SENTENCES = 6
LONG_WORD = 6  # enough alone, as are the unspaced sentences of Chinese or Japanese
_NO_SUBJECT = terms.FILLER | LISTS["chatter"] | LISTS["done"] | LISTS["revert"] | LISTS["doer"]
_MARKUP = re.compile(r"\*\*|^\W*(?:[✅✓✔]|\[[ x]\])\s*|(?<=\])\([^()\s]*\)")
_FOLDERS = re.compile(r"(?<![\w:/])(?:~|[A-Z]:)?(?:[/\\][\w.-]+){2,}[/\\](?=\w)")  # of an absolute path
_UNTICKED = "[ ] "


class Remark:
    """A sentence of a message."""

    def __init__(self, text: str, words: list[str], block: Block) -> None:
        self.text = text
        self.words = words
        self.block = block

    @cached_property
    def topic(self) -> set[str]:
        """The stems that say what it is about."""
        return {terms.english_stem(word) for word in terms.split(self.text) if word not in _NO_SUBJECT}

    @cached_property
    def reports_work(self) -> bool:
        opening = list(dropwhile(LISTS["doer"].__contains__, self.words))
        is_passive = any(a in LISTS["passive"] and b in LISTS["done"] for a, b in pairwise(self.words))
        is_claim = LISTS["done"].opens(opening) or (is_passive and not LISTS["hedge"].within(self.words))
        is_prose = self.block.form in (Form.PROSE, Form.ITEM)
        return is_claim and is_prose and "?" not in self.words and not LISTS["under-way"].within(self.words)


def done(turns: Sequence[Exchange], later: Sequence[Exchange] = ()) -> list[str]:
    """For each turn, the first work that its reply reports, unless a following or `later` turn took that back."""
    standing: dict[int, Remark] = {}
    previous = 0
    for turn in [*turns, *later]:
        reports = [remark for remark in remarks(turn.assistant) if remark.reports_work]
        for n in _taken_back(standing, turn, reports, previous if turn in turns or turn.n == previous + 1 else None):
            del standing[n]
        reports = [remark for remark in reports if not is_chore(remark.text)]
        telling = [remark for remark in reports if len(remark.topic) >= (1 if remark.text[-1] != ":" else 3)]
        if turn in turns:
            previous = turn.n
            if telling:
                standing[turn.n] = min(
                    telling, key=lambda remark: (len(remark.topic) < 2, remark.block.form != Form.PROSE)
                )
    return _items([remark.text for remark in standing.values()])


def still_done(actions: tuple[str, ...], last: int, later: Sequence[Exchange]) -> tuple[str, ...]:
    """Those actions, of a session that ended in exchange `last`, that the `later` turns did not take back."""
    said = [Exchange(n, 0, 0, None, text, None, False) for n, text in enumerate(actions, last + 1 - len(actions))]
    undone = set(done(said)) - set(done(said, later))
    return tuple(action for action in actions if action not in undone)


def left_open(turns: Sequence[Exchange], later: Sequence[Exchange] = ()) -> list[str]:
    """What the person put off, what the last turn says is left, and the question that it ends on."""
    found: list[Remark] = []
    for place, turn in enumerate(turns, 1):
        is_last = place == len(turns)
        was_worked_on = not is_last or any(remark.reports_work for remark in remarks(turn.assistant))
        said = [*_to_do(remarks(turn.user, True), not was_worked_on), *(_closing(turn.assistant) if is_last else ())]
        since = [*turns[place:], *later]
        for remark in said:
            if remark.topic and not _was_done(remark, since) and not any(_repeats(remark, seen) for seen in found):
                found.append(remark)
    return _items([remark.text for remark in found])


def same_matter(turns: list[Exchange]) -> list[Exchange]:
    """The turns from the first until the person moves on, or is told that it is done and does not object."""
    matter = {stem for remark in remarks(turns[0].user, True) for stem in remark.topic} if turns else set()
    for place, (turn, following) in enumerate(pairwise(turns), 1):
        said = remarks(following.user, True)
        if any(LISTS["complaint"].within(remark.words) or LISTS["revert"].within(remark.words) for remark in said):
            continue
        topic = {stem for remark in said for stem in remark.topic}
        moves_on = topic and matter.isdisjoint(topic) and "?" not in (turn.assistant or "")[-LONGEST_ITEM:]
        if moves_on or any(remark.reports_work for remark in remarks(turn.assistant)):
            return turns[:place]
    return turns


def last_word(turns: list[Exchange]) -> str | None:
    """How the last reply of any substance begins, past its narration of what it is about to do."""
    for turn in reversed(turns):
        prose = (remark for remark in remarks(turn.assistant) if remark.block.form == Form.PROSE)
        said = [
            remark.text for remark in prose if len(remark.topic) > 2 and not LISTS["under-way"].within(remark.words)
        ]
        if said:
            return one_line(" ".join(said[:2]), LONGEST_ITEM)
    return None


def is_chore(text: str) -> bool:
    """Whether it has less than two words beyond those of committing, releasing and the like."""
    words = {word for word in terms.split(text) if word not in _NO_SUBJECT and word.isalpha()}
    return not words or (not words.isdisjoint(LISTS["chore"]) and len(words - LISTS["chore"]) < 2)


def headline(messages: list[str | None]) -> str | None:
    """What the person was after: the first request in those messages that is no preamble and no chore."""
    said = (remark for message in messages for remark in remarks(message, True)[:OPENING_SENTENCES])
    best = min(filter(_says_something, said), key=_is_preamble, default=None)
    return _FOLDERS.sub("", best.text) if best else None


@lru_cache(maxsize=256)  # the console asks where we left off after every key
def remarks(message: str | None, typed: bool = False) -> list[Remark]:
    """Without code, logs and whatever else was pasted."""
    document = Document(message or "", typed=typed)
    found = []
    for sentence in document.sentences:
        written = document.of(sentence)
        if text := _MARKUP.sub("", written).strip():
            words = plain_words(document.masked[sentence.start : sentence.stop] if typed else text)
            found.append(Remark(text, [_UNTICKED] * written.startswith(_UNTICKED) + words, sentence.block))
    return found


def _taken_back(standing: dict[int, Remark], turn: Exchange, reports: list[Remark], previous: int | None) -> set[int]:
    """`previous` is the turn that "undo that" would mean, if this one follows on from it."""
    if not standing:
        return set()
    asked = remarks(turn.user, True)
    gone = {previous} if previous and any(LISTS["complaint"].within(remark.words) for remark in asked[:3]) else set()
    for report in (report for report in reports if LISTS["removal"].within(report.words)):
        gone |= {n for n, earlier in standing.items() if _overlap(earlier, report)}
    if reverts := [remark for remark in (*asked, *reports) if LISTS["revert"].within(remark.words)]:
        topic = {stem for remark in reverts for stem in remark.topic}
        named = {n for n, earlier in standing.items() if earlier.topic & topic}
        is_sweeping = not named or any(LISTS["everything"].within(remark.words) for remark in reverts)
        gone |= set(standing) if is_sweeping and previous else named | {previous or 0}
    return gone.intersection(standing)


def _closing(reply: str | None) -> list[Remark]:
    said = remarks(reply)
    questions = [remark for remark in said[-2:] if remark.text.endswith("?") and len(remark.topic) > 1]
    return [*_to_do(said, True), *[remark for remark in questions if not LISTS["offer"].within(remark.words)][-1:]]


def _to_do(said: list[Remark], is_last_word: bool) -> Iterator[Remark]:
    under_heading = False
    for before, remark in zip([None, *said], said, strict=False):
        opens_item = remark.block.form == Form.ITEM and not (before and before.block == remark.block)
        under_heading &= remark.block.form == Form.ITEM
        if is_last_word and (_UNTICKED in remark.words or (under_heading and opens_item and not remark.block.indent)):
            yield remark
        elif not LISTS["closed"].within(remark.words) and not under_heading:
            is_current = is_last_word and remark.block.form != Form.ITEM
            is_cue = LISTS["later"].within(remark.words) or (is_current and LISTS["open"].within(remark.words))
            under_heading = is_cue and (remark.text.endswith(":") or remark.block.form == Form.HEADING)
            if is_cue and not under_heading:
                yield remark


def _was_done(item: Remark, since: Sequence[Exchange]) -> bool:
    return any(remark.reports_work and _overlap(item, remark) for turn in since for remark in remarks(turn.assistant))


def _overlap(first: Remark, second: Remark) -> bool:
    a, b = first.topic, second.topic
    return bool(a & b) and 2 * len(a & b) >= min(len(a), len(b))


def _repeats(first: Remark, second: Remark) -> bool:
    return len(first.topic & second.topic) > 1 and _overlap(first, second)


def _says_something(remark: Remark) -> bool:
    return bool(remark.topic) and (len(remark.text.split()) > 1 or len(remark.text) > LONG_WORD)


def _is_preamble(remark: Remark) -> bool:
    is_label = remark.block.form == Form.HEADING or sum(map(str.isalpha, remark.words)) < 3
    return is_label or LISTS["role"].within(remark.words) or is_chore(remark.text)


def _items(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(one_line(text.rstrip(":"), LONGEST_ITEM) for text in texts))
