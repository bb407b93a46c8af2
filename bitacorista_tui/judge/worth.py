"""How likely a guess is to state a lasting fact, and how much such a fact would weigh."""

from bisect import bisect
from math import log

from bitacorista_tui.domain.records import DEFAULT_IMPORTANCE
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.findings import CHOICES, LASTING_TIPOS, Finding
from bitacorista_tui.judge.model import LASTING, WEIGHTY, probability
from bitacorista_tui.language.lexicon import LISTS

MOST_CONFIDENT = 0.95
IMPORTANCE_STEPS = (0.1, 0.3, 0.55)  # the chances of belonging on a brief at which importance passes 2, 3 and 4

# A logistic regression over the guesses that the model made on histories whose authors it had not been trained on.
PER_LOG_ODDS = 0.48  # the model is twice as sure as it should be
PER_QUOTE_LENGTH = 0.95  # a longer quotation is likelier to stand alone
PER_MESSAGE_LENGTH = -0.27
WITH_SUBJECT = 0.3
AS_DISCARD = -1.2
# Not fitted: outside a working session, a choice of nothing in particular or of the next step seldom lasts.
IDLE_TALK = -1.2


def confidence(guess: Finding, quote: str) -> float:
    log_odds = guess.odds[LASTING]
    if guess.is_familiar:
        log_odds = (
            PER_LOG_ODDS * log_odds
            + PER_QUOTE_LENGTH * log(len(quote) / 100 + 0.2)
            + PER_MESSAGE_LENGTH * log(len(guess.reading.message.document.text) / 200 + 0.5)
            + WITH_SUBJECT * bool(guess.subject)
            + AS_DISCARD * (guess.tipo == Tipo.DISCARD)
        )
    else:
        is_nameless = guess.tipo in CHOICES and not guess.subject
        log_odds += IDLE_TALK * (is_nameless or LISTS["next-step"].opens(guess.reading.words))
    return round(min(probability(log_odds), MOST_CONFIDENT), 3)


def importance(finding: Finding) -> int:
    if finding.tipo not in LASTING_TIPOS:
        return DEFAULT_IMPORTANCE
    return 2 + bisect(IMPORTANCE_STEPS, probability(finding.odds[WEIGHTY]))
