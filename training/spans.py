"""Trains the model that finds subjects and reasons: a softmax over every span in a scope, and over none."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge import features
from bitacorista_tui.judge.findings import CHOICES, MAY_LAST, NOTED
from bitacorista_tui.judge.model import AGAINST, LASTING, PROPOSAL, REASON, ROLES, Features, Model, Odds
from bitacorista_tui.judge.readings import Reading
from bitacorista_tui.language.document import Document
from bitacorista_tui.language.message import Prose
from training.examples import Example, Label, locate
from training.learning import Array, Batch, as_file, deal, descend, keys_of, matrix

MOST_FEATURES = 45_000
# Too short a name loses its meaning and too long a one only pads it, so each word inside gets a little credit.
INSIDE_BONUS = 0.2


class Question(NamedTuple):
    role: str
    scope: range
    columns: Features
    none: Features
    answer: range | None
    weight: float = 1.0


def train_spans(examples: list[Example], sentences: Model) -> bytes:
    questions = [
        question._replace(weight=example.weight**0.5)
        for example in examples
        for question in _questions(example, sentences)
        if question.scope and len(question.answer or ()) <= ROLES[question.role]
    ]
    keys, rows = matrix(row for question in questions for row in _rows(question))
    starts = np.cumsum([0, *(len(question.scope) + 1 for question in questions)])
    batches = []
    for numbers in deal(len(questions)):
        mine, asked = (
            np.concatenate([np.arange(starts[n], starts[n + 1]) for n in numbers]),
            [questions[n] for n in numbers],
        )
        batches.append(Batch(rows[mine], partial(_gradient, [one.weight for one in asked], _candidates(asked))))
    learned = descend(batches, 3 * len(ROLES), rate=0.12, dropout=0.2, epochs=8)
    learned[np.isin(keys, keys_of({"capital": (True, False)})), 2::3] += INSIDE_BONUS  # every word has one of these
    return as_file(keys, learned, MOST_FEATURES)


def _questions(example: Example, model: Model) -> Iterator[Question]:
    """One for each label. In a history, also one for each choice that the sentence model sees and no label does."""

    def odds(reading: Reading) -> Odds:
        return model.log_odds(features.sentence_features(reading), len(reading.sentence))

    for label in example.labels:
        if label.tipo in CHOICES:
            yield from _about_label(label, max(label.readings, key=lambda reading: odds(reading)[label.tipo]), example)
    for reading in example.readings if example.history else ():
        scores, labelled = odds(reading), {label.tipo for label in example.labels if reading in label.readings}
        for tipo, score in zip(
            CHOICES, (scores[Tipo.DECISION], max(scores[Tipo.DISCARD], scores[AGAINST])), strict=True
        ):
            if tipo not in labelled and score >= NOTED and scores[LASTING] >= MAY_LAST:
                yield from _about_label(Label(tipo, [reading], None, None, None, False, []), reading, example)


def _about_label(label: Label, reading: Reading, example: Example) -> Iterator[Question]:
    scope = reading.subject_scope
    span = _inside(label.span, scope)
    yield Question(label.tipo, scope, *features.subject_features(reading, scope, bool(example.history)), span)
    if not span and (reference := reading.reference):
        for offered in (Prose(Document(text)) for text in reference.chosen[:1] or [reference.question]):
            seen = features.proposal_features(offered, reading)
            yield Question(PROPOSAL, range(len(offered.words)), *seen, locate(offered, label.subject))
    if label.tipo == Tipo.DISCARD and label.subject:
        scope = reading.neighbourhood
        seen = features.reason_features(reading.message, scope, span or reading.sentence[:0])
        yield Question(REASON, scope, *seen, _inside(label.reason, scope))


def _inside(span: range | None, scope: range) -> range | None:
    return span if span and span.start in scope and span[-1] in scope else None


def _rows(question: Question) -> Iterator[list[int]]:
    """One for each word, then one for there being no span."""
    keys, words = keys_of(question.columns), len(question.scope)
    yield from (keys[word::words] for word in range(words))
    yield keys_of(question.none)


def _candidates(questions: list[Question]) -> Array:
    """A column for each span that could answer: its question, role, first row, last row, is it real, is it right."""
    found, base = [], 0
    for number, (role, scope, _, _, answer, _) in enumerate(questions):
        lane, count = 3 * list(ROLES).index(role), len(scope)
        right = (answer.start - scope.start, answer[-1] - scope.start) if answer else None
        spans = [(first, last) for first in range(count) for last in range(first, min(first + ROLES[role], count))]
        found += [(number, lane, base + a, base + b, 1, (a, b) == right) for a, b in spans]
        found.append((number, lane, base + count, base + count, 0, not answer))
        base += count + 1
    return np.array(found, np.int32).T


def _gradient(weights: list[float], candidates: Array, scores: Array) -> Array:
    question, lane, first, last, real, right = candidates
    inside = np.vstack([np.zeros(scores.shape[1]), scores.cumsum(0, dtype=float)])
    totals = scores[first, lane] + real * (
        scores[last, lane + 1] + inside[last + 1, lane + 2] - inside[first, lane + 2]
    )
    odds = np.exp(totals - np.maximum.reduceat(totals, np.flatnonzero(np.diff(question, prepend=-1)))[question])
    error = (odds / np.bincount(question, odds)[question] - right) * np.take(weights, question)

    def spread(rows: Array, lanes: Array, values: Array) -> Array:
        return np.bincount(rows * scores.shape[1] + lanes, values, inside.size).reshape(inside.shape)

    within = (spread(first, lane + 2, error * real) - spread(last + 1, lane + 2, error * real)).cumsum(0)
    return np.asarray(spread(first, lane, error) + spread(last, lane + 1, error * real) + within)[:-1]
