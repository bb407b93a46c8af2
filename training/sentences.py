"""Trains the model that scores a sentence for each type of event."""

from functools import partial

import numpy as np
from scipy.sparse import diags
from scipy.special import expit

from bitacorista_tui.judge.features import sentence_features
from bitacorista_tui.judge.model import PRIOR, TIPOS, damping
from training.examples import Example
from training.learning import Array, Batch, Vocabulary, deal, descend, strongest

POSITIVE_WEIGHT = 2  # a missed event costs this many false ones
# How freely each kind of feature may grow. Rules are few and telling; fragments of words are many and noisy.
SCALES = {
    "rule": 0.8,
    "beside": 0.6,
    "pair": 0.4,
    "opener": 0.4,
    "context": 0.4,
    "stem": 0.2,
    "end": 0.15,
    "earlier": 0.1,
}
USUAL_SCALE = 0.3
MOST_FEATURES = 80_000


def train_sentences(examples: list[Example]) -> dict[str, Array]:
    places = [(example, index) for example in examples for index in range(len(example.message.sentences))]
    vocabulary = Vocabulary()
    names, rows = vocabulary.common(vocabulary.matrix(_features(*place) for place in places))
    scales = np.array([SCALES.get(name.split()[0], USUAL_SCALE) for name in names], np.float32)
    lengths = np.array([damping(len(example.message.sentences[index])) for example, index in places], np.float32)
    rows = (diags(lengths) @ rows @ diags(scales)).tocsr().sorted_indices()

    owners = np.repeat(np.arange(len(examples)), [len(example.message.sentences) for example in examples])
    weights = np.array([example.weight for example, _ in places])
    marked = np.array([_marks(*place) for place in places])
    batches = []
    for numbers in deal(len(examples)):
        mine = np.isin(owners, numbers)
        messages = np.unique(owners[mine], return_inverse=True)[1]
        batches.append(Batch(rows[mine], partial(_gradient, messages, marked[mine], weights[mine])))
    learned = descend(batches, len(TIPOS), rate=0.38, dropout=0.3, epochs=12) * scales[:, None]
    return strongest(names, learned, MOST_FEATURES)


def _features(example: Example, index: int) -> list[tuple[str, object]]:
    features = sentence_features(example.message, index, example.hits, example.offer)
    return [(template, value) for template, values in features.items() for value in values]


def _marks(example: Example, index: int) -> list[bool]:
    here = {label.tipo for label in example.labels if index in label.sentences}
    return [tipo in here for tipo in TIPOS]


def _gradient(messages: Array, marked: Array, weights: Array, scores: Array) -> Array:
    """Logistic loss. A label may cover several sentences, and is met when their odds add up to enough."""
    log_odds = np.clip(scores + PRIOR, -30, 30).astype(float)
    odds = np.exp(log_odds) * marked
    totals = np.full((len(messages), len(TIPOS)), 1e-12)
    np.add.at(totals, messages, odds)
    pull = odds / (totals * (1 + totals))[messages]
    return np.asarray((expit(log_odds) * ~marked - POSITIVE_WEIGHT * pull) * weights[:, None])
