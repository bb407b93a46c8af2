"""What the assistant put on the table in its last turn, and which of it the user points at."""

from functools import cached_property, lru_cache
from itertools import groupby, pairwise

from bitacorista_tui.judge.rules import Hit, proposal_rules
from bitacorista_tui.judge.subjects import PREDICATES, trim
from bitacorista_tui.language.lexicon import CONTENT, LISTS, NAME, NOUNS, pairs
from bitacorista_tui.language.message import BREAKS, Message, plain_word, token_class

READ = 1000  # characters from the end of the turn; what is on offer comes last
GLANCED = 250
SHORT_REPLY = 14  # words and marks
ENDING = 70  # words, where a proposal is looked for

_OR = frozenset({"or", "o", "u", "vs", "versus"})
_LABELS = ("123456789", "abcdefghi")
_ORDINALS = pairs("position")
_BEFORE_LABEL = LISTS["before-label"] | LISTS["filler"] | BREAKS
_AFTER_LABEL = LISTS["after-label"] | LISTS["filler"] | BREAKS
_BEFORE_A_CLAUSE = BREAKS | {"and", "y", "but", "pero", "while", "whereas", "mientras"}
_DESCRIBING = CONTENT | {"@better", "@costly", "@create", "@unit"}
_ASSENTING = frozenset({"@yes", "@si", "@ok", "@good", "@it", "@this", "@verb-it"})
_OBJECTING = frozenset(
    {"?", "@no", "@not", "@dont", "@cant", "@never", "@nothing", "@but", "@maybe", "@think", "@wh", "@later", "@drop"}
)
_CLITICS, _OWN_VERBS = ("lo", "la", "los", "las"), ("@i-do", "@we-do", "@will-do")
_PUNCTUATION = "*`\"'()[].,:;!?¿¡"


