"""What the learned models see. Training and detection both call this, so retrain after any change.

Some values are iterators, to be read once.
"""

from itertools import accumulate, groupby, pairwise
from operator import itemgetter

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.offer import Offer
from bitacorista_tui.judge.rules import Hit
from bitacorista_tui.judge.subjects import trim
from bitacorista_tui.judge.weights import Features
from bitacorista_tui.language.lexicon import CONTENT, LISTS, NAME, NOUNS, NUMBER, RARE, WORD
from bitacorista_tui.language.message import BREAKS, PASTED, PAUSES, Message

SHORT = 6  # words; a sentence this short is likely an answer
BARE = 3  # words and marks, in a sentence that is only a name
CHAT_LINE = 30  # words and marks
_FILLERS = LISTS["filler"] | PAUSES
_BARE_NAME = NOUNS | {"@adjective", "."}
_SMALL_WORDS = NOUNS | {"@adjective"} | {"@the", "@a", "@of", "@my", "<quoted>"}


def sentence_features(message: Message, number: int, all_hits: list[list[Hit]], offer: Offer) -> Features:
    """For telling which kinds of event a sentence holds. `all_hits` is by sentence."""
    sentence, hits, shape = message.sentences[number], all_hits[number], offer.shape
    start, stop = sentence.start, sentence.stop
    words, classes = message.words[start:stop], message.classes[start:stop]
    outline = ["^", *map(itemgetter(0), groupby(classes)), "$"]
    kinds, openers = set(classes), _openers(words)
    short, asked = stop - start <= SHORT, words[-1] == "?"
    features: Features = {
        "word": set(words),
        "class": kinds,
        "pair": list(pairwise(["^", *words, "$"])),
        "class pair": pairwise(outline),
        "class triple": zip(outline, outline[1:], outline[2:], strict=False),
        "opening": [tuple(classes[at : at + 2]) for at in openers],
        "opener": map(words.__getitem__, openers),
        "context": (
            ("length", len(words).bit_length(), asked, bool(hits)),
            ("place", number > 0, len(message.sentences).bit_length(), PASTED in message.words[stop : stop + 3]),
            ("after", shape, short, number > 0),
            ("echo", shape, short, offer.is_echoed(words)),
        ),
    }
    if hits:
        features["rule"] = {(hit.rule.name, hit.blocked) for hit in hits}
        features["rule kind"] = {(hit.rule.tipo, hit.rule.strength, not hit.blocked) for hit in hits}
        features["rule slot"] = [(hit.rule.name, _slot_shape(message, hit.subject)) for hit in hits if hit.subject]
    for step in (-1, 1):
        if 0 <= number + step < len(all_hits) and (beside := all_hits[number + step]):
            features[f"beside {step}"] = {(hit.rule.tipo, bool(hit.subject), bool(hits)) for hit in beside}
    if message.tokens[start][0].isupper() and words[-1] == "." and len(message.words) <= CHAT_LINE:
        features["tidy"] = kinds  # a short, well-formed line says "is" and "no" to other ends than a hurried prompt
    if offer.is_taken_up(message):
        features["rule advice"] = ["taken up", ("named", NAME in message.classes[1:])]
    if asked:
        features["asked"] = kinds
    if len(all_hits) > 1 and stop - start <= BARE and _BARE_NAME.issuperset(kinds):
        has_verdict = any(hit.rule.tipo == Tipo.DISCARD for others in all_hits[-4:] for hit in others)
        features["bare"] = [
            (has_verdict, offer.is_echoed(words), NAME in kinds or RARE in kinds),
            ("first", not number),
        ]
    if short:
        features["brief" if shape == "none" else "brief reply"] = kinds
    if number and classes[0] != NUMBER:
        previous = message.sentences[number - 1]
        features["earlier"] = set(message.classes[previous.start : previous.stop])
    elif shape != "none":
        features[f"answer to {shape}"] = {*classes[:4], *[hit.rule.name for hit in hits]}
        features["answer"] = words[:2]
    return features


def _slot_shape(message: Message, slot: range) -> tuple[int, str, bool]:
    return min(len(slot), 4), message.classes[slot.start], message.tokens[slot.start][0].isupper()


def _openers(words: list[str]) -> list[int]:
    """The first word that matters in each clause."""
    found = []
    for start in [0] if PAUSES.isdisjoint(words) else [0, *(i for i, word in enumerate(words) if word in PAUSES)]:
        while start < len(words) and words[start] in _FILLERS:
            start += 1
        if start < len(words) and start not in found:
            found.append(start)
    return found


def word_features(message: Message, scope: range) -> Features:
    """For finding a span: one value of each template for each word in the scope."""
    words, classes = message.of(scope), message.classes[scope.start : scope.stop]
    before, after = ["^", *classes[:-1]], [*classes[1:], "^"]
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
        "word before": ["^", *words[:-1]],
        "word after": [*words[1:], "^"],
        "classes before": list(zip(["^", *before[:-1]], before, strict=True)),
        "classes after": list(zip(after, [*after[1:], "^"], strict=True)),
        "class and last": list(zip(before, classes, strict=True)),
        "class and next": list(zip(classes, after, strict=True)),
        "class": classes,
        "cue before": cues,  # the last word that is not a name or an article
        "clause": openers,  # the class that opens the clause, and how far back it is
        "capital": capitals,
    }


