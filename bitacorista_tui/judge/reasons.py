"""Finds why something was ruled out."""

from bitacorista_tui.judge import features
from bitacorista_tui.judge.choice import NOWHERE, Choice
from bitacorista_tui.judge.model import REASON, Model
from bitacorista_tui.language.lexicon import LISTS
from bitacorista_tui.language.message import BREAKS, Message

_LINKS = LISTS["because"] | {"que", "and", "y", "but", "pero", "so", "asi"}
_NO_REASON = BREAKS | LISTS["filler"] | LISTS["pronoun"]


class Reasons:
    def __init__(self, message: Message, model: Model) -> None:
        self._message, self._model = message, model

    def of(self, choice: Choice, others: list[Choice]) -> str | None:
        """What "because", a dash or "so" marks; else the model's pick from this sentence and its neighbours."""
        message = self._message
        span = self.marked(choice) or self._likely(choice)
        for other in others:  # a clause that makes a choice is no part of the reason
            if other.span and other.span.start in span:
                clause = message.clause(other.span.start, span)
                joins = [at for at in range(span.start, other.span.start) if message.words[at] in LISTS["joiner"]]
                before, after = range(span.start, clause.start), range(other.span.stop, span.stop)
                span = before or (after if other is choice else range(span.start, max(joins, default=span.start)))
        span, hit = message.strip(span, _LINKS, _LINKS), choice.finding.hit
        if hit and hit.cue.start in span and len(span) <= len(hit.cue) + 1:
            return None  # "we don't want that" is the verdict
        return None if _NO_REASON.issuperset(message.of(span)) else message.phrase(span)

    def marked(self, choice: Choice) -> range:
        message = self._message
        sentence = message.sentences[choice.finding.number]
        for at in range(max(choice.span.stop, sentence.start), sentence.stop - 1):
            if message.words[at] in LISTS["because"]:
                return range(at + 1, sentence.stop)
        for at in range(sentence.start + 3, choice.span.start):
            if message.words[at] == "so" or message.words[at : at + 2] == ["asi", "que"]:
                return range(sentence.start, at)
        return NOWHERE

    def _likely(self, choice: Choice) -> range:
        message, finding = self._message, choice.finding
        near = features.neighbourhood(message, finding.number)
        anchor = choice.span or message.sentences[finding.number][:0]
        scope = range(min(near.start, anchor.start), near.stop)  # a verdict may point further back than one sentence
        if len(scope) - len(anchor) - (len(finding.hit.cue) if finding.hit else 0) < 2:
            return NOWHERE
        columns = features.reason_features(message, scope, anchor)
        return self._model.best_span(REASON, scope, columns, features.no_reason_features(anchor))
