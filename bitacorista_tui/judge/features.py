"""What the learned models see. Training and detection both call this, so retrain after any change."""

from collections.abc import Hashable, Iterable
from itertools import accumulate, pairwise

from bitacorista_tui.judge.model import Features
from bitacorista_tui.judge.readings import Reading
from bitacorista_tui.language.lexicon import CONTENT, LISTS, NAME, NOUNS
from bitacorista_tui.language.message import Prose, chunk_words
from bitacorista_tui.language.words import BREAKS, PAUSES

SHORT = 7  # words and marks; a sentence this short is likely an answer
_FILLERS = LISTS["filler"] | PAUSES
_SMALL_WORDS = NOUNS | {"@adjective", "@the", "@a", "@of", "@my", "<quoted>"}


def sentence_features(reading: Reading) -> Features:
    """For telling what a sentence is, whether it lasts and what it weighs."""
    message, number, reply, hits = reading.message, reading.number, reading.reply, reading.hits
    words, classes, kinds = reading.words, reading.classes, message.kinds[number]
    openers, count = _openers(words), len(message.sentences)
    short, asked = len(words) <= SHORT, words[-1] == "?"
    features: dict[str, Iterable[Hashable]] = {
        "word": set(words),
        "stem": {word[:5] for word in words if len(word) > 4},
        "class": kinds,
        "pair": set(pairwise(["^", *words])),
        "class pair": set(pairwise(["^", *classes])),
        "opening": [tuple(classes[at : at + 2]) for at in openers],
        "opener": [words[at] for at in openers],
        "context": [
            ("length", len(words).bit_length(), asked),
            ("place", min(number, 3), count.bit_length()),
            ("block", reading.place.block.form, count.bit_length(), reading.borders_a_paste),
            ("after", reply.shape, short, number > 0),
            ("echo", reply.shape, short, reply.is_echoed(words)),
            ("reply", reply.size),
            ("edge", words[-2], reading.is_fragment) if words[-2] in BREAKS else ("edge", reading.is_fragment),
        ],
    }
    if hits:
        features["rule"] = {(hit.rule.name, hit.blocked) for hit in hits}
        features["rule kind"] = {(hit.rule.tipo, hit.rule.strength, not hit.blocked) for hit in hits}
        slots = [(hit.rule.name, hit.subject) for hit in hits if hit.subject]
        features["rule slot"] = {(name, min(len(slot), 4), message.classes[slot.start]) for name, slot in slots}
    if asked or short:
        features["asked" if asked else "brief"] = kinds
    if number:
        features["earlier"] = message.kinds[number - 1]
    if number + 1 < count:
        features["later"] = message.kinds[number + 1]
    if reference := reading.reference:
        pointing = reference.pointing
        features["pointing"] = [pointing, (pointing, reply.shape, short), (pointing, reply.size)]
        features[f"answer to {reply.shape}"] = {*classes[:4], *(hit.rule.name for hit in hits)}
        features["answer"] = words[:2]
        features[f"pointed {pointing}"] = chunk_words(" ".join((reference.question, *reference.chosen)))
    return features


def _openers(words: list[str]) -> list[int]:
    """The first word that matters in each clause."""
    found, is_awaited = [], True
    for at, word in enumerate(words):
        if word in PAUSES:
            is_awaited = True
        elif is_awaited and word not in _FILLERS:
            found.append(at)
            is_awaited = False
    return found


def word_features(message: Prose, scope: range) -> Features:
    """For finding a span: one value of each template for each word in the scope."""
    words, classes = message.of(scope), message.classes_of(scope)
    neighbours = list(pairwise(["^", "^", *classes, "^", "^"]))
    cues, openers, capitals = [], [], []
    cue, opener, distance = "^", "^", 0
    for token, word, name in zip(message.tokens[scope.start : scope.stop], words, classes, strict=True):
        if not distance:
            opener = name
        cues.append(cue)
        openers.append((opener, distance))
        capitals.append(distance > 0 and token[0].isupper())
        if name not in _SMALL_WORDS:
            cue = name
        if word in BREAKS or (not distance and word in _FILLERS):
            distance = 0
        elif distance < 3:
            distance += 1
    return {
        "word": words,
        "ending": [word[-3:] for word in words],
        "word before": ["^", *words[:-1]],
        "word after": [*words[1:], "^"],
        "classes before": neighbours[:-3],
        "class and last": neighbours[1:-2],
        "class and next": neighbours[2:-1],
        "classes after": neighbours[3:],
        "class": classes,
        "cue before": cues,  # the last word that is not a name or an article
        "clause": openers,  # the class that opens the clause, and how far back it is
        "capital": capitals,
    }


