"""Asking which file to import."""

import os
from collections.abc import Callable
from glob import escape, iglob
from itertools import islice

from textual.suggester import Suggester

from bitacorista_tui.console.dialogs.form import Field, FormDialog
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system.wording import t

MOST_COMPARED = 200


class PathSuggester(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        start = os.path.expanduser(value)
        shared = os.path.commonprefix(list(islice(iglob(escape(start) + "*"), MOST_COMPARED)))  # noqa: RUF071
        return value + shared[len(start) :] if shared.startswith(start) and shared.isprintable() else None


def import_form(ingest: Callable[[str], object]) -> FormDialog:
    def start(typed: str) -> None:
        # Dropping a file on a terminal types its path in quotes, or with its spaces escaped.
        spellings = map(os.path.expanduser, (typed, typed.strip("'\""), typed.replace("\\ ", " ")))
        if not (path := next(filter(os.path.exists, spellings), None)):
            raise Refusal(t("There is no file or folder called “{}”.", typed))
        ingest(path)

    field = Field(
        t("Path"), placeholder=t("a file, folder or zip; → completes"), suggester=PathSuggester(case_sensitive=True)
    )
    return FormDialog(t("Import"), [field], t("import"), start)
