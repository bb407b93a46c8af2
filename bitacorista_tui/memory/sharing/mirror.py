"""Keeps entries in step with rules that are written down elsewhere."""

from collections.abc import Callable, Mapping
from hashlib import blake2b

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.vocabulary import Ending, Origin
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.store import mirrored

Reading = Callable[[str], tuple[list[Event], float]]  # a rule's key to what it says, and when it was said


def key_of(*words: object) -> str:
    return blake2b(repr(words).encode(), digest_size=8).hexdigest()


def level(memory: Memory, origin: Origin, source: str, keys: Mapping[str, object], read: Reading) -> list[int]:
    """Inside an action: withdraws the source's rules that are gone, and notes new ones. Returns the entries of those.

    A copy's uid comes from its key, so that two machines make the same entry, and a verdict on it lasts.
    """
    store, held, noted = memory.store, mirrored.of_source(memory.store, source), []
    for key in held.keys() - keys.keys():
        mirrored.remove(store, source, key)
        for entry in memory.entries.many(held[key]):
            is_copy = mirrored.uid_of(store, entry.number).startswith(f"{origin}:")
            is_still_wanted = mirrored.is_held(store, entry.number) or _reworded(memory, entry.number)
            if is_copy and not (entry.ending or is_still_wanted):
                memory.review.release(entry.number)
                memory.review.retire(entry, Ending.WITHDRAWN)
    # Nobody knows when a file's rule was written, so it disputes what is here rather than replacing it.
    spared = frozenset(range(store.entries.last_number() + 1) if origin == Origin.INSTRUCTIONS else ())
    for key in (key for key in keys if key not in held):
        events, timestamp = read(key)
        for index, event in enumerate(events):
            uid = f"{origin}:{key}:{index}"
            if (number := mirrored.uids(store, [uid]).get(uid)) is None:
                number = memory.notes.state(event, origin, spared=spared, uid=uid, timestamp=timestamp)[0]
            mirrored.add(store, source, key, number)
            noted.append(number)
    for entry in memory.entries.many(n for numbers in mirrored.of_source(store, source).values() for n in numbers):
        if entry.ending == Ending.WITHDRAWN and entry.origin == origin:  # it has come back, as with its branch
            store.entries.update(entry.number, estado=entry.was, ending=None, was=None)
            memory.notes.index(memory.entries.get(entry.number))
    return noted


def _reworded(memory: Memory, number: int) -> bool:
    """Then it is the project's own."""
    changes = (change for change in memory.store.journal.history(number) if change.action.origin == Origin.PERSON)
    return any("resumen" in (change.before or ()) for change in changes)
