"""Words a finding so that it reads well alone, weeks later. The words are the person's."""

from bitacorista_tui.domain.text import one_line
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Tipo
from bitacorista_tui.judge.findings import Finding
from bitacorista_tui.judge.references import Pointing
from bitacorista_tui.language.lexicon import CONTENT, LISTS

LONGEST_SUMMARY = 220
SAYS_ENOUGH = 3  # words with content, in an answer that stands without its question
_NOISE = LISTS["filler"] - {"well", "no", "si", "yes", "just", "now", "first", "next", "mejor", "ya", "nada", "look"}


def of_fact(finding: Finding, quote: str, beside: list[Finding]) -> str:
    """`beside` are the other findings in its sentence."""
    hit, is_in_place = finding.hit, bool(finding.span) and finding.span.start in finding.reading.sentence
    if finding.tipo == Tipo.DISCARD and finding.subject and not (hit and is_in_place and not hit.old):
        return _ruling_out(finding)
    if is_in_place and (beside or finding.tipo == Tipo.DISCARD):
        return _own_clause(finding)
    message, sentence = finding.reading.message, finding.reading.sentence
    opening = (message.strip(sentence, _NOISE) or sentence).start
    return _as_sentence(quote if finding.span and not is_in_place else message.verbatim(range(opening, sentence.stop)))


def of_guess(finding: Finding, quote: str, question: str | None, beside: list[Finding]) -> str:
    """The quotation, with what it answers: `B → “Postgres, for its JSON”`, `“Shall I add Prisma?” → No thanks`."""
    words, reference = _as_sentence(quote), finding.reading.reference
    if reference and question:
        words = one_line(words, LONGEST_SUMMARY * 2 // 3)
        question = one_line(question, LONGEST_SUMMARY - len(words) - len(" → “”"))
        return f"{words} → “{question}”" if reference.pointing == Pointing.PICK else f"“{question}” → {words}"
    if finding.tipo == Tipo.DISCARD and finding.subject and any(other.tipo == Tipo.DECISION for other in beside):
        return one_line(f"{_ruling_out(finding)}: “{words}”", LONGEST_SUMMARY)
    return words


def question_of(finding: Finding) -> str | None:
    """The option or the question that the sentence answers. None if it only happens to follow one."""
    reading, reference = finding.reading, finding.reading.reference
    if not reference or finding.tipo in PASSING_TIPOS:
        return None
    if reference.pointing in (Pointing.PICK, Pointing.NUMBERED):
        named = [option for option in reference.chosen if finding.subject and finding.subject in option]
        chosen = named or reference.chosen
        options = "; ".join(one_line(option, LONGEST_SUMMARY // len(chosen)) for option in chosen)
        if reference.pointing == Pointing.PICK:
            return options
        return f"{one_line(reference.question, LONGEST_SUMMARY // 3)} {options}" if options else reference.question
    if finding.subject and not finding.span:  # the question lent it
        return reference.question
    if sum(map(CONTENT.__contains__, reading.classes)) >= SAYS_ENOUGH:
        return None
    return reference.question if "?" in reference.question or finding.tipo == Tipo.CORRECTION else None


def _ruling_out(discard: Finding) -> str:
    return f"{'Descartar' if discard.reading.message.is_spanish else 'Rule out'} {discard.subject}"


def _own_clause(finding: Finding) -> str:
    """The part of a sentence that holds one of its several choices: "drop React", of "use Vue, drop React"."""
    message, sentence = finding.reading.message, finding.reading.sentence
    cue, span = finding.hit.cue if finding.hit else finding.span, finding.span
    first = message.clause(min(span.start, cue.start), sentence)
    joined = first.start < cue.start <= span.start and message.words[cue.start - 1] in LISTS["joiner"]
    stop = message.clause(max(span[-1], cue[-1]), sentence).stop
    return _as_sentence(message.verbatim(message.strip(range(cue.start if joined else first.start, stop), _NOISE)))


def _as_sentence(text: str) -> str:
    line = one_line(text.replace("**", ""), LONGEST_SUMMARY).rstrip(".,;: ") or one_line(text)
    first = line.partition(" ")[0].replace("'", "").rstrip(",:")
    return line[0].upper() + line[1:] if first.islower() and first.isalpha() else line
