"""What each event of a client calls for. The three clients differ in little but the events' names."""

import os
import time
from collections.abc import Callable
from typing import Any

from bitacorista_tui.domain.records import Alert, Entry
from bitacorista_tui.domain.text import one_line, printable
from bitacorista_tui.domain.vocabulary import OUR_MARK
from bitacorista_tui.hooks.main import note_failure
from bitacorista_tui.hooks.sent_reminders import Told, forget_old_conversations
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.ingest.spool import Heard, Spool

Output = dict[str, Any] | None

LOCK_WAIT = 0.1  # seconds; after that the turn waits in the spool
READING_TIME = 3.0  # seconds; the rest of a long transcript is read by the next hook
PROMPT_BUDGET = 300  # tokens
RESUMEN_BUDGET = 2000  # Codex replaces more than about 2,500 with a preview
PROMPT_SAMPLE = 4000  # characters from each end of a long prompt
MOST_ALERTS = 3

# Worded as a fact: an order could trip the model's defences against injection.
INTRODUCTION = f"{OUR_MARK} The user's logbook records this from earlier conversations about this project."
_IN_CONTEXT, _COMPRESSION, _RESUMEN_DUE = "context:", "compression:", "context:resumen due"


def answer(event: dict[str, Any], db: str | None, namespace: str | None) -> Output:
    handler = HANDLERS.get(event.get("hook_event_name", ""))
    if handler is None or event.get("agent_id"):  # a subagent's prompts are not the person's
        return None
    with Memory.find(db, namespace, cwd=event.get("cwd"), unattended=True, wait=LOCK_WAIT) as memory:
        return handler(Hook(event, memory))


