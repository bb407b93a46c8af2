"""SQLite's errors, put as something that a person can act on."""

import apsw

from bitacorista_tui.domain.errors import Busy, Refusal
from bitacorista_tui.system.wording import t


def explain(error: Exception, path: str) -> Exception:
    """A refusal for a fault in the file or the disk. A fault in our own SQL stays an unexpected error."""
    if isinstance(error, apsw.BusyError | apsw.LockedError):
        return Busy(t("{} is locked by another process. Try again when it has finished.", path))
    if isinstance(error, OverflowError):
        return Refusal(t("That number is too large. Give one of at most 18 digits."))
    causes: dict[type[Exception], str] = {
        apsw.NotADBError: t("{} is not a Bitacorista memory (nor any SQLite file). Name another file with --db."),
        apsw.CorruptError: t("{} is damaged or cut short. Restore a backup, or move it aside to start afresh."),
        apsw.FullError: t("The disk that holds {} is full, so this change was not stored. Free some space."),
        apsw.ReadOnlyError: t("{} or its folder is read-only. Change the permissions, or use a copy with --db."),
        apsw.CantOpenError: t("Cannot open {}. Check that it is a file, and that you may write to it and its folder."),
        apsw.PermissionsError: t("You may not use {}. Check its permissions."),
        apsw.IOError: t("The disk failed on {}; it may be full or over its quota. This change was not stored."),
        apsw.TooBigError: t("That text is too large to store in {}."),
    }
    cause = causes.get(type(error))
    return Refusal(cause.format(path)) if cause else RuntimeError(f"{type(error).__name__} on {path}: {error}")
