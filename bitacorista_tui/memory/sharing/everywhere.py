"""Personal rules. Each is an entry of one memory, and every other project holds a copy of its statement."""

from contextlib import suppress

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Entry, Event
from bitacorista_tui.domain.vocabulary import HIDDEN_ENDINGS, Ending, Estado, Origin, Tipo, parse_tipo
from bitacorista_tui.memory import locate
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.sharing import personal
from bitacorista_tui.memory.sharing.personal import DELETED, HOLDS, LAPSED, WITHDRAWN, PersonalRule
from bitacorista_tui.store import mirrored
from bitacorista_tui.system.folders import fingerprint
from bitacorista_tui.system.wording import t

SOURCE = Origin.EVERYWHERE
HABITS = Tipo.PREFERENCE, Tipo.DISCARD
OWN = Origin.PERSON, Origin.DETECTOR, Origin.LLM
MOST_COMPARED = 300  # preferences of each project


class Everywhere:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def share(self, id: str | int) -> Entry:
        """Makes it hold in every project. That confirms a guess."""
        entry = self.memory.entries.get(id)
        if entry.ending:
            raise Refusal(t("{} no longer holds here. `bitacorista revive` restores it.", entry.id))
        if not entry.confirmed:
            entry = self.memory.review.confirm(entry.number)
        if not self.holds(entry):
            self._say({mirrored.uid_of(self.store, entry.number): (HOLDS, _words(entry))})
        return entry

    def withdraw(self, id: str | int) -> Entry:
        """From any project. It goes on holding only in the one where it was made."""
        entry = self.memory.entries.get(id)
        if not self.holds(entry):
            raise Refusal(t("{} is not one of your personal rules. `bitacorista everywhere` lists them.", entry.id))
        self._say({self._rule_uid(entry): (WITHDRAWN, [])})
        self.refresh()
        return self.memory.entries.get(id)

    def holds(self, entry: Entry) -> bool:
        rules = personal.load()
        rule = rules.get(self._rule_uid(entry)) if rules else None
        return bool(rule and rule.standing == HOLDS)

    def entries(self) -> list[Entry]:
        """The personal rules as this memory has them, overruled ones too."""
        rules = [rule for rule in personal.load().values() if rule.standing == HOLDS]
        if not rules:
            return []
        uids, copies = mirrored.uids(self.store, (rule.uid for rule in rules)), mirrored.of_source(self.store, SOURCE)
        own = [uids.get(rule.uid, 0) for rule in rules]
        return self.memory.entries.many(sorted([*own, *(number for held in copies.values() for number in held)]))

    def offers(self) -> list[Entry]:
        """This project's preferences that the person has also stated in another."""
        from bitacorista_tui.memory import projects

        decided = personal.load()
        ours = [entry for entry in _preferences(self.memory) if self._rule_uid(entry) not in decided]
        theirs: list[Entry] = []
        for known in projects.known() if ours else ():
            if known.path != self.memory.path:
                with suppress(Refusal), Memory(known.path) as other:
                    theirs += _preferences(other)
        said = {_gist(entry.resumen) for entry in theirs}
        shared = {_gist(rule.words[1]) for rule in decided.values() if rule.words}
        return [entry for entry in ours if _gist(entry.resumen) in said - shared]

    def refresh(self) -> None:
        """Takes in what has changed in the rules. A namespace, or a file that is only named, is no project."""
        memory, version = self.memory, fingerprint(personal.path())
        if not (version and memory.folder) or version == self.store.meta(SOURCE):
            return
        rules = personal.load()
        if not (memory.exists or any(rule.standing == HOLDS for rule in rules.values())):
            return
        if locate.of_folder(memory.folder).path == memory.path and locate.is_project(memory.folder):
            with memory.action("read personal rules", Origin.EVERYWHERE, undoable=False):
                self._level(rules)
                self.store.set_meta(SOURCE, version)

    def expect_changes(self) -> None:
        """Another machine may bring the entry that one of our copies was made from, so the next refresh looks again."""
        if self.store.meta(SOURCE):
            self.store.set_meta(SOURCE, "")

    def publish(self) -> None:
        """Passes on what has become of the rules that were made from this memory's entries."""
        rules = [rule for rule in personal.load().values() if rule.standing in (HOLDS, LAPSED)]
        uids = mirrored.uids(self.store, (rule.uid for rule in rules)) if rules else {}
        ours = ((rule, self._standing(uids[rule.uid])) for rule in rules if rule.uid in uids)
        self._say({rule.uid: now for rule, now in ours if now != (rule.standing, rule.words)})

    def _standing(self, number: int) -> tuple[str, list[str]]:
        """A rule that its own project has since overruled still holds in the others, unless that too was shared."""
        if (entry := self.store.entries.get(number)) is None:
            return DELETED, []
        heir = entry.ending and entry.successor and self.store.entries.get(entry.successor)
        is_over = entry.ending in (*HIDDEN_ENDINGS, Ending.DEPRECATED) or (heir and self.holds(heir))
        was_rejected = entry.estado == Estado.DISCARDED and entry.tipo == Tipo.PREFERENCE
        return (LAPSED, []) if is_over or was_rejected or not entry.confirmed else (HOLDS, _words(entry))

    def _level(self, rules: dict[str, PersonalRule]) -> None:
        from bitacorista_tui.memory.sharing.mirror import key_of, level

        uids = mirrored.uids(self.store, rules)
        in_force = (rule for rule in sorted(rules.values(), key=lambda rule: rule.changed) if rule.standing == HOLDS)
        wanted = {f"{rule.uid}:{key_of(*rule.words)}": rule for rule in in_force if rule.uid not in uids}
        level(self.memory, Origin.EVERYWHERE, SOURCE, wanted, lambda key: ([_event(wanted[key])], wanted[key].changed))
        for rule in rules.values():
            for number in mirrored.with_prefix(self.store, f"{SOURCE}:{rule.uid}:") if rule.standing == DELETED else ():
                self.memory.review.release(number)
                self.store.entries.erase(number)

    def _rule_uid(self, entry: Entry) -> str:
        uid = mirrored.uid_of(self.store, entry.number)
        return uid.removeprefix(f"{SOURCE}:").rsplit(":", 2)[0] if uid.startswith(f"{SOURCE}:") else uid

    def _say(self, changes: dict[str, tuple[str, list[str]]]) -> None:
        if changes:
            before = personal.load()
            # Later than what it replaces, even if another machine's clock is ahead.
            now = max([self.memory.clock(), *(before[uid].changed + 0.001 for uid in changes if uid in before)])
            personal.save(PersonalRule(uid, now, *change) for uid, change in changes.items())