class Hook:
    def __init__(self, event: dict[str, Any], memory: Memory) -> None:
        self.event = event
        self.memory = memory
        self.conversation = self._text("session_id") or "hook"
        self.told = Told(self.conversation, memory.path)

    def session_start(self) -> Output:
        forget_old_conversations()
        _despite_failure(self._catch_up)
        return self._context(self._resumen())

    def prompt(self) -> Output:
        prompt = self._text("prompt") or ""
        _despite_failure(lambda: self._spool(prompt=prompt))
        if not self.memory.store.exists:
            return None
        return self._context(self._resumen(prompt) if _RESUMEN_DUE in self.told else self._reminders(prompt))

    def reply_end(self) -> Output:
        is_retry = bool(self.event.get("stop_hook_active"))
        reply = self._text("last_assistant_message") or self._text("prompt_response")
        self._spool(prompt=None if is_retry else self._text("prompt"), reply=reply, is_end=True)
        self._catch_up()
        if not (alerts := self._new_alerts()):
            return None
        output = {"systemMessage": "\n".join(map(_warning, alerts))}
        confirmed = [alert for alert in alerts if alert.confirmed]
        if confirmed and not is_retry and self.memory.settings.reconsider:
            reason = " ".join([OUR_MARK, *map(self.memory.guard.correction, confirmed)])
            output.update(decision="block", reason=printable(reason))
        return output

    def session_end(self) -> Output:
        self._spool(is_end=True)
        self._catch_up()
        return None

    def compression(self) -> Output:
        """Unless the client starts a session after it, as Claude Code does, the next prompt carries the resumen."""
        if self.event["hook_event_name"] == "PostCompact" or self.event.get("trigger") == "manual":
            self.told.add(_RESUMEN_DUE)
        else:
            # Gemini CLI sends this on every turn, before it knows whether it will compress.
            mark = f"{_COMPRESSION}{_snapshots(self._text('transcript_path'))}"
            if mark not in self.told:
                self.told.add(mark, _RESUMEN_DUE)
        return None

    def _resumen(self, prompt: str = "") -> str:
        if not self.memory.store.exists:
            return ""
        budget = self.memory.settings.resumen_budget
        resumen = self.memory.recall.resumen(
            prompt[:PROMPT_SAMPLE].strip() or None,
            budget=RESUMEN_BUDGET if budget > RESUMEN_BUDGET else None,
            keyword=True,
        )
        self.told.forget(_IN_CONTEXT)
        # What is ruled out is worth saying once more, at the moment that it comes up.
        self.told.add(*(_mark(entry) for entry in resumen.entries if not entry.ruled_out))
        return resumen.text

    def _reminders(self, prompt: str) -> str:
        if len(prompt) > 2 * PROMPT_SAMPLE:
            prompt = f"{prompt[:PROMPT_SAMPLE]}\n{prompt[-PROMPT_SAMPLE:]}"
        memory = self.memory
        _despite_failure(memory.tracks.refresh)
        if not (found := [*memory.guard.named_in(prompt), *memory.search.entries_about(prompt)]):
            return ""
        unsaid = [entry for entry in map(memory.recall.current, found) if entry and _mark(entry) not in self.told]
        text, said = memory.recall.digest(sorted(unsaid, key=lambda entry: not entry.ruled_out), PROMPT_BUDGET)
        self.told.add(*map(_mark, said))
        return text

    def _new_alerts(self) -> list[Alert]:
        """Read from the memory, since `watch` or the console may have stored the reply first."""
        if (exchange := self.memory.capture.last_exchange(self.conversation)) is None:
            return []
        alerts = self.memory.guard.alerts(first=exchange.n, last=exchange.n)
        marks = {f"alert:{exchange.n}:{alert.entry.id}": alert for alert in alerts}
        new = [alert for mark, alert in marks.items() if mark not in self.told]
        self.told.add(*marks)
        return sorted(new, key=lambda alert: not alert.confirmed)[:MOST_ALERTS]

    def _spool(self, **said: Any) -> None:
        transcript = self._text("transcript_path")
        path = transcript and os.path.abspath(os.path.expanduser(transcript))
        Spool(self.memory.path).add(Heard(self.conversation, self._client(), path, **said))

    def _catch_up(self) -> None:
        deadline = time.monotonic() + READING_TIME
        self.memory.capture.catch_up(stop=lambda: time.monotonic() > deadline)

    def _context(self, text: str) -> Output:
        context = {"hookEventName": self.event["hook_event_name"], "additionalContext": f"{INTRODUCTION}\n\n{text}"}
        return {"hookSpecificOutput": context} if text else None

    def _client(self) -> str:
        if self.event["hook_event_name"] in ("BeforeAgent", "AfterAgent"):
            return "gemini"
        is_rollout = os.path.basename(self._text("transcript_path") or "").startswith("rollout-")
        return "codex" if is_rollout or "turn_id" in self.event else "claude-code"

    def _text(self, name: str) -> str | None:
        value = self.event.get(name)
        return value if isinstance(value, str) and value else None


HANDLERS: dict[str, Callable[[Hook], Output]] = {
    "SessionStart": Hook.session_start,
    "UserPromptSubmit": Hook.prompt,
    "BeforeAgent": Hook.prompt,
    "Stop": Hook.reply_end,
    "AfterAgent": Hook.reply_end,
    "SessionEnd": Hook.session_end,
    "PreCompress": Hook.compression,
    "PostCompact": Hook.compression,
}


def _despite_failure(step: Callable[[], object]) -> None:
    """Not being able to store is no reason not to remind."""
    try:
        step()
    except Exception as error:
        note_failure(error)


def _mark(entry: Entry) -> str:
    """An entry whose state has changed is news again."""
    return f"{_IN_CONTEXT}{entry.id}:{entry.estado}:{entry.ruled_out}"


def _warning(alert: Alert) -> str:
    entry = alert.entry
    ruling = "was ruled out" if alert.confirmed else "may have been ruled out (unconfirmed)"
    why = f": {alert.reason}" if alert.reason else ""
    said = one_line(f"{entry.label} {ruling}{why}", 300)
    return printable(f"Bitacorista: {said} ({entry.id}). The reply says “{one_line(alert.quote, 200)}”")


def _snapshots(transcript: str | None) -> int:
    """How many summaries a Gemini chat holds: each compression leaves one."""
    if not (transcript and os.path.isfile(transcript)):
        return 0
    with open(transcript, "rb") as file:
        return sum(b"<state_snapshot>" in line for line in file)