def subject_features(message: Message, scope: range, sentence: range, hits: list[Hit], offer: Offer) -> Features:
    return {
        **word_features(message, scope),
        "slot": _slots(scope, hits),
        "where": [((at >= sentence.start) + (at >= sentence.stop), message.words[at] in offer.words) for at in scope],
        "topic": _topics(message, scope, _pointing_verdict(message, hits)),
    }


def _pointing_verdict(message: Message, hits: list[Hit]) -> Hit | None:
    """One that names nothing, such as "ditch them" and "lo dejo"."""
    verdicts = (hit for hit in hits if hit.rule.tipo == Tipo.DISCARD and not hit.blocked)
    return next((hit for hit in verdicts if not (hit.subject and trim(message, hit.subject))), None)


def _topics(message: Message, scope: range, verdict: Hit | None) -> list[object]:
    """Which run of nouns a word is in. A verdict that only points is mostly about the first."""
    marks: list[object] = []
    runs = 0
    for at in scope:
        is_noun = message.classes[at] in NOUNS
        runs += is_noun and (at == scope.start or message.classes[at - 1] not in NOUNS)
        marks.append((min(runs, 3) * is_noun, verdict and at < verdict.cue.start))
    return marks


def _slots(scope: range, hits: list[Hit]) -> list[str]:
    """What the rules made of each word."""
    slots = dict.fromkeys(scope, "")
    for hit in hits:
        for role, slot in (("cue", hit.cue), ("subject", hit.subject or range(0)), ("old", hit.old or range(0))):
            for at in slot:
                if slots.get(at) == "" or (at in slots and hit.rule.tipo and len(slots[at]) < 30):
                    slots[at] += f"{hit.rule.tipo or hit.rule.name} {role} {at == slot.start};"
    return list(slots.values())


def no_subject_features(message: Message, sentence: range, hits: list[Hit], offer: Offer) -> Features:
    """For telling that the user names no subject, and only points."""
    classes = message.classes[sentence.start : sentence.stop]
    names = sum(message.classes[at] in CONTENT for at in message.clause(sentence.start, sentence))
    verdict = _pointing_verdict(message, hits)
    earlier = message.classes[max(verdict.cue.start - CHAT_LINE, 0) : verdict.cue.start] if verdict else []
    return {
        "none earlier": [(bool(verdict), min(sum(name in NOUNS for name in earlier), 3), offer.is_open)],
        "none": [
            (offer.shape, offer.is_echoed(message.of(sentence))),
            min(classes.count(WORD) + classes.count(RARE), 4),
            "named" * (NAME in classes[1:]),
        ],
        "none rule": {hit.rule.name for hit in hits},
        "none named": [(offer.is_open, min(names, 3))],
        "none class": set(classes),
        "none opening": [(offer.shape == "none", classes[0]), tuple(classes[:2])],
    }


def reason_features(message: Message, scope: range, subject: range) -> Features:
    """A reason is found by where it stands from the subject, or from the verdict when the user only points."""
    clause_numbers = list(accumulate(word in BREAKS for word in message.of(scope)))
    own = clause_numbers[subject.start - scope.start]
    places = [
        "subject" if at in subject else (number - own if -3 < number - own < 4 else None, at < subject.start)
        for at, number in zip(scope, clause_numbers, strict=True)
    ]
    columns = word_features(message, scope)
    return {
        **columns,
        "place": places,
        "place and class": list(zip(places, columns["class"], strict=True)),
        "next to subject": [(at == subject.stop, at + 1 == subject.start) for at in scope],
    }


def proposal_features(offer: Offer, scope: range, user: Message) -> Features:
    turn, said = offer.message, set(user.words)
    remaining = list(accumulate(word in (".", "?", "\n") for word in reversed(turn.of(scope))))[::-1]
    return {
        **word_features(turn, scope),
        "slot": _slots(scope, offer.proposals),
        "from the end": [min(count, 4) for count in remaining],
        "repeated": [turn.words[at] in said and turn.classes[at] in CONTENT for at in scope],
    }


def neighbourhood(message: Message, number: int) -> range:
    """A sentence with the one before and the one after."""
    near = message.sentences[max(number - 1, 0) : number + 2]
    return range(near[0].start, near[-1].stop)


def subject_scope(message: Message, number: int, hits: list[Hit]) -> range:
    """Only a short sentence ("Scrap that.") or a verdict that points leaves its subject to a neighbour."""
    sentence = message.sentences[number]
    scope = neighbourhood(message, number) if len(sentence) <= SHORT + 2 else sentence
    if not _pointing_verdict(message, hits):
        return scope
    starts = (earlier.start for earlier in message.sentences[max(number - 2, 0) : number])
    return range(min([scope.start, *(start for start in starts if sentence.start - start <= CHAT_LINE)]), scope.stop)


def no_reason_features(subject: range) -> Features:
    return {"no reason": [bool(subject)]}
