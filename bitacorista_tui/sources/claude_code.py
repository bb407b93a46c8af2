"""Claude Code's session logs: `~/.claude/projects/<project>/<session>.jsonl`."""

from collections.abc import Iterator
from pathlib import Path

from bitacorista_tui.sources.fields import Record, RecordReader, child, objects, string, text_blocks
from bitacorista_tui.sources.messages import ASSISTANT, USER, Rewind, Said, Title, Utterance, digest, joined
from bitacorista_tui.sources.tools import changed_by, dialog
from bitacorista_tui.sources.turns import REWINDABLE
from bitacorista_tui.sources.typed import typed_in, typed_in_prompt

_REMEMBERED_IDS = 20_000  # past these, the keys absorb any repeat
_REFUSED = ("The user doesn't want to", "Permission for this", "Permission to use")
_BEFORE_REASON = ("the user said:", "reason for the rejection:")


class ClaudeCode(RecordReader):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        self._seen: set[str] = set()
        self._calls: dict[str | None, Record] = {}  # those with no result yet
        self._queued: list[Utterance] = []  # typed while the assistant worked
        self._absorbed: list[Utterance] = []  # taken from the queue into the turn under way

    def read(self, record: Record) -> Iterator[Said]:
        kind, uuid = record.get("type"), string(record, "uuid")
        if record.get("isSidechain") or uuid in self._seen:  # resuming and forking copy records, with their uuid
            return
        if len(self._seen) > _REMEMBERED_IDS:
            self._seen.clear()
        if uuid:
            self._seen.add(uuid)
        if "cwd" not in self.state and (cwd := string(record, "cwd")):
            self.state["cwd"] = cwd
        if kind == ASSISTANT:
            yield from self._reply(record, child(record, "message"))
        elif kind == USER and not _is_generated(record):
            content = child(record, "message").get("content")
            for block in objects(content):
                if block.get("type") == "tool_result":
                    yield from self._result(record, block)
            if (texts := text_blocks(content)) and (words := joined(map(typed_in, texts))):
                yield from self._prompt(record, words)
        elif kind == "attachment":
            yield from self._attachment(record, child(record, "attachment"))
        elif kind == "queue-operation":
            self._queue(record)
        elif kind == "custom-title" or (kind == "ai-title" and not self.state.get("named")):
            self.state["named"] = kind == "custom-title"
            yield Title(string(record, "sessionId") or 0, string(record, "customTitle", "aiTitle") or "")

    def _message(self, record: Record, role: str, text: str, resumes: bool = False) -> Utterance:
        if (role == USER and text) or "session" not in self.state:
            self.state["session"] = string(record, "sessionId") or self.state.get("session", 0)
        session, time = self.state["session"], record.get("timestamp")
        id = record.get("uuid") or f"{session}:{time}"
        return Utterance(role, text, session, f"{id}:{digest(text)}", time, resumes=resumes)

    def _opening(self, message: Utterance, parent: str = "") -> Utterance:
        """Notes where each turn branches off, so that a second prompt from the same place is known as a rewind."""
        if message.role == USER:
            self.state["parents"] = (*self.state.get("parents", ())[1 - REWINDABLE :], parent)
        return message

    def _prompt(self, record: Record, words: str) -> Iterator[Said]:
        if self._calls:
            yield from self._unanswered_calls(record)
        parents, parent = self.state.get("parents", ()), (string(record, "parentUuid") or "")[-12:]
        is_rewind = bool(parent) and parent in parents
        if is_rewind:
            self.state["parents"] = parents[: parents.index(parent)]
            yield Rewind(len(parents) - parents.index(parent))
        self._queued, self._absorbed = [], []
        yield self._opening(self._message(record, USER, words, resumes=not is_rewind), parent)

    def _reply(self, record: Record, message: Record) -> Iterator[Utterance]:
        if self._absorbed:
            yield from map(self._opening, self._absorbed)
            self._absorbed = []
        if message.get("model") == "<synthetic>":
            return
        texts = text_blocks(message.get("content"))
        if texts and self._calls:
            yield from self._unanswered_calls(record)
        for block in objects(message.get("content")):
            if block.get("type") == "tool_use":
                self._calls[string(block, "id")] = block
                if block.get("name") == "ExitPlanMode":
                    texts += text_blocks(child(block, "input").get("plan"))
        if texts:
            yield self._message(record, ASSISTANT, joined(texts))

    def _unanswered_calls(self, record: Record) -> Iterator[Utterance]:
        while self._calls:
            yield from self._changes(record, self._calls.popitem()[1])

    def _changes(self, record: Record, call: Record) -> Iterator[Utterance]:
        if files := changed_by(call.get("name"), call.get("input"), self.state.get("cwd")):
            yield self._message(record, ASSISTANT, "")._replace(files=files)

    def _result(self, record: Record, result: Record) -> Iterator[Utterance]:
        call, outcome = self._calls.pop(string(result, "tool_use_id"), {}), child(record, "toolUseResult")
        given = child(call, "input")
        if result.get("is_error"):
            if words := _reason_for_refusing(joined(text_blocks(result.get("content"))), record):
                yield self._opening(self._message(record, USER, words))
        elif "answers" in outcome:
            listed = objects(outcome.get("questions")) + objects(given.get("questions"))
            questions = {asking.get("question"): asking for asking in listed}
            for question, answer in child(outcome, "answers").items():
                notes = child(child(outcome, "annotations"), question).get("notes")
                asking = questions.get(question, {"question": question})
                yield from map(self._opening, dialog(self._message(record, ASSISTANT, ""), asking, [answer, notes]))
        elif call.get("name") == "ExitPlanMode" and not given.get("plan"):
            yield self._message(record, ASSISTANT, joined(text_blocks(outcome.get("plan"))))
        else:
            yield from self._changes(record, call)

    def _attachment(self, record: Record, queued: Record) -> Iterator[Utterance]:
        is_prompt = queued.get("type") == "queued_command" and queued.get("commandMode", "prompt") == "prompt"
        if not is_prompt:
            return
        words = joined(map(typed_in, text_blocks(queued.get("prompt"))))
        for copies in (self._absorbed, self._queued):
            copies[:] = [copy._replace(text="") if copy.text == words else copy for copy in copies]
        self._absorbed = [copy for copy in self._absorbed if copy.text]
        if words and not _is_generated(queued):
            yield self._opening(self._message(record, USER, words))

    def _queue(self, record: Record) -> None:
        """Some versions write a prompt that is taken into a turn nowhere but here."""
        operation, content = record.get("operation"), record.get("content")
        words = joined(map(typed_in_prompt, text_blocks(content)))
        if operation == "enqueue":
            self._queued.append(self._message(record, USER, words))
        elif operation == "popAll":
            self._queued = []
        elif taken := next((queued for queued in self._queued if content is None or queued.text == words), None):
            self._queued.remove(taken)
            if operation == "remove" and taken.text:
                self._absorbed.append(taken)


def _reason_for_refusing(result: str, record: Record) -> str:
    """A tool's own output may quote a refusal, so only a result that starts as one counts."""
    if not (record.get("holdsPersonsWords") or result.startswith(_REFUSED)):
        return ""
    reason = next((result.partition(mark)[2] for mark in _BEFORE_REASON if mark in result), "")
    return typed_in(reason.partition("\n\nNote: The user's next message")[0])


def _is_generated(record: Record) -> bool:
    return bool(
        record.get("isMeta")
        or record.get("isCompactSummary")
        or record.get("promptSource") == "system"
        or ("origin" in record and child(record, "origin").get("kind", "human") != "human")
    )