class Offer:
    def __init__(self, turn: str | None) -> None:
        self._turn = (turn or "").rstrip()
        glance = self._turn[-GLANCED:]
        self.words = set(map(_bare_word, glance.split()))
        self.is_brief = 0 < len(self._turn) <= GLANCED
        self.shape = self._shape(glance)
        self.is_open = self.shape not in ("none", "statement", "step")  # it asks, proposes or lists

    def _shape(self, glance: str) -> str:
        """A cheap sketch of the turn for the model, such as "choice?"."""
        if not glance:
            return "none"
        if (
            not _OR.isdisjoint(self.words)
            or "\n- " in glance
            or any(m in glance for m in ("2)", "2. ", "b)", "B)", "B. "))
        ):
            kind = "choice"
        elif not LISTS["recommending"].isdisjoint(self.words):
            kind = "advice"
        elif not LISTS["routine-step"].isdisjoint(self.words):
            kind = "step"
        else:
            kind = "statement" if LISTS["proposing"].isdisjoint(self.words) else "proposal"
        return kind + "?" * ("?" in glance[-GLANCED // 2 :])

    @cached_property
    def message(self) -> Message:
        start = max(len(self._turn) - READ, 0)
        while 0 < start < len(self._turn) - READ + 40 and self._turn[start - 1].isalnum():
            start += 1  # not in the middle of a word
        fence = "```" * (self._turn.count("```", 0, start) % 2)  # the cut may fall inside a code block
        return Message(fence + self._turn[start:])

    @cached_property
    def ending(self) -> range:
        return range(len(self.message.words))[-ENDING:]

    @cached_property
    def proposals(self) -> list[Hit]:
        """Where the ending says "I suggest...", "we could..." and the like."""
        turn = self.message
        sentences = [sentence for sentence in turn.sentences if sentence.stop > self.ending.start]
        return [hit for sentence in sentences for hit in proposal_rules().hits(turn, sentence)]

    def proposed(self) -> range | None:
        """The words after the last recommendation, or else after the last offer."""
        strongest = sorted(self.proposals, key=lambda hit: (hit.rule.name == "recommends", hit.rule.name == "would"))
        slots = (hit.subject[hit.rule.name == "would" :] for hit in reversed(strongest) if hit.subject)  # less its verb
        return next((slot for slot in slots if slot and self._names_something(slot)), None)

    def _names_something(self, slot: range) -> bool:
        return bool(trim(self.message, slot)) or not NOUNS.isdisjoint(self.message.classes[slot.start : slot.stop])

    def merely_offers(self, span: range) -> bool:
        return any(hit.subject == span and hit.rule.name == "offers" for hit in self.proposals) and not (
            NAME in self.message.classes[span.start : span.stop] or self.shape.endswith("?")
        )

    def displaced(self, proposal: range) -> range:
        """Y, when the proposal is "X instead of Y"."""
        turn = self.message
        clause = turn.clause(proposal.start, self.ending)
        for at in range(proposal.stop, min(clause.stop - 2, proposal.stop + 3)):
            if turn.classes[at] == "@instead":
                return trim(turn, range(at + 2, clause.stop))
        return range(0)

    def opening_name(self) -> range | None:
        """A short turn that opens "Keycloak is free…" puts that name forward."""
        turn = self.message
        start = turn.strip(self.ending, LISTS["determiner"]).start
        stop = next((at for at in self.ending[start:] if turn.classes[at] != NAME), start)
        is_its_subject = stop > start and turn.classes[stop] in PREDICATES
        return range(start, stop) if is_its_subject and len(turn.sentences) <= 2 and not self.ending.start else None

    def head(self, option: range) -> range:
        """The first clause of an option, which names it; the rest describes it."""
        return self.message.clause(option.start, option) or option

    @cached_property
    def options(self) -> list[range]:
        """The last list in the turn: labelled, bulleted, or "X, Y or Z"."""
        return [item for item in self._labelled() or self._bulleted() or self._alternatives() if item]

    @cached_property
    def _names(self) -> list[range]:
        classes = self.message.classes
        runs = [list(run) for is_name, run in groupby(self.ending, lambda at: classes[at] == NAME) if is_name]
        return [range(run[0], run[-1] + 1) for run in runs]

    @cached_property
    def _contrasted(self) -> list[range]:
        """With no list, "the former" is one of two names or two sentences: "Kafka replays. NATS is small." """
        turn = self.message
        names = {turn.words[name.start]: name for name in reversed(self._names)}
        if len(names) == 2:
            return sorted(names.values(), key=lambda name: name.start)
        cuts = [self.ending.start - 1, *(at for at in self.ending if turn.words[at] in (".", ";"))]
        return [range(a + 1, b) for a, b in pairwise(cuts)] if len(cuts) == 3 else []

    def _labelled(self) -> list[range]:
        words = self.message.words
        marks = [i for i, word in enumerate(words[:-1]) if len(word) == 1 and self._is_label(i)]
        found: list[int] = []
        for labels in _LABELS:
            run: list[int] = []
            for at in marks:
                if words[at] == labels[0]:
                    run = [at]
                elif run and words[at] == labels[len(run) : len(run) + 1]:
                    run = [*run, at]
                if len(run) > 1 and run[-1] > max(found, default=0):
                    found = run
        return [self._item(start + 2, stop) for start, stop in pairwise([*found, len(words)])]

    def _is_label(self, at: int) -> bool:
        words = self.message.words
        return words[at + 1] in (")", ".", ":") or (at > 0 and words[at - 1] in ("option", "opcion"))

    def _bulleted(self) -> list[range]:
        words = self.message.words
        starts = [i for i, word in enumerate(words) if word in "-*" and (i == 0 or words[i - 1] == "\n")]
        return [self._item(start + 1, len(words)) for start in starts] if len(starts) > 1 else []

    def _item(self, start: int, limit: int) -> range:
        words = self.message.words
        stop = next((i for i in range(start + 1, limit) if words[i] in ("\n", ".", "?")), limit)
        return self.message.strip(range(start, stop), frozenset("*"), _OR)

    def _alternatives(self) -> list[range]:
        words = self.message.words
        for sentence in reversed(self.message.sentences):
            ors = [i for i in sentence if words[i] in _OR]
            if ors:
                first = max((i for i in range(sentence.start, ors[0]) if words[i] == ":"), default=sentence.start - 1)
                commas = [i for i in range(first + 1, ors[-1]) if words[i] == "," and not self._in_brackets(i, first)]
                cuts = sorted([first, *commas, *ors, sentence.stop])
                items = [item for a, b in pairwise(cuts) if (item := self.message.strip(range(a + 1, b), frozenset()))]
                if len(ors) == 1 and words[ors[0] - 1] == "," and words[ors[0] + 1] in words[first + 1 : cuts[1]]:
                    items = [
                        items[0],
                        *(item for item in items if item.start == ors[0] + 1),
                    ]  # "by car, 4 h, or by train"
                items = [item for item in items if item is items[0] or not self._is_aside(item)]
                introduced = len(items) > 2 and words[items[0].start] in LISTS["purpose"] and len(items[0]) < 5
                introduced = introduced and self.message.classes[items[0][-1]] != NAME
                return items[introduced:] if len(items) > 1 else []
        return []

    def _is_aside(self, item: range) -> bool:
        return self.message.words[item.start] in LISTS["aside"] and self.message.words[item.start - 1] not in _OR

    def _in_brackets(self, at: int, start: int) -> bool:
        before = self.message.words[start + 1 : at]
        return before.count("(") > before.count(")")

    def is_taken_up(self, message: Message) -> bool:
        """Whether a short reply to advice approves or refers back, with no objection: "bet, downloading it"."""
        if not self.shape.startswith("advice") or len(message.words) > SHORT_REPLY:
            return False
        classes = message.classes
        has_clitic = any(a in _CLITICS and b in _OWN_VERBS for a, b in zip(message.words, classes[1:], strict=False))
        return _OBJECTING.isdisjoint(classes) and (has_clitic or not _ASSENTING.isdisjoint(classes))

    def picked(self, message: Message, span: range) -> list[range]:
        """The options that those words of the user's point at: by position, by label, or by a word of their own."""
        positions = [position for at in span if (position := _position(message, at, span))]
        is_ordinal = not _ORDINALS.keys().isdisjoint(message.of(span)) and len(span) <= 5
        options = self.options or (self._contrasted if is_ordinal else [])
        if not (count := len(options)):
            return []
        special = {"last": [count], "middle": [count // 2 + 1], "both": [1, 2] * (count == 2)}
        numbers = [n for position in positions for n in (special[position] if position in special else [int(position)])]
        chosen = [options[n - 1] for n in dict.fromkeys(numbers) if n <= count]
        return chosen or self._described(message, span)

    def _described(self, message: Message, span: range) -> list[range]:
        stems = _telling_stems(message, span)
        sharing = [option for option in self.options if any(word[:4] in stems for word in self.message.of(option))]
        return sharing if len(sharing) == 1 else []

    def name_described(self, message: Message, span: range) -> range | None:
        """Of the names that each open a clause, the only one whose clause has those words."""
        turn, stems = self.message, _telling_stems(message, span)
        if (
            not stems
            or len(self._profiles) < 2
            or any(turn.words[name.start][:4] in stems for name, _ in self._profiles)
        ):
            return None
        names = [name for name, rest in self._profiles if stems <= {word[:4] for word in turn.of(rest)}]
        return names[0] if len(names) == 1 else None

    @cached_property
    def _profiles(self) -> list[tuple[range, range]]:
        """Each name, and what is said of it: "Audacity is free, and Reaper handles many tracks"."""
        words = self.message.words
        starts = [name for name in self._names if not name.start or words[name.start - 1] in _BEFORE_A_CLAUSE]
        stops = [*(name.start for name in starts[1:]), self.ending.stop]
        return [
            (name, range(name.stop, stop)) for name, stop in zip(starts, stops, strict=False) if stop > name.stop + 2
        ]

    def is_echoed(self, words: list[str]) -> bool:
        """Whether the user repeats a name from the turn."""
        return not CONTENT.isdisjoint(map(token_class, self.words.intersection(words)))


def _telling_stems(message: Message, span: range) -> set[str]:
    return {word[:4] for word in message.of(span) if len(word) > 3 and token_class(word) in _DESCRIBING}


@lru_cache(maxsize=1 << 16)
def _bare_word(token: str) -> str:
    return plain_word(token.strip(_PUNCTUATION) or token)


def _position(message: Message, at: int, span: range) -> str | None:
    """ "2" for "second", and for a "2" or a "B" that stands alone."""
    words = message.words
    word = words[at]
    if word in _ORDINALS and not (word == "dos" and at > 0 and words[at - 1] in ("las", "los")):
        return _ORDINALS[word]
    label = word.removeprefix("#")
    alone = (at == span.start or words[at - 1] in _BEFORE_LABEL) and (at == span[-1] or words[at + 1] in _AFTER_LABEL)
    if len(label) == 1 and alone:
        return next((str(labels.index(label) + 1) for labels in (_LABELS[0], _LABELS[1][:4]) if label in labels), None)
    return None
