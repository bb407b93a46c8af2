"""The rules that a tree must keep. Each message begins as bitacora-cli's does, for scripts that read them."""

from collections import Counter
from collections.abc import Iterator

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.typing import NamedTuple
from bitacorista_tui.trackfiles import lines
from bitacorista_tui.trackfiles.places import is_track_id
from bitacorista_tui.trackfiles.track import Track
from bitacorista_tui.trackfiles.tree import Tree, parse_track


class Report(NamedTuple):
    tracks: list[Track]  # those that could be read, in order
    errors: list[str]


def validate(tree: Tree) -> Report:
    if not tree.exists:
        return Report([], [tree.missing_message])
    names = tree.folder_names()
    ids = list(filter(is_track_id, names))
    texts, tracks = {}, []
    errors = [f"Invalid track directory name: {name}" for name in set(names) - set(ids)]
    for id in ids:  # reading them all and then parsing them all is a quarter quicker than taking turns
        try:
            texts[id] = tree.read(id)
        except Refusal as refusal:
            errors.append(str(refusal))
    for id, text in texts.items():
        try:
            tracks.append(parse_track(id, text))
        except Refusal as refusal:
            errors.append(str(refusal))
    for number, id in enumerate(ids, 1):
        if id != f"TRACK-{number:03}":
            errors.append(f"Track numbering gap: expected TRACK-{number:03} but found {id}")
            break
    claims = Counter(track.fields["track_id"].upper() for track in tracks)
    errors += [f"Duplicate track_id: {id}" for id, count in claims.items() if count > 1]
    errors += [error for track in tracks for error in _faults(tree, track)]
    return Report(tracks, sorted(errors, key=str.lower))


def _faults(tree: Tree, track: Track) -> Iterator[str]:
    if track.fields["track_id"].upper() != track.id:
        yield f"track_id {track.fields['track_id']!r} does not match its directory, {track.id}"
    updated, logged = lines.parse_time(track.updated_at), track.last_logged
    if updated and logged and updated < logged:
        yield f"updated_at is older than latest log entry for {track.id}"
    if track.completion is not None and not 0 <= track.completion <= 100:
        yield f"Invalid completion value for {track.id}: {track.completion}"
    if track.status == "completed" and track.completion not in (None, 100):
        yield f"Completed track must have completion 100: {track.id}"
    if track.fields.get("history_path"):
        try:
            if not tree.history_path(track).is_file() and track.compacted:
                yield f"Compacted track history file not found for {track.id}"
        except Refusal as refusal:
            yield str(refusal)
    elif track.compacted:
        yield f"Compacted track missing history_path: {track.id}"