def _words(entry: Entry) -> list[str]:
    if entry.estado == Estado.DISCARDED and entry.tipo != Tipo.DISCARD:
        return [Tipo.DISCARD, entry.label, entry.label, entry.reason or ""]
    return [entry.tipo, entry.resumen, entry.subject or "", entry.reason or ""]


def _event(rule: PersonalRule) -> Event:
    tipo, statement, subject, reason = rule.words
    why = "a personal rule, for every project"
    return Event(parse_tipo(tipo), "", statement, subject or None, reason or None, False, why=why, importance=4)


def _preferences(memory: Memory) -> list[Entry]:
    """The person's own: not copies, and not what an agent noted. "No emojis" may have been noted as a discard."""
    preferences, discards = (memory.entries.matching(MOST_COMPARED, tipo=tipo) for tipo in HABITS)
    found = [*(entry for entry in preferences if not entry.ruled_out), *discards]
    return [entry for entry in found if not entry.ending and entry.origin in OWN]


def _gist(statement: str) -> tuple[object, ...]:
    """The same for "Never commit without asking" and "Don't commit without asking me"."""
    from bitacorista_tui.judge.relations.claims import claim_of
    from bitacorista_tui.language.aliases.catalogue import catalogue

    claim = claim_of(Event(Tipo.PREFERENCE, "", statement))
    return claim.negated, *(term for term in catalogue().terms(statement) if term in claim.gist or not claim.gist)
