"""OpenCode: an exported session. Its database, and the files that it kept before 1.2, are read in that shape."""

from collections.abc import Iterator
from pathlib import Path

from bitacorista_tui.sources.fields import Record, RecordReader, child, objects, parsed, string, text_blocks
from bitacorista_tui.sources.messages import ASSISTANT, USER, Said, Title, Utterance, digest, joined
from bitacorista_tui.sources.tools import changed_by, dialog
from bitacorista_tui.sources.typed import typed_in
from bitacorista_tui.system.decoding import read_text

_SKILL = "Base directory for this skill"  # a skill's whole text can stand as the prompt
_UNTITLED = "New session - "


class OpenCode(RecordReader):
    def read(self, record: Record) -> Iterator[Said]:
        session = child(record, "info") or record
        chat, cwd, rewound = str(session["id"]), string(session, "directory"), False
        if session.get("parentID"):  # a subagent's
            return
        if not (title := string(session, "title") or "").startswith(_UNTITLED):
            yield Title(chat, title)
        for message in objects(record["messages"]) if "messages" in record else self._stored(chat):
            info, parts = child(message, "info"), objects(message.get("parts"))
            parts = [part for part in parts if not (part.get("synthetic") or part.get("ignored"))]
            rewound = rewound or info.get("id", "") == child(session, "revert").get("messageID")
            time = child(info, "time").get("created")
            # A fork copies messages under new ids, but keeps their times.
            place = Utterance(ASSISTANT, "", chat, f"{time or info.get('id')}", time, rewound)
            if info.get("role") == USER:
                words = joined(typed_in(text) for text in text_blocks(parts) if _SKILL not in text)
                yield place._replace(role=USER, text=words, id=f"{place.id}:{digest(words)}")
            elif info.get("role") == ASSISTANT and info.get("summary") is not True:
                for part in parts:
                    yield from _of_part(part, place, cwd)

    def _stored(self, chat: str) -> list[Record]:
        """The messages of `storage/session/PROJECT/ID.json`, which are in folders beside it."""
        if self.path is None:
            return []
        storage = self.path.parent.parent.parent
        messages = _files(storage / "message" / Path(chat).name)
        return [{"info": info, "parts": _files(storage / "part" / Path(info["id"]).name)} for info in messages]


def _of_part(part: Record, place: Utterance, cwd: str | None) -> Iterator[Utterance]:
    state, tool = child(part, "state"), string(part, "tool", "name")
    if state.get("status") != "completed":
        yield place._replace(text=joined(text_blocks(part)))
    elif tool == "question":
        answers = child(state, "metadata").get("answers") or ()
        for question, answer in zip(objects(child(state, "input").get("questions")), answers, strict=False):
            yield from dialog(place, question, answer)
    else:
        yield place._replace(files=changed_by(tool, state.get("input"), cwd))


def _files(folder: Path) -> list[Record]:
    """Their ids, and so their names, sort by time."""
    return list(filter(None, (parsed(read_text(path)) for path in sorted(folder.glob("*.json")))))
