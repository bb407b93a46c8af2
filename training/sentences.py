"""Trains the model that scores a sentence: for each type of event, for lasting, and for weight."""

from functools import partial

import numpy as np
from scipy.sparse import csr_matrix, diags
from scipy.special import expit

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.features import sentence_features
from bitacorista_tui.judge.findings import LASTING_TIPOS
from bitacorista_tui.judge.model import PRIOR, TIPOS, damping
from bitacorista_tui.judge.readings import Reading
from training.examples import Example, states
from training.learning import Array, Batch, as_file, deal, descend, keys_of, matrix

POSITIVE_WEIGHT = 2  # a missed event costs this many false ones
INVENTED_SHARE = 0.08  # of its weight, that an invented message has in learning what lasts
# How freely each kind of feature may grow, for types and for lasting. Rules are few and telling; pairs many and noisy.
SCALES = {"rule": (0.8, 0.4), "pair": (0.4, 0.2), "class pair": (0.3, 0.15), "context": (0.4, 0.4), "stem": (0.2, 0.3)}
SCALES |= dict.fromkeys(("rule kind", "rule slot"), SCALES["rule"])
SCALES |= {"earlier": (0.1, 0.2), "later": (0.1, 0.2), "pointing": (0.4, 0.5), "word": (0.3, 0.3)}
USUAL_SCALE = 0.3
MOST_FEATURES = 80_000


def train_sentences(examples: list[Example]) -> bytes:
    places = [(example, reading) for example in examples for reading in example.readings]
    features = [sentence_features(reading) for _, reading in places]
    keys, rows = matrix(map(keys_of, features))
    scales = np.full((len(keys), 2), USUAL_SCALE, np.float32)
    for template, scale in SCALES.items():
        values = {value for one in features for value in one.get(template, ())}
        scales[np.isin(keys, keys_of({template: values}))] = scale
    rows = diags(np.array([damping(len(reading.sentence)) for _, reading in places], np.float32)) @ rows
    types = _learn_types((rows @ diags(scales[:, 0])).tocsr(), examples) * scales[:, :1]
    lasting = _learn_lasting((rows @ diags(scales[:, 1])).tocsr(), places) * scales[:, 1:]
    return as_file(keys, np.hstack([types, lasting]), MOST_FEATURES)


def _learn_types(rows: csr_matrix, examples: list[Example]) -> Array:
    """From labelled messages only: a history's labels are about what lasts, whatever its wording."""
    counts = [len(example.readings) for example in examples]
    owners = np.repeat(np.arange(len(examples)), counts)
    weights = np.repeat([example.weight for example in examples], counts)[:, None]
    marked = np.array([_marks(example, reading) for example in examples for reading in example.readings])
    messages = np.flatnonzero([not example.history for example in examples])
    batches = []
    for numbers in deal(len(messages)):
        mine = np.isin(owners, messages[numbers])
        places = np.unique(owners[mine], return_inverse=True)[1]
        batches.append(Batch(rows[mine], partial(_type_gradient, places, marked[mine], weights[mine])))
    return descend(batches, len(TIPOS), rate=0.38, dropout=0.3, epochs=12)


def _marks(example: Example, reading: Reading) -> list[bool]:
    here = {label.tipo for label in example.labels if reading in label.readings}
    return [tipo in here for tipo in TIPOS]


def _type_gradient(messages: Array, marked: Array, weights: Array, scores: Array) -> Array:
    """Logistic loss. A label may cover several sentences, and is met when their odds add up to enough."""
    log_odds = np.clip(scores + PRIOR, -30, 30).astype(float)
    odds = np.exp(log_odds) * marked
    totals = np.full((len(messages), len(TIPOS)), 1e-12)
    np.add.at(totals, messages, odds)
    pull = odds / (totals * (1 + totals))[messages]
    return np.asarray((expit(log_odds) * ~marked - POSITIVE_WEIGHT * pull) * weights)


def _learn_lasting(rows: csr_matrix, places: list[tuple[Example, Reading]]) -> Array:
    targets, weights = np.array([_lessons(*place) for place in places], np.float32).transpose(2, 0, 1)
    batches = [
        Batch(rows[mine], partial(_logistic_gradient, targets[mine], weights[mine])) for mine in deal(len(places))
    ]
    return descend(batches, targets.shape[1], rate=0.12, dropout=0.3, epochs=10)


def _lessons(example: Example, reading: Reading) -> list[tuple[float, float]]:
    """A target, and how much it counts, for LASTING, WEIGHTY, AGAINST, HABIT and FAMILIAR.

    Half of lasting is to carry a fact, and half to state it in words that a reader would understand.
    """
    facts = [label for label in example.labels if reading in label.readings and label.tipo in LASTING_TIPOS]
    against, habit = (any(label.tipo == tipo for label in facts) for tipo in (Tipo.DISCARD, Tipo.PREFERENCE))
    if not example.history:
        share, kind = example.weight * INVENTED_SHARE, example.weight * INVENTED_SHARE * bool(facts)
        return [(bool(facts), share), (0, 0), (against, kind), (habit, kind), (0, example.is_invented * 0.7)]
    reference = reading.reference
    shown = " ".join([reading.text, *(reference.chosen or [reference.question] if reference else ())])
    stated = [label for label in example.labels if states(shown, label.keys)]
    lasts, kind = (bool(facts) + bool(stated)) / 2, 2 * bool(facts)
    weighty = any(label.is_weighty for label in facts + stated)
    return [(lasts, 1), (weighty, lasts), (against, kind), (habit, kind), (1, 1 + len(example.readings) ** -1)]


def _logistic_gradient(targets: Array, weights: Array, scores: Array) -> Array:
    return np.asarray((expit(scores + PRIOR) - targets) * weights)