def subject_features(reading: Reading, scope: range, is_familiar: bool) -> tuple[Features, Features]:
    """Those of each word, and those for there being no subject."""
    message, sentence, reply, points = reading.message, reading.sentence, reading.reply, reading.only_points
    is_noun = [name in NOUNS for name in message.classes_of(scope)]
    runs = accumulate([now and not before for before, now in pairwise([False, *is_noun])])
    columns = {
        **word_features(message, scope),
        "slot": _slots(reading, scope),
        "where": [((at >= sentence.start) + (at >= sentence.stop), message.words[at] in reply.words) for at in scope],
        "noun run": [(min(run, 3) * noun, points) for run, noun in zip(runs, is_noun, strict=True)],
    }
    classes = reading.classes
    names = sum(map(CONTENT.__contains__, message.classes_of(message.clause(sentence.start, sentence))))
    return columns, {
        "none": [
            ("echo", reply.shape, reply.is_echoed(reading.words)),
            ("nouns", min(sum(is_noun), 4), NAME in classes[1:]),
            ("opening", reply.is_open, min(names, 3)),
            ("length", len(scope).bit_length(), len(message.sentences).bit_length()),
            ("familiar", is_familiar),
            ("pointing", reading.reference and reading.reference.pointing, points),
            tuple(classes[:2]),
        ],
        "none rule": {hit.rule.name for hit in reading.hits},
        f"none class {is_familiar}": set(classes),
    }


def _slots(reading: Reading, scope: range) -> list[str]:
    """What the rules made of each word."""
    marks = dict.fromkeys(scope, "")
    for hit in reading.hits:
        for role, slot in (("cue", hit.cue), ("subject", hit.subject), ("old", hit.old)):
            for at in slot:
                if len(marks[at]) < 30:
                    marks[at] += f"{hit.rule.tipo or hit.rule.name} {role} {at == slot.start};"
    return list(marks.values())


def reason_features(message: Prose, scope: range, subject: range) -> tuple[Features, Features]:
    """A reason is found by where it stands from the subject, or from the verdict when the person only points."""
    clauses = list(accumulate(map(BREAKS.__contains__, message.of(scope))))
    own = clauses[subject.start - scope.start]
    places = [
        "subject" if at in subject else (max(-3, min(clause - own, 4)), at < subject.start)
        for at, clause in zip(scope, clauses, strict=True)
    ]
    columns = {
        **word_features(message, scope),
        "place": places,
        "place and class": list(zip(places, message.classes_of(scope), strict=True)),
        "next to subject": [(at == subject.stop, at + 1 == subject.start) for at in scope],
    }
    return columns, {"no reason": [bool(subject)]}


def proposal_features(offered: Prose, reading: Reading) -> tuple[Features, Features]:
    """For finding the name in the option or the proposal that a sentence points at."""
    scope, said = range(len(offered.words)), set(reading.message.words)
    remaining = list(accumulate(word in (".", "?") for word in reversed(offered.words)))[::-1]
    pointing = reading.reference and reading.reference.pointing
    columns = {
        **word_features(offered, scope),
        "from the end": [(min(count, 4), pointing) for count in remaining],
        "from the start": [(min(at, 6), pointing) for at in scope],
        "repeated": [offered.words[at] in said and offered.classes[at] in CONTENT for at in scope],
    }
    return columns, {"no proposal": [(pointing, reading.reply.size), reading.reply.shape, len(scope).bit_length()]}
