"""Names what a decision or a discard is about, and drops the guesses that are about nothing."""

from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge import features, subjects
from bitacorista_tui.judge.choice import NOWHERE, Choice
from bitacorista_tui.judge.features import CHAT_LINE
from bitacorista_tui.judge.findings import CHOICES, Finding
from bitacorista_tui.judge.model import Model
from bitacorista_tui.judge.nouns import ARTICLES, SHORT_NAME, is_nominal, is_plain_name, is_reaction, names_nothing
from bitacorista_tui.judge.offer import Offer
from bitacorista_tui.judge.patterns import FIRM
from bitacorista_tui.judge.pointing import Pointing
from bitacorista_tui.judge.reasons import Reasons
from bitacorista_tui.language.lexicon import DATE, LISTS, NAME, NUMBER, RARE, WORD
from bitacorista_tui.language.message import LONGEST_SENTENCE, Message

OPENING = 6  # words, where a message answers the turn before it
# The confidence that a guess needs...
BEYOND_DOUBT = 0.85  # if its subject is a whole clause
SECOND_GUESS = 0.7  # beside a choice that a rule has found, for which it may only give the reason
WEAK = 0.6  # in a quick back and forth, to choose a figure or to discard common words


class Chooser:
    def __init__(self, message: Message, offer: Offer, model: Model) -> None:
        self._message, self._offer, self._model = message, offer, model
        self._pointing, self._reasons = Pointing(message, offer, model), Reasons(message, model)

    def choices(self, findings: list[Finding]) -> list[Choice]:
        found = []
        for finding in findings:
            hit = finding.hit
            if finding.tipo in CHOICES:
                found += self._named(finding, hit.subject if hit else None)
                if hit and hit.old:
                    found += self._named(finding._replace(tipo=Tipo.DISCARD), hit.old)
        found = [choice for choice in found if self._is_plausible(choice)]
        return _distinct(self._untangled(found)) if len(found) > 1 else found

    def _is_plausible(self, choice: Choice) -> bool:
        """A guess about a clause or a mere figure is most often a plain remark: "everyone's on phones"."""
        message, finding, span = self._message, choice.finding, choice.span
        if finding.confidence >= BEYOND_DOUBT or not span:
            return True
        if not (finding.hits or self._offer.is_open) and all(word.isdigit() for word in message.of(span)):
            return False  # a bare figure chooses something only in answer to a question
        if not finding.hit and self._offer.is_brief and len(message.words) <= CHAT_LINE:
            classes = message.classes[span.start : span.stop]
            is_slight = NAME not in classes if finding.tipo == Tipo.DISCARD else NUMBER in classes or DATE in classes
            if len(span) > SHORT_NAME + 1 or (is_slight and finding.confidence < WEAK):
                return False
        return is_nominal(message, span)

    def _untangled(self, choices: list[Choice]) -> list[Choice]:
        """Drops what only repeats words which a stronger choice accounts for."""
        ruled = {choice.finding.tipo for choice in choices if choice.finding.hit}
        kept = []
        for at, choice in enumerate(choices):
            finding, near = choice.finding, choices[max(at - 3, 0) : at + 4]
            if finding.hit:
                if not any(_is_verdict_of(other, choice) for other in near):
                    kept.append(choice)
            elif any(self._explains(other, choice) for other in near):
                if finding.tipo == Tipo.DISCARD and self._offer.proposals:  # "no, use Vue" turns the proposal down
                    kept.append(self._pointing.proposal(finding, self._offer.proposed()))
            elif finding.confidence >= SECOND_GUESS or not (ruled and self._may_be_a_reason(choice, ruled)):
                kept.append(choice)
        return kept

    def _may_be_a_reason(self, guess: Choice, ruled: set[str]) -> bool:
        message, span = self._message, guess.span
        is_marked = guess.finding.hits or NAME in message.classes[span.start : span.stop]
        return guess.finding.tipo in ruled or (len(message.sentences) <= 3 and not is_marked)

    def _explains(self, other: Choice, guess: Choice) -> bool:
        if not (other.finding.hit or other.finding.confidence > guess.finding.confidence):
            return False
        reason = self._reasons.marked(other) if other.finding.tipo == Tipo.DISCARD else NOWHERE
        return any(at in other.span or at in reason for at in guess.span)

    def _named(self, finding: Finding, slot: range | None) -> list[Choice]:
        """A rule's slot names the subject; else the model looks in the user's words, then in the assistant's."""
        message = self._message
        span = subjects.trim(message, slot) if slot else NOWHERE
        is_stated = finding.hit is not None and finding.hit.rule.strength == FIRM
        if self._pointing.follows_advice(finding, slot):
            span = NOWHERE
        elif not (slot and span):
            span = NOWHERE if self._pointing.only_answers(finding) else self._referent(finding)
        elif not is_plain_name(message, span, slot):
            span = self._guess(finding, within=subjects.own_clause(message, slot))
        else:
            span = subjects.sharpened(message, span)
        is_answer = self._offer.shape != "none" and span.start < OPENING
        if span and is_answer and not is_stated and is_reaction(message, span):
            span = NOWHERE
        if finding.tipo == Tipo.DECISION and (described := self._pointing.by_description(finding, span)):
            return [described]
        if not span or LISTS["pointer"].issuperset(message.of(span)):
            return self._pointing.choices(finding, span)
        if names_nothing(message, span):
            return [Choice(finding, None, span, guessed=True)]
        sentence = message.sentences[finding.number]
        spans = subjects.parallel(message, span, sentence, chosen=finding.tipo == Tipo.DECISION)
        return [Choice(finding, message.name(s), s, guessed=not (is_stated or is_nominal(message, s))) for s in spans]

    def _referent(self, finding: Finding) -> range:
        """What follows a bare verdict is its reason, unless it is a name: "No way, there's a well nearby"."""
        message, hit, sentence = self._message, finding.hit, self._message.sentences[finding.number]
        if finding.tipo == Tipo.DECISION:
            return self._guess(finding, self._stated_clause(finding) or subjects.conclusion(message, sentence))
        if hit and hit.old:  # "Meilisearch replaces it": only an earlier turn can say what
            return NOWHERE
        if hit:
            scope = features.subject_scope(message, finding.number, finding.hits)
            if wished := subjects.wished_for(message, range(scope.start, hit.cue.start)):
                return self._guess(finding, within=wished)
        span = self._guess(finding)
        if not (hit and span) or span.stop <= hit.cue.start:
            return subjects.before_verb(message, span) if len(span) > SHORT_NAME else span
        if span.start >= hit.cue.stop and NAME in message.classes[span.start : span.stop]:
            return span
        earlier = range(features.subject_scope(message, max(finding.number - 1, 0), []).start, hit.cue.start)
        if {NAME, RARE, WORD}.isdisjoint(message.classes[earlier.start : earlier.stop]):
            return NOWHERE if self._offer.shape != "none" or span.start < hit.cue.stop else span
        return self._guess(finding, within=earlier[-LONGEST_SENTENCE:])

    def _stated_clause(self, finding: Finding) -> range | None:
        """In "food will be a barbecue, some dads offered", what comes after the comma is a remark."""
        if not (finding.hit and finding.hit.rule.name == "must be"):
            return None
        return self._message.clause(finding.hit.cue.start, self._message.sentences[finding.number])

    def _guess(self, finding: Finding, within: range | None = None) -> range:
        message, offer = self._message, self._offer
        sentence = message.sentences[finding.number]
        scope = features.subject_scope(message, finding.number, finding.hits)
        if within:
            scope = range(min(sentence.start, within.start), sentence.stop)
        columns = features.subject_features(message, scope, sentence, finding.hits, offer)
        none = None if within else features.no_subject_features(message, sentence, finding.hits, offer)
        span = self._model.best_span(finding.tipo, scope, columns, none, within)
        span = range(span.start, next((at for at in span[1:] if message.words[at] == ";"), span.stop))
        span = message.strip(span, ARTICLES, LISTS["after-subject"]) or span
        return subjects.sharpened(message, span)


def _is_verdict_of(other: Choice, choice: Choice) -> bool:
    """In "no, fuera Vault", what follows the "no" is itself a discard."""
    hit = other.finding.hit
    return bool(hit and other.finding.tipo != choice.finding.tipo and hit.cue.start in choice.span and not choice.sure)


def _distinct(choices: list[Choice]) -> list[Choice]:
    """One event for each subject: the last sure one, else the likeliest.

    A mere "that" yields to a subject that the user names close by, as in "Scrap that. Redis costs too much."
    """
    named = {(c.finding.tipo, c.finding.number + step) for c in choices if c.span for step in (-1, 0, 1)}
    best: dict[str, Choice] = {}
    for choice in choices:
        finding = choice.finding
        picks = finding.hit is not None and finding.hit.subject is None and choice.sure
        if choice.span or picks or (finding.tipo, finding.number) not in named:
            key = fold(choice.subject or finding.tipo)
            if key not in best or finding.confidence >= best[key].finding.confidence:
                best[key] = choice
    kept = set(map(id, best.values()))
    return [choice for choice in choices if id(choice) in kept]
