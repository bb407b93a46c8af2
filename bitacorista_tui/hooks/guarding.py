"""The guard before the act: what to say about a command, an edit or a plan."""

import os

from bitacorista_tui.domain.inert import inert
from bitacorista_tui.domain.records import Alert, Entry
from bitacorista_tui.domain.vocabulary import OUR_MARK
from bitacorista_tui.hooks.acts import Act, FileChange
from bitacorista_tui.hooks.conversation import IN_CONTEXT, UNJUDGED, ConversationState
from bitacorista_tui.hooks.events import MOST_WARNINGS, catch_up, renew_watchlist
from bitacorista_tui.hooks.failures import despite_failure
from bitacorista_tui.hooks.protocols import HookEvent, Output
from bitacorista_tui.hooks.rulings import for_assistant, for_person
from bitacorista_tui.hooks.watchlist import LOOKED_UP, Watchlist
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.decoding import read_text
from bitacorista_tui.system.wording import t

RULES_BUDGET = 400  # tokens


class ToolGuard:
    def __init__(self, event: HookEvent, state: ConversationState, memory: Memory) -> None:
        self.event = event
        self.state = state
        self.memory = memory

    def answer(self, act: Act) -> Output:
        alerts, commits = self._alerts(act), self.memory.commits
        if alerts or (act.is_install and self.state.has(UNJUDGED)):
            with despite_failure():  # the person may have ruled it out, or brought it back, in this very turn
                catch_up(self.memory, self.state)
            alerts = alerts if self.memory.commits == commits else self._alerts(act)
        if not self.memory.exists:
            return None
        looked_up = [Watchlist(self.memory.path).mark(act, path) for path in act.paths]
        if confirmed := [alert.entry for alert in alerts if alert.confirmed][:MOST_WARNINGS]:
            output = self._stop(confirmed)
        else:
            guesses = [alert.entry for alert in alerts[:MOST_WARNINGS] if self._is_news("guess", alert.entry.id)]
            warnings = "\n".join(for_person(self.memory, entry) for entry in guesses)
            notes = [
                *(for_assistant(self.memory, entry) for entry in guesses),
                *filter(None, map(self._rules, act.paths)),
            ]
            context = "\n".join(notes) if self.event.takes_context else ""
            output = self.event.telling(context and f"{OUR_MARK} {context}", warnings)
            self.state.add(LOOKED_UP, *looked_up)
        renew_watchlist(self.memory)
        return output

    def _alerts(self, act: Act) -> list[Alert]:
        if not self.memory.exists:
            return []
        guard = self.memory.guard
        alerts = guard.check(act.plan) if act.plan else guard.before_command(act.command)
        for change in act.changes:
            alerts += guard.before_edit(change.path, change.added, _replaced(change)) if change.added else []
        return list({alert.entry.number: alert for alert in alerts}.values())

    def _stop(self, entries: list[Entry]) -> Output:
        verb = "revive" if entries[0].ruled_out else "dismiss"
        way_back = t("If that no longer holds, run `bitacorista {} {}`.", verb, entries[0].id)
        outcome = "It needs the user's approval." if self.event.can_ask else "This call was refused. Ask the user."
        return self.event.stopping(
            " ".join([*(for_person(self.memory, entry) for entry in entries), way_back]),
            " ".join([OUR_MARK, *(for_assistant(self.memory, entry) for entry in entries), outcome]),
        )

    def _rules(self, path: str) -> str:
        path = _in_project(path, self.memory.folder or self.state.folder)
        confirmed_only = self.memory.settings.confirmed_only
        rules = [entry for entry in self.memory.guard.rules_for(path) if entry.confirmed or not confirmed_only]
        unsaid = [entry for entry in rules if not self.state.has(self._kind("rule"), entry.id)]
        text, said = self.memory.recall.digest(unsaid, RULES_BUDGET) if unsaid else ("", [])
        self.state.add(self._kind("rule"), *(entry.id for entry in said))
        return text and f"The user's logbook records this about {inert(path)}:\n{text}"

    def _is_news(self, what: str, mark: str) -> bool:
        is_news = not self.state.has(self._kind(what), mark)
        self.state.add(self._kind(what), mark)
        return is_news

    def _kind(self, what: str) -> str:
        """A subagent has a context of its own."""
        return f"{IN_CONTEXT}{what}:{self.event.text('agent_id')}:"


def _in_project(path: str, project: str) -> str:
    """As rules name it: from the top of the project, or whole if it lies outside."""
    return os.path.realpath(path).removeprefix(os.path.realpath(project) + os.sep).replace(os.sep, "/")


def _replaced(change: FileChange) -> str:
    if change.replaced is not None:
        return change.replaced
    return read_text(change.path) if os.path.isfile(change.path) else ""
