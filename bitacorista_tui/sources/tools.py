"""The little that matters in tool calls: the files that they change, and the questions that they put to the person."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from bitacorista_tui.sources.fields import Record, objects, parsed, string
from bitacorista_tui.sources.files import project_path
from bitacorista_tui.sources.messages import ASSISTANT, USER, Utterance, digest, joined

# In lower case and without underscores, since every client spells them in its own way.
_EDITING = {
    *("edit", "multiedit", "notebookedit", "editnotebook", "editfile", "editfilev2", "editor", "codeedit"),
    *("write", "writefile", "writetofile", "create", "delete", "deletefile"),
    *("replace", "strreplace", "searchreplace", "replaceinfile", "applydiff"),
    *("editedexistingfile", "newfilecreated", "filedeleted", "applieddiff", "insertcontent", "searchandreplace"),
}
_PATCHING = {"applypatch", "patch", "exec", "shell", "execcommand"}
_PATH = ("file_path", "filePath", "path", "notebook_path", "target_file", "targetFile", "relativeWorkspacePath")
_PATCHED = r"\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.{1,500}?)(?=\n|\\n)"
_ASYNC_REPLY = "<send_user_message_question_reply>"
_ANSWER_NOISE = r"^None of the above$|^user_note: |^User (?:selected|responded): | \(Recommended\)$"


def changed_by(name: object, arguments: object, cwd: str | None = None) -> tuple[str, ...]:
    """The paths that this call changes."""
    name = str(name).lower().replace("_", "")
    if name in _EDITING and (path := string(parsed(arguments), *_PATH)):
        return (placed(path, cwd),)
    return tuple(placed(path, cwd) for path in re.findall(_PATCHED, str(arguments))) if name in _PATCHING else ()


def placed(path: str, cwd: str | None) -> str:
    """From the top of the project, if the folder that the client ran in is known."""
    if cwd and not (posixpath.isabs(path) or PureWindowsPath(path).is_absolute()):
        path = posixpath.normpath(posixpath.join(cwd, path))
    return project_path(path, cwd) if cwd else path


def asked(question: Record) -> str:
    """A question and its options, as a reply would list them."""
    lines = [string(question, "question", "response") or ""]
    options = question.get("options") or question.get("choices") or question.get("suggest")
    for number, option in enumerate(options or (), 1):
        fields = option if isinstance(option, dict) else {"label": option}
        words = (re.sub(_ANSWER_NOISE, "", string(fields, "label", "answer") or ""), string(fields, "description"))
        lines.append(f"{number}. {': '.join(filter(None, words))}")
    return "\n".join(lines).strip()


def dialog(place: Utterance, question: Record, answer: Any) -> Iterator[Utterance]:
    """The question ends a reply, and the answer opens a turn. `place` gives them their chat, time and id."""
    parts = answer if isinstance(answer, list) else [answer]
    if words := joined(re.sub(_ANSWER_NOISE, "", part) for part in parts if isinstance(part, str)):
        asking = asked(question)
        place = place._replace(files=(), resumes=False)
        yield place._replace(role=ASSISTANT, text=asking, id=f"{place.id}:{digest(asking)}")
        yield place._replace(role=USER, text=words, id=f"{place.id}:{digest(asking, words)}")


def replies_in(prompt: str, place: Utterance) -> list[Utterance]:
    """Codex sends the answers to a question that did not stop its work as a prompt."""
    if not prompt.lstrip().startswith(_ASYNC_REPLY):
        return []
    listed = prompt.partition(">")[2].rpartition("</")[0]
    replies = objects(parsed(f'{{"replies": {listed}}}').get("replies"))
    return [message for reply in replies for message in dialog(place, reply, reply.get("answer"))]
