"""Trains the model that finds subjects and reasons: a softmax over every span in a scope, and over none."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge import features
from bitacorista_tui.judge.findings import CHOICES
from bitacorista_tui.judge.model import PROPOSAL, REASON, ROLES, TIPOS, Model
from bitacorista_tui.judge.weights import Features
from training.examples import Example, Label
from training.learning import Array, Batch, Vocabulary, deal, descend, strongest

MOST_FEATURES = 36_000
# Too short a name loses its meaning and too long a one only pads it, so each word inside gets a little credit.
INSIDE_BONUS = 0.38


class Question(NamedTuple):
    role: str
    scope: range
    columns: Features
    none: Features | None
    answer: range | None
    weight: float = 1.0


def train_spans(examples: list[Example], sentences: Model) -> dict[str, Array]:
    questions = [
        question._replace(weight=example.weight**0.5)
        for example in examples
        for label in example.labels
        if label.tipo in CHOICES
        for question in _questions(example, label, sentences)
        if _is_answerable(question)
    ]
    vocabulary = Vocabulary()
    names, rows = vocabulary.common(vocabulary.matrix(row for question in questions for row in _rows(question)))
    starts = np.cumsum([0, *(len(question.scope) + 1 for question in questions)])
    batches = []
    for numbers in deal(len(questions)):
        mine = np.concatenate([np.arange(starts[n], starts[n + 1]) for n in numbers])
        batches.append(
            Batch(
                rows[mine],
                partial(
                    _gradient, [questions[n].weight for n in numbers], _candidates([questions[n] for n in numbers])
                ),
            )
        )
    learned = descend(batches, 3 * len(ROLES), rate=0.12, dropout=0.2, epochs=8)
    learned[[name.startswith("capital ") for name in names], 2::3] += INSIDE_BONUS  # every word has one such feature
    return strongest(names, learned, MOST_FEATURES)


def _questions(example: Example, label: Label, model: Model) -> Iterator[Question]:
    message, offer = example.message, example.offer

    def score(index: int) -> float:
        seen = features.sentence_features(message, index, example.hits, offer)
        return model.log_odds(seen, len(message.sentences[index]))[TIPOS.index(label.tipo)]

    index = max(label.sentences, key=score) if len(label.sentences) > 1 else label.sentences[0]
    sentence, scope = message.sentences[index], features.subject_scope(message, index, example.hits[index])
    columns = features.subject_features(message, scope, sentence, example.hits[index], offer)
    yield Question(
        label.tipo,
        scope,
        columns,
        features.no_subject_features(message, sentence, example.hits[index], offer),
        label.subject,
    )
    if label.proposal:
        options = [head for head in map(offer.head, offer.options) if label.proposal.start in head]
        for scope in (offer.ending, *options):
            yield Question(PROPOSAL, scope, features.proposal_features(offer, scope, message), None, label.proposal)
    scope, anchor = features.neighbourhood(message, index), label.subject or sentence[:0]
    if label.tipo == Tipo.DISCARD and anchor.start in scope:
        columns = features.reason_features(message, scope, anchor)
        yield Question(REASON, scope, columns, features.no_reason_features(anchor), label.reason)


def _is_answerable(question: Question) -> bool:
    answer, scope = question.answer, question.scope
    return not answer or (answer.start in scope and answer[-1] in scope and len(answer) <= ROLES[question.role])


def _rows(question: Question) -> Iterator[list[tuple[str, object]]]:
    """One for each word, then one for there being no span."""
    for values in zip(*question.columns.values(), strict=True):
        yield list(zip(question.columns, values, strict=True))
    yield [(template, value) for template, values in (question.none or {}).items() for value in values]


def _candidates(questions: list[Question]) -> Array:
    """A column for each span that could answer: its question, role, first row, last row, is it real, is it right."""
    found, base = [], 0
    for number, (role, scope, _, none, answer, _) in enumerate(questions):
        lane, count = 3 * list(ROLES).index(role), len(scope)
        right = (answer.start - scope.start, answer[-1] - scope.start) if answer else None
        spans = [(first, last) for first in range(count) for last in range(first, min(first + ROLES[role], count))]
        found += [(number, lane, base + a, base + b, 1, (a, b) == right) for a, b in spans]
        if none:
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
