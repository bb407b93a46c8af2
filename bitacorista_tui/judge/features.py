"""What the learned models see. Training and detection both call this, so retrain after any change."""

from itertools import accumulate, groupby, pairwise

from bitacorista_tui.judge.model import Features
from bitacorista_tui.judge.readings import Reading
from bitacorista_tui.judge.rules import Hit
from bitacorista_tui.language.lexicon import CONTENT, LISTS, NAME, NOUNS
from bitacorista_tui.language.message import Message, spelled
from bitacorista_tui.language.words import BREAKS, PAUSES, tokens

SHORT = 7  # words and marks; a sentence this short is likely an answer
_FILLERS = LISTS["filler"] | PAUSES
_SMALL_WORDS = NOUNS | {"@adjective", "@the", "@a", "@of", "@my", "<quoted>"}


def sentence_features(reading: Reading) -> Features:
    """For telling what a sentence is, whether it lasts and what it weighs."""
    message, number, sentence, reply = reading.message, reading.number, reading.sentence, reading.reply
    words, classes = message.of(sentence), message.classes_of(sentence)
    outline = ["^", *(name for name, _ in groupby(classes))]
    kinds, openers = set(classes), _openers(words)
    short, asked, size = len(words) <= SHORT, words[-1] == "?", len(message.sentences).bit_length()
    reply_size = (len(reply.text) // 100).bit_length()
    features = {
        "word": set(words),
        "stem": {word[:5] for word in words if len(word) > 4},
        "class": kinds,
        "pair": set(map(" ".join, pairwise(["^", *words]))),
        "class pair": set(map(" ".join, pairwise(outline))),
        "opening": {" ".join(classes[at : at + 2]) for at in openers},
        "opener": {words[at] for at in openers},
        "context": {
            f"length {len(words).bit_length()} {asked}",
            f"place {min(number, 3)} {size}",
            f"block {reading.place.block.form.value} {size} {reading.borders_a_paste}",
            f"after {reply.shape} {short} {number > 0}",
            f"echo {reply.shape} {short} {reply.is_echoed(words)}",
            f"reply {reply_size}",
        },
        "rule": {name for hit in reading.hits for name in _rule_features(message, hit)},
    }
    if asked or short:
        features["asked" if asked else "brief"] = kinds
    if number:
        features["earlier"] = set(message.classes_of(message.sentences[number - 1]))
    if number + 1 < len(message.sentences):
        features["later"] = set(message.classes_of(message.sentences[number + 1]))
    if reference := reading.reference:
        pointing = reference.pointing.value
        features["pointing"] = {pointing, f"{pointing} {reply.shape} {short}", f"{pointing} {reply_size}"}
        features[f"answer to {reply.shape}"] = {*classes[:4], *(hit.rule.name for hit in reading.hits)}
        features["answer"] = set(words[:2])
        features[f"pointed {pointing}"] = set(map(spelled, tokens(" ".join((reference.question, *reference.chosen)))))
    return features


def _rule_features(message: Message, hit: Hit) -> list[str]:
    names = [f"{hit.rule.name} {hit.blocked}", f"{hit.rule.tipo} {hit.rule.strength} {not hit.blocked}"]
    if slot := hit.subject:
        names.append(f"{hit.rule.name} {min(len(slot), 4)} {message.classes[slot.start]}")
    return names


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


def word_features(message: Message, scope: range) -> dict[str, list[str]]:
    """For finding a span: one value of each template for each word in the scope."""
    words, classes = message.of(scope), message.classes_of(scope)
    neighbours = list(map(" ".join, pairwise(["^", "^", *classes, "^", "^"])))
    cues, openers, capitals = [], [], []
    cue, opener, distance = "^", "^", 0
    for token, word, name in zip(message.tokens[scope.start : scope.stop], words, classes, strict=True):
        if not distance:
            opener = name
        cues.append(cue)
        openers.append(f"{opener} {distance}")
        capitals.append(str(distance > 0 and token[0].isupper()))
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


def subject_features(reading: Reading, scope: range) -> tuple[Features, Features]:
    """Those of each word, and those for there being no subject."""
    message, sentence, reply = reading.message, reading.sentence, reading.reply
    slots = dict.fromkeys(scope, "")
    for hit in reading.hits:
        for role, slot in (("cue", hit.cue), ("subject", hit.subject), ("old", hit.old)):
            for at in slot if hit.rule.tipo or role != "cue" else slot[:1]:
                if len(slots[at]) < 30:
                    slots[at] += f"{hit.rule.tipo or hit.rule.name} {role} {at == slot.start};"
    is_noun = [name in NOUNS for name in message.classes_of(scope)]
    runs = accumulate(now and not before for before, now in pairwise([False, *is_noun]))
    columns = word_features(message, scope) | {
        "slot": list(slots.values()),
        "where": [
            f"{(at >= sentence.start) + (at >= sentence.stop)} {message.words[at] in reply.words}" for at in scope
        ],
        "noun run": [f"{min(run, 3) * noun} {reading.only_points}" for run, noun in zip(runs, is_noun, strict=True)],
    }
    classes = message.classes_of(sentence)
    names = sum(name in CONTENT for name in message.classes_of(message.clause(sentence.start, sentence)))
    return columns, {
        "none": [
            f"{reply.shape} {reply.is_echoed(message.of(sentence))}",
            f"nouns {min(sum(is_noun), 4)} {NAME in classes[1:]}",
            f"opening {reply.is_open} {min(names, 3)}",
            f"length {len(scope).bit_length()} {len(message.sentences).bit_length()}",
            f"reply {(len(reply.text) // 100).bit_length()}",
            f"pointing {reading.reference and reading.reference.pointing.value} {reading.only_points}",
            " ".join(classes[:2]),
        ],
        "none rule": {hit.rule.name for hit in reading.hits},
        "none class": set(classes),
    }


def reason_features(message: Message, scope: range, subject: range) -> tuple[Features, Features]:
    """A reason is found by where it stands from the subject, or from the verdict when the person only points."""
    clauses = list(accumulate(word in BREAKS for word in message.of(scope)))
    own = clauses[subject.start - scope.start]
    places = [
        "subject" if at in subject else f"{max(-3, min(clause - own, 4))} {at < subject.start}"
        for at, clause in zip(scope, clauses, strict=True)
    ]
    columns = word_features(message, scope) | {
        "place": places,
        "place and class": list(map(" ".join, zip(places, message.classes_of(scope), strict=True))),
        "next to subject": [f"{at == subject.stop} {at + 1 == subject.start}" for at in scope],
    }
    return columns, {"no reason": ["", str(bool(subject))]}


def proposal_features(offered: Message, reading: Reading) -> tuple[Features, Features]:
    """For finding the name in the option or the proposal that a sentence points at."""
    scope, said = range(len(offered.words)), set(reading.message.words)
    remaining = list(accumulate(word in (".", "?") for word in reversed(offered.words)))[::-1]
    pointing = reading.reference.pointing.value if reading.reference else ""
    columns = word_features(offered, scope) | {
        "from the end": [f"{min(count, 4)} {pointing}" for count in remaining],
        "from the start": [f"{min(at, 6)} {pointing}" for at in scope],
        "repeated": [str(offered.words[at] in said and offered.classes[at] in CONTENT) for at in scope],
    }
    size = (len(reading.reply.text) // 100).bit_length()
    return columns, {"no proposal": [f"{pointing} {size}", reading.reply.shape, str(len(scope).bit_length())]}
