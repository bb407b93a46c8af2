"""Words a finding so that it reads well alone, weeks later. The words are the person's."""

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.judge.findings import Finding
from bitacorista_tui.judge.readings import Reading
from bitacorista_tui.judge.references import Pointing, Reference
from bitacorista_tui.language.lexicon import CONTENT, LISTS
from bitacorista_tui.language.masking import PASTE

LONGEST_SUMMARY = 220
SAYS_ENOUGH = 3  # words with content, in an answer that stands without its question
_NOISE = LISTS["filler"] - {"well", "no", "si", "yes", "just", "now", "first", "next", "mejor", "ya", "nada", "look"}


def answered(finding: Finding) -> Reference | None:
    """What the sentence points at, unless it only happens to follow a question."""
    reading = finding.reading
    reference = reading.reference
    if not reference or reference.chosen or reference.pointing == Pointing.NUMBERED:
        return reference
    if finding.subject and not finding.span:
        return reference
    content = sum(name in CONTENT for name in reading.message.classes_of(reading.sentence))
    return reference if content < SAYS_ENOUGH and "?" in reference.question else None


def with_what_it_answers(words: str, reference: Reference, subject: str | None) -> str:
    """`B → “Postgres, for its JSON support”`, or `“Shall I add Prisma?” → No thanks`."""
    words = one_line(words, LONGEST_SUMMARY * 2 // 3)
    room = LONGEST_SUMMARY - len(words) - len(" → “”")
    if chosen := [option for option in reference.chosen if subject and subject in option] or reference.chosen:
        return f"{words} → “{'; '.join(one_line(option, room // len(chosen) - 1) for option in chosen)}”"
    return f"“{one_line(reference.question, room)}” → {words}"


def own_clause(finding: Finding) -> str:
    """The part of a sentence that holds one of its several choices: "drop React", of "use Vue, drop React"."""
    message, sentence = finding.reading.message, finding.reading.sentence
    cue, span = finding.hit.cue if finding.hit else finding.span, finding.span
    first = message.clause(min(span.start, cue.start), sentence)
    joined = first.start < cue.start <= span.start and message.words[cue.start - 1] in LISTS["joiner"]
    stop = message.clause(max(span[-1], cue[-1]), sentence).stop
    return as_sentence(message.verbatim(message.strip(range(cue.start if joined else first.start, stop), _NOISE)))


def passage_around(reading: Reading, free: dict[int, float]) -> range:
    """The numbers of a sentence and of the `free` neighbours that fit beside it, the likeliest to last first."""
    places, masked = reading.message.places, reading.message.document.masked
    numbers = range(reading.number, reading.number + 1)
    while True:
        wider = {numbers.start - 1: range(numbers.start - 1, numbers.stop), numbers.stop: range(numbers.start, numbers.stop + 1)}
        for added in sorted(wider.keys() & free.keys(), key=free.__getitem__, reverse=True):
            start, stop = places[wider[added].start].start, places[wider[added][-1]].stop
            if stop - start <= LONGEST_SUMMARY and PASTE not in masked[start:stop]:
                numbers = wider[added]
                break
        else:
            return numbers


def as_sentence(text: str) -> str:
    line = one_line(text.replace("**", ""), LONGEST_SUMMARY).rstrip(".,;: ") or one_line(text)
    first = line.partition(" ")[0].replace("'", "").rstrip(",:")
    return line[0].upper() + line[1:] if first.islower() and first.isalpha() else line
