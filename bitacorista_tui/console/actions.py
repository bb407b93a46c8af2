"""Every action, declared once. The footer, the help, the palette and the manual's key table come from here.

An action works wherever the focused widget, or something around it, has a method called `do_` plus its id.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from textual.events import Key


class Action(NamedTuple):
    id: str
    keys: str  # separated by spaces; with none, it is reached through the palette
    label: str
    help: str


GROUPS = {
    "Entries": [
        Action("confirm", "c", "confirm", "Confirm the entry"),
        Action("reject", "x", "reject", "Rule it out, with a reason"),
        Action("dismiss", "d", "dismiss", "Dismiss it: the detector was wrong"),
        Action("edit", "e", "edit", "Edit its wording, reason and tags"),
        Action("retype", "t", "type", "Change its type"),
        Action("merge", "m", "merge", "Merge it with another, side by side"),
        Action("mark", "space", "mark", "Mark it, to act on several at once"),
        Action("undo", "u", "undo", "Undo the last change"),
        Action("revive", "b", "bring back", "Re-evaluate a discard, and bring it back"),
        Action("link", "L", "link", "Link it to another entry"),
        Action("unlink", "U", "unlink", "Remove the edge selected in the graph"),
        Action("add", "a", "add", "Make an entry, from the selected exchange if there is one"),
        Action("file", "F", "file", "File it under a track"),
        Action("delete", "D", "delete", "Erase the entry or exchange for good"),
        Action("filter", "f ctrl+t", "filter", "Show another state, or search another kind"),
    ],
    "Review": [
        Action("review", "r", "review", "Review pendientes, conflicts and duplicates"),
        Action("skip", "s", "skip", "Leave this one for later"),
        Action("keep_first", "1", "keep first", "Of a pair, keep the first"),
        Action("keep_second", "2", "keep second", "Of a pair, keep the second"),
        Action("keep_both", "3", "keep both", "Of a pair, keep both"),
    ],
    "Resumen": [
        Action("copy", "y", "copy resumen", "Copy the resumen"),
        Action("resumen", "p", "preview", "Preview the resumen, with a focus and a budget"),
        Action("correct", "Y", "copy correction", "Copy a correction for the alert"),
        Action("alerts", "!", "alerts", "List the alerts"),
    ],
    "Conversations": [
        Action("write", "w", "write", "Write a message, or paste a transcript"),
        Action("new_line", "ctrl+j shift+enter alt+enter", "new line", "Start a new line in the message"),
        Action("take", "I", "take in", "Take in this project's transcripts"),
        Action("import", "i", "import", "Import a file, folder or zip"),
        Action("follow", "", "follow", "Start or stop following this project's transcripts"),
        Action("checkpoint", "K", "checkpoint", "Close the session and write its episode"),
        Action("stop", "N", "stop", "Stop the work in progress, or decline the model"),
        Action("fetch_model", "", "fetch", "Download the model for search by meaning"),
    ],
    "Go to": [
        Action("search", "/", "search", "Search as you type"),
        Action("graph", "v", "graph", "The entry's graph, enlarged"),
        Action("timeline", "E", "episodes", "The timeline of episodes"),
        Action("stats", "S", "stats", "Stats"),
        Action("tracks", "T", "tracks", "Tracks"),
        Action("switch", "o ctrl+o", "switch", "Another memory, namespace or session"),
        Action("example", "", "example", "The example conversation"),
        Action("palette", "ctrl+p :", "commands", "The command palette"),
        Action("help", "? f1", "help", "Help"),
    ],
    "Tracks": [
        Action("tick", "space", "tick", "Tick or untick the task"),
        Action("log", "l", "log", "Add a line to the track's log"),
        Action("add_task", "a", "add task", "Add a task"),
        Action("new_track", "n", "new", "Start a track"),
        Action("status", "s", "status", "Set the track's status"),
        Action("compact", "C", "compact", "Compact the track, after a preview of the savings"),
        Action("trust", "A", "trust", "Let the memory read this folder's tracks"),
    ],
    "View": [
        Action("zoom", "z f2", "zoom", "Enlarge the pane, or restore it"),
        Action("light", "", "light", "Switch between light and dark"),
        Action("theme", "", "theme", "Choose a theme"),
        Action("language", "", "language", "Language: English or español"),
        Action("quit", "q ctrl+q ctrl+c", "quit", "Quit"),
    ],
    "Move": [
        Action("up", "up k", "up", "Up"),
        Action("down", "down j", "down", "Down"),
        Action("left", "left h", "left", "The previous entry of an exchange, or the graph's left side"),
        Action("right", "right l", "right", "The next entry of an exchange, or the graph's right side"),
        Action("page_up", "pageup", "page up", "A page up"),
        Action("page_down", "pagedown", "page down", "A page down"),
        Action("first", "home g", "first", "To the top"),
        Action("last", "end G", "last", "To the end; the chat follows from there"),
        Action("open", "enter", "open", "Open, unfold or accept"),
        Action("back", "escape", "back", "Back, or cancel a reply"),
        Action("next_pane", "tab", "next pane", "The next pane"),
        Action("previous_pane", "shift+tab", "previous pane", "The previous pane"),
        Action("to_chat", "1", "chat", "To the chat"),
        Action("to_entries", "2", "entries", "To the entries"),
        Action("to_discards", "3", "descartes", "To the descartes"),
        Action("to_graph", "4", "graph", "To the graph"),
        Action("to_detail", "5", "detail", "To the detail"),
    ],
}
ACTIONS = {action.id: action for group in GROUPS.values() for action in group}

_SHORT_NAMES = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→"}


class Keymap:
    def __init__(self, custom: Mapping[str, str]) -> None:
        """`custom` gives some actions other keys. A key given to one action is taken from the rest."""
        chosen = {id: [_spelled(key) for key in keys.split()] for id, keys in custom.items() if id in ACTIONS}
        taken = {key for keys in chosen.values() for key in keys}
        defaults = {id: [key for key in action.keys.split() if key not in taken] for id, action in ACTIONS.items()}
        self.keys = defaults | chosen
        self.unknown = [id for id in custom if id not in ACTIONS]

    def actions_of(self, key: str) -> list[str]:
        return [id for id, keys in self.keys.items() if key in keys]

    def shown(self, id: str, *, typing: bool = False) -> str:
        """The action's first key, or nothing. While `typing`, keys that would only type a character do not count."""
        keys = [key for key in self.keys[id] if not (typing and is_character(key))]
        return _SHORT_NAMES.get(keys[0], keys[0]) if keys else ""

    def all_shown(self, id: str) -> list[str]:
        return [_SHORT_NAMES.get(key, key) for key in self.keys[id]]


def handler_of(chain: Iterable[object], *ids: str) -> Callable[[], object] | None:
    """The first method for any of these actions, from the focused widget outwards."""
    return next(filter(None, (getattr(part, f"do_{id}", None) for part in chain for id in ids)), None)


def name_of(event: Key) -> str:
    """A key as it is written above: "?" rather than "question_mark"."""
    is_plain = event.is_printable and event.key != "space" and "+" not in event.key.removeprefix("shift+")
    return event.character if is_plain and event.character else event.key


def is_character(key: str) -> bool:
    return len(key) == 1 or key == "space"


def _spelled(key: str) -> str:
    """People write "Ctrl+K," or "ESC"."""
    key = key.removesuffix(",") or key
    return key if len(key) == 1 else {"esc": "escape"}.get(key.lower(), key.lower())
