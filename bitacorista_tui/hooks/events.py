"""What each moment of a conversation calls for, apart from tool calls."""

import os
import time
from contextlib import suppress

from bitacorista_tui.domain.inert import defused, inert
from bitacorista_tui.domain.records import Alert
from bitacorista_tui.domain.typing import Any
from bitacorista_tui.domain.vocabulary import OUR_MARK
from bitacorista_tui.hooks import protocols
from bitacorista_tui.hooks.conversation import (
    IN_CONTEXT,
    UNJUDGED,
    ConversationState,
    checksum,
    forget_old_conversations,
)
from bitacorista_tui.hooks.failures import despite_failure
from bitacorista_tui.hooks.protocols import COPILOT, CURSOR, GEMINI, HookEvent, Output
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.ingest.spool import Heard, Spool
from bitacorista_tui.system import settings
from bitacorista_tui.system.wording import t

READING_TIME = 3.0  # seconds; the rest of a long transcript is read by the next hook
RESUMEN_CEILING = 2000  # tokens; Codex replaces more than about 2,500 with a preview
MOST_WARNINGS = 3

# Worded as a fact: an order could trip the model's defences against injection.
INTRODUCTION = f"{OUR_MARK} The user's logbook records this from earlier conversations about this project."

# Kinds of mark.
_SENT, _RESUMEN = f"{IN_CONTEXT}entry:", f"{IN_CONTEXT}resumen:"
_ALERT, _OVERTURNED, _SUMMARY, _HEARD = "alert:", "overturned:", "summary:", "heard:"
_DUE = "due"


