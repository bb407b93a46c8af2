"""Looking after a memory as a whole: creating, copying, and erasing for good."""

import os
from collections.abc import Callable, Sequence

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.memory.entries import Id
from bitacorista_tui.memory.erasure import Erased, Erasure
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.memory.intake import clean
from bitacorista_tui.store import schema, upkeep
from bitacorista_tui.system.files import backup_name
from bitacorista_tui.system.wording import t


class Upkeep:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.store = memory.store

    def create(self, *, project: bool = False, packs: Sequence[str] = ()) -> None:
        """Makes the file if need be, and keeps what it holds. Project mode, once on, stays on."""
        packs = checked_packs(packs)
        with self.store.write():
            if project:
                self.store.set_meta("modo", "proyecto")
            if packs:
                self.store.set_meta("packs", "\n".join(packs))

    def meta(self, key: str) -> str | None:
        return self.store.meta(key)

    def set_meta(self, key: str, value: str) -> None:
        self.store.set_meta(key, clean(value) or "")

    def start_afresh(self) -> str:
        """Empties the memory. Returns the path of the backup that keeps what it held."""
        with self.store.write():
            backup = self.backup()
            upkeep.empty(self.store)
            schema.migrate(self.store.connection, 0)
        return backup

    def backup(self, target: str | None = None) -> str:
        if not self.store.exists:
            raise Refusal(t("There is no memory at {} to back up.", self.memory.path))
        self.store.version()  # opening it refuses a file that is not ours
        target = os.path.abspath(target or backup_name(self.memory.path))
        upkeep.copy(self.memory.path, target)
        return target

    def pack_faults(self) -> dict[str, str | None]:
        """Each of the memory's packs, with why it cannot be used."""
        faults: dict[str, str | None] = dict.fromkeys((self.store.meta("packs") or "").splitlines())
        for pack in faults:
            try:
                checked_packs([pack])
            except Refusal as refusal:
                faults[pack] = str(refusal)
        return faults

    def problems(self) -> list[str]:
        return upkeep.problems(self.store)

    def rebuild(self, progress: Callable[[int, int], object] | None = None) -> None:
        """Makes every index again from what is stored."""
        with self.store.write():
            upkeep.reindex(self.store)
            self.store.set_meta("catalogue", "")  # so that subjects are filed again, as when it changes
        self.memory.search.rebuild(progress)
        self.memory.notes.follow_catalogue()

    def delete_entry(self, id: Id) -> Erased:
        return self._erase(Erasure.entry, self.memory.entries.get(id).number)

    def delete_exchange(self, n: int) -> Erased:
        return self._erase(Erasure.exchange, self.memory.log.get(n).n)

    def delete_session(self, id: int) -> Erased:
        return self._erase(Erasure.session, self.memory.sessions.get(id).id)

    def _erase(self, what: Callable[[Erasure, int], None], number: int) -> Erased:
        erasure = Erasure(self.memory)
        with self.memory.action("delete", undoable=False):
            what(erasure, number)
            erasure.finish()
        return erasure.erased


def checked_packs(packs: Sequence[str]) -> list[str]:
    """Refuses an unknown or broken pack. A path is made absolute, so that it works from any folder."""
    if packs:
        from bitacorista_tui.judge.rules import pack_rules

        for pack in packs:
            pack_rules(pack)
    return [os.path.abspath(pack) if os.path.isfile(pack) else pack for pack in packs]
