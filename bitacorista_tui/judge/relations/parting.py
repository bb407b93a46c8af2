"""Whether an exchange shows that an earlier choice is being left behind. Pure.

"Bye, Heroku" and "unlike Heroku" prove little alone. Said of a choice that memory holds, beside a new one, they tell
which choice the new one replaces.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property

from bitacorista_tui.domain.records import Entry, Event, Exchange
from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.relations.claims import Claim, claim_of
from bitacorista_tui.judge.relations.phrases import Phrase, guarded_phrases
from bitacorista_tui.judge.relations.rivalry import Tone, could_succeed, share_a_slot
from bitacorista_tui.judge.replies.mentions import CUES, Reading
from bitacorista_tui.judge.replies.speech import Speech, as_people_type
from bitacorista_tui.judge.replies.stance import Stance, asks, clause_around, stance_on
from bitacorista_tui.language.aliases.catalogue import catalogue
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.language.aliases.wordlists import WORDS

LIKELY = 0.7  # the confidence of a guess that the reply can bear out
READ = 500  # characters of each side; a change of mind is short, and so is its acknowledgement


class Parting(IntEnum):
    NONE = 0
    NAMED = 1  # the reply speaks of it, and does not say to use it
    HINTED = 2  # it is spoken of as past, or the user has news of it
    FAULTED = 3  # the user finds fault with it
    SHOWN = 4  # it is set against the new choice
    SAID = 5  # the user takes leave of it


class Witness:
    def __init__(self, exchange: Exchange | None) -> None:
        user, reply = (exchange.user, exchange.assistant) if exchange else ("", "")
        self._user, self._reply = Speech((user or "")[:READ]), Speech((reply or "")[:READ])
        self.decides = False  # whether the user's message makes some choice

    def leaves(self, choice: Entry, new: Claim, tone: Tone, *, is_suspect: bool) -> bool:
        """Whether the new choice takes this one's place. The less that says so, the plainer the parting must be."""
        if (parting := self._parting(choice)) < Parting.HINTED or not could_succeed(new, old := claim_of(choice)):
            return False
        if tone.changes or is_suspect:
            return True
        if new.purpose and not old.purpose:
            return parting is Parting.SAID
        if old.roles and not new.roles:  # a fault may only call for a helper: "Postgres is slow, use pgbouncer"
            return parting >= Parting.SHOWN
        return parting >= Parting.FAULTED or tone.follows or not choice.confirmed

    def faults(self, choice: Entry, new: Claim, tone: Tone) -> bool:
        """The same, for the exchange before the one that makes the new choice. A mere hint there is not enough."""
        is_faulted = self._parting(choice) >= (
            Parting.FAULTED if tone.changes or not choice.confirmed else Parting.SHOWN
        )
        return is_faulted and self.leaves(choice, new, tone, is_suspect=False)

    def bears_out(self, guess: Event, tone: Tone, changed: Entry) -> bool:
        """Words of change that are doubtful alone are plain once memory shows the very choice that they change."""
        new, old = claim_of(guess), claim_of(changed)
        if tone.doubts:
            return False
        if guess.tipo != Tipo.DECISION:
            enough = Parting.HINTED if self.decides and not old.roles else Parting.SHOWN
            return new.against and self._parting(changed) >= enough
        if guess.instead_of:
            return subject_key(guess.instead_of) == old.key
        if old.against:
            return tone.returns
        enough = Parting.NAMED if tone.changes or guess.confidence >= LIKELY else Parting.SAID
        return (tone.changes and share_a_slot(new, old)) or self._parting(changed) >= enough

    @cached_property
    def _terms(self) -> frozenset[str]:
        return frozenset(catalogue().terms(f"{self._user.text} {self._reply.text}"))

    def _parting(self, choice: Entry) -> Parting:
        if choice.tipo != Tipo.DECISION or self._terms.isdisjoint(choice.subject_key.split()):
            return Parting.NONE
        phrases = as_people_type([phrase for phrase in guarded_phrases(choice) if phrase.terms <= self._terms])
        if not phrases:
            return Parting.NONE
        said = (sign for seen in self._user.readings(phrases) for sign in _in_prompt(*seen))
        shown = (sign for seen in self._reply.readings(phrases) for sign in _in_reply(*seen))
        return max((*said, *shown), default=Parting.NONE)


def _in_prompt(phrase: Phrase, reading: Reading) -> Iterator[Parting]:
    if reading.passage.is_code or asks(reading.words) or CUES["unsure"].within(reading.words):
        return
    for mention in reading.mentions(phrase):
        before, after = clause_around(mention.span, reading)
        lead = CUES["farewell"].cut_from(_without_articles(before))
        is_whole = not after or after[0] in WORDS["kind"] or CUES["after a name"].opens(after)
        if lead is not None and WORDS["negation"].within(lead):
            continue  # "don't drop Redis"
        if (lead is not None and is_whole) or CUES["sent away"].cut_from(after) == []:
            yield Parting.SAID
        elif (
            len(lead := _without_articles(before)) == 1
            and after[:1] in ([], ["and"], ["y"])
            and _could_dismiss(lead[0])
        ):
            yield Parting.SHOWN  # a clause of one unknown verb and the name: "largo NVivo"
        elif CUES["complaint"].within([*before[-5:], *after]) and not CUES["content"].within([*before, *after]):
            yield Parting.FAULTED
        elif not lead and after and not CUES["content"].within(after):
            yield Parting.HINTED  # it is what the sentence is about, and nothing good is said


def _in_reply(phrase: Phrase, reading: Reading) -> Iterator[Parting]:
    if reading.passage.is_code:
        return
    for mention in reading.mentions(phrase):
        before, _ = clause_around(mention.span, reading)
        lead = _without_articles(before)
        compares = lead[-1:] == ["que"] and CUES["comparing"].within(lead)
        if (compares or CUES["outdone"].cut_from(lead) is not None) and not WORDS["negation"].within(lead):
            yield Parting.SHOWN
        elif (stance := stance_on(phrase, reading)) is not Stance.USES:
            yield Parting.HINTED if stance is Stance.DISMISSES else Parting.NAMED


def _could_dismiss(word: str) -> bool:
    return not any(word in words for words in (WORDS["empty"], WORDS["preposition"], CUES["using"], CUES["keeping"]))


def _without_articles(words: list[str]) -> list[str]:
    return [word for word in words if word not in WORDS["article"]]