class Hook:
    def __init__(self, event: HookEvent, state: ConversationState, memory: Memory) -> None:
        self.event = event
        self.state = state
        self.memory = memory

    def answer(self) -> Output:
        handlers = {
            protocols.START: self._start,
            protocols.PROMPT: self._prompt,
            protocols.REPLY_END: self._reply_end,
            protocols.COMPACTION: self._compaction,
            protocols.END: self._end,
        }
        is_subagent = self.event.text("agent_id")  # its prompts are not the person's
        return None if is_subagent or self._is_echo() else handlers[self.event.moment]()

    def _start(self) -> Output:
        with suppress(OSError):
            forget_old_conversations()
            settings.keep_parsed()
        with despite_failure():
            self.memory.refresh()
            catch_up(self.memory, self.state)
            self._distil_soon()
        if self.event.takes_context:  # Gemini CLI resumes a chat without what hooks had added to it
            text = self._resumen(is_resumed=self.event.text("source") == "resume" and self.event.client != GEMINI)
        else:
            text = ""
            self.state.add(_RESUMEN, _DUE)
        output = self.event.telling(_introduced(text), self._overturned() if self.memory.exists else "")
        renew_watchlist(self.memory)
        return output

    def _prompt(self) -> Output:
        prompt = self.event.text("prompt")
        with despite_failure():
            self._spool(prompt=prompt)
            self.state.add(UNJUDGED, "")
        if not self.event.takes_context:
            return None
        with despite_failure():
            self.memory.refresh()
        if prompt.startswith("<hook_context>"):  # under -p, Gemini CLI puts our resumen before the prompt
            prompt = prompt.partition("</hook_context>")[2]
        text = self._resumen(prompt) if self.state.has(_RESUMEN, _DUE) else self._reminders(prompt)
        return self.event.telling(_introduced(text))

    def _reply_end(self) -> Output:
        event = self.event
        is_retry = bool(event.fields.get("stop_hook_active"))
        reply = event.text("last_assistant_message", "prompt_response", "text")
        self._spool(prompt=None if is_retry else event.text("prompt"), reply=reply, is_end=True)
        self._notice_summary()
        catch_up(self.memory, self.state)
        alerts = self._new_alerts()
        output = event.telling(warning="\n".join(map(self._drift, alerts)))
        confirmed = [alert for alert in alerts if alert.confirmed]
        if output and confirmed and not is_retry and self.memory.settings.reconsider:
            reason = " ".join([OUR_MARK, *map(self.memory.guard.correction, confirmed)])
            output.update(decision="block", reason=defused(reason))
        renew_watchlist(self.memory)
        return output

    def _compaction(self) -> Output:
        """Unless the client starts a session after it, as Claude Code does, the next prompt carries the resumen."""
        if self.event.client != GEMINI or self.event.text("trigger") == "manual":
            self.state.add(_RESUMEN, _DUE)
        else:  # it sends this before every request, whether or not it goes on to compress
            self._notice_summary()
        return None

    def _end(self) -> Output:
        self._spool(is_end=True)
        catch_up(self.memory, self.state)
        if last := self.memory.capture.last_exchange(self.state.id):
            self.memory.episodes.checkpoint(last.session)
            self._distil_soon()
        return None

    def _resumen(self, prompt: str = "", *, is_resumed: bool = False) -> str:
        """A conversation that is resumed still holds the one that it was given, so it gets only a changed one."""
        if not self.memory.exists:
            return ""
        handout = self.memory.recall.briefing(
            prompt, ceiling=RESUMEN_CEILING, without=self._already_loaded(), conversation=self.state.id
        )
        mark = checksum(handout.text)
        if is_resumed and self.state.marks(_RESUMEN) == {mark}:
            return ""
        self._notice_summary()
        self.state.forget(IN_CONTEXT)
        self.state.add(_RESUMEN, mark)
        self.state.add(_SENT, *handout.marks)
        return handout.text

    def _reminders(self, prompt: str) -> str:
        if not self.memory.exists:
            return ""
        handout = self.memory.recall.reminders(
            prompt, sent=self.state.marks(_SENT), without=self._already_loaded(), conversation=self.state.id
        )
        self.state.add(_SENT, *handout.marks)
        return handout.text

    def _already_loaded(self) -> set[int]:
        return self.memory.instructions.loaded_by(self.event.client) if self.memory.may_share else set()

    def _overturned(self) -> str:
        """For the person: their discards that a teammate has brought back."""
        news = {pair.discard.id: inert(f"Bitacorista: {pair}", None) for pair in self.memory.tracks.overturned()}
        unsaid = [text for id, text in news.items() if not self.state.has(_OVERTURNED, id)]
        self.state.add(_OVERTURNED, *news)
        return "\n".join(unsaid)

    def _new_alerts(self) -> list[Alert]:
        """Read from the memory, since `watch` or the console may have stored the reply first."""
        if (exchange := self.memory.capture.last_exchange(self.state.id)) is None:
            return []
        alerts = self.memory.guard.alerts(first=exchange.n, last=exchange.n)
        marks = {f"{exchange.n}:{alert.entry.id}": alert for alert in alerts}
        new = [alert for mark, alert in marks.items() if not self.state.has(_ALERT, mark)]
        self.state.add(_ALERT, *marks)
        return sorted(new, key=lambda alert: not alert.confirmed)[:MOST_WARNINGS]

    def _drift(self, alert: Alert) -> str:
        from bitacorista_tui.hooks.rulings import for_person

        return t("{} The reply says “{}”", for_person(self.memory, alert.entry), inert(alert.quote))

    def _notice_summary(self) -> None:
        """Each real compression leaves a new summary in a Gemini chat, and the resumen is then due again."""
        transcript = self.event.transcript
        if self.event.client != GEMINI or not (transcript and os.path.isfile(transcript)):
            return
        with open(transcript, encoding="utf-8", errors="replace") as file:
            summaries = [line.partition("</state_snapshot>")[0] for line in file if "<state_snapshot>" in line]
        marks = {checksum(summary.partition("<state_snapshot>")[2]) for summary in summaries}
        if marks - self.state.marks(_SUMMARY):
            self.state.add(_SUMMARY, *marks)
            self.state.add(_RESUMEN, _DUE)

    def _is_echo(self) -> bool:
        """Cursor and VS Code also run the hooks in Claude Code's settings, so an event of theirs may come twice."""
        if self.event.client not in (CURSOR, COPILOT) or not self.event.text("generation_id", "timestamp"):
            return False
        mark = checksum(repr(self.event.fields))
        is_echo = self.state.has(_HEARD, mark)
        self.state.add(_HEARD, mark)
        return is_echo

    def _spool(self, **said: Any) -> None:
        transcript = None if self.event.client == COPILOT else self.event.transcript  # VS Code's is not its history
        Spool(self.memory.path).add(Heard(self.state.id, self.event.client, transcript, **said))

    def _distil_soon(self) -> None:
        from bitacorista_tui.memory.distil.background import keep_up_soon

        keep_up_soon(self.memory)


def catch_up(memory: Memory, state: ConversationState) -> None:
    deadline = time.monotonic() + READING_TIME
    if Spool(memory.path).waiting() or memory.has_unjudged:  # else the readers and the judge stay unloaded
        memory.capture.catch_up(stop=lambda: time.monotonic() > deadline)
    state.forget(UNJUDGED)


def renew_watchlist(memory: Memory) -> None:
    from bitacorista_tui.hooks.watchlist import Watchlist

    with despite_failure():
        memory.close()  # closing after a write changes the file once more
        if memory.exists and not (watchlist := Watchlist(memory.path)).is_current:
            watchlist.save(*memory.guard.watched())


def _introduced(text: str) -> str:
    return text and f"{INTRODUCTION}\n\n{text}"
