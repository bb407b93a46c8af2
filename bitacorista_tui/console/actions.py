"""Every action, declared once. The footer, the help, the palette and the manual's key table come from here.

An action works wherever the focused widget, or something around it, has a method called `do_` plus its id.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from textual.events import Key


class KeyAction(NamedTuple):
    id: str
    keys: str  # separated by spaces; with none, it is reached through the palette
    label: str
    help: str


GROUPS = {
    "Resumen": [
        KeyAction("confirm", "c", "confirm", "Keep it: confirm the entry"),
        KeyAction("dismiss", "d", "dismiss", "Dismiss it: noted by mistake. It is hidden, and bans nothing"),
        KeyAction("edit", "e", "edit", "Reword it; in the panes, edit all of it"),
        KeyAction("pin", "P", "pin", "Pin it, so that it always goes in, or unpin it"),
        KeyAction("confirm_all", "C", "keep all", "Keep every unconfirmed line of the resumen"),
        KeyAction("dismiss_rest", "D", "dismiss rest", "Dismiss every unconfirmed line of the resumen"),
        KeyAction("undo", "u", "undo", "Undo the last change"),
        KeyAction("copy", "y", "copy resumen", "Copy the resumen"),
        KeyAction("resumen", "p", "preview", "Preview its text, with a focus and a budget"),
        KeyAction("confirmed_only", "", "confirmed only", "Send assistants only what is confirmed, or guesses too"),
    ],
    "Entries": [
        KeyAction("reject", "x", "rule out", "Reject it: your assistant is told not to propose it, and why"),
        KeyAction("delete", "delete ctrl+d", "delete", "Delete the entry or exchange for good"),
        KeyAction("revive", "b", "bring back", "Bring back what was ruled out, dismissed or forgotten"),
        KeyAction("add", "a", "add", "Make an entry, from the selected exchange if there is one"),
        KeyAction("everywhere", "W", "everywhere", "Make it hold in all your projects, or only here again"),
        KeyAction("retype", "t", "type", "Change its type"),
        KeyAction("merge", "m", "merge", "Merge it with another, side by side"),
        KeyAction("mark", "space", "mark", "Mark it, to act on several at once"),
        KeyAction("link", "L", "link", "Link it to another entry"),
        KeyAction("unlink", "U", "unlink", "Remove the edge selected in the graph"),
        KeyAction("file", "F", "file", "File it under a track"),
        KeyAction("filter", "f ctrl+t", "filter", "Show another state, or search another kind or all projects"),
    ],
    "Review": [
        KeyAction("review", "r", "review", "Review guesses, conflicts, duplicates and agents' requests"),
        KeyAction("skip", "s", "skip", "Leave this one for later"),
        KeyAction("keep_first", "1", "keep first", "Of a pair, keep the first"),
        KeyAction("keep_second", "2", "keep second", "Of a pair, keep the second"),
        KeyAction("keep_both", "3", "keep both", "Of a pair, keep both"),
        KeyAction("alerts", "!", "alerts", "List the alerts"),
        KeyAction("correct", "Y", "copy correction", "Copy a correction for the alert"),
    ],
    "Distil": [
        KeyAction("distil", "B", "distil", "Have your own assistant turn the conversations into facts"),
        KeyAction("copy_batch", ">", "copy a batch", "Copy a batch, to paste into any chat"),
        KeyAction("paste_answer", "<", "paste the reply", "Take that chat's reply from the clipboard"),
        KeyAction("confirm_batch", "", "confirm", "Confirm all the facts of the last run"),
        KeyAction("reader", "", "reader", "Choose who reads, or stop distilling"),
    ],
    "Rules from elsewhere": [
        KeyAction("rules", "M", "rules", "Add the rules in AGENTS.md, CLAUDE.md and the like"),
        KeyAction("shared_preferences", "H", "share", "See the preferences that other projects have too"),
        KeyAction("overturned", "O", "overturned", "See the discards that a teammate brought back"),
    ],
    "Conversations": [
        KeyAction("write", "w", "write", "Write a message, or paste a transcript"),
        KeyAction("new_line", "ctrl+j shift+enter alt+enter", "new line", "Start a new line in the message"),
        KeyAction("take", "I", "take in", "Take in this project's transcripts"),
        KeyAction("import", "i", "import", "Import a file, folder or zip"),
        KeyAction("trust", "A", "trust", "Trust the transcripts kept in git; in Tracks, the tracks"),
        KeyAction("rescan", "R", "rescan", "Read the conversations again, keeping your verdicts"),
        KeyAction("follow", "", "follow", "Start or stop following this project's transcripts"),
        KeyAction("checkpoint", "K", "checkpoint", "Close the session and write its episode"),
        KeyAction("stop", "N", "stop", "Stop the work in progress, or decline what is offered"),
        KeyAction("fetch_model", "", "fetch", "Download the model for search by meaning"),
    ],
    "Go to": [
        KeyAction("home", "0", "resumen", "The first screen"),
        KeyAction("to_chat", "1", "chat", "The chat"),
        KeyAction("to_entries", "2", "entries", "The entries"),
        KeyAction("to_discards", "3", "discards", "The discards"),
        KeyAction("to_graph", "4", "graph", "The graph"),
        KeyAction("to_detail", "5", "detail", "The detail"),
        KeyAction("search", "/", "search", "Search as you type"),
        KeyAction("graph", "v", "graph", "The entry's graph, enlarged"),
        KeyAction("timeline", "E", "episodes", "The timeline of episodes"),
        KeyAction("stats", "S", "stats", "Stats"),
        KeyAction("tracks", "T", "tracks", "Tracks"),
        KeyAction("switch", "o ctrl+o", "switch", "Another project, namespace or session"),
        KeyAction("example", "", "example", "The example project"),
        KeyAction("palette", "ctrl+p :", "commands", "The command palette"),
        KeyAction("help", "? f1", "help", "Help"),
    ],
    "Tracks": [
        KeyAction("tick", "space", "tick", "Tick or untick the task"),
        KeyAction("log", "l", "log", "Add a line to the track's log"),
        KeyAction("add_task", "a", "add task", "Add a task"),
        KeyAction("new_track", "n", "new", "Start a track"),
        KeyAction("status", "s", "status", "Set the track's status"),
        KeyAction("compact", "C", "compact", "Compact the track, after a preview of the savings"),
    ],
    "View": [
        KeyAction("zoom", "z f2", "zoom", "Enlarge the pane, or restore it"),
        KeyAction("light", "", "light", "Switch between light and dark"),
        KeyAction("theme", "", "theme", "Choose a theme"),
        KeyAction("language", "", "language", "Language: English or español"),
        KeyAction("quit", "q ctrl+q ctrl+c", "quit", "Quit"),
    ],
    "Move": [
        KeyAction("up", "up k", "up", "Up"),
        KeyAction("down", "down j", "down", "Down"),
        KeyAction("left", "left h", "left", "The previous entry of an exchange, or the graph's left side"),
        KeyAction("right", "right l", "right", "The next entry of an exchange, or the graph's right side"),
        KeyAction("page_up", "pageup", "page up", "A page up"),
        KeyAction("page_down", "pagedown", "page down", "A page down"),
        KeyAction("first", "home g", "first", "To the top"),
        KeyAction("last", "end G", "last", "To the end; the chat follows from there"),
        KeyAction("open", "enter", "open", "Open, unfold or accept"),
        KeyAction("back", "escape", "back", "Back, or cancel a reply"),
        KeyAction("next_pane", "tab", "next pane", "The next pane"),
        KeyAction("previous_pane", "shift+tab", "previous pane", "The previous pane"),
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
