"""Rules from AGENTS.md, CLAUDE.md and the like. Once the person accepts a file, its rules are entries and follow it."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from bitacorista_tui.domain.errors import NotFound
from bitacorista_tui.domain.records import Entry, Event
from bitacorista_tui.domain.vocabulary import Origin, Tipo
from bitacorista_tui.memory.facade import RULE_FILES, Memory
from bitacorista_tui.memory.sharing import rulefiles
from bitacorista_tui.store import mirrored
from bitacorista_tui.system import folders, projects
from bitacorista_tui.system.wording import t

TRUST = "instructions"


class RuleFile(NamedTuple):
    name: str
    rules: list[str]


class Instructions:
    """Every hook calls `refresh`, so it imports no parser unless a file has changed."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store
        self.folder = memory.folder or os.getcwd()

    @property
    def accepted(self) -> dict[str, str]:
        stored = self.store.meta(RULE_FILES)
        return dict(json.loads(stored)) if stored and projects.is_trusted(self.folder, TRUST) else {}

    def offered(self) -> list[RuleFile]:
        """The files that hold rules and have not been accepted."""
        accepted = self.accepted
        seen = {os.path.realpath(self._path(name)) for name in accepted}
        found = []
        for name in rulefiles.find(self.folder):
            if (real := os.path.realpath(self._path(name))) not in seen and (rules := self._rules(name)):
                seen.add(real)
                found.append(RuleFile(name, rules))
        return found

    def accept(self, names: Iterable[str] | None = None) -> list[Entry]:
        """Those files, or all that are offered. Returns the entries that hold their rules."""
        offered = {file.name: file for file in self.offered()}
        chosen = list(offered) if names is None else [self._name(name, {*offered, *self.accepted}) for name in names]
        if not chosen:
            return []
        accepted = self.accepted
        projects.trust(self.folder, TRUST)
        return self.memory.entries.many(self._level(accepted | dict.fromkeys(chosen, "unread")))

    def drop(self, names: Iterable[str] | None = None) -> list[str]:
        """Stops following those files, or all, and withdraws their rules. Returns their names."""
        accepted = self.accepted
        dropped = list(accepted) if names is None else [self._name(name, set(accepted)) for name in names]
        if dropped:
            self._level({name: version for name, version in accepted.items() if name not in dropped}, dropped)
        return dropped

    def entries(self, name: str) -> list[Entry]:
        held = mirrored.of_source(self.store, name).values()
        return self.memory.entries.many(sorted(number for numbers in held for number in numbers))

    def loaded_by(self, client: str) -> set[int]:
        """The entries that the client already has, from an accepted file or from our block in one."""
        accepted, blocks = self.accepted, self.memory.blocks.exported()
        if not (accepted or blocks):
            return set()
        loaded = rulefiles.loaded_by(client, self.folder, [*accepted, *blocks])
        numbers = {number for name in loaded & accepted.keys() for number in mirrored.standing(self.store, name)}
        return numbers.union(*(self.memory.blocks.stated_in(name) for name in loaded & blocks.keys()))

    def refresh(self) -> None:
        accepted = self.accepted if self.memory.folder else {}
        if any(version != folders.fingerprint(self._path(name)) for name, version in accepted.items()):
            self._level(accepted)

    def _level(self, files: dict[str, str], dropped: Iterable[str] = ()) -> list[int]:
        now = {name: folders.fingerprint(self._path(name)) for name in files}
        with self.memory.action("read rules", Origin.INSTRUCTIONS, undoable=False):
            noted = [n for name in files if now[name] != files[name] for n in self._mirror(name, self._rules(name))]
            for name in dropped:
                self._mirror(name, [])
            self.store.set_meta(RULE_FILES, json.dumps(now))
        return noted

    def _mirror(self, name: str, rules: list[str]) -> list[int]:
        from bitacorista_tui.memory.sharing.mirror import key_of, level

        keys, now = {key_of(rule): rule for rule in rules}, self.memory.clock()
        written = min(now, os.path.getmtime(self._path(name))) if rules else now
        return level(self.memory, Origin.INSTRUCTIONS, name, keys, lambda key: (self._events(keys[key], name), written))

    def _events(self, rule: str, name: str) -> list[Event]:
        """The rule as written. The detector adds what it is about, and what it rules out."""
        is_guess = rulefiles.is_by_assistant(name)
        stated = Event(Tipo.PREFERENCE, rule, rule, inferred=is_guess, why=f"written in {os.path.basename(name)}")
        found = [event for event in self.memory.log.detect(rule) if event.subject and not event.inferred]
        events = [
            stated._replace(tipo=event.tipo, subject=event.subject, reason=event.reason, purpose=event.purpose)
            for event in found
            if event.tipo in (Tipo.DECISION, Tipo.DISCARD, Tipo.PREFERENCE)
        ]
        return events or [stated]

    def _rules(self, name: str) -> list[str]:
        from bitacorista_tui.domain.inert import inert
        from bitacorista_tui.memory.intake import clean
        from bitacorista_tui.memory.sharing.ruletext import rules_in

        rules = rules_in(clean(rulefiles.text_of(self.folder, name)) or "")
        return [inert(rule, None) for rule in rules]

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def _name(self, typed: str, among: set[str]) -> str:
        for name in among:
            if typed == name or os.path.realpath(typed) == os.path.realpath(self._path(name)):
                return name
        raise NotFound(t("{} is not among the files that `bitacorista rules` lists.", typed))
