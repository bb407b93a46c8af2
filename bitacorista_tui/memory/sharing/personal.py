"""`everywhere.json` in the data folder: the rules that hold in all of the person's projects.

It has each rule's statement, and nothing of the conversation that it came from.
"""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.system import folders
from bitacorista_tui.system.files import write_atomically
from bitacorista_tui.system.wording import t


class PersonalRule(NamedTuple):
    """One that no longer holds keeps its row, without words, so that another machine hears of that."""

    uid: str  # of the entry that it was made from
    changed: float
    standing: str  # HOLDS, LAPSED, WITHDRAWN or DELETED
    words: list[str] = []  # noqa: RUF012  type, statement, subject and reason


HOLDS, WITHDRAWN, DELETED = "holds", "withdrawn", "deleted"
LAPSED = "lapsed"  # its entry was dismissed or undone, and may be restored


def path() -> str:
    return folders.inside_home(folders.PERSONAL_RULES)


def load() -> dict[str, PersonalRule]:
    if not os.path.exists(path()):
        return {}
    try:
        with open(path(), "rb") as file:
            return {rule.uid: rule for rule in parse(json.load(file))}
    except (ValueError, TypeError) as error:
        raise Refusal(t("{} is damaged. Mend it, or remove it and share your rules again.", path())) from error


def parse(rows: Iterable[dict[str, object]]) -> list[PersonalRule]:
    rules = [PersonalRule(**row) for row in rows]  # type: ignore[arg-type]
    for rule in rules:
        texts = [rule.uid, rule.standing, *rule.words]
        if len(rule.words) != 4 * (rule.standing == HOLDS) or not all(isinstance(text, str) for text in texts):
            raise ValueError(rule.uid)
    return [rule._replace(changed=float(rule.changed)) for rule in rules]


def save(changes: Iterable[PersonalRule]) -> int:
    """Of two versions of a rule the later stands, but a deleted one stays deleted. Returns how many it took."""
    from filelock import FileLock

    def order(rule: PersonalRule) -> tuple[bool, PersonalRule]:
        return rule.standing == DELETED, rule

    folders.make_private(folders.home())
    with FileLock(path() + ".lock"):
        rules, taken = load(), 0
        for rule in changes:
            if rule.uid not in rules or order(rule) > order(rules[rule.uid]):
                rules[rule.uid], taken = rule, taken + 1
        if taken:
            write_atomically(path(), json.dumps([rule._asdict() for rule in rules.values()], indent=1), private=True)
    return taken
