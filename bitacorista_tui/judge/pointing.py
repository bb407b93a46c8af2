"""Takes the subject from the assistant's turn, when the user only points at it: "the second", "no thanks"."""

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge import features, grammar, subjects
from bitacorista_tui.judge.choice import NOWHERE, Choice
from bitacorista_tui.judge.findings import Finding
from bitacorista_tui.judge.model import PROPOSAL, Model
from bitacorista_tui.judge.nouns import ARTICLES, PROPER, SHORT_NAME, follows_an_article, is_nominal, is_plain_name
from bitacorista_tui.judge.offer import Offer
from bitacorista_tui.judge.patterns import FIRM
from bitacorista_tui.language.lexicon import CONTENT, LISTS, NAME, NOUNS, RARE
from bitacorista_tui.language.message import Message

CONVINCING = 0.75  # the confidence that keeps an event whose subject nobody names
LONG_ANSWER = 8  # words
_ANSWERING = frozenset(f"@{name}" for name in LISTS["answering-class"])


class Pointing:
    def __init__(self, message: Message, offer: Offer, model: Model) -> None:
        self._message, self._offer, self._model = message, offer, model

    def follows_advice(self, finding: Finding, slot: range | None) -> bool:
        """An assent that brings no name of its own is about the advice: "ok, we'll use them in all the beds"."""
        message, offer, hit = self._message, self._offer, finding.hit
        if finding.tipo != Tipo.DECISION:
            return False
        if slot and message.words[slot.start - 1 : slot.start + 1] in (["use", "it"], ["use", "them"]):
            return bool(offer.proposals)
        is_stated = hit and slot and hit.rule.strength == FIRM and subjects.trim(message, slot)
        if is_stated or not (offer.is_taken_up(message) and offer.proposed()) or offer.is_echoed(message.words):
            return False
        return not any(
            name in PROPER or name == RARE or (name in NOUNS and follows_an_article(message, range(at, at + 1)))
            for at, name in enumerate(message.classes[1:], 1)
        )

    def by_description(self, finding: Finding, span: range) -> Choice | None:
        """ "The cheapest" and "el del maletero" choose the one of several names that was described so."""
        message, offer = self._message, self._offer
        words = span or message.clause(message.sentences[finding.number].start, message.sentences[finding.number])
        if not (offer.is_brief and PROPER.isdisjoint(message.classes[words.start : words.stop])):
            return None
        name = offer.name_described(message, words)
        return Choice(finding, offer.message.phrase(name), guessed=True) if name else None

    def choices(self, finding: Finding, pointer: range) -> list[Choice]:
        message, offer = self._message, self._offer
        sentence = message.sentences[finding.number]
        item = grammar.list_number(message.words, sentence)
        if item and item <= len(offer.options):
            answer = message.strip(sentence[2:], ARTICLES)
            if answer and CONTENT.issuperset(message.classes[answer.start : answer.stop]):
                return [Choice(finding, message.phrase(answer), answer)]
            return [self.proposal(finding, offer.options[item - 1])._replace(guessed=True)]
        clause = message.clause(finding.hit.cue.start, sentence) if finding.hit else sentence
        if options := offer.picked(message, pointer or clause):
            return [self.proposal(finding, offer.head(option)) for option in options]
        if any(word.isdigit() for word in message.of(pointer)):  # with no list on offer, "make it 3" names a value
            return [Choice(finding, message.phrase(pointer), pointer)]
        if not finding.hits and _ANSWERING.isdisjoint(message.classes[sentence.start : sentence.stop]):
            # Nothing in it answers the turn, so only its own words can stand for it.
            return [Choice(finding, None)] if finding.confidence >= CONVINCING and len(sentence) > LONG_ANSWER else []
        if offer.is_open or offer.proposals or finding.confidence >= CONVINCING:
            return self._answer(finding)
        return []

    def _answer(self, finding: Finding) -> list[Choice]:
        """Accepting "X instead of Y" also turns Y down."""
        offer = self._offer
        marked = offer.proposed()
        choice = self.proposal(finding, marked)
        loser = marked and finding.tipo == Tipo.DECISION and offer.displaced(self._offered(marked))
        if not (loser and choice.subject and len(loser) <= SHORT_NAME):
            return [choice]
        return [choice, Choice(finding._replace(tipo=Tipo.DISCARD), offer.message.phrase(loser), guessed=True)]

    def only_answers(self, finding: Finding) -> bool:
        """ "The first, it's simpler" and "no thanks" open the message and name nothing themselves."""
        hit = finding.hit
        if not hit or hit.subject or finding.number:
            return False
        if not (self._offer.is_open or (hit.rule.tipo == Tipo.DECISION and self._offer.shape != "none")):
            return False
        clause = self._message.clause(hit.cue.start, self._message.sentences[0])
        return clause.stop == hit.cue.stop and CONTENT.isdisjoint(self._message.classes[: hit.cue.start])

    def proposal(self, finding: Finding, marked: range | None) -> Choice:
        """`marked` is an option, or what follows "I suggest". Without it the model searches the end of the turn."""
        turn, span = self._offer.message, self._offered(marked)
        is_blind = not marked and NAME not in turn.classes[span.start : span.stop]
        if is_blind and (finding.tipo == Tipo.DISCARD or not is_nominal(turn, span)):
            span = NOWHERE  # a remark on something, which names nothing to turn down
        return Choice(finding, turn.phrase(span) or None, guessed=not marked or len(span) > SHORT_NAME + 1)

    def raised(self) -> str | None:
        """What the turn is about, when it is the user's own question or news."""
        message = self._message
        if not NOUNS.isdisjoint(message.classes[: len(message.clause(0, range(len(message.words))))]):
            return None  # the discard opens on a topic of its own
        turn, span = self._offer.message, self._offered(self._offer.proposed())
        return turn.phrase(span) if is_nominal(turn, span) and len(span) <= SHORT_NAME + 1 else None

    def _offered(self, marked: range | None) -> range:
        offer, turn = self._offer, self._offer.message
        if (not marked or offer.merely_offers(marked)) and (name := offer.opening_name()):
            return name
        span = subjects.trim(turn, marked) if marked else NOWHERE
        if len(span) > 2 and "@with" in turn.classes[span.start + 1 : span.stop]:
            head = range(span.start, turn.classes.index("@with", span.start + 1))
            if turn.classes[head[-1]] in NOUNS and len(head) <= SHORT_NAME:
                return head
        if (scope := marked or offer.ending) and not (span and is_plain_name(turn, span, scope)):
            columns = features.proposal_features(offer, scope, self._message)
            span = turn.strip(self._model.best_span(PROPOSAL, scope, columns), ARTICLES)
        return subjects.before_verb(turn, span)
